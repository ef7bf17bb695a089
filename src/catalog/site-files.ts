import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { computeSha256 } from '../io/hash.ts';
import { resolveDistPath } from '../io/package.ts';
import type { CatalogIndex } from './index-file.ts';
import { ALIASES_FILE, collectAliases, SUMMARY_FILE, summarizeIndex } from './summary.ts';

/** Returns the site's files by path. The site loads the catalog in the browser, so only its JSON files depend on it. */
export function generateSiteFiles(
  index: Pick<CatalogIndex, 'sources' | 'releases' | 'schemas'>,
): Map<string, Uint8Array> {
  const directory = dirname(resolveDistPath('site/index.html'));
  const readBuiltFile = (name: string): Buffer => readFileSync(join(directory, name));
  // Add a content hash to each asset URL, so that a new page never loads a cached old script.
  const page = readBuiltFile('index.html')
    .toString()
    .replace(/(?<=site\/)app\.\w+/g, (name) => `${name}?${computeSha256(readBuiltFile(name)).slice(0, 8)}`);
  const assets = readdirSync(directory).filter((name) => name !== 'index.html');
  return new Map<string, Uint8Array>([
    // Disables Jekyll on GitHub Pages.
    ['.nojekyll', new Uint8Array()],
    ['index.html', Buffer.from(page)],
    ...assets.sort().map((name) => [`site/${name}`, readBuiltFile(name)] as const),
    [SUMMARY_FILE, Buffer.from(`${JSON.stringify(summarizeIndex(index))}\n`)],
    [ALIASES_FILE, Buffer.from(`${JSON.stringify(collectAliases(index.schemas))}\n`)],
  ]);
}
