/** The reasons for which a deployer cannot apply an object that the server would accept in a create. */

import type { FieldFinding } from '../finding.ts';
import { asObject, getField, getString, type JsonObject } from '../json.ts';
import { ANNOTATION_BYTES } from '../pattern/names.ts';
import { type ApplySettings, LAST_APPLIED_ANNOTATION } from '../resource/apply-settings.ts';
import { getNamespace, type Resource } from '../resource/resource.ts';
import { countUtf8Bytes } from '../shape/full-formats.ts';
import type { ServerSideCheck } from './server-side.ts';

const NAMESPACE_REMEDIES: Partial<Record<ApplySettings['deployer'], string>> = {
  Flux: "set it here, as the kustomization's namespace, or as spec.targetNamespace",
  'Argo CD': "set it here, or as the Application's spec.destination.namespace",
};

/** Returns the size of the annotations of `object` after `kubectl apply` has added its copy of `object` to them. */
function countAppliedAnnotationBytes(object: JsonObject, namespace: string | undefined): number {
  const { [LAST_APPLIED_ANNOTATION]: _, ...annotations } = asObject(getField(object, 'metadata.annotations'));
  const json = JSON.stringify({ ...object, metadata: { ...asObject(object.metadata), annotations, namespace } });
  // Go escapes these characters in six bytes, and ends the text with a newline.
  const copy = `${json.replace(/[<>&\u2028\u2029]/g, '\\u0000')}\n`;
  return countUtf8Bytes([LAST_APPLIED_ANNOTATION, copy, ...Object.entries(annotations).flat()].join(''));
}

function* iterateFindings(resource: Resource, settings: ApplySettings): Generator<Omit<FieldFinding, 'code'>> {
  const { value: object, isClusterScoped } = resource;
  const { deployer, method, lateCrd } = settings;
  const namespace = getNamespace(resource);
  const remedy = NAMESPACE_REMEDIES[deployer];
  if (remedy && isClusterScoped === false && !namespace) {
    const message = `${deployer} has no default namespace; ${remedy}`;
    yield { path: ['metadata', 'namespace'], message, isMissingField: true };
  }
  const needsName = method !== 'create' && getString(object, 'metadata.generateName');
  if (needsName && !getString(object, 'metadata.name'))
    yield {
      path: ['metadata', 'name'],
      message: `a ${method} apply needs a name, and ignores generateName`,
      isMissingField: true,
    };
  const byteCount = method === 'client-side' ? countAppliedAnnotationBytes(object, namespace) : 0;
  if (byteCount > ANNOTATION_BYTES) {
    const message = `client-side apply copies the object into its annotations, which then have ${byteCount} bytes, over the limit of ${ANNOTATION_BYTES}; add the sync option ServerSideApply=true`;
    yield { path: [], message };
  }
  if (lateCrd) {
    const message = `Helm resolves this kind before it creates the CRD ${lateCrd} from the same release's templates; move the CRD to crds/, or install it separately`;
    yield { path: ['kind'], message };
  }
}

/** Returns the findings that follow from `resource.apply`. Those on its fields need `checkFields`. */
export function checkApply(resource: Resource, checkFields: ServerSideCheck | undefined): FieldFinding[] {
  const { apply: settings, value } = resource;
  if (!settings) return [];
  const fieldFindings = settings.method === 'server-side' ? checkFields?.(value, settings.deployer === 'Flux') : [];
  return [
    ...iterateFindings(resource, settings).map((finding): FieldFinding => ({ ...finding, code: 'apply' })),
    ...(fieldFindings ?? []),
  ];
}
