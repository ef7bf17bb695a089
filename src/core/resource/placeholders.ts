/**
 * A placeholder stands for a value that is known only at deployment, such as a variable from an encrypted Secret. It is
 * a DNS label, so it passes unchanged through kustomize and chart templates, and a name that contains it stays valid.
 */

import type { FieldFinding } from '../finding.ts';
import type { Json } from '../json.ts';
import { type Path, startsWithPath } from '../path.ts';

/**
 * Encodes `name` reversibly, with `z` as the escape character. Upper-case letters and digits stand for themselves,
 * `zu` for an underscore, `zl` precedes a lower-case letter, `zx` four hex digits, and `ze` ends the name.
 */
export function createPlaceholder(name: string): string {
  const encodedName = name.replace(/[^A-Y\d]/g, (character) => {
    if (character === '_') return 'zu';
    return /[a-z]/.test(character) ? `zl${character}` : `zx${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
  return `zunknown${encodedName.toLowerCase()}ze`;
}

/** The terminator is optional, since a template may truncate a name. */
const ENCODED_PLACEHOLDER = /zunknown((?:[a-y\d]|zu|zl[a-z]|zx[\da-f]{4})*)(?:ze)?/gi;

/** Replaces each placeholder in `text` with `${NAME}`. */
export function formatPlaceholders(text: string): string {
  return text.replace(ENCODED_PLACEHOLDER, (_, encodedName: string) => {
    const name = encodedName
      .toUpperCase()
      .replace(/ZU|ZL(.)|ZX(.{4})/g, (_, letter?: string, hexCode?: string) =>
        hexCode ? String.fromCharCode(Number.parseInt(hexCode, 16)) : (letter?.toLowerCase() ?? '_'),
      );
    return `\${${name}}`;
  });
}

/** The second alternative is a placeholder of argocd-vault-plugin. */
const PLACEHOLDER = /zunknown|<path:[^>#]+#[^>]+>/i;

export const hasPlaceholder = (value: unknown): boolean => typeof value === 'string' && PLACEHOLDER.test(value);

/** Returns true if `value` is one placeholder and nothing else, so that even its type is unknown. */
export const isPlaceholder = (value: unknown): boolean =>
  typeof value === 'string' && /^zunknown[a-z\d]*ze$/.test(value);

/** Returns the paths of the values and keys in `value` that contain a placeholder. */
export function findPlaceholderPaths(value: Json | undefined): Path[] {
  const paths: Path[] = [];
  const path: (string | number)[] = [];
  const visit = (node: Json | undefined): void => {
    if (hasPlaceholder(node) || hasPlaceholder(path.at(-1))) paths.push([...path]);
    else if (typeof node === 'object' && node !== null) {
      for (const [step, child] of Array.isArray(node) ? node.entries() : Object.entries(node)) {
        path.push(step);
        visit(child);
        path.pop();
      }
    }
  };
  visit(value);
  return paths;
}

/** Returns true if the CEL `rule` may read `path`, relative to `self`. The last step may be a key that it iterates. */
function canRuleReadPath(rule: string, path: Path): boolean {
  const names = path.filter((step) => typeof step === 'string');
  const [parent, last] = [names.at(-2), names.at(-1)];
  const isMapEntry =
    parent !== undefined && !new RegExp(`\\b${parent.replace(/\W/g, '.')}\\.\\??(?!all|exists|orValue)\\w`).test(rule);
  return names.every((name) => rule.includes(name) || (name === last && isMapEntry && path.at(-2) === parent));
}

/** Returns true if `finding` is about the text of a placeholder, and so says nothing about the deployed object. */
export function isPlaceholderArtifact({ path, code, source }: FieldFinding, placeholderPaths: Path[]): boolean {
  return placeholderPaths.some((placeholderPath) => {
    // A misspelt field name is a finding regardless of its value.
    if (startsWithPath(path, placeholderPath)) return code !== 'unknown-field' || hasPlaceholder(path.at(-1));
    if (!source || !startsWithPath(placeholderPath, source.path)) return false;
    return canRuleReadPath(source.rule, placeholderPath.slice(source.path.length));
  });
}
