// Measures `convert`, `build`, `publish` and `diff`.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  getTemporaryPath,
  listInputFiles,
  OUTPUT_DIRECTORY,
  sumFileSizes,
  writeDirectory,
  writeSourceList,
} from './files.ts';
import {
  type Command,
  type CommandOptions,
  commitDirectory,
  compileScript,
  createCliCommand,
  createLibraryCommand,
  createNodeCommand,
  measureMedians,
  measurePeakMemory,
  runCommand,
} from './measure.ts';
import { formatMegabytes, printRatio, printRow } from './table.ts';

const PARSE_ONLY_SCRIPT = compileScript('parse-only.ts');
const COLD: CommandOptions = { clean: OUTPUT_DIRECTORY };

export const createConvertCommand = (input: string): Command =>
  createCliCommand(['convert', input, '-o', OUTPUT_DIRECTORY], COLD);

const createBuildCommand = (sourceList: string, options?: CommandOptions): Command =>
  createCliCommand(['build', '-c', sourceList, '-o', OUTPUT_DIRECTORY], options);

const createParseCommand = (directory: string): Command => createNodeCommand([PARSE_ONLY_SCRIPT, directory]);

const readText = (file: string): string => readFileSync(file, 'utf8');

/** Picks evenly spaced files whose sizes add up to about `totalBytes`. */
function selectSample(files: string[], totalBytes: number): string[] {
  const step = Math.max(sumFileSizes(files) / totalBytes, 1);
  return files.filter((_, index) => Math.floor(index / step) !== Math.floor((index - 1) / step));
}

export function measureDirectory(directory: string, rounds: number): void {
  const inputs = JSON.stringify([directory]);
  const convert = createConvertCommand(directory);
  const [parseTime, cliTime, toDirectoryTime, inMemoryTime] = measureMedians(
    rounds,
    createParseCommand(directory),
    convert,
    createLibraryCommand(`convertToFolder(${inputs}, ${JSON.stringify(OUTPUT_DIRECTORY)})`, COLD),
    createLibraryCommand(`convert(${inputs})`),
  );
  printRatio(
    `\`convert -o\`, ${formatMegabytes(sumFileSizes(listInputFiles(directory)))}`,
    cliTime,
    'parse-only',
    parseTime,
  );
  printRow('its peak memory', formatMegabytes(measurePeakMemory(convert)), '');
  printRatio('`convertToFolder()`', toDirectoryTime, 'parse-only', parseTime);
  printRatio('`convert()`, in memory on one thread', inMemoryTime, 'parse-only', parseTime);
}

export function measureSingleCrd(files: string[], pythonScript: string | undefined): void {
  const getSizeDifference = (file: string): number => Math.abs(statSync(file).size - 50_000);
  const candidates = files.toSorted((a, b) => getSizeDifference(a) - getSizeDifference(b));
  for (const hasRules of [false, true]) {
    const file = candidates.find((candidate) => {
      const text = readText(candidate);
      return text.includes(' rule: ') === hasRules && text.split(/^kind: /m).length === 2;
    });
    if (!file) continue;
    const [startupTime, cliTime, libraryTime, pythonTime] = measureMedians(
      15,
      createNodeCommand(['-e', '0']),
      createCliCommand(['convert', file]),
      createLibraryCommand(`convert(${JSON.stringify([file])})`),
      ...(pythonScript ? [{ program: 'python3', args: [pythonScript, file], cwd: getTemporaryPath() }] : []),
    );
    const workload = `one ${Math.round(statSync(file).size / 1000)} kB CRD ${hasRules ? 'with' : 'without'} rules`;
    printRatio(workload, cliTime, '`node -e 0`', startupTime);
    if (pythonTime) printRatio('the same', cliTime, 'the Python script', pythonTime);
    printRatio('the same, by import and `convert()`', libraryTime, '`node -e 0`', startupTime);
  }
}

export function measureBundle(files: string[], rounds: number): void {
  const sample = selectSample(files, 50e6);
  const texts = sample.map(readText);
  const [separateTime, bundleTime] = measureMedians(
    rounds,
    createConvertCommand(writeDirectory('separate', texts)),
    createConvertCommand(writeDirectory('bundle', [texts.join('\n---\n')])),
  );
  printRatio(`one bundle of ${formatMegabytes(sumFileSizes(sample))}`, bundleTime, 'separate files', separateTime);
}

