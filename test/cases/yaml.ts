/**
 * YAML inputs with kubectl's result: the `data` of each object, or an error. The unit tests check `readDocuments`
 * against these cases, and the integration tests check the cases against kubectl.
 */

const HEAD = 'apiVersion: v1\nkind: Thing\nmetadata: {name: a}\n';
const toJsonManifest = (data) => `{"apiVersion": "v1", "kind": "Thing", "metadata": {"name": "a"}, "data": ${data}}`;

export const YAML_CASES = [
  ['\\/ is not an escape in YAML', `${HEAD}data: "a\\/b"`, /:4: .*escape \\\//],
  ['\\/ is literal outside double quotes', `${HEAD}data: [a\\/, '\\/', "\\\\/"]`, [['a\\/', '\\/', '\\/']]],
  ['\\/ is an escape in JSON', toJsonManifest('"\\/"'), ['/']],
  ['JSON after --- is YAML', `${HEAD}---\n${toJsonManifest('"\\/"')}`, /:5: .*escape/],
  ['surrogates are not escapes in YAML', `${HEAD}data: "\\ud83d\\ude00"`, /surrogate/],
  ["\\' is an escape", `${HEAD}data: ["it\\'s \\'so\\\\'", 'a\\']`, [["it's 'so\\'", 'a\\']]],
  ['a line cannot be only a tab', `${HEAD}\t\ndata: 1`, /:4: .*tab/],
  ['a line after a plain scalar cannot be only a tab', `${HEAD}data:\n  a: b\n  \t\n`, /:6: .*tab/],
  ['a tab may follow the indentation of a plain scalar', `${HEAD}data: a\n \t\n`, ['a']],
  ['a comment cannot be indented by a tab', `${HEAD}\t# note\ndata: 1`, /tab/],
  ['a tab cannot follow a dash', `${HEAD}data:\n-\ta`, /tab/],
  ['a block scalar cannot start with a tab', `${HEAD}data: |\n  \ta`, /:5: .*tab/],
  ['a block scalar may contain tabs after its first line', `${HEAD}data: |\n  a\n  \tb\n  -\tc\n`, ['a\n\tb\n-\tc\n']],
  ['tabs may separate, and indent within brackets', `${HEAD}data:\t[1,\n\t\n\t"a\n\tb"]\t# note`, [[1, 'a b']]],
  ['a tab cannot indent the line after a plain scalar within brackets', `${HEAD}data: [a\n\t]`, /:5: .*tab/],
  ['a control character is rejected within quotes too', `${HEAD}data: "\x7f"`, /control character/],
  ['? needs quotes within brackets', `${HEAD}data: [http://a?b]`, /needs quotes/],
  ['? is allowed in a quoted scalar within brackets', `${HEAD}data: ["a?", 'b?']`, [['a?', 'b?']]],
  ['an anchor has no dot', `${HEAD}data: &a.b 1`, /anchor's name/],
  ['no value may follow --- on its line', `--- ${toJsonManifest(1)}`, /:1: .*only a comment/],
  ['a comment may follow --- with no space', `${HEAD}data: 1\n---# note\n${HEAD}data: 2`, [1, 2]],
  ['a comment needs a space after --- on the first line', `---# note\n${HEAD}`, /put a space/],
  ['a later document may start with a byte order mark', `${HEAD}data: 1\n---\r\n\ufeff${HEAD}data: 2`, [1, 2]],
  ['a directive is rejected', `%YAML 1.1\n---\n${HEAD}`, /directives/],
  [
    'a double-quoted scalar may be under-indented',
    `${HEAD}data:\n  a: "b\n  c\n\nd\\\ne"\n  f: 1`,
    [{ a: 'b c\nde', f: 1 }],
  ],
  ['a single-quoted scalar may be under-indented', `${HEAD}data:\r\n- 'a''\r\n# b\r\n'\r\n- c`, [["a' # b ", 'c']]],
  [
    'a flow collection may be under-indented',
    `${HEAD}data: {\na: [b\nc, it's], # "\nd: "]"\n}`,
    [{ a: ['b c', "it's"], d: ']' }],
  ],
  [
    'a quote in a block or plain scalar does not start a quoted one',
    `${HEAD}data:\n  a: |\n    "b\n  c: d\n    'e\n  f: [\n  ]`,
    [{ a: '"b\n', c: "d 'e", f: [] }],
  ],
  ['a comment needs no space after a quote or a bracket', `${HEAD}data:\n- "a"#b\n- [c]#d`, [['a', ['c']]]],
  ['a comment ends a plain scalar within brackets', `${HEAD}data: [a # b\nc]`, /:5: missed comma/],
  ['a quoted key cannot span lines', `${HEAD}data:\n  "a\nb": 1`, /:6: /],
  ['a key within braces cannot span lines', `${HEAD}data: {a\nb: 1}`, /:5: .*line of its colon/],
  ['an explicit key may span lines', `${HEAD}data: {? a\nb\n: 1}`, [{ 'a b': 1 }]],
  ['a quoted scalar cannot contain a document marker', `${HEAD}data: "a\n...\nb"`, /:5: .*document marker/],
  ['an error after an under-indented scalar has its line', `${HEAD}data: "a\nb\nc"\nd: ]`, /:7: /],
  ['a document cannot start with ...', `...\n${HEAD}`, /:1: .*starts with `...`/],
  ['an unknown tag makes a string', `${HEAD}data:\n- !Ref 1\n- !Ref`, [['1', '']]],
  ['a scalar must match its tag', `${HEAD}data: !!int a`, /:4: .*!!int/],
  ['only mappings can be merged', `${HEAD}data: {<<: [1]}`, /:4: .*must be a mapping/],
  ['an alias needs an earlier anchor', `${HEAD}data: [*a, &a 1]`, /:4: unidentified alias/],
  ['a mapping cannot merge itself', `${HEAD}data: &a {<<: *a}`, /:4: .*nesting limit/],
  ['... may end a document', `${HEAD}data: 1\n...\n---\n${HEAD}data: 2\n... # end\n`, [1, 2]],
];
