export type Child = Node | string | false | undefined;

/** A string as `properties` is the class name. String children become text nodes, so upstream text is never parsed. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> | string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(
    document.createElement(tag),
    typeof properties === 'string' ? { className: properties } : properties,
  );
  element.append(...children.filter((child) => child !== false && child !== undefined));
  return element;
}

/** Splits `code` so that a line can wrap only at whitespace, after a slash or between two template actions. */
const renderWords = (code: string): Child[] =>
  code
    .split(/(\s+)|(?<=\/)(?!\/)|(?<=\}\}_)/)
    .flatMap<Child>((part) => (part?.trim() ? [createElement('span', '', part), createElement('wbr', '')] : part));

export const renderBadge = (text: string, tone = ''): HTMLElement => createElement('span', `badge ${tone}`, text);

/** Renders `code` with a copy button. */
export function renderSnippet(label: string, code: string): HTMLElement {
  const text = createElement('code', '', ...renderWords(code));
  const button = createElement(
    'button',
    { type: 'button', ariaLabel: `Copy the ${label}`, ariaLive: 'polite' },
    'Copy',
  );
  button.onclick = async (): Promise<void> => {
    getSelection()?.selectAllChildren(text);
    // The Clipboard API is unavailable over plain HTTP, where the text is only selected.
    const copied = await navigator.clipboard?.writeText(code).then(
      () => true,
      () => false,
    );
    button.textContent = copied ? 'Copied' : 'Selected';
    setTimeout(() => button.replaceChildren('Copy'), 1500);
  };
  return createElement(
    'figure',
    'snippet',
    createElement('figcaption', '', createElement('span', '', label), button),
    createElement('pre', '', text),
  );
}
