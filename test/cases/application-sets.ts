/** ApplicationSets whose Applications are compared with the controller's. It rejects those named `error-…`. */

import { buildClusterSecret, buildGitGenerator, buildListGenerator } from '../support/generators.ts';

export const CLUSTER_SECRETS = [
  buildClusterSecret('East_1', { stage: 'prod', zone: 'a' }, { owner: 'shop' }),
  buildClusterSecret('west', { stage: 'prod' }),
  buildClusterSecret('lab', { stage: 'test' }),
];

export const FILES = {
  'empty/README.md': '',
  'apps/Web_UI/README.md': '',
  'apps/api/nested/README.md': '',
  'apps/old/README.md': '',
  'apps/.hidden/README.md': '',
  'config/prod/settings.yaml': 'team: shop\nsize: 2000000\nratio: 0.5\nnone: null\ntags: [a, b]\nowner: {name: x}\n',
  'config/prod/deep/settings.yaml': '- {team: blog}\n- {team: wiki}\n',
  'config/test/settings.yaml': 'team: lab\n',
  'config/test/empty.json': '',
  'groups/all.yaml': 'members: [{id: one, size: 1}, {id: two, size: 2}]\n',
};

const element = {
  text: 'Feature/A_Very long--branch name that goes on.and on, past fifty characters',
  size: 3,
  big: 12345678,
  isOn: false,
  none: null,
  tags: ['b', 'a'],
  nested: { key: 'value', 'with-hyphen': 'x' },
};
const buildGoCase = (info, ...goTemplateOptions) => ({
  goTemplate: true,
  goTemplateOptions,
  generators: [buildListGenerator(element)],
  info,
});
const directories = [{ path: 'apps/*' }, { path: 'apps/old', exclude: true }];
const files = [{ path: 'config/*/settings.yaml' }, { path: 'config/test/*', exclude: true }];
const production = { matchLabels: { stage: 'prod' } };
const stages = buildListGenerator({ stage: 'prod', values: { a: '1', b: '1' } }, { stage: 'test', values: { a: '2' } });
const overrides = buildListGenerator({ stage: 'prod', values: { a: '' } }, { stage: 'other', values: { a: '3' } });

const EXPRESSIONS = [
  '{{ .size }} {{ .big }} {{ .isOn }} {{ .none }} {{ .tags }} {{ .nested }} {{ printf "%03d" (int .size) }}',
  '{{ normalize .text }} {{ .text | normalize | upper }}',
  '{{ slugify .text }} {{ .text | slugify 20 }} {{ .text | slugify 20 false }} {{ slugify 3 "abcdef-g" }} {{ slugify 7 .text }}',
  '{{ toYaml .nested }}|{{ (fromYaml "a: {b: c}").a.b }}|{{ fromYamlArray "[1, x]" | toJson }}',
  'a  {{- /* comment */ -}}  b {{- " c" -}} \n d {{ `}}\n"` }} {{ -3 }} {{ 1.5e3 }} {{ \'a\' }}',
  '{{ range $index, $tag := .tags }}{{ if eq $tag "a" }}{{ break }}{{ end }}{{ $index }}{{ $tag }}{{ $.size }}{{ else }}-{{ end }}',
  '{{ if .isOn }}a{{ else if .none }}b{{ else }}c{{ end }}{{ with .none }}d{{ else with .nested }}{{ .key }}{{ end }}',
  '{{ define "name" }}<{{ .key }}{{ $.key }}>{{ end }}{{ template "name" .nested }}{{ block "b" .size }}{{ . }}{{ end }}',
  '{{ $a := dict "x" (list 1 2) }}{{ $a = merge $a .nested }}{{ $a.key }} {{ index .nested "with-hyphen" }} {{ len $a.x }}',
  '{{ dig "a" "b" "fallback" . }} {{ (semver "1.2.3").Minor }} {{ (toDate "2006" "2020").Format "06" }} {{ .tags | sortAlpha | join "," }}',
  '{{ or .size .absent.key }} {{ repeat (int .size) "ab" }} {{ index . "absent" | default "x" }}',
];

