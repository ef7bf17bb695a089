/** PersistentVolumeClaims, PersistentVolumes and storage.k8s.io. Follows pkg/apis/{core,storage}/validation. */

import {
  atLeast,
  atMostOneOf,
  between,
  byDefault,
  check,
  computedDefault,
  EMPTY_IS_SET,
  exactlyOneOf,
  fieldCount,
  forbidden,
  IMMUTABLE,
  immutable,
  immutableOnceSet,
  isOneOf,
  keyedBy,
  matching,
  maxLength,
  NOT_NEGATIVE,
  oneOf,
  presenceCheck,
  REQUIRED,
  type RuleTable,
  requiresField,
  restrictEnum,
  since,
  type TypeRules,
  UNCHECKED,
  UNIQUE,
  uniqueBy,
} from '../parts.ts';
import {
  ANY_CASE_QUALIFIED_NAME,
  createPointerEnum,
  DRIVER_NAME,
  NON_NEGATIVE_QUANTITY,
  POSITIVE_QUANTITY,
  QUALIFIED_NAME,
  SUBDOMAIN,
  SUBDOMAIN_NAME,
} from '../values.ts';

const ACCESS_MODES: TypeRules = {
  accessModes: [
    REQUIRED,
    check(
      "!('ReadWriteOncePod' in it) || it.all(mode, mode == 'ReadWriteOncePod')",
      'cannot have ReadWriteOncePod together with another mode',
    ),
  ],
  'accessModes.*': oneOf('ReadWriteOnce ReadOnlyMany ReadWriteMany ReadWriteOncePod'),
  volumeMode: [createPointerEnum('Filesystem Block'), byDefault('Filesystem')],
};

const HAS_STORAGE = presenceCheck("'storage' in it", 'must have storage');

/** The fields of PersistentVolumeSpec that are not volume sources. */
const NON_SOURCE_FIELDS = `accessModes capacity claimRef mountOptions nodeAffinity persistentVolumeReclaimPolicy storageClassName
  volumeAttributesClassName volumeMode`;

const CLASS_ANNOTATION = "metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].orValue('')";

