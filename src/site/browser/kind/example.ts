/** A minimal valid manifest of a kind. This module needs the validator, so it is imported on request. */

import { dump } from 'js-yaml';
import type { Definition } from '../../../core/definition/definition.ts';
import { createExample } from '../../../core/explain/example/example.ts';
import { draft } from '../check/draft.ts';
import { createElement, renderSnippet } from '../dom.ts';

/** `checkerUrl` opens the checker with the chosen release. */
export function renderExample(definition: Definition, checkerUrl: string): HTMLElement[] {
  const example = createExample(definition);
  if (!example) return [createElement('p', 'muted', 'No valid manifest of this kind could be generated.')];
  const text = dump(example, { lineWidth: -1, noRefs: true });
  const link = createElement('a', { href: checkerUrl }, 'Open in the checker');
  link.onclick = (): void => {
    draft.text = text;
  };
  return [renderSnippet('manifest', text), link];
}
