import { EVENT_ID, type Event } from 'js-yaml';
import type { Path } from '../path.ts';
import { SchemacatError } from '../problem.ts';
import { YamlError } from './errors.ts';
import { getNodeOffset, parseYamlEvents } from './events.ts';
import { buildNodeTree, resolveAlias, type YamlNode } from './nodes.ts';
import { isMergeKey, resolveScalar } from './scalars.ts';
import type { Section } from './split.ts';

export interface Position {
  line: number;
  column: number;
}

export interface DuplicateKey {
  path: Path;
  at: Position;
  /** The position of the key's first occurrence in the mapping. */
  first: Position;
}

/** An entry of a mapping or an item of a sequence. */
interface Member {
  /** The key, or the index as a number. */
  name: string | number;
  /** The node at which the member starts: its key if it has one. */
  start: YamlNode;
  value: YamlNode;
  isMerge: boolean;
}

/** Returns the error for JSON that is not also YAML, or is too large to parse as YAML. */
function parseEventsIfYaml(text: string): readonly Event[] | YamlError {
  try {
    return parseYamlEvents(text);
  } catch (error) {
    if (error instanceof YamlError) return error;
    throw error;
  }
}

/** Maps paths to lines and columns with the syntax tree of a whole document. */
export class NodePositions {
  private readonly text: string;
  private readonly firstLine: number;
  private readonly lineStarts: number[];
  private readonly root: YamlNode | undefined;
  private readonly parseError: YamlError | undefined;
  private readonly memberIndexes = new Map<YamlNode, Map<string, Member>>();

  constructor({ text, line, events: keptEvents }: Section & { events?: readonly Event[] }) {
    const events = keptEvents ?? parseEventsIfYaml(text);
    this.text = text;
    this.firstLine = line;
    this.lineStarts = [0];
    for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) this.lineStarts.push(end + 1);
    if (events instanceof YamlError) this.parseError = events;
    else this.root = buildNodeTree(text, events);
  }

  /** The position of the key or item at `path` or, if that is not in the source, of its nearest ancestor. */
  getPosition(path: Path): Position {
    return this.toPosition(this.findNodes(path).start);
  }

  /** The source text of the scalar at `path`: `1.10`, where its value is 1.1. */
  getScalarSource(path: Path): string | undefined {
    const { value } = this.findNodes(path);
    const event = value && resolveAlias(value).event;
    return event?.type === EVENT_ID.SCALAR ? this.text.slice(event.valueStart, event.valueEnd) : undefined;
  }

  /** Each occurrence of a key after its first in the same mapping. */
  findDuplicateKeys(): DuplicateKey[] {
    if (this.parseError?.code === 'limit')
      throw new SchemacatError('limit', `a duplicate key cannot be located: ${this.parseError.message}`);
    const duplicates: DuplicateKey[] = [];
    const visitNode = (node: YamlNode, path: Path): void => {
      const firstKeys = new Map<string | number, YamlNode>();
      for (const { name, start, value, isMerge } of this.listMembers(node)) {
        if (isMerge) continue;
        const first = firstKeys.get(name);
        if (first)
          duplicates.push({ path: [...path, name], at: this.toPosition(start), first: this.toPosition(first) });
        else firstKeys.set(name, start);
        if (value.children.length > 0) visitNode(value, [...path, name]);
      }
    };
    if (this.root) visitNode(this.root, []);
    return duplicates;
  }

  /** `value` is unset if `path` does not exist. */
  private findNodes(path: Path): { start?: YamlNode; value?: YamlNode } {
    let [start, value] = [this.root, this.root];
    for (const segment of path) {
      const member = value && this.getMemberIndex(value).get(String(segment));
      if (!member) return { start };
      // A bare `-` has no offset.
      if (getNodeOffset(this.text, member.start.event) >= 0) start = member.start;
      value = member.value;
    }
    return { start, value };
  }

  /** The members as written, with duplicate keys and unexpanded merges. */
  private *listMembers({ event, children }: YamlNode): Generator<Member> {
    if (event.type === EVENT_ID.SEQUENCE) {
      for (const [name, item] of children.entries()) yield { name, start: item, value: item, isMerge: false };
      return;
    }
    for (let index = 0; index < children.length; index += 2) {
      const key = children[index] as YamlNode;
      const keyEvent = resolveAlias(key).event;
      if (keyEvent.type !== EVENT_ID.SCALAR) continue;
      const name = String(resolveScalar(this.text, keyEvent));
      const isMerge = name === '<<' && !key.target && isMergeKey(this.text, keyEvent);
      yield { name, start: key, value: children[index + 1] as YamlNode, isMerge };
    }
  }

  /** The effective members by name, with the precedence that `Composer` gives to duplicate and merged keys. */
  private getMemberIndex(nodeOrAlias: YamlNode): Map<string, Member> {
    const node = resolveAlias(nodeOrAlias);
    let members = this.memberIndexes.get(node);
    if (members) return members;
    members = new Map();
    this.memberIndexes.set(node, members);
    for (const member of this.listMembers(node)) {
      if (!member.isMerge) {
        members.set(String(member.name), member);
        continue;
      }
      const merged = resolveAlias(member.value);
      for (const source of merged.event.type === EVENT_ID.SEQUENCE ? merged.children.toReversed() : [merged]) {
        for (const [name, sourceMember] of this.getMemberIndex(source)) members.set(name, sourceMember);
      }
    }
    return members;
  }

  private toPosition(node: YamlNode | undefined): Position {
    const offset = Math.max(node ? getNodeOffset(this.text, node.event) : 0, 0);
    let [low, high] = [0, this.lineStarts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.lineStarts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: this.firstLine + low, column: offset - (this.lineStarts[low] as number) + 1 };
  }
}