export const STORAGE: RuleTable = {
  'core.PersistentVolumeClaimSpec': {
    ...ACCESS_MODES,
    resources: REQUIRED,
    'resources.requests': [REQUIRED, HAS_STORAGE],
    'resources.requests.*': check(
      "key != 'storage' || it.sign() > 0",
      'must be greater than 0',
      'if its key is storage, must be greater than 0',
    ),
    storageClassName: SUBDOMAIN,
    volumeAttributesClassName: since(34, SUBDOMAIN),
    'dataSource dataSourceRef': check(
      "has(it.apiGroup) || it.kind == 'PersistentVolumeClaim'",
      'must have an apiGroup, or the kind PersistentVolumeClaim',
    ),
    'dataSourceRef.apiGroup': SUBDOMAIN,
    // dataSource and dataSourceRef default to each other.
    dataSource: computedDefault('self.?dataSourceRef'),
    dataSourceRef: [
      computedDefault('self.?dataSource'),
      check(
        '!has(self.dataSource) || has(it.namespace) || it == self.dataSource',
        'must be the same as dataSource',
        'unless it has a namespace, must be the same as dataSource, if that is set',
      ),
    ],
  },
  'core.PersistentVolumeClaim': {
    self: check(
      `oldSelf.${CLASS_ANNOTATION} in [self.${CLASS_ANNOTATION}, self.spec.?storageClassName.orValue('-')]`,
      'the annotation volume.beta.kubernetes.io/storage-class cannot be changed',
    ),
    // Assumes that an existing claim is bound, which the server requires for expansion.
    spec: [
      REQUIRED,
      immutable({ except: 'resources.requests.storage volumeAttributesClassName volumeName storageClassName' }),
    ],
    'spec.resources.requests.storage': immutable({
      unless: 'it.compareTo(oldSelf.spec.resources.requests.storage) > 0',
      message: 'cannot be decreased',
    }),
    'spec.volumeName': immutableOnceSet('spec.volumeName'),
    'spec.storageClassName': immutableOnceSet('spec.storageClassName'),
    status: UNCHECKED,
  },

  'core.PersistentVolume': {
    spec: [
      REQUIRED,
      fieldCount(1, 99, NON_SOURCE_FIELDS, 'must have a source, such as csi, nfs or local'),
      // The server treats flexVolume as a conflict only with the sources that were added to the API after it.
      fieldCount(0, 1, `${NON_SOURCE_FIELDS} flexVolume`, 'must have only one source'),
      atMostOneOf(
        'flexVolume azureFile vsphereVolume photonPersistentDisk portworxVolume azureDisk scaleIO local storageos csi',
      ),
      immutable({ except: `${NON_SOURCE_FIELDS} csi.controllerExpandSecretRef` }),
    ],
    'spec.capacity': [REQUIRED, keyedBy(matching('storage', 'storage'))],
    'spec.capacity.*': POSITIVE_QUANTITY,
    'spec.local': requiresField('spec.nodeAffinity'),
    'spec.volumeMode': IMMUTABLE,
    'spec.nodeAffinity': immutableOnceSet('spec.nodeAffinity'),
    'spec.csi.controllerExpandSecretRef': immutableOnceSet('spec.csi.controllerExpandSecretRef'),
  },
  'core.PersistentVolumeSpec': {
    ...ACCESS_MODES,
    persistentVolumeReclaimPolicy: [
      oneOf('Retain Delete Recycle'),
      check(`it != 'Recycle' || !${isOneOf('hostPath.path', '/')}`, 'cannot be Recycle for the hostPath /'),
    ],
    storageClassName: SUBDOMAIN,
    volumeAttributesClassName: [SUBDOMAIN, EMPTY_IS_SET, since(34, requiresField('csi'))],
  },
  'core.VolumeNodeAffinity': { required: REQUIRED },

  'storage.StorageClass': {
    provisioner: [ANY_CASE_QUALIFIED_NAME, IMMUTABLE],
    reclaimPolicy: [restrictEnum('Delete Retain'), byDefault('Delete'), IMMUTABLE],
    volumeBindingMode: [createPointerEnum('Immediate WaitForFirstConsumer'), byDefault('Immediate'), IMMUTABLE],
    allowedTopologies: UNIQUE,
  },
  'core.TopologySelectorTerm': { matchLabelExpressions: [REQUIRED, uniqueBy('key')] },
  'core.TopologySelectorLabelRequirement': { key: QUALIFIED_NAME, values: UNIQUE },
  'storage.VolumeAttributesClass': {
    driverName: [ANY_CASE_QUALIFIED_NAME, IMMUTABLE],
    parameters: REQUIRED,
  },
  'storage.StorageClass storage.VolumeAttributesClass': {
    parameters: [
      keyedBy(matching('[\\s\\S]+', 'a non-empty string')),
      check(
        'size(it) <= 512 && bytesIn(it) + it.map(name, size(name)).sum() <= 262144',
        'must have at most 512 entries and 256 KiB in total',
      ),
      IMMUTABLE,
    ],
  },
  'storage.CSIDriver': {
    'metadata.name': SUBDOMAIN_NAME,
    spec: byDefault({}),
    'spec.attachRequired': [byDefault(true), IMMUTABLE],
    'spec.volumeLifecycleModes': [byDefault(['Persistent']), IMMUTABLE],
    'spec.volumeLifecycleModes.*': oneOf('Persistent Ephemeral'),
    'spec.fsGroupPolicy': createPointerEnum('ReadWriteOnceWithFSType File None'),
    'spec.tokenRequests': check(
      'it.map(request, request.?audience).distinct().size() == size(it)',
      'must each have a different audience',
    ),
    'spec.serviceAccountTokenInSecrets': since(35, requiresField('spec.tokenRequests')),
    'spec.tokenRequests.*.expirationSeconds': between(600, 2 ** 32),
    'spec.nodeAllocatableUpdatePeriodSeconds': atLeast(10),
  },
  'storage.CSINodeSpec': { drivers: uniqueBy('name') },
  'storage.CSINodeDriver': {
    name: DRIVER_NAME,
    nodeID: maxLength(256),
    topologyKeys: UNIQUE,
    'topologyKeys.*': QUALIFIED_NAME,
    'allocatable.count': NOT_NEGATIVE,
  },
  'storage.CSIStorageCapacity': {
    storageClassName: [SUBDOMAIN, IMMUTABLE],
    nodeTopology: IMMUTABLE,
    capacity: NON_NEGATIVE_QUANTITY,
  },
  'storage.VolumeAttachment': {
    spec: IMMUTABLE,
    'spec.attacher': DRIVER_NAME,
    'spec.nodeName spec.source.persistentVolumeName': SUBDOMAIN,
    'spec.source': exactlyOneOf('persistentVolumeName inlineVolumeSpec'),
    'spec.source.inlineVolumeSpec': fieldCount(0, 1, NON_SOURCE_FIELDS, 'must have only one source'),
    'spec.source.inlineVolumeSpec.csi': REQUIRED,
    'spec.source.inlineVolumeSpec.capacity|claimRef|nodeAffinity|storageClassName': forbidden('in an inline volume'),
    'spec.source.inlineVolumeSpec.persistentVolumeReclaimPolicy': restrictEnum('Retain'),
    'spec.source.inlineVolumeSpec.volumeMode': restrictEnum('Filesystem'),
  },
};
