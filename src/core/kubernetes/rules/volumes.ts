/** Volume sources of pods and PersistentVolumes. Follows pkg/apis/core/validation. */

import { DNS_SUBDOMAIN, LABEL_TOKEN } from '../../pattern/grammars.ts';
import {
  between,
  byDefault,
  check,
  computedDefault,
  EMPTY_IS_SET,
  exactlyOneOf,
  fieldCount,
  joinAlternatives,
  matching,
  maxLength,
  oneOf,
  REQUIRED,
  type RulePart,
  type RuleTable,
  requiresField,
  since,
  splitWords,
  ZERO_IS_ABSENT,
} from '../parts.ts';
import {
  ABSOLUTE_PATH,
  createPointerEnum,
  createPullPolicyRules,
  DNS_LABEL_NAME,
  DRIVER_NAME,
  FILE_PATH,
  NO_PARENT_SEGMENTS,
  NON_NEGATIVE_QUANTITY,
  RELATIVE_PATH,
  SUBDOMAIN,
  USER_ID,
} from '../values.ts';

const { raw } = String;

const MODE = between(0, 0o777);
const ISCSI_NAME = matching(
  raw`iqn(.*iqn)?\.\d{4}-\d\d\.[-A-Za-z0-9.]+:[^,;*&$|\s]+|eui.[A-Za-z0-9]{16}|naa.[A-Za-z0-9]{32}`,
  'an iSCSI name such as iqn.2001-04.com.example:disk',
);

/** Restricts a downward API `fieldPath` to the pod fields that are always available, plus `extraFields`. */
export function createFieldPathRule(extraFields: string): RulePart {
  const fields = splitWords(`metadata.name metadata.namespace metadata.uid ${extraFields}`);
  const entry = raw`metadata\.(labels\['(${DNS_SUBDOMAIN}/)?${LABEL_TOKEN}'\]|annotations\['([-.\w]+/)?${LABEL_TOKEN}'\])`;
  return matching(
    `${fields.join('|').replaceAll('.', raw`\.`)}|${entry}`,
    joinAlternatives([...fields, "metadata.labels['key']", "metadata.annotations['key']"]),
  );
}

const isAllowedDivisor = (units: string): string =>
  `it in [${splitWords(`0 1 ${units}`).map((unit) => `quantity('${unit}')`)}]`;

const CSI_SECRETS = 'controllerPublishSecretRef|controllerExpandSecretRef|nodePublishSecretRef|nodeExpandSecretRef';

const PROJECTED_PATHS = `it.map(source, [source.?secret, source.?configMap, source.?downwardAPI]
  .map(projection, projection.?items.orValue([]).map(item, item.path))).flatten(2)`;

