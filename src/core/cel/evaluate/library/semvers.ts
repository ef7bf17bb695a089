/** Kubernetes' semver library. */

import type SemVer from 'semver/classes/semver.js';
import parse from 'semver/functions/parse.js';
import type { Library } from './library.ts';
import { createComparisonMethods, LibraryValue, throwEvaluationError } from './library.ts';

class Semver extends LibraryValue {
  readonly version: SemVer;

  constructor(version: SemVer) {
    super();
    this.version = version;
  }

  /** Excludes build metadata. */
  getIdentity(): string {
    return this.version.version;
  }
}

/** Strips a `v` prefix and leading zeros, and pads a missing minor or patch number: `v1.02` becomes `1.2.0`. */
function normalizeVersion(text: string): string {
  const padded = text.replace(/^v/, '').replace(/^\d+(\.\d+)?$/, (short, minor) => short + (minor ? '.0' : '.0.0'));
  return padded.replace(/^\d+\.\d+\.\d+/, (numbers) => numbers.replace(/\b0+(?=\d)/g, ''));
}

function parseSemver(text: string, normalize = false): Semver | undefined {
  const versionText = normalize ? normalizeVersion(text) : text;
  // The `semver` package accepts a `v` prefix and whitespace, which the API server rejects.
  const version = /^\d\S*$/.test(versionText) ? parse(versionText) : null;
  return version ? new Semver(version) : undefined;
}

const requireSemver = (text: string, normalize?: boolean): Semver =>
  parseSemver(text, normalize) ?? throwEvaluationError('invalid semantic version');
const isSemver = (text: string, normalize?: boolean): boolean => parseSemver(text, normalize) !== undefined;

export const SEMVERS: Library = {
  types: { Semver },
  functions: {
    'isSemver(string): bool': isSemver,
    'isSemver(string, bool): bool': isSemver,
    'semver(string): Semver': requireSemver,
    'semver(string, bool): Semver': requireSemver,
    'Semver.major(): int': ({ version }: Semver) => BigInt(version.major),
    'Semver.minor(): int': ({ version }: Semver) => BigInt(version.minor),
    'Semver.patch(): int': ({ version }: Semver) => BigInt(version.patch),
    ...createComparisonMethods('Semver', (a: Semver, b: Semver) => a.version.compare(b.version)),
  },
};
