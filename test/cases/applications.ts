// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Argo CD's variables

/** Sources of Applications over one repository. Argo CD rejects those whose names start with `error-`. */

import { buildConfigMap, buildEchoChart } from '../support/render.ts';
import { toYaml } from '../support/repository.ts';

const TYPES_TEMPLATE = `apiVersion: v1
kind: ConfigMap
metadata:
  name: types
data:
  count: "{{ .Values.count }}"
  version: {{ .Capabilities.KubeVersion.Minor | quote }}
  apis: "{{ range list "policy/v1/PodDisruptionBudget" "policy/v1beta1" "a.example.com/v1" }}{{ $.Capabilities.APIVersions.Has . }} {{ end }}"
`;

const deployment = {
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name: 'web' },
  spec: {
    selector: { matchLabels: { app: 'web' } },
    template: { metadata: { labels: { app: 'web' } }, spec: { containers: [{ name: 'web', image: 'web:1' }] } },
  },
};
const component = { apiVersion: 'kustomize.config.k8s.io/v1alpha1', kind: 'Component', commonAnnotations: { c: 'd' } };

export const FILES = {
  ...buildEchoChart(
    'chart',
    { count: 1, removed: 'a', list: ['default'] },
    {
      'templates/types.yaml': TYPES_TEMPLATE,
      'crds/a.yaml': toYaml(buildConfigMap('from-crds')),
      'values.schema.json': { properties: { count: { maximum: 30_000_000 } } },
      'env/10.yaml': 'order: [first]\nlist: [{a: 1}, {a: 2}]',
      'env/20.yaml': 'order: [second]',
      'env/1/a.yaml': 'order: [nested]',
      'env/helm-environment.yaml.txt': 'named: true',
      'text.txt': 'a,b\n1\n',
    },
  ),
  ...buildEchoChart(
    'overridden',
    {},
    {
      '.argocd-source.yaml':
        'helm: {releaseName: shared, valuesObject: {a: 1, b: null}, parameters: [{name: p, value: x}]}',
      '.argocd-source-override-files.yaml': 'path: chart\nhelm: {parameters: [{name: q, value: z}]}',
    },
  ),
  ...buildEchoChart('both', {}, { 'kustomization.yaml': 'resources: [a.yaml]', 'a.yaml': toYaml(buildConfigMap('a')) }),
  'shared.yaml': 'shared: true',
  'overlay/kustomization.yaml': toYaml({
    resources: ['web.yaml'],
    commonLabels: { team: 'a' },
    commonAnnotations: { owner: 'a' },
    images: [{ name: 'web', newName: 'example.com/web', newTag: '2' }],
    replicas: [{ name: 'web', count: 2 }],
  }),
  'overlay/web.yaml': toYaml(deployment),
  'component/kustomization.yaml': toYaml(component),
  'plain/a.yaml': toYaml(buildConfigMap('a')),
  'plain/b.json': { apiVersion: 'v1', kind: 'List', items: [buildConfigMap('b')] },
  'plain/c.txt': toYaml(buildConfigMap('c')),
  'plain/nested/deep/d.yml': toYaml(buildConfigMap('d')),
  'plain/skipped.yaml': `# +argocd:skip-file-rendering\n${toYaml(buildConfigMap('skipped'))}`,
  'plain/values.yaml': 'replicas: 1',
  'embedded/values.yaml': toYaml({ extra: [buildConfigMap('embedded')] }),
  'jsonnet/a.jsonnet': "{ apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: std.extVar('name') } }",
};

const useChart = (helm) => ({ path: 'chart', helm });
const useOverlay = (kustomize) => ({ path: 'overlay', kustomize });
const useDirectory = (directory) => ({ path: 'plain', directory });
const toParameters = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));

