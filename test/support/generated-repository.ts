/** Repositories that are assembled from layouts. Each layout takes `getSize(file)`, which plants a fault in one file. */

import { GROUP } from './crds.ts';
import {
  buildApplication,
  buildFluxKustomization,
  buildFluxSource,
  buildHelmRelease,
  buildWidget,
  toYaml,
} from './repository.ts';

export const buildChartFiles = (directory, spec, values = {}) => ({
  [`${directory}/Chart.yaml`]: toYaml({ apiVersion: 'v2', name: directory.split('/').at(-1), version: '1.0.0' }),
  [`${directory}/values.yaml`]: toYaml(values),
  [`${directory}/templates/widget.yaml`]: `apiVersion: ${GROUP}/v1\nkind: Widget\nmetadata:\n  name: {{ .Chart.Name }}\n  namespace: default\nspec:\n${spec}\n`,
});

export const buildLocalRelease = (chart, spec) =>
  buildHelmRelease('web', {
    chart: { spec: { chart, sourceRef: { kind: 'GitRepository', name: 'flux-system' } } },
    ...spec,
  });

const writeWidget = (getSize, file, name = file.replace(/\W/g, '-')) => ({
  [file]: toYaml({ ...buildWidget({ size: getSize(file) }), metadata: { name, namespace: 'default' } }),
});

const buildSizedChart = (directory, values) => buildChartFiles(directory, '  size: {{ .Values.size }}', values);

export const LAYOUTS = {
  standalone: (root, getSize) => writeWidget(getSize, `${root}/patches/a.yaml`),
  overlay: (root, getSize) => ({
    [`${root}/base/kustomization.yaml`]: toYaml({ resources: ['a.yaml', 'b.yaml'] }),
    [`${root}/prod/kustomization.yaml`]: toYaml({ resources: ['../base'], patches: [{ path: 'patch.yaml' }] }),
    ...writeWidget(getSize, `${root}/base/a.yaml`),
    ...writeWidget(() => 1, `${root}/base/b.yaml`, 'b'),
    ...writeWidget(getSize, `${root}/prod/patch.yaml`, 'b'),
    ...writeWidget(getSize, `${root}/prod/unlisted.yaml`),
  }),
  unusedComponent: (root, getSize) => ({
    [`${root}/kustomization.yaml`]: toYaml({
      apiVersion: 'kustomize.config.k8s.io/v1alpha1',
      kind: 'Component',
      resources: ['a.yaml'],
    }),
    ...writeWidget(getSize, `${root}/a.yaml`),
  }),
  remoteBase: (root, getSize) => ({
    [`${root}/kustomization.yaml`]: toYaml({ resources: ['https://example.invalid/a/b//c?ref=v1', 'a.yaml'] }),
    ...writeWidget(getSize, `${root}/a.yaml`),
  }),
  chart: (root, getSize) => ({
    ...buildSizedChart(`${root}/charts/web`, { size: getSize(`${root}/charts/web/values.yaml`) }),
    ...buildChartFiles(
      `${root}/charts/web/charts/sub`,
      `  size: ${getSize(`${root}/charts/web/charts/sub/templates/widget.yaml`)}`,
    ),
    [`${root}/charts/web/templates/off.yaml`]: `{{- if false }}\n${toYaml(buildWidget({ size: getSize(`${root}/charts/web/templates/off.yaml`) }))}{{- end }}\n`,
    [`${root}/charts/web/values-old.yaml`]: toYaml({ size: getSize(`${root}/charts/web/values-old.yaml`) }),
    ...writeWidget(getSize, `${root}/charts/web/examples/a.yaml`),
  }),
  fluxDirectory: (root, getSize) => ({
    [`${root}/apps.yaml`]: toYaml(buildFluxKustomization(root, { path: `./${root}/apps` })),
    ...writeWidget(getSize, `${root}/apps/nested/a.yaml`),
  }),
  absentValues: (root, getSize) => ({
    ...buildSizedChart(`${root}/web`, { size: 1 }),
    [`${root}/release.yaml`]: toYaml(
      buildLocalRelease(`./${root}/web`, {
        targetNamespace: 'default',
        valuesFrom: [{ kind: 'Secret', name: 'absent' }],
        values: { size: getSize(`${root}/release.yaml`) },
        postRenderers: [{ kustomize: { images: [{ name: 'a', newTag: 'b' }] } }],
      }),
    ),
  }),
  remoteChart: (root, getSize) => ({
    [`${root}/release.yaml`]: toYaml(
      buildFluxSource('HelmRepository', root, { url: 'https://example.invalid' }),
      buildHelmRelease('web', {
        chart: { spec: { chart: 'web', sourceRef: { kind: 'HelmRepository', name: root } } },
        values: { size: getSize(`${root}/release.yaml`) },
      }),
    ),
  }),
  argoDirectory: (root, getSize) => ({
    [`${root}/app.yaml`]: toYaml(
      buildApplication(root, { source: { repoURL: 'https://example.invalid/a.git', path: `${root}/app` } }),
    ),
    ...writeWidget(getSize, `${root}/app/a.yaml`),
    ...writeWidget(getSize, `${root}/app/not-recursed/a.yaml`),
  }),
  testFixture: (root, getSize) => ({
    [`${root}/kuttl-test.yaml`]: toYaml({ apiVersion: 'kuttl.dev/v1beta1', kind: 'TestSuite', testDirs: ['e2e'] }),
    ...writeWidget(getSize, `${root}/e2e/scale/01-assert.yaml`),
  }),
};

/** Returns the files of `layoutNames`, with an invalid size in the file at `faultIndex` among those that have a size. */
export function generateRepository(layoutNames, faultIndex) {
  const buildFiles = (getSize) =>
    Object.assign({}, ...layoutNames.map((name, index) => LAYOUTS[name](`part${index}`, getSize)));
  const sizedFiles = [];
  buildFiles((file) => sizedFiles.push(file));
  const faultyFile = sizedFiles[faultIndex % sizedFiles.length];
  return { faultyFile, files: buildFiles((file) => (file === faultyFile ? 10 : 1)) };
}
