// Warns, in a workflow's log and job summary, when a catalog nears or exceeds one of GitHub's size limits.
//
//   node scripts/check-size.ts DIRECTORY [true, if it is deployed to Pages]
import { appendFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const WARNING_THRESHOLD = 0.9;

const formatMegabytes = (bytes: number): string => `${Math.round(bytes / 1e6)} MB`;

function checkLimit(subject: string, size: number, limit: number, scope: string): void {
  if (size <= WARNING_THRESHOLD * limit) return;
  const comparison = `${size > limit ? 'past' : 'near'} GitHub's limit of ${formatMegabytes(limit)} for ${scope}`;
  const text = `${subject} is ${formatMegabytes(size)}, ${comparison}. Prune it, keep fewer releases, or split the source list.`;
  console.log(`::warning title=schemacat::${text}`);
  if (process.env.GITHUB_STEP_SUMMARY) appendFileSync(process.env.GITHUB_STEP_SUMMARY, `> [!WARNING]\n> ${text}\n\n`);
}

const [directory, usesPages] = process.argv.slice(2);
if (!directory) throw new Error('missing argument: the catalog directory');
const fileSizes = readdirSync(directory, { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => statSync(join(entry.parentPath, entry.name)).size);
const totalSize = fileSizes.reduce((sum, size) => sum + size, 0);
const maxFileSize = fileSizes.reduce((max, size) => Math.max(max, size), 0);

if (usesPages === 'true') checkLimit('The catalog', totalSize, 1e9, 'a Pages site');
checkLimit('The catalog, before git compresses it,', totalSize, 2e9, 'one push');
checkLimit('Its largest file', maxFileSize, 100 * 2 ** 20, 'a file in a push');
