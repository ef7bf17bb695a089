/**
 * Substitutes variables in an object. Flux serializes the object as YAML, substitutes in that text, and parses it again.
 * So however the manifest was written, `"${COUNT}"` becomes a number, and `"${HOST}: up"` stays a string.
 */

import type { FieldFinding } from '../../core/finding.ts';
import { asList, asObject, isObject, type Json, type JsonObject } from '../../core/json.ts';
import type { Path } from '../../core/path.ts';
import { createPlaceholder } from '../../core/resource/placeholders.ts';
import { listScalars } from '../../core/resource/secrets.ts';
import { readDocuments } from '../../core/yaml/documents.ts';
import { expandVariables, SubstitutionSyntaxError } from './envsubst.ts';

export interface Variable {
  value: string;
  isSecret?: boolean;
}

/** Returns undefined for a variable whose absence fails the build. With `hasDefault`, no absence does. */
export type VariableResolver = (name: string, hasDefault: boolean) => Variable | undefined;

export interface SubstitutedObject {
  /** The original itself, not a copy, if nothing in it changed. A field with a finding has a placeholder. */
  value: JsonObject;
  findings: FieldFinding[];
  /** The texts that were derived from a Secret's value. */
  secrets: string[];
}

/** The characters that go-yaml escapes, in double quotes. */
const UNPRINTABLE = /[^\n -~\xa0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd]/;
const NOT_PLAIN = /^([ #,[\]{}&*!|>'"%@`]|[-?]( |$)|---|\.\.\.)|:( |$)| #| $/;

/** Returns `text` as go-yaml writes it, or undefined if it writes a literal block, which has no escapes. */
function serializeScalar(text: string): string | undefined {
  const isMultiline = text.includes('\n');
  if (UNPRINTABLE.test(text) || (isMultiline && / (\n|$)/.test(text))) return JSON.stringify(text);
  if (isMultiline) return undefined;
  return NOT_PLAIN.test(text) ? `'${text.replaceAll("'", "''")}'` : text;
}

/** Parses `text` in its position: `a: b` is a mapping as a list item, and an error after a key. */
function parseScalar(text: string, isListItem: boolean): Json | undefined {
  try {
    const [document] = readDocuments(`${isListItem ? '-' : 'key:'} ${text}`, 'substitution');
    return (isListItem ? asList(document?.value)[0] : asObject(document?.value).key) ?? null;
  } catch {
    // The parser's message can quote part of a Secret's value.
    return undefined;
  }
}

const OPT_OUT_KEY = 'kustomize.toolkit.fluxcd.io/substitute';

export function isSubstitutionDisabled({ metadata }: JsonObject): boolean {
  const { labels, annotations } = asObject(metadata);
  return [labels, annotations].some((entries) => asObject(entries)[OPT_OUT_KEY] === 'disabled');
}

export function substituteObject(object: JsonObject, resolveVariable: VariableResolver): SubstitutedObject {
  const findings: FieldFinding[] = [];
  const secrets: string[] = [];

  function addFinding(path: Path, message: string): string {
    findings.push({ path, code: 'template', message });
    return createPlaceholder(String(path.at(-1)));
  }

  function expandText(text: string, path: Path): string {
    return expandVariables(text, {
      resolveVariable(name, hasDefault) {
        const variable = resolveVariable(name, hasDefault);
        if (variable?.isSecret) secrets.push(variable.value);
        if (variable || hasDefault) return variable?.value ?? '';
        addFinding(path, `the variable ${name} is not set, and has no default; define it, or write $\${${name}}`);
        return createPlaceholder(name);
      },
      onResult(name, result) {
        if (resolveVariable(name, true)?.isSecret) secrets.push(result);
      },
    });
  }

  function substituteString(text: string, path: Path, isKey = false): Json {
    if (!/\$[${]/.test(text)) return text;
    const serialized = isKey ? undefined : serializeScalar(text);
    const secretCount = secrets.length;
    try {
      const expanded = expandText(serialized ?? text, path);
      const value = serialized === undefined ? expanded : parseScalar(expanded, typeof path.at(-1) === 'number');
      if (value === undefined) return addFinding(path, 'the value of a variable makes this field invalid YAML');
      const usedSecrets = secrets.slice(secretCount);
      // Parsing can change a value, as when it has a comment or is a list.
      if (!usedSecrets.every((secret) => String(value).includes(secret))) secrets.push(...listScalars(value));
      return value;
    } catch (error) {
      if (!(error instanceof SubstitutionSyntaxError)) throw error;
      const expression = object.kind === 'Secret' ? 'an expression' : /^[^}\n]{0,60}\}?/.exec(error.expression)?.[0];
      const remedy = `write $$ for its $, or set the annotation ${OPT_OUT_KEY} to disabled`;
      return addFinding(path, `Flux cannot parse ${expression}; ${remedy}`);
    }
  }

  function substituteValue(value: Json, path: Path): Json {
    if (typeof value === 'string') return substituteString(value, path);
    if (typeof value !== 'object' || value === null) return value;
    let hasChanged = false;
    const entries = Object.entries(value).map(([key, child = null]) => {
      const childPath = [...path, isObject(value) ? key : Number(key)];
      const newKey = substituteString(key, childPath, true);
      const newChild = substituteValue(child, childPath);
      hasChanged ||= newKey !== key || newChild !== child;
      return [newKey, newChild] as const;
    });
    if (!hasChanged) return value;
    return isObject(value) ? Object.fromEntries(entries) : entries.map(([, item]) => item);
  }

  return { value: isSubstitutionDisabled(object) ? object : asObject(substituteValue(object, [])), findings, secrets };
}
