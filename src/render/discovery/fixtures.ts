/** Finds the files that a test runner or a scaffolder reads, by the configuration that declares them. */

import { dirname, resolve } from 'node:path';
import { asList, getField, getString, iterateFields, type JsonObject } from '../../core/json.ts';
import { parseObjectsLeniently } from '../../core/resource/origin.ts';
import { getGroupVersionKind } from '../../core/resource/resource.ts';
import { isInside, iterateAncestors } from '../../io/files.ts';
import { createGlobMatcher, scanGlob } from '../../io/glob.ts';
import type { ConfinedDirectory } from '../directory.ts';
import { FIXTURE_OWNER_PATTERN } from './classify.ts';

/** Paths and globs are relative to the directory of the configuration. A directory stands for all that is below it. */
interface FixtureRule {
  group: string;
  kinds: string[];
  /** Completes "it is …". */
  description: string;
  /** The other files in the directory of the configuration are fixtures too. */
  claimsSiblings?: boolean;
  listPaths?(config: JsonObject): string[];
}

/** A file that a step applies from outside its test's directory is a real manifest, which the test only reuses. */
function listChainsawFiles(test: JsonObject): string[] {
  return [...iterateFields(test)].flatMap(([path, file]) => {
    const isShared = String(file).startsWith('..') && ['apply', 'create'].includes(String(path.at(-2)));
    return path.at(-1) === 'file' && typeof file === 'string' && !isShared ? file : [];
  });
}

const RULES: FixtureRule[] = [
  {
    group: 'chainsaw.kyverno.io',
    kinds: ['Test', 'StepTemplate'],
    description: 'a fixture of the Chainsaw test',
    claimsSiblings: true,
    listPaths: listChainsawFiles,
  },
  {
    group: 'cli.kyverno.io',
    kinds: ['Test'],
    description: 'a fixture of the Kyverno test',
    listPaths: (test) =>
      [...iterateFields(test)].flatMap(([path, file]) =>
        /^resources,\d+$|,(patched|generated)Resources?$/.test(String(path)) ? String(file) : [],
      ),
  },
  {
    group: 'kuttl.dev',
    kinds: ['TestSuite'],
    description: 'in a test directory of the kuttl suite',
    listPaths: (suite) => asList(suite.testDirs).map(String),
  },
  { group: 'kuttl.dev', kinds: ['TestStep', 'TestAssert'], description: 'beside the kuttl step', claimsSiblings: true },
  {
    group: 'scaffolder.backstage.io',
    kinds: ['Template'],
    description: 'in a skeleton of the Backstage template',
    listPaths: (template) =>
      asList(getField(template, 'spec.steps'))
        .filter((step) => /^fetch:(template|cookiecutter)/.test(getString(step, 'action') ?? ''))
        .flatMap((step) => getString(step, 'input.url') ?? []),
  },
];

/** Returns a function that says why a path among `files` is a fixture, or undefined if it is not. */
export function findFixtures(
  repository: ConfinedDirectory,
  files: readonly string[],
): (path: string) => string | undefined {
  const reasonsByPath = new Map<string, string>();
  const reasonsByParent = new Map<string, string>();
  const addConfig = (configPath: string, config: JsonObject): void => {
    const { group, kind } = getGroupVersionKind(config);
    const rule = RULES.find((candidate) => candidate.group === group && candidate.kinds.includes(kind));
    if (!rule) return;
    const reason = `it is ${rule.description} ${repository.formatPath(configPath)}`;
    const directory = dirname(configPath);
    // A configuration at the root must not claim the whole repository.
    if (rule.claimsSiblings && directory !== repository.root) reasonsByParent.set(directory, reason);
    for (const entry of rule.listPaths?.(config) ?? []) {
      const pattern = resolve(directory, entry);
      // kuttl resolves `testDirs` from its working directory, which is often the root.
      const target = repository.findPath(directory, entry) ?? repository.findPath(repository.root, entry);
      const paths = scanGlob(entry).isGlob ? files.filter(createGlobMatcher(pattern)) : target ? [target] : [];
      for (const path of paths) if (!isInside(path, repository.root)) reasonsByPath.set(path, reason);
    }
  };
  for (const path of files) {
    try {
      const file = repository.readFile(path);
      if (FIXTURE_OWNER_PATTERN.test(file.text))
        for (const { value } of parseObjectsLeniently(file)) addConfig(path, value);
    } catch {
      // Validating the file reports the error.
    }
  }
  if (reasonsByPath.size + reasonsByParent.size === 0) return () => undefined;
  return (path) =>
    reasonsByParent.get(dirname(path)) ??
    iterateAncestors(path)
      .map((ancestor) => reasonsByPath.get(ancestor))
      .find(Boolean);
}
