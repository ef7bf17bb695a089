import { createElement } from '../dom.ts';
import { convertMarkdownToHtml } from './markdown.ts';

/** Descriptions of up to this many characters are never collapsed. */
const MAX_UNCOLLAPSED_LENGTH = 280;

/** Renders an upstream description. A long one shows its first block, and a button that expands the rest. */
export function renderDescription(text: string, className: string): HTMLElement {
  const [first, ...others] = createElement('div', { innerHTML: convertMarkdownToHtml(text) }).children;
  if (text.length <= MAX_UNCOLLAPSED_LENGTH || others.length === 0)
    return createElement('div', `description ${className}`, first, ...others);
  const rest = createElement('div', { hidden: true }, ...others);
  const button = createElement('button', { type: 'button', className: 'more', ariaExpanded: 'false' }, 'More');
  button.onclick = (): void => {
    rest.hidden = !rest.hidden;
    Object.assign(button, { textContent: rest.hidden ? 'More' : 'Less', ariaExpanded: String(!rest.hidden) });
  };
  const isParagraph = first?.tagName === 'P';
  if (isParagraph) first.append(' ', button);
  return createElement('div', `description ${className}`, first, !isParagraph && button, rest);
}
