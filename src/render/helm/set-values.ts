/** The syntax of `helm --set`, such as `a.b\.c[0]=1,list={x,y}`. */

import { isObject, type Json, type JsonObject } from '../../core/json.ts';
import type { Path } from '../../core/path.ts';
import { getValueByPath } from '../../core/pointer.ts';
import { setValue } from './values.ts';

export interface Assignment {
  /** As it is written. */
  key: string;
  path: Path;
  value: Json;
}

/** Helm's own limits. */
const MAX_INDEX = 65_536;
const MAX_DEPTH = 30;

const ASSIGNMENT = /((?:\\.|[^=,\\])+)=(?:\{((?:\\.|[^}\\])*)\}|(?!\{)((?:\\.|[^,\\])*)\\?),?/gsy;
const KEY_STEP = /\[(\d+)\]|(?:^|\.)((?:\\.|[^.[\\])+)/gsy;

const removeEscapes = (text: string): string => text.replace(/\\(.)/gs, '$1');

/** Returns the matches of the sticky `pattern` in `text`, or undefined if they do not reach its end. */
function matchWholeText(text: string, pattern: RegExp): RegExpExecArray[] | undefined {
  const matches = [...text.matchAll(pattern)];
  return matches.reduce((length, [match]) => length + match.length, 0) === text.length ? matches : undefined;
}

function parseKey(key: string): Path | undefined {
  const path = matchWholeText(key, KEY_STEP)?.map(([, index, name = '']) =>
    index ? Number(index) : removeEscapes(name),
  );
  const isValid = path?.every((step) => typeof step === 'string' || step <= MAX_INDEX) && path.length <= MAX_DEPTH;
  return isValid && typeof path?.[0] === 'string' ? path : undefined;
}

/** A boolean, null and an integer are typed, and anything else is a string. */
function parseScalar(text: string): Json {
  if (/^(true|false|null|0)$/i.test(text)) return JSON.parse(text.toLowerCase());
  return /^([-+]\d|[1-9])\d*$/.test(text) && Number.isSafeInteger(Number(text)) ? Number(text) : text;
}

/** Returns undefined if `text` is malformed. With `isString`, as for `--set-string`, no value is typed. */
export function parseAssignments(text: string, isString = false): Assignment[] | undefined {
  const parseValue = (scalar: string): Json => (isString ? removeEscapes(scalar) : parseScalar(removeEscapes(scalar)));
  const assignments = matchWholeText(text, ASSIGNMENT)?.map(([, key = '', list, scalar = '']) => {
    const items = list === undefined ? undefined : [...`${list},`.matchAll(/((?:\\.|[^,\\])*),/gs)];
    return { key, path: parseKey(key), value: items?.map(([, item = '']) => parseValue(item)) ?? parseValue(scalar) };
  });
  return assignments?.every((assignment): assignment is Assignment => assignment.path !== undefined)
    ? assignments
    : undefined;
}

/** Returns a copy of `values` with the assignment, or undefined if its path leads through a value of another type. */
export function applyAssignment(values: JsonObject, { path, value }: Assignment): Json | undefined {
  const hasConflict = path.some((step, depth) => {
    const parent = getValueByPath(values, path.slice(0, depth));
    // Only a list item is replaced by a mapping.
    if (parent === undefined || (typeof path[depth - 1] === 'number' && typeof step === 'string')) return false;
    return typeof step === 'string' ? !isObject(parent) : !Array.isArray(parent);
  });
  return hasConflict ? undefined : setValue(values, path, value);
}
