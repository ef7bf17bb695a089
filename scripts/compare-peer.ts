// Lists the schemas that a checkout of another catalog has and that a built catalog lacks.
//
//   node scripts/compare-peer.ts CATALOG PEER_DIRECTORY
//
// PEER_DIRECTORY is the directory that has `<group>/<kind>_<version>.json`. The missing paths go to stdout, each with
// what is missing, and the coverage to stderr.
import { globSync } from 'node:fs';
import { posix, sep } from 'node:path';
import { readIndex } from '../src/catalog/directory.ts';

const [catalogDirectory, peerDirectory] = process.argv.slice(2);
if (!catalogDirectory || !peerDirectory) throw new Error('expected two arguments: CATALOG PEER_DIRECTORY');
const index = readIndex(catalogDirectory);
if (!index) throw new Error(`${catalogDirectory} has no index.json`);
// Peers name the directory of the core group `core`, and the catalog names it `v1`.
const peerPaths = globSync('*/*_v[0-9]*.json', { cwd: peerDirectory })
  .map((path) => path.replace(sep, '/').replace(/^core\//, 'v1/'))
  .sort();
if (peerPaths.length === 0) throw new Error(`${peerDirectory} has no <group>/<kind>_<version>.json`);

const removeVersion = (path: string): string => path.slice(0, path.lastIndexOf('_'));
const paths = new Set(index.schemas.map(({ path }) => path));
const kinds = new Set(paths.values().map(removeVersion));
const groups = new Set(paths.values().map((path) => posix.dirname(path)));

function getMissingPart(path: string): 'version' | 'kind' | 'group' {
  if (kinds.has(removeVersion(path))) return 'version';
  return groups.has(posix.dirname(path)) ? 'kind' : 'group';
}

function formatCoverage(expectedPaths: string[]): string {
  const count = expectedPaths.filter((path) => paths.has(path)).length;
  return `${count} of ${expectedPaths.length} (${((100 * count) / (expectedPaths.length || 1)).toFixed(1)}%)`;
}

for (const path of peerPaths) if (!paths.has(path)) console.log(`${getMissingPart(path)}\t${path}`);
console.error(`The peer's schemas: ${formatCoverage(peerPaths)}`);
console.error(
  `In the catalog's groups: ${formatCoverage(peerPaths.filter((path) => groups.has(posix.dirname(path))))}`,
);
