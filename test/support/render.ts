/** Compares the output of `schemacat render` with that of the programs that it imitates. */

import { devNull } from 'node:os';
import { parseAllDocuments } from 'yaml';
import { runCli, runCommand } from './programs.ts';
import { toYaml } from './repository.ts';

/** Keys `objects` by kind and name, since programs differ in their order. */
export const indexObjects = (objects) =>
  Object.fromEntries(objects.map((object) => [`${object.kind}/${object.metadata.name}`, object]));

export const parseObjects = (text) =>
  parseAllDocuments(text, { version: '1.1' }).flatMap((document) => document.toJS() ?? []);

/** Returns the output of `program`, which cannot reach a cluster unless `args` name a kubeconfig. */
export async function readOutput(program, args, options = {}) {
  const { code, stdout, stderr } = await runCommand(program, args, {
    ...options,
    env: { KUBECONFIG: devNull, ...options.env },
  });
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

/** Returns the objects that `cwd` deploys, other than Flux's own, with the problems and the unchecked entries. */
export async function renderDirectory(cwd, flags = []) {
  const { stdout, stderr } = await runCli(['render', '.', '--format=json', ...flags], { cwd });
  if (!stdout) throw new Error(stderr);
  const { resources, problems, unchecked } = JSON.parse(stdout);
  const objects = resources
    .filter(({ cluster, object }) => cluster !== 'standalone' && !object.apiVersion.includes('fluxcd.io'))
    .map(({ object }) => object);
  return { objects: indexObjects(objects), problems, unchecked };
}

export const buildConfigMap = (name, data = {}, metadata = {}) => ({
  apiVersion: 'v1',
  kind: 'ConfigMap',
  metadata: { name, ...metadata },
  data,
});

/** Returns the files of a chart in `directory`, whose one ConfigMap shows its release and its values. */
export function buildEchoChart(directory, values = {}, files = {}) {
  const data = 'values: {{ toJson .Values | quote }}\n  release: {{ .Release.Namespace }}/{{ .Release.Name }}';
  const chartFiles = {
    'Chart.yaml': toYaml({ apiVersion: 'v2', name: 'web', version: '1.0.0' }),
    'values.yaml': toYaml(values),
    'templates/echo.yaml': `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: echo\ndata:\n  ${data}\n`,
    ...files,
  };
  return Object.fromEntries(Object.entries(chartFiles).map(([path, content]) => [`${directory}/${path}`, content]));
}
