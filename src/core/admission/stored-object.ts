/** Computes the object that a policy sees: decoded, defaulted, prepared for storage, and serialized again. */

import { formatQuantity, parseQuantity } from '../cel/evaluate/library/quantities.ts';
import { getGroupKind } from '../cluster/fields.ts';
import { asObject, getOwnProperty, isObject, isZero, type Json, type JsonObject } from '../json.ts';
import { splitWords } from '../kubernetes/parts.ts';
import { fillComputedDefaults } from '../server/computed-defaults.ts';
import { Decoder } from '../server/decoder.ts';
import { ANY_SHAPE, getFieldShape, getItemShape, getZeroValue, type Shape } from '../shape/shape.ts';
import { ASSIGNED, MAYBE_ASSIGNED } from './defaults.ts';
import { addServerFields } from './server-fields.ts';

/** Each word is the name of a field, or `parent.name`. */
const createFieldMatcher = (words: string): ((parentName: string, name: string) => boolean) => {
  const fields = new Set(splitWords(words));
  return (parentName, name) => fields.has(name) || fields.has(`${parentName}.${name}`);
};

/** Booleans and integers that are not pointers in Go, so that `false` and `0` are omitted. */
const isOmittedIfZero = createFieldMatcher(`
  chapAuthDiscovery chapAuthSession globalDefault healthCheckNodePort hostIPC hostNetwork hostPID hostPort
  initialDelaySeconds minReadySeconds nodePort paused port.number publishNotReadyAddresses readOnly sslEnabled stdin
  stdinOnce tty unschedulable awsElasticBlockStore.partition gcePersistentDisk.partition`);

/** Exceptions to `isOmittedIfZero`, and strings that are pointers or have no `omitempty`. */
const isRetainedIfZero = createFieldMatcher(`
  azureDisk.readOnly csi.readOnly csi.fsType local.fsType httpHeaders.value options.value sysctls.value storageClassName
  volumeAttributesClassName dataSource.apiGroup dataSourceRef.apiGroup`);

function serializeValue(shape: Shape, value: Json, source: Json | undefined, name: string): Json {
  if (Array.isArray(value))
    return value.map((item, index) =>
      serializeValue(getItemShape(shape), item, Array.isArray(source) ? source[index] : undefined, name),
    );
  if (isObject(value)) return serializeObject(shape, value, asObject(source), name);
  const quantity = shape.format === 'quantity' ? parseQuantity(String(value).trim()) : undefined;
  return quantity ? formatQuantity(quantity) : value;
}

/** `object` is decoded from `source`, and is the value of the field `parentName`. */
function serializeObject(shape: Shape, object: JsonObject, source: JsonObject, parentName: string): JsonObject {
  const serialized: JsonObject = Object.create(null);
  for (const name of new Set([...Object.keys(object), ...Object.keys(source)])) {
    const [fieldShape, sourceValue] = [getFieldShape(shape, name), getOwnProperty(source, name)];
    const isDeclared = shape.fields.has(name);
    const isRetained = isDeclared && isRetainedIfZero(parentName, name);
    const value = object[name] ?? (isRetained ? (sourceValue ?? undefined) : undefined);
    if (value === undefined || (isDeclared && !isRetained && !value && isOmittedIfZero(parentName, name))) continue;
    serialized[name] = serializeValue(fieldShape ?? ANY_SHAPE, value, sourceValue, name);
  }
  // Go serializes a required field even if it has its zero value.
  for (const name of shape.required) serialized[name] ??= getZeroValue(getFieldShape(shape, name) ?? ANY_SHAPE);
  return serialized;
}

const KINDS_WITHOUT_GENERATION =
  /^(\/(?!Pod|ReplicationController)|(rbac|storage|node|coordination|certificates|apiregistration)\.)|\/(ControllerRevision|IPAddress|ServiceCIDR|ResourceClaim|ResourceClaimTemplate)$/;

/** Custom resources and workloads have a generation. For some other built-in kinds, it depends on the release. */
function getGeneration(groupKind: string, isBuiltIn: boolean, isStored: boolean): Json | undefined {
  if (!isBuiltIn || /^(apps|batch)\/(?!ControllerRevision)/.test(groupKind)) return isStored ? ASSIGNED : 1;
  return KINDS_WITHOUT_GENERATION.test(groupKind) ? undefined : MAYBE_ASSIGNED;
}

function addSystemMetadata(object: JsonObject, manifest: JsonObject, isBuiltIn: boolean, isStored: boolean): void {
  const { name, labels, annotations, finalizers, ownerReferences, ...metadata } = asObject(object.metadata);
  const collections = Object.entries({ labels, annotations, finalizers, ownerReferences });
  object.metadata = {
    ...metadata,
    ...Object.fromEntries(collections.filter(([, value]) => !isZero(value))),
    name: asObject(manifest.metadata).name ? name : ASSIGNED,
    selfLink: undefined,
    uid: ASSIGNED,
    creationTimestamp: ASSIGNED,
    managedFields: MAYBE_ASSIGNED,
    generation: getGeneration(getGroupKind(manifest), isBuiltIn, isStored),
    resourceVersion: isStored ? ASSIGNED : undefined,
  };
}

/** `isStored`: the object exists, as for an update. Without `shape`, `manifest` gets no defaults. */
export function createStoredObject(manifest: JsonObject, shape: Shape | undefined, isStored: boolean): JsonObject {
  let object = shape ? asObject(new Decoder(false).decode(shape, manifest, undefined)) : { ...manifest };
  const isBuiltIn = shape?.decoding === 'built-in';
  if (shape && isBuiltIn) {
    fillComputedDefaults(shape, object);
    object = serializeObject(shape, object, manifest, '');
  }
  addSystemMetadata(object, manifest, isBuiltIn, isStored);
  if (isBuiltIn) addServerFields(object, manifest);
  if (isBuiltIn ? shape.fields.has('status') : isStored) object.status = isBuiltIn ? ASSIGNED : MAYBE_ASSIGNED;
  return object;
}