export const VOLUMES: RuleTable = {
  'core.Volume': {
    self: fieldCount(0, 1, 'name', 'must have only one source, such as configMap, secret or emptyDir'),
    name: DNS_LABEL_NAME,
    emptyDir: computedDefault('size(self) == 1 ? optional.of({}) : optional.none()'),
  },
  'core.EmptyDirVolumeSource': { sizeLimit: NON_NEGATIVE_QUANTITY, mode: since(37, between(0, 0o1777)) },
  'core.HostPathVolumeSource': {
    path: NO_PARENT_SEGMENTS,
    type: oneOf('DirectoryOrCreate Directory FileOrCreate File Socket CharDevice BlockDevice'),
  },
  'core.LocalVolumeSource': { path: NO_PARENT_SEGMENTS },
  'core.GitRepoVolumeSource': { directory: RELATIVE_PATH },
  'core.ImageVolumeSource': { pullPolicy: createPullPolicyRules('reference') },
  'core.EphemeralVolumeSource': { volumeClaimTemplate: REQUIRED },

  'core.ConfigMapVolumeSource core.SecretVolumeSource core.DownwardAPIVolumeSource core.ProjectedVolumeSource': {
    defaultMode: [MODE, byDefault(0o644)],
    defaultUser: since(37, USER_ID),
  },
  'core.ConfigMapVolumeSource core.ConfigMapProjection core.SecretProjection': { name: REQUIRED },
  'core.SecretVolumeSource': { secretName: REQUIRED },
  'core.KeyToPath core.DownwardAPIVolumeFile': { path: FILE_PATH, mode: MODE },
  'core.DownwardAPIVolumeFile': {
    self: exactlyOneOf('fieldRef resourceFieldRef'),
    'fieldRef.fieldPath': createFieldPathRule('metadata.labels metadata.annotations'),
    'resourceFieldRef.containerName': REQUIRED,
  },
  'core.ObjectFieldSelector': { apiVersion: [oneOf('v1'), byDefault('v1')] },
  'core.ResourceFieldSelector': {
    resource: matching(
      raw`(limits|requests)\.(cpu|memory|ephemeral-storage|hugepages-.*)`,
      'limits or requests, a dot, and cpu, memory, ephemeral-storage or hugepages-<size>',
    ),
    divisor: [
      byDefault('0'),
      check(
        `self.resource.endsWith('.cpu') ? ${isAllowedDivisor('1m')} : ${isAllowedDivisor('1k 1M 1G 1T 1P 1E 1Ki 1Mi 1Gi 1Ti 1Pi 1Ei')}`,
        'must be 1 or 1m for cpu, and otherwise 1 with an optional suffix, such as 1Mi',
        'unless it is 0, must be 1 or 1m for cpu, and otherwise 1 with an optional suffix, such as 1Mi',
      ),
    ],
  },
  'core.ProjectedVolumeSource': {
    sources: check(
      `[${PROJECTED_PATHS}].all(paths, paths.distinct() == paths)`,
      'must not have two items with the same path',
    ),
  },
  'core.VolumeProjection': { self: fieldCount(0, 1) },
  'core.ServiceAccountTokenProjection': {
    path: FILE_PATH,
    expirationSeconds: [between(600, 2 ** 32), byDefault(3600)],
  },
  'core.KeyToPath core.DownwardAPIVolumeFile core.ServiceAccountTokenProjection core.ClusterTrustBundleProjection core.PodCertificateProjection':
    { user: since(37, USER_ID) },

  'core.CSIVolumeSource': { driver: DRIVER_NAME, 'nodePublishSecretRef.name': [REQUIRED, SUBDOMAIN] },
  'core.CSIPersistentVolumeSource': {
    driver: DRIVER_NAME,
    [`${CSI_SECRETS}.name`]: [REQUIRED, SUBDOMAIN],
    [`${CSI_SECRETS}.namespace`]: [REQUIRED, DNS_LABEL_NAME],
  },
  'core.GlusterfsPersistentVolumeSource': { endpointsNamespace: [DNS_LABEL_NAME, EMPTY_IS_SET] },
  'core.ISCSIPersistentVolumeSource': { 'secretRef.name': REQUIRED },
  'core.NFSVolumeSource': { path: ABSOLUTE_PATH },
  'core.ISCSIVolumeSource core.ISCSIPersistentVolumeSource': {
    iqn: ISCSI_NAME,
    initiatorName: [ISCSI_NAME, EMPTY_IS_SET],
    lun: [between(0, 255), ZERO_IS_ABSENT],
    iscsiInterface: byDefault('default'),
    'chapAuthDiscovery chapAuthSession': [ZERO_IS_ABSENT, requiresField('secretRef')],
  },
  'core.FCVolumeSource': {
    self: exactlyOneOf('targetWWNs wwids'),
    targetWWNs: requiresField('lun'),
    lun: check(
      '!has(self.targetWWNs) || (it >= 0 && it <= 255)',
      'must be from 0 to 255',
      'if targetWWNs is set, must be from 0 to 255',
    ),
  },
  'core.RBDVolumeSource core.RBDPersistentVolumeSource': {
    pool: byDefault('rbd'),
    user: byDefault('admin'),
    keyring: byDefault('/etc/ceph/keyring'),
  },
  'core.FlexVolumeSource core.FlexPersistentVolumeSource': {
    'options.*': check(
      raw`!key.lowerAscii().matches(r'^([^/]*\.)?(kubernetes|k8s)\.io(/|$)')`,
      'must not use the reserved domains kubernetes.io and k8s.io',
      'its key must not use the reserved domains kubernetes.io and k8s.io',
    ),
  },
  'core.AWSElasticBlockStoreVolumeSource core.GCEPersistentDiskVolumeSource': {
    partition: [between(0, 255), ZERO_IS_ABSENT],
  },
  'core.AzureDiskVolumeSource': {
    cachingMode: [createPointerEnum('None ReadOnly ReadWrite'), byDefault('ReadWrite')],
    kind: [createPointerEnum('Shared Dedicated Managed'), byDefault('Shared')],
    fsType: byDefault('ext4'),
    diskURI: check(
      "self.kind == 'Managed' ? it.startsWith('/subscriptions/') : it.startsWith('https://')",
      'must start with /subscriptions/ when kind is Managed, and otherwise with https://',
    ),
  },
  'core.CinderVolumeSource core.CinderPersistentVolumeSource core.StorageOSVolumeSource core.StorageOSPersistentVolumeSource':
    { 'secretRef.name': REQUIRED },
  'core.CinderPersistentVolumeSource core.StorageOSPersistentVolumeSource': { 'secretRef.namespace': REQUIRED },
  'core.StorageOSVolumeSource core.StorageOSPersistentVolumeSource': {
    volumeName: [REQUIRED, DNS_LABEL_NAME],
    volumeNamespace: DNS_LABEL_NAME,
  },
  'core.ScaleIOVolumeSource core.ScaleIOPersistentVolumeSource': {
    volumeName: REQUIRED,
    storageMode: byDefault('ThinProvisioned'),
    fsType: byDefault('xfs'),
    sslEnabled: ZERO_IS_ABSENT,
  },
  'core.FlockerVolumeSource': {
    self: exactlyOneOf('datasetName datasetUUID'),
    datasetName: matching('[^/]+', "a name with no '/'"),
  },
  'core.QuobyteVolumeSource': {
    registry: matching(raw`[^,]*:[^,:]*(,[^,]*:[^,:]*)*`, 'a comma-separated list of host:port'),
    tenant: maxLength(64),
  },
  [splitWords(`AWSElasticBlockStore AzureDisk AzureFile AzureFilePersistent CSIPersistent CephFS CephFSPersistent Cinder
    CinderPersistent FC Flex FlexPersistent GCEPersistentDisk Glusterfs GlusterfsPersistent ISCSI ISCSIPersistent NFS
    PersistentVolumeClaim Portworx Quobyte RBD RBDPersistent ScaleIO ScaleIOPersistent StorageOS StorageOSPersistent`)
    .map((name) => `core.${name}VolumeSource`)
    .join(' ')]: { readOnly: ZERO_IS_ABSENT },
};
