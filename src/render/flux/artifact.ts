/** The files of a repository that source-controller puts in a source's artifact. No other file reaches a cluster. */

import { existsSync } from 'node:fs';
import { basename, dirname, join, posix, relative, sep } from 'node:path';
import { asList, getField, getString } from '../../core/json.ts';
import type { Resource } from '../../core/resource/resource.ts';
import { isInside, iterateAncestors, walkFiles } from '../../io/files.ts';
import type { ConfinedDirectory, ConfinedPath } from '../directory.ts';
import { type IgnoreRule, parseIgnoreRules } from './ignore-rules.ts';

const IGNORE_FILE = '.sourceignore';

const parsePatternList = (patterns: string): IgnoreRule[] => parseIgnoreRules(patterns.replace(/\s+/g, '\n'));

const VERSION_CONTROL_RULES = parsePatternList('.git/ .gitignore .gitmodules .gitattributes');

/** They apply only to a source that has no pattern of its own, in any directory. */
const DEFAULT_RULES = parsePatternList(`*.jpg *.jpeg *.gif *.png *.wmv *.flv *.tar.gz *.zip .github/ .circleci/
  .travis.yml .gitlab-ci.yml appveyor.yml .drone.yml cloudbuild.yaml codeship-services.yml codeship-steps.yml
  .goreleaser.yml .sops.yaml .flux.yaml`);

/** The rules of the ignore file in each directory. */
const rulesByDirectory = new WeakMap<ConfinedDirectory, Map<string, IgnoreRule[]>>();

export class Artifact {
  readonly directory: ConfinedDirectory;
  /** The real path of the source's root. */
  readonly root: string;
  /** The real paths of the ignore files that were read. */
  readonly ignoreFiles: Set<string> = new Set();
  private readonly source: Resource | undefined;
  private readonly sourceRules: IgnoreRule[];
  private usesDefaultRules: boolean | undefined;

  /** `location` is where `entry`, a path in `source`, was found. */
  constructor(location: ConfinedPath, entry: string, source: Resource | undefined) {
    const { directory, path } = location;
    // Without git, the root of the source may be below that of the directory.
    const suffix = join(sep, entry, '.').replace(/[\\/]$/, '');
    const root = path.slice(0, path.length - suffix.length);
    this.root = path.endsWith(suffix) && isInside(directory.root, root) ? root : directory.root;
    this.directory = directory;
    this.source = source;
    this.sourceRules = parseIgnoreRules(getString(source?.value, 'spec.ignore') ?? '');
  }

  /** Returns the setting that leaves the file at the real `path` out of the artifact, if one does. */
  findExclusion(path: string): string | undefined {
    if (!isInside(this.root, path)) return undefined;
    const entry = relative(this.root, path).replaceAll(sep, '/');
    const ancestors = [...iterateAncestors(dirname(path))].filter((ancestor) => isInside(this.root, ancestor));
    const spec = this.source?.value.spec;
    const sparseDirectories = asList(getField(spec, 'sparseCheckout')).map((name) => posix.join('.', String(name)));
    if (sparseDirectories.length > 0 && !sparseDirectories.some((name) => entry.startsWith(name)))
      return 'spec.sparseCheckout of its source';
    if (!entry.startsWith(getString(spec, 'prefix') ?? '')) return 'spec.prefix of its source';
    const skipsSubmodules = this.source?.value.kind === 'GitRepository' && !getField(spec, 'recurseSubmodules');
    if (skipsSubmodules && ancestors.slice(0, -1).some((ancestor) => existsSync(join(ancestor, '.git'))))
      return 'its source, which does not set spec.recurseSubmodules';

    // In descending order of precedence.
    const ruleSets = [
      { name: 'spec.ignore of its source', base: this.root, rules: this.sourceRules },
      ...ancestors.map((base) => ({ name: IGNORE_FILE, base, rules: this.readRules(base) })),
      { name: "Flux's default ignore rules", base: this.root, rules: VERSION_CONTROL_RULES },
    ];
    for (const { name, base, rules } of ruleSets.filter(({ rules }) => rules.length > 0)) {
      const segments = relative(base, path).split(sep);
      const rule = rules.findLast(({ matches }) => matches(segments));
      if (rule) return rule.isNegated ? undefined : name;
    }
    const segments = entry.split('/');
    if (!DEFAULT_RULES.some(({ matches }) => matches(segments))) return undefined;
    this.usesDefaultRules ??=
      this.sourceRules.length === 0 &&
      !walkFiles(this.root, { shouldFollowLink: () => false }).some(
        (file) => basename(file) === IGNORE_FILE && this.readRules(join(this.root, dirname(file))).length > 0,
      );
    return this.usesDefaultRules ? "Flux's default ignore rules" : undefined;
  }

  /** Returns why the artifact lacks the file at the real `path`, if it does. */
  describeExclusion(path: string): string | undefined {
    const exclusion = this.findExclusion(path);
    return exclusion && `${this.directory.formatPath(path)} is excluded by ${exclusion}`;
  }

  private readRules(base: string): IgnoreRule[] {
    const { directory } = this;
    const rules = rulesByDirectory.getOrInsert(directory, new Map()).getOrInsertComputed(base, () => {
      const file = directory.findPath(base, IGNORE_FILE);
      return file ? parseIgnoreRules(directory.readFile(file).text) : [];
    });
    if (rules.length > 0) this.ignoreFiles.add(join(base, IGNORE_FILE));
    return rules;
  }
}
