/** The syntax tree of a document. It is built only when a position is needed. */

import { EVENT_ID, type Event } from 'js-yaml';
import { getAnchorName, type NodeEvent } from './events.ts';

export interface YamlNode {
  event: NodeEvent;
  /** The items of a sequence, or the keys and values of a mapping in alternation. */
  children: readonly YamlNode[];
  /** For an alias, the anchored node. */
  target?: YamlNode;
}

const NO_CHILDREN: readonly YamlNode[] = [];

/** Returns the root of the first document in `events`. */
export function buildNodeTree(text: string, events: readonly Event[]): YamlNode | undefined {
  const roots: YamlNode[] = [];
  const openCollections = [roots];
  const anchors = new Map<string, YamlNode>();
  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) continue;
    if (event.type === EVENT_ID.POP) {
      openCollections.pop();
      continue;
    }
    const children = event.type === EVENT_ID.MAPPING || event.type === EVENT_ID.SEQUENCE ? [] : undefined;
    const node: YamlNode = { event, children: children ?? NO_CHILDREN };
    if (event.type === EVENT_ID.ALIAS) node.target = anchors.get(getAnchorName(text, event));
    else if (event.anchorStart >= 0) anchors.set(getAnchorName(text, event), node);
    openCollections.at(-1)?.push(node);
    if (children) openCollections.push(children);
  }
  return roots[0];
}

export const resolveAlias = (node: YamlNode): YamlNode => node.target ?? node;
