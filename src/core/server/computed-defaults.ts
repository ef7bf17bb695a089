/**
 * Defaults of built-in kinds that depend on other fields. They affect updates: a default has no field manager, so a
 * server-side apply retains its stored value.
 *
 *   old { strategy: {} }    is stored as    { strategy: { type: RollingUpdate, rollingUpdate: {…} } }
 *   new { strategy: { type: Recreate } }    retains that rollingUpdate, and is therefore rejected
 */

import { Optional } from '@marcbachmann/cel-js';
import { formatQuantity, Quantity } from '../cel/evaluate/library/quantities.ts';
import { loadBuiltInProgram } from '../cel/evaluate/program.ts';
import { type CelValue, CelValueConverter } from '../cel/evaluate/values.ts';
import { asObject, getOwnProperty, isObject, type Json, type JsonObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { getItemShape, type Shape } from '../shape/shape.ts';
import { Decoder } from './decoder.ts';
import { matchOldItems } from './lists.ts';

function toJson(value: CelValue): Json {
  if (value instanceof Map) return Object.fromEntries(Array.from(value, ([key, element]) => [key, toJson(element)]));
  if (value instanceof Quantity) return formatQuantity(value);
  return typeof value === 'bigint' ? Number(value) : (value as Json);
}

function computeDefault(expression: string, shape: Shape, object: JsonObject): Json | undefined {
  const program = loadBuiltInProgram(expression);
  if (typeof program === 'string') throw new Error(program);
  const { value } = program.run(
    { self: new CelValueConverter().convertValue(object, shape) },
    LIMITS.evaluationSteps,
  ).result;
  return value instanceof Optional && value.hasValue() ? toJson(value.value()) : undefined;
}

/** Adds computed defaults to `value` in place. `value` and `old` must be decoded, and `old` not yet filled. */
export function fillComputedDefaults(shape: Shape, value: Json | undefined, old?: Json): void {
  if (Array.isArray(value)) {
    const correlatedOld = matchOldItems(shape, value, old);
    for (const [index, item] of value.entries()) fillComputedDefaults(getItemShape(shape), item, correlatedOld[index]);
  }
  if (!isObject(value)) return;
  for (const [name, { shape: field }] of shape.fields) {
    const [explicitValue, oldValue] = [getOwnProperty(value, name), getOwnProperty(asObject(old), name)];
    fillComputedDefaults(field, explicitValue, oldValue);
    if (!field.computedDefault || (explicitValue !== undefined && !field.computedDefault.merges)) continue;
    const { expression } = field.computedDefault;
    const storedDefault = isObject(old) && oldValue === undefined ? computeDefault(expression, shape, old) : undefined;
    const defaultValue = storedDefault ?? computeDefault(expression, shape, value);
    if (defaultValue === undefined) continue;
    const merged =
      explicitValue === undefined ? defaultValue : { ...asObject(defaultValue), ...asObject(explicitValue) };
    value[name] = new Decoder(false).decode(field, merged, undefined);
  }
}
