import { type AliasEvent, EVENT_ID, type Event } from 'js-yaml';
import { isObject, type Json, type JsonObject } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { ALIAS_LIMIT_MESSAGE, NESTING_LIMIT_MESSAGE, YamlError } from './errors.ts';
import { getAnchorName, getErrorOffset, type NodeEvent } from './events.ts';
import { isMergeKey, resolveScalar } from './scalars.ts';

function setProperty(object: JsonObject, key: string, value: Json | undefined): void {
  if (key !== '__proto__') object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true, configurable: true });
}

/** Builds the JSON value of a document from its events, as kubectl does. Throws a `YamlError`. */
export class Composer {
  hasAliases = false;
  /** Set only with `findDuplicateKeys`. A key that overrides a merged one is not a duplicate. */
  hasDuplicateKeys = false;

  private readonly text: string;
  private readonly events: readonly Event[];
  private readonly findDuplicateKeys: boolean;
  /** `value` is unset until the anchored node ends. */
  private readonly anchors = new Map<string, { value?: Json }>();
  private mergedKeyCount = 0;
  private index = 0;

  constructor(text: string, events: readonly Event[], findDuplicateKeys: boolean) {
    this.text = text;
    this.events = events;
    this.findDuplicateKeys = findDuplicateKeys;
  }

  /** Returns the value of the first document. Any later document must be empty. */
  composeDocument(): Json {
    const value = this.events.length > 0 ? this.composeRoot() : null;
    while (this.index < this.events.length) {
      const rootIndex = this.index + 1;
      if (this.composeRoot() === null) continue;
      const message =
        'kubectl ignores all that follows the end of a document, such as `...`; start the next with `---`';
      throw this.createError(message, rootIndex);
    }
    return value;
  }

  /** Consumes a document event, the root node and the closing event. */
  private composeRoot(): Json {
    this.index++;
    const value = this.composeNode(1);
    this.index++;
    return value;
  }

  private composeNode(depth: number): Json {
    const event = this.events[this.index++] as NodeEvent;
    if (event.type === EVENT_ID.ALIAS) return this.resolveAlias(event);
    if (event.anchorStart < 0) return this.composeContent(event, depth);
    const anchor: { value?: Json } = {};
    this.anchors.set(getAnchorName(this.text, event), anchor);
    anchor.value = this.composeContent(event, depth);
    return anchor.value;
  }

  private composeContent(event: NodeEvent, depth: number): Json {
    if (event.type === EVENT_ID.SCALAR) return resolveScalar(this.text, event);
    if (depth > LIMITS.nesting) throw this.createError(NESTING_LIMIT_MESSAGE, this.index - 1, 'limit');
    return event.type === EVENT_ID.MAPPING ? this.composeMapping(depth) : this.composeSequence(depth);
  }

  private resolveAlias(event: AliasEvent): Json {
    const name = getAnchorName(this.text, event);
    const anchor = this.anchors.get(name);
    if (!anchor) throw this.createError(`unidentified alias "${name}"`, this.index - 1);
    // An alias inside its own anchor expands to infinite depth.
    if (anchor.value === undefined) throw this.createError(NESTING_LIMIT_MESSAGE, this.index - 1, 'limit');
    this.hasAliases = true;
    return anchor.value;
  }

  private composeSequence(depth: number): Json[] {
    const items: Json[] = [];
    while ((this.events[this.index] as Event).type !== EVENT_ID.POP) items.push(this.composeNode(depth + 1));
    this.index++;
    return items;
  }

  private composeMapping(depth: number): JsonObject {
    const mapping: JsonObject = {};
    /** The keys that only a merge has set. */
    let mergedKeys: Set<string> | undefined;
    for (;;) {
      const keyIndex = this.index;
      const keyEvent = this.events[keyIndex] as Event;
      if (keyEvent.type === EVENT_ID.POP) break;
      const key = this.composeNode(depth + 1);
      if (typeof key === 'object') throw this.createError('a key cannot be null, a list or a mapping', keyIndex);
      const value = this.composeNode(depth + 1);
      if (key === '<<' && keyEvent.type === EVENT_ID.SCALAR && isMergeKey(this.text, keyEvent)) {
        mergedKeys ??= new Set();
        this.mergeInto(mapping, value, mergedKeys, keyIndex);
        continue;
      }
      const name = String(key);
      if (this.findDuplicateKeys && Object.hasOwn(mapping, name) && !mergedKeys?.delete(name))
        this.hasDuplicateKeys = true;
      setProperty(mapping, name, value);
    }
    this.index++;
    return mapping;
  }

  /** For kubectl, a merge overrides the keys before it. In a list of sources, the first that has a key wins. */
  private mergeInto(mapping: JsonObject, sources: Json, mergedKeys: Set<string>, keyIndex: number): void {
    const seenKeys = new Set<string>();
    for (const source of Array.isArray(sources) ? sources : [sources]) {
      if (!isObject(source)) throw this.createError('the value of `<<` must be a mapping or a list of them', keyIndex);
      const keys = Object.keys(source);
      this.mergedKeyCount += keys.length + 1;
      if (this.mergedKeyCount > LIMITS.aliasValues) throw this.createError(ALIAS_LIMIT_MESSAGE, keyIndex, 'limit');
      for (const key of keys) {
        if (seenKeys.has(key)) continue;
        seenKeys.add(key);
        if (!Object.hasOwn(mapping, key)) mergedKeys.add(key);
        setProperty(mapping, key, source[key]);
      }
    }
  }

  private createError(message: string, eventIndex: number, code?: YamlError['code']): YamlError {
    return new YamlError(message, getErrorOffset(this.text, this.events, eventIndex), code);
  }
}
