import { asObject, type JsonObject } from '../json.ts';

/** For each release, a field of the core group that it introduced. Newest first. */
const RELEASE_MARKERS: [release: number, type: string, field: string][] = [
  [37, 'PodSpec', 'evictionResponders'],
  [36, 'PodSpec', 'schedulingGroup'],
  [35, 'PodSpec', 'workloadRef'],
  [34, 'PodSpec', 'hostnameOverride'],
  [33, 'Lifecycle', 'stopSignal'],
  [32, 'PodSpec', 'resources'],
  [31, 'Volume', 'image'],
  [30, 'SecurityContext', 'appArmorProfile'],
];

/**
 * Returns the Kubernetes minor version of an OpenAPI document. A live server's document has it in `info.version`. The
 * one in Kubernetes' repository is "unversioned", so the newest matching entry of `RELEASE_MARKERS` is used.
 */
export function detectRelease({ info, definitions, components }: JsonObject): number | undefined {
  const { title, version } = asObject(info);
  const versionMatch = title === 'Kubernetes' ? /^v?1\.(\d+)/.exec(String(version)) : null;
  if (versionMatch) return Number(versionMatch[1]);
  const schemas = asObject(definitions ?? asObject(components).schemas);
  const getProperties = (type: string): JsonObject =>
    asObject(asObject(schemas[`io.k8s.api.core.v1.${type}`]).properties);
  return RELEASE_MARKERS.find(([, type, field]) => field in getProperties(type))?.[0];
}
