/**
 * Converts an upstream description to HTML that has no raw HTML, no image, and only HTTP links. Most descriptions are Go
 * comments, so the Markdown syntax that would remove characters from a glob, a regular expression or YAML is disabled.
 */

import MarkdownIt, { type Token } from 'markdown-it';

/** Returns true if `paragraph` looks like YAML, JSON or indented code, whose whitespace must be preserved. */
function isExample(paragraph: string): boolean {
  const lines = paragraph.split('\n');
  const codeLines = lines.filter((line) => /^\s*(- )?["\w./-]+:( |$)|^\s*[{}[\]],?$/.test(line));
  return paragraph.startsWith('\t') || (lines.length > 1 && codeLines.length * 2 > lines.length);
}

/** Encloses each unfenced example of `text` in a code fence. */
const addCodeFences = (text: string): string =>
  text
    .split(/^[ \t]*```\w*[ \t]*$/m)
    .flatMap((part, index) => {
      const fenceCode = (code: string): string => `~~~~~~\n${code.replace(/^\n+/, '').trimEnd()}\n~~~~~~`;
      if (index % 2) return fenceCode(part);
      return part.split(/\n\s*\n/).map((block) => (isExample(block) ? fenceCode(block) : block));
    })
    .join('\n\n');

/** Restores as text each emphasis that does not start a word, as in `"*" or "*"`, and Prometheus' `__name__`. */
function restoreLiteralDelimiters(tokens: Token[]): void {
  const isLiteralStack: boolean[] = [];
  for (const [index, token] of tokens.entries()) {
    if (token.tag !== 'em' && token.tag !== 'strong') continue;
    const startsWord =
      !/\S$/.test(tokens[index - 1]?.content ?? '') && !/^\P{L}/u.test(tokens[index + 1]?.content ?? '');
    if (token.nesting === 1) isLiteralStack.push(!startsWord || token.markup === '__');
    if (token.nesting === 1 ? isLiteralStack.at(-1) : isLiteralStack.pop())
      Object.assign(token, { type: 'text', content: token.markup });
  }
}

const markdown = new MarkdownIt({ html: false, linkify: true });
markdown.disable(['image', 'escape', 'entity', 'reference', 'lheading', 'hr', 'blockquote', 'strikethrough']);
markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
markdown.validateLink = (url: string): boolean => /^https?:\/\//i.test(url);
markdown.core.ruler.before('inline', 'demote_headings', ({ tokens }) => {
  for (const [index, token] of tokens.entries()) {
    if (!token.type.startsWith('heading_')) continue;
    // A single `#` starts a YAML comment, or means "number".
    token.tag = token.markup === '#' ? 'p' : 'h4';
    const inline = tokens[index + 1];
    if (token.markup === '#' && inline?.type === 'inline') inline.content = `# ${inline.content}`;
  }
});
// `addCodeFences` removes language names, so any text after a fence is code, as in the description of a Quantity.
markdown.core.ruler.push('restore_fence_info', ({ tokens }) => {
  for (const token of tokens)
    if (token.type === 'fence' && token.info)
      Object.assign(token, { info: '', content: `${token.info.trim()}\n${token.content}` });
});
markdown.core.ruler.push('adjust_inline_tokens', ({ tokens }) => {
  for (const { children } of tokens) {
    restoreLiteralDelimiters(children ?? []);
    for (const token of children ?? []) if (token.type === 'link_open') token.attrSet('rel', 'noreferrer nofollow');
  }
});
// Hard-wrapped lines are reflowed. A line that starts with a symbol, such as `+optional`, keeps its break.
markdown.renderer.rules.softbreak = (tokens: Token[], index: number): string =>
  tokens[index + 1]?.type === 'text' && /^[^\p{L}\d("']/u.test(tokens[index + 1]?.content ?? '') ? '<br>' : ' ';

export const convertMarkdownToHtml = (text: string): string => markdown.render(addCodeFences(text));
