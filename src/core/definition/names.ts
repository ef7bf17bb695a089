/** The names by which a user refers to a kind, and the priority of its versions. */

import { isBuiltInGroup } from '../kubernetes/built-in.ts';
import { BUILT_IN_SHORT_NAMES } from '../kubernetes/short-names.ts';
import type { Definition, GroupVersionKind } from './definition.ts';

/** One version of a kind in a listing. */
export interface ListedKind extends GroupVersionKind {
  aliases?: string[];
  retired?: boolean;
}

/** `name` must be in lower case. */
export const getRegularPlural = (name: string): string =>
  `${name.replace(/(?<=[^aeiou])y$/, 'ie').replace(/(?<=[sxz]|[cs]h)$/, 'e')}s`;

const listRegularNames = (kind: string): string[] => [kind.toLowerCase(), getRegularPlural(kind.toLowerCase())];

/** Returns the names of a CRD that do not follow from its kind, or undefined if there are none. */
export function listAliases({ kind, names = {} }: Pick<Definition, 'kind' | 'names'>): string[] | undefined {
  const declared = [names.plural, names.singular, names.shortNames].flat().flatMap((name) => name?.toLowerCase() ?? []);
  const aliases = new Set(declared).difference(new Set(listRegularNames(kind)));
  return aliases.size > 0 ? [...aliases] : undefined;
}

export function toListedKind(definition: Definition): ListedKind {
  const { group, version, kind } = definition;
  return { group, version, kind, aliases: listAliases(definition) };
}

/** Returns each name of a kind, in lower case. */
export function listKindNames({ group, kind, aliases = [] }: ListedKind): string[] {
  const shortNames = isBuiltInGroup(group) ? BUILT_IN_SHORT_NAMES.get(kind.toLowerCase()) : undefined;
  return [...listRegularNames(kind), ...aliases, ...(shortNames ?? [])];
}

/** Kubernetes' version priority: stable, then beta, then alpha, and higher numbers first. Retired versions rank last. */
export function rankVersion({ version, retired }: ListedKind): number {
  const [, major, stage, minor = 0] = /^v(\d+)(?:(alpha|beta)(\d+))?$/.exec(version) ?? [];
  const maturity = major ? { alpha: 1, beta: 2, none: 3 }[stage ?? 'none'] : 0;
  return (retired ? 0 : 1e10) + Number(maturity) * 1e8 + Number(major ?? 0) * 1e4 + Number(minor);
}