export function measureScaling(files: string[], rounds: number): void {
  const texts = selectSample(files, 15e6).map(readText);
  // Each copy of the CRDs is moved to API groups of its own.
  const copies = Array.from({ length: 10 }, (_, index) =>
    texts.map((text) => text.replace(/^ {2}group: (["']?)/gm, `  group: $1c${index}.`)),
  ).flat();
  const createCommands = (copyCount: number): Record<'files' | 'bundle' | 'build', Command> => {
    const contents = copies.slice(0, copyCount * texts.length);
    const directory = writeDirectory(`x${copyCount}`, contents);
    const sources = contents.map((_, index) => ({ name: `s${index}`, path: join(directory, `${index}.yaml`) }));
    return {
      files: createConvertCommand(directory),
      bundle: createConvertCommand(writeDirectory(`bundle-x${copyCount}`, [contents.join('\n---\n')])),
      build: createBuildCommand(writeSourceList(`x${copyCount}`, sources), COLD),
    };
  };
  const [small, large] = [createCommands(1), createCommands(10)];
  const times = measureMedians(rounds, small.files, large.files, small.bundle, large.bundle);
  printRatio(`ten times ${texts.length} files`, times[1], 'once', times[0]);
  const [smallMemory, largeMemory] = [small.files, large.files].map(measurePeakMemory).map(formatMegabytes);
  printRow('its peak memory', `${largeMemory}, from ${smallMemory}`, '');
  printRatio('a file ten times the size', times[3], 'once', times[2]);
  printRatio(
    `\`build\` of ten times ${texts.length} sources`,
    runCommand(large.build),
    'once',
    runCommand(small.build),
  );
}

export function measureOpenApi(file: string, rounds: number): void {
  const parse = createParseCommand(writeDirectory('openapi', [readText(file)]));
  const [parseTime, convertTime] = measureMedians(rounds, parse, createConvertCommand(file));
  printRatio(`an OpenAPI document of ${formatMegabytes(sumFileSizes([file]))}`, convertTime, 'parse-only', parseTime);
}

export function measureCatalog(directory: string, rounds: number): void {
  const sourceList = writeSourceList('sources', [{ name: 'all', path: directory }]);
  const [convertTime, coldTime, unchangedTime] = measureMedians(
    rounds,
    createConvertCommand(directory),
    createBuildCommand(sourceList, COLD),
    createBuildCommand(sourceList),
  );
  printRatio('`build`, cold', coldTime, '`convert -o`', convertTime);
  printRatio('`build`, unchanged', unchangedTime, 'cold', coldTime);

  const [remote, smallCatalog] = [getTemporaryPath('remote.git'), getTemporaryPath('small-catalog')];
  runCommand({ program: 'git', args: ['init', '--bare', remote] });
  const smallSourceList = writeSourceList('small', [{ name: 'all', path: listInputFiles(directory)[0] }]);
  runCommand(createCliCommand(['build', '-c', smallSourceList, '-o', smallCatalog]));
  const workloads = {
    '`publish`, first': ['publish', OUTPUT_DIRECTORY, '--repo', remote],
    '`publish`, unchanged': ['publish', OUTPUT_DIRECTORY, '--repo', remote],
    '`diff` of two catalogs': ['diff', smallCatalog, OUTPUT_DIRECTORY],
    '`diff` of a catalog and its CRDs': ['diff', OUTPUT_DIRECTORY, directory],
  };
  for (const [workload, args] of Object.entries(workloads))
    printRatio(workload, runCommand(createCliCommand(args)), 'a cold `build`', coldTime);
}

export function measureReleases(files: string[]): void {
  const git = writeDirectory('upstream', selectSample(files, 5e6).map(readText));
  for (let minor = 0; minor < 10; minor++) commitDirectory(git, `v1.${minor}.0`);
  const writeReleaseList = (releases: number): string =>
    writeSourceList(`releases-${releases}`, [{ name: 'a', git, paths: ['*.yaml'], releases }]);
  const [singleTime, coldTime, unchangedTime] = measureMedians(
    1,
    createBuildCommand(writeReleaseList(1), COLD),
    createBuildCommand(writeReleaseList(10), COLD),
    createBuildCommand(writeReleaseList(10)),
  );
  const size = formatMegabytes(sumFileSizes(listInputFiles(git)));
  printRatio(`\`build\` with \`releases: 10\`, of ${size} each`, coldTime, '`releases: 1`', singleTime);
  printRatio('the same, unchanged', unchangedTime, 'cold', coldTime);
}
