import { expect, test } from 'vitest';
import { convertMarkdownToHtml } from '../../src/site/browser/kind/markdown.ts';

test.for([
  'Use "*" for all verbs, and "*" for all groups',
  'It matches [a-z]*[0-9]* and a*b*c',
  'It matches [a-z0-9]([-a-z0-9]*[a-z0-9])?',
  'It matches ^a\\.b\\\\c$',
  'The label __name__, or snake_case_name',
  'Either **/*.yaml or **/*.json',
  '# of replicas',
  '>= 1, and &amp; is an entity',
  '[1]: a footnote',
  '<script>alert(1)</script> <name>',
  '[a](javascript:alert(1)) [b](data:text/html,a) [c](//example.com) [d](#/-/check) <javascript:alert(1)>',
  'The group apps.k8s.io, or a@example.com',
])('%s stays text', (text) => {
  const escaped = text
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replaceAll('"', '&quot;');
  expect(convertMarkdownToHtml(text)).toBe(`<p>${escaped}</p>\n`);
});

test.for([
  ['**Note:** use `a`, _not_ b', '<p><strong>Note:</strong> use <code>a</code>, <em>not</em> b</p>'],
  ['One of:\n- a\n- b', '<p>One of:</p><ul><li>a</li><li>b</li></ul>'],
  ['``` <a> ::= b\nc', '<pre><code>&lt;a&gt; ::= bc</code></pre>'],
  ['## Listeners', '<h4>Listeners</h4>'],
  ['A wrapped\nline\n+optional', '<p>A wrapped line<br>+optional</p>'],
  ['![a](https://example.com/a.png)', '<p>!<a href="https://example.com/a.png" rel="noreferrer nofollow">a</a></p>'],
])('%j is formatted', ([text, html]) => {
  expect(convertMarkdownToHtml(text).replaceAll('\n', '')).toBe(html);
});
