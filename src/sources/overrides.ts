import { satisfiesRange } from '../fetch/versions.ts';
import type { Source } from './source.ts';

/** Returns `source` with the settings of the first of its `overrides` whose range contains the version in `tag`. */
export function applyOverrides<T extends Source>(source: T, tag: string | undefined): T {
  const { version, ...settings } = source.overrides?.find(({ version }) => tag && satisfiesRange(tag, version)) ?? {};
  return { ...source, ...settings, overrides: undefined };
}