export const SOURCES = {
  'helm-defaults': { path: 'chart' },
  'helm-settings': useChart({
    releaseName: 'other',
    namespace: 'other',
    skipCrds: true,
    kubeVersion: '1.31.2-eks.1',
    apiVersions: ['a.example.com/v1'],
  }),
  'helm-values': useChart({
    valueFiles: ['/shared.yaml'],
    values: 'ignored: true',
    valuesObject: { count: 20_000_000 },
  }),
  'helm-globs': useChart({ valueFiles: ['env/**/*.yaml'] }),
  'helm-glob-and-name': useChart({ valueFiles: ['env/20.yaml', 'env/*.yaml'] }),
  'helm-missing': useChart({ valueFiles: ['a.yaml', 'a/*.yaml', 'env/10.yaml'], ignoreMissingValueFiles: true }),
  'helm-parameters': useChart({
    valueFiles: ['env/10.yaml'],
    parameters: [
      ...toParameters({
        count: '20000000',
        removed: 'null',
        'list[1].b': 'TRUE',
        'a\\.b': 'x,y',
        set: '{a,1}',
        zero: '007',
      }),
      { name: 'text', value: '1', forceString: true },
    ],
    fileParameters: [{ name: 'file', path: 'text.txt' }],
  }),
  'helm-environment': useChart({
    valueFiles: ['env/$ARGOCD_APP_NAME.yaml.txt'],
    parameters: toParameters({ a: '${ARGOCD_APP_NAMESPACE}/$ARGOCD_APP_SOURCE_PATH $$HOME $UNSET$1 5$ ${' }),
  }),
  'helm-schema-skipped': useChart({ skipSchemaValidation: true, valuesObject: { count: 40_000_000 } }),
  'helm-other-source': [useChart({ valueFiles: ['$values/shared.yaml'] }), { ref: 'values' }],
  'override-files': { path: 'overridden', helm: { valuesObject: { b: 2, c: 3 } } },
  'detected-type': { path: 'both' },
  'explicit-type': { path: 'both', helm: { releaseName: 'a' } },
  'kustomize-settings': useOverlay({
    namespace: 'other',
    namePrefix: 'a-',
    nameSuffix: '-z',
    images: ['web:$ARGOCD_APP_NAME'],
    replicas: [{ name: 'web', count: '3' }],
    components: ['../component', '../absent'],
    ignoreMissingComponents: true,
    patches: [{ target: { kind: 'Deployment' }, patch: '- {op: add, path: /spec/paused, value: true}' }],
  }),
  'kustomize-image-name': useOverlay({ images: ['web=*:3'] }),
  'kustomize-labels': useOverlay({
    commonLabels: { team: '$ARGOCD_APP_NAME' },
    forceCommonLabels: true,
    commonAnnotations: { literal: '$ARGOCD_APP_NAME' },
  }),
  'kustomize-template-labels': useOverlay({
    commonLabels: { tier: 'a' },
    labelWithoutSelector: true,
    labelIncludeTemplates: true,
    commonAnnotations: { owner: '$ARGOCD_APP_NAME' },
    commonAnnotationsEnvsubst: true,
    forceCommonAnnotations: true,
  }),
  'directory-defaults': { path: 'plain' },
  'directory-include': useDirectory({ recurse: true, include: '{*.yml,[!b-z].yaml}' }),
  'directory-exclude': useDirectory({ recurse: true, exclude: 'nested/*' }),
  'directory-base-name': useDirectory({ recurse: true, exclude: 'd.yml' }),
  'directory-jsonnet': {
    path: 'jsonnet',
    directory: { jsonnet: { extVars: toParameters({ name: '$ARGOCD_APP_NAME' }) } },
  },
  'error-two-tools': { path: 'both', helm: { releaseName: 'a' }, kustomize: { namePrefix: 'a' } },
  'error-embedded': { path: 'embedded' },
  'error-no-chart': { path: 'plain', helm: { releaseName: 'a' } },
  'error-empty-glob': useChart({ valueFiles: ['a/*.yaml'] }),
  'error-parameter': useChart({ parameters: toParameters({ a: '{{ b }}' }) }),
  'error-existing-label': useOverlay({ commonLabels: { team: 'b' } }),
  'error-existing-annotation': useOverlay({ commonAnnotations: { owner: 'b' } }),
  'error-template-labels': useOverlay({ commonLabels: { tier: 'a' }, labelIncludeTemplates: true }),
};
