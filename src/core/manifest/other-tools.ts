/** Recognizes the files and objects that other tools read, and that are never sent to a cluster. */

import type { GroupVersionKind } from '../definition/definition.ts';
import { matchesKindPattern } from '../definition/filter.ts';
import { asObject, type JsonObject } from '../json.ts';

/** These apply only to a kind with no schema, so an object of a CRD in one of these groups is validated. */
const CONFIG_GROUPS = `
  kind.x-k8s.io k3d.io skaffold eksctl.io kops.k8s.io ctlptl.dev k0sctl.k0sproject.io kubeone.k8c.io backstage.io
  kuttl.dev chainsaw.kyverno.io cli.kyverno.io kpt.dev fn.kpt.dev config.kubernetes.io viaduct.ai *.k14s.io
  kubeadm.k8s.io *.config.k8s.io apiserver.k8s.io audit.k8s.io clusterctl.cluster.x-k8s.io meta.pkg.crossplane.io
  meta.dev.upbound.io krew.googlecontainertools.github.com score.dev`
  .trim()
  .split(/\s+/);

const LOCAL_ANNOTATIONS = [
  'config.kubernetes.io/function',
  'config.k8s.io/function',
  'config.kubernetes.io/local-config',
];

/** Returns true if an object that has no schema is the configuration of a tool. */
export function isToolConfig({ apiVersion, metadata }: JsonObject, id: GroupVersionKind): boolean {
  const annotations = asObject(asObject(metadata).annotations);
  // Every object that a cluster stores has metadata. Talos has a version and no group.
  const isFileFormat = metadata === undefined && (apiVersion === 'v1alpha1' || /Config(uration)?$/.test(id.kind));
  return (
    isFileFormat ||
    apiVersion === 'builtin' ||
    LOCAL_ANNOTATIONS.some((annotation) => annotations[annotation] && annotations[annotation] !== 'false') ||
    CONFIG_GROUPS.some((group) => matchesKindPattern(`${group}/*`, id))
  );
}

/** istioctl reads an IstioOperator with no name, although the kind has had a CRD too. */
export const isIstioProfile = ({ kind, metadata }: JsonObject): boolean => kind === 'IstioOperator' && !metadata;

export const isAnsibleTemplate = (name: string, text: string): boolean =>
  /(^|[\\/])roles[\\/][^\\/]+[\\/](templates|tasks)[\\/]/.test(name) && /\{[{%]/.test(text);

const TOOL_DIRECTORIES = /(^|[\\/])\.(vscode|devcontainer|idea|zed|github|gitlab|circleci|taskfiles)[\\/]/;
const TOOL_FILES =
  /(^|[\\/])(([\w.-]*[.-])?values([.-][\w.-]*)?|Chart|kustomization|\.[\w.-]+|Taskfile|helmfile|mkdocs|renovate|devcontainer|[jt]sconfig[\w.]*|package(-lock)?|talconfig|(docker-)?compose)\.(ya?ml|json)$/i;

/** Returns true if `name` is a file name of another tool. A manifest in such a file is still validated. */
export const isToolFile = (name: string): boolean => TOOL_FILES.test(name) || TOOL_DIRECTORIES.test(name);

/** Returns true if `text`, which need not parse, has a header key of a manifest. */
export const hasManifestKey = (text: string): boolean =>
  /^[\s{,-]*["']?(apiVersion|kind|metadata)["']?\s*:|[{,]\s*"(apiVersion|kind)"\s*:/im.test(text);

/** For a file that does not parse. An editor's JSON has comments, and a chart's values can be a template. */
export const isUnparsableToolFile = (name: string, text: string): boolean => isToolFile(name) && !hasManifestKey(text);
