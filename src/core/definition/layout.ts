import type { GroupVersionKind } from './definition.ts';

/** The catalog directory of each of the three files of a kind. */
export const VARIANT_DIRECTORIES = {
  strict: 'standalone-strict',
  nonStrict: 'standalone',
  definition: 'definitions',
} as const;

export type Variant = keyof typeof VARIANT_DIRECTORIES;

export const VARIANTS = Object.keys(VARIANT_DIRECTORIES) as Variant[];

export const INDEX_FILE = 'index.json';

/** Returns the path of a kind relative to a variant directory. The names must have passed `checkNames`. */
export function getSchemaPath({ group, version, kind }: GroupVersionKind): string {
  return `${group || 'v1'}/${kind.toLowerCase()}_${version}.json`;
}

export const getVariantPath = (variant: Variant, id: GroupVersionKind): string =>
  `${VARIANT_DIRECTORIES[variant]}/${getSchemaPath(id)}`;

/** Returns the directory of the nested catalog for release `minor` of `source`. */
export const getReleaseDirectory = (source: string, minor: string): string => `releases/${source}/${minor}`;

/** Returns true if `paths` contains the schema path of any version of the kind `id`. */
export function hasAnyVersion(paths: readonly string[], id: GroupVersionKind): boolean {
  const prefix = getSchemaPath({ ...id, version: '' }).replace(/\.json$/, '');
  return paths.some((path) => path.startsWith(prefix));
}
