// Prints the names of the entries of a source list that are new or changed: node scripts/changed-sources.ts OLD NEW
import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { toCanonicalJson } from '../src/core/json.ts';

type Entry = { name?: string; use?: string };

/** The lists are not validated: the old one may have keys that this version no longer accepts. */
const readEntries = (path: string): Entry[] => (load(readFileSync(path, 'utf8')) as { sources: Entry[] }).sources;

const [oldEntries = [], newEntries = []] = process.argv.slice(2).map(readEntries);
const unchangedEntries = new Set(oldEntries.map(toCanonicalJson));
for (const entry of newEntries) if (!unchangedEntries.has(toCanonicalJson(entry))) console.log(entry.name ?? entry.use);
