/** A packaged chart. */

import { mkdirSync, mkdtempSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { checkFileSize, LIMITS } from '../../core/limits.ts';
import { isInside, readFile, walkFiles, writeFile } from '../../io/files.ts';
import { RenderError } from '../errors.ts';

/** Returns the regular files of `archive` for which `isSelected` holds, by their paths within the chart. */
export async function readArchive(
  archive: Uint8Array,
  isSelected: (path: string) => boolean,
): Promise<[path: string, content: Uint8Array][]> {
  const { entries } = await import('tar');
  const files: [string, Uint8Array][] = [];
  let byteCount = 0;
  try {
    for await (const entry of entries(archive)) {
      byteCount += entry.size;
      checkFileSize(byteCount, 'its content');
      // The first segment is the name of the chart.
      const path = entry.path.replaceAll('\\', '/').replace(/^[^/]*\//, '');
      if (/File$/.test(entry.type) && isSelected(path)) files.push([path, await entry.bytes()]);
    }
  } catch (error) {
    throw new RenderError('invalid', `an archive of the chart cannot be read: ${(error as Error).message}`);
  }
  return files;
}

const isSubchartArchive = (path: string): boolean => /(^|\/)charts\/[^/]+\.tgz$/.test(path);

/** Returns the text of each file in the directory `chartPath` for which `isSelected` holds, packaged subcharts included. */
export async function readChartFiles(chartPath: string, isSelected: (path: string) => boolean): Promise<string[]> {
  const isRead = (path: string): boolean => isSelected(path) || isSubchartArchive(path);
  const files: [string, Uint8Array][] = walkFiles(chartPath)
    .filter(isRead)
    .map((path) => [path, readFile(join(chartPath, path))]);
  let archiveCount = 0;
  for (const [path, content] of files) {
    if (!isSubchartArchive(path)) continue;
    if (++archiveCount > LIMITS.subcharts)
      throw new RenderError('limit', `the chart has more than the limit of ${LIMITS.subcharts} subcharts`);
    files.push(...(await readArchive(content, isRead)));
  }
  return files.filter(([path]) => !isSubchartArchive(path)).map(([, content]) => new TextDecoder().decode(content));
}

/** Extracts the chart at `archivePath` into a new directory in `parent`, and returns that directory. */
export async function extractChart(archivePath: string, parent: string): Promise<string> {
  const root = mkdtempSync(join(parent, 'chart-'));
  // helm applies .helmignore to a directory, and not to an archive.
  for (const [entry, content] of await readArchive(readFile(archivePath), (path) => basename(path) !== '.helmignore')) {
    const path = join(root, entry);
    if (!isInside(root, path))
      throw new RenderError('invalid', `the chart's archive has the path ${entry}, outside it`);
    mkdirSync(dirname(path), { recursive: true });
    writeFile(path, content);
  }
  return root;
}