export const APPLICATION_SETS = {
  tags: {
    generators: [stages],
    name: '{{ stage }}',
    info: ['{{values.a}}{{values.b}} {{}} {{ .Release.Name }}', '{{stage'],
  },
  'go-default': buildGoCase([...EXPRESSIONS, '{{ .absent }} {{ .absent.a.b }} {{ .absent.a | default "x" }}']),
  'go-strict': buildGoCase(EXPRESSIONS, 'missingkey=error'),
  'go-zero': buildGoCase(['{{ .absent }} {{ .nested.absent | default "x" }}'], 'missingkey=zero'),
  'error-missing-key': buildGoCase(['{{ .nested.absent | default "x" }}'], 'missingkey=error'),
  'error-missing-key-in-range': buildGoCase(
    ['{{ range list .nested }}{{ if .absent }}{{ end }}{{ end }}'],
    'missingkey=error',
  ),
  'error-zero-chain': buildGoCase(['{{ .absent.a }}'], 'missingkey=zero'),
  'error-type': buildGoCase(['{{ lower .size }}']),
  'error-fail': buildGoCase(['{{ if .size }}{{ fail "no" }}{{ end }}']),
  'error-env': buildGoCase(['{{ env "HOME" }}']),
  'error-host': buildGoCase(['{{ getHostByName "localhost" }}']),
  'error-helm-function': buildGoCase(['{{ toToml .nested }}']),
  'error-number': { generators: [buildListGenerator({ size: 1 })] },
  'error-names': { generators: [stages] },
  directories: {
    generators: [buildGitGenerator({ directories, values: { where: 'in {{path[0]}}' } })],
    name: '{{path.basenameNormalized}}',
    info: ['{{path}} {{path.basename}} {{path[1]}} {{values.where}}'],
  },
  'go-directories': {
    goTemplate: true,
    generators: [buildGitGenerator({ directories: [{ path: '*/[a-c]??/*' }, ...directories], pathParamPrefix: 'app' })],
    name: '{{ .app.path.basenameNormalized }}',
    info: ['{{ toJson . }}'],
  },
  files: {
    generators: [buildGitGenerator({ files })],
    name: '{{team}}',
    info: [
      '{{size}} {{ratio}} {{none}} {{tags.1}} {{owner.name}} {{path}} {{path.filename}} {{path.filenameNormalized}}',
    ],
  },
  'go-files': {
    goTemplate: true,
    generators: [buildGitGenerator({ files: [{ path: 'config/**/*.yaml' }, { path: 'config/test' }] })],
    name: '{{ .team | default "none" }}',
    info: ['{{ toJson . }}'],
  },
  clusters: {
    generators: [{ clusters: { values: { url: '{{server}}/a' } } }],
    name: '{{nameNormalized}}',
    info: ['{{name}} {{project}} {{metadata.labels.stage}} {{metadata.annotations.owner}} {{values.url}}'],
  },
  'go-clusters': {
    goTemplate: true,
    generators: [
      { clusters: { selector: { matchExpressions: [{ key: 'stage', operator: 'NotIn', values: ['test'] }] } } },
    ],
    name: '{{ .nameNormalized }}',
    info: ['{{ .metadata.labels.zone }}|{{ index .metadata.labels "zone" | upper }}|{{ .metadata.annotations.owner }}'],
  },
  'flat-list': {
    goTemplate: true,
    generators: [{ clusters: { selector: { matchLabels: { stage: 'test' } }, flatList: true } }],
    info: ['{{ range .clusters }}{{ .name }} {{ .server }}{{ end }}'],
  },
  selector: {
    goTemplate: true,
    generators: [{ ...stages, selector: { matchExpressions: [{ key: 'values.b', operator: 'DoesNotExist' }] } }],
    name: '{{ .stage }}',
  },
  matrix: {
    generators: [
      {
        matrix: {
          generators: [
            stages,
            { clusters: { selector: { matchLabels: { stage: '{{stage}}' } }, values: { c: 'of {{name}}' } } },
          ],
        },
      },
    ],
    name: '{{nameNormalized}}',
    info: ['{{values.a}} {{values.c}}'],
  },
  'go-matrix': {
    goTemplate: true,
    generators: [
      {
        matrix: {
          generators: [
            stages,
            {
              matrix: {
                generators: [
                  buildListGenerator({ stage: 'lost', values: { a: 'lost', c: '4' } }),
                  buildListGenerator({ last: '{{ .stage }}' }),
                ],
              },
            },
          ],
        },
      },
    ],
    name: '{{ .stage }}',
    info: ['{{ toJson . }}'],
  },
  'elements-yaml': {
    goTemplate: true,
    generators: [
      {
        matrix: {
          generators: [
            buildGitGenerator({ files: [{ path: 'groups/all.yaml' }] }),
            { list: { elements: [], elementsYaml: '{{ .members | toJson }}' } },
          ],
        },
      },
    ],
    name: '{{ .id }}',
    info: ['{{ .size }} {{ .path.filename }}'],
  },
  'error-matrix-paths': {
    generators: [{ matrix: { generators: [buildGitGenerator({ directories }), buildGitGenerator({ files })] } }],
    name: '{{path.basenameNormalized}}-{{team}}',
  },
  merge: {
    generators: [
      {
        merge: {
          mergeKeys: ['server'],
          generators: [
            { clusters: { values: { size: '1' } } },
            { clusters: { selector: production, values: { size: '2' } } },
          ],
        },
      },
    ],
    name: '{{nameNormalized}}',
    info: ['size {{values.size}}'],
  },
  'go-merge': {
    goTemplate: true,
    generators: [{ merge: { mergeKeys: ['stage'], generators: [stages, overrides] } }],
    name: '{{ .stage }}',
    info: ['{{ toJson . }}'],
  },
  'error-nested-key': {
    goTemplate: true,
    generators: [{ merge: { mergeKeys: ['values.a'], generators: [stages, overrides] } }],
    name: '{{ .stage }}',
  },
  'generator-template': {
    generators: [
      {
        list: {
          elements: [{ stage: 'prod' }],
          template: {
            metadata: { labels: { '{{stage}}': 'set' } },
            spec: {
              project: '',
              destination: { namespace: '{{stage}}' },
              source: { repoURL: '', helm: { releaseName: 'a' } },
            },
          },
        },
      },
    ],
    source: { helm: { valueFiles: ['{{stage}}.yaml'] } },
    syncPolicy: { preserveResourcesOnDeletion: true },
  },
  patch: {
    ...buildGoCase(['replaced']),
    source: { targetRevision: 'main' },
    templatePatch: `metadata:
  annotations: {size: "{{ .size }}"}
spec:
  project: ignored
  info: [{name: a, value: b}]
  source:
    targetRevision: null
    helm:
      valueFiles:
      {{- range .tags }}
      - {{ . }}.yaml
      {{- end }}
  {{- if not .isOn }}
  syncPolicy: {automated: {prune: true}}
  {{- end }}
`,
  },
};
