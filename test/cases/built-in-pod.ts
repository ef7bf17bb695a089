/** A valid pod spec that uses nearly every nested type, and the fragments that it shares with other samples. */

export const selector = { matchLabels: { app: 'a' }, matchExpressions: [{ key: 'app', operator: 'Exists' }] };
export const requirement = { matchExpressions: [{ key: 'zone', operator: 'In', values: ['a'] }] };
export const claim = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } };
export const createPodTemplate = (overrides) => ({
  metadata: { labels: { app: 'a' } },
  spec: { containers: [{ name: 'a', image: 'a' }], ...overrides },
});

const secretRef = { name: 'a' };

/** Volume sources that are valid in both a pod and a PersistentVolume. */
export const SHARED_SOURCES = {
  hostPath: { path: '/a' },
  iscsi: { targetPortal: '192.0.2.1', iqn: 'iqn.2001-04.com.example:a', lun: 1 },
  scaleIO: { gateway: 'g', system: 's', volumeName: 'v', secretRef },
  nfs: { server: 's', path: '/a' },
  azureDisk: { diskName: 'a', diskURI: 'https://example.com/a' },
  azureFile: { secretName: 'a', shareName: 'b' },
  glusterfs: { endpoints: 'a', path: 'b' },
  rbd: { monitors: ['a'], image: 'b' },
  flexVolume: { driver: 'a' },
  fc: { targetWWNs: ['a'], lun: 1 },
  awsElasticBlockStore: { volumeID: 'a' },
  gcePersistentDisk: { pdName: 'a' },
  cinder: { volumeID: 'a' },
  storageos: { volumeName: 'a' },
  flocker: { datasetName: 'a' },
  quobyte: { registry: 'a:1', volume: 'a' },
  cephfs: { monitors: ['a'] },
};

const items = [{ key: 'k', path: 'p' }];
const downwardAPI = {
  items: [
    { path: 'a', fieldRef: { fieldPath: 'metadata.labels' } },
    { path: 'b', resourceFieldRef: { resource: 'limits.cpu', containerName: 'a' } },
  ],
};

const volumes = [
  { persistentVolumeClaim: { claimName: 'a' } },
  { ephemeral: { volumeClaimTemplate: { spec: claim } } },
  ...Object.entries(SHARED_SOURCES).map(([name, source]) => ({ [name]: source })),
  {},
  { emptyDir: {} },
  { csi: { driver: 'a.example.com', nodePublishSecretRef: secretRef } },
  { gitRepo: { repository: 'a' } },
  { image: { reference: 'a' } },
  { configMap: { name: 'a', items } },
  { secret: { secretName: 'a' } },
  { downwardAPI },
  {
    projected: {
      sources: [
        { secret: { name: 'a', items } },
        { configMap: { name: 'a' } },
        { downwardAPI },
        { serviceAccountToken: { path: 'token' } },
        { clusterTrustBundle: { name: 'a', path: 'bundle' } },
      ],
    },
  },
].map((volume, index) => ({ name: `v${index}`, ...volume }));

const container = {
  name: 'a',
  image: 'a',
  ports: [{ name: 'web', containerPort: 80 }],
  env: [
    { name: 'A', valueFrom: { fieldRef: { fieldPath: 'metadata.name' } } },
    { name: 'B', valueFrom: { secretKeyRef: { name: 'a', key: 'k' } } },
    { name: 'C', valueFrom: { configMapKeyRef: { name: 'a', key: 'k' } } },
    { name: 'D', valueFrom: { resourceFieldRef: { resource: 'limits.cpu' } } },
    {
      name: 'E',
      valueFrom: { fileKeyRef: { volumeName: volumes.find((volume) => volume.emptyDir).name, path: 'a', key: 'k' } },
    },
  ],
  envFrom: [{ configMapRef: { name: 'a' } }, { secretRef }],
  resources: { limits: { cpu: 2 }, requests: { cpu: '500m' }, claims: [{ name: 'a' }] },
  volumeMounts: [{ name: 'v0', mountPath: '/a' }],
  volumeDevices: [{ name: 'v1', devicePath: '/b' }],
  resizePolicy: [{ resourceName: 'cpu', restartPolicy: 'NotRequired' }],
  livenessProbe: { httpGet: { port: 80, httpHeaders: [{ name: 'A', value: 'b' }] } },
  readinessProbe: { grpc: { port: 80 } },
  startupProbe: { tcpSocket: { port: 80 } },
  lifecycle: { preStop: { sleep: { seconds: 1 } }, postStart: { exec: { command: ['a'] } } },
  securityContext: { appArmorProfile: { type: 'Localhost', localhostProfile: 'a' }, windowsOptions: {} },
};

const term = { topologyKey: 'zone', labelSelector: selector };

export const POD = {
  containers: [container],
  initContainers: [{ name: 'b', image: 'a' }],
  serviceAccountName: 'a',
  volumes,
  hostAliases: [{ ip: '192.0.2.1', hostnames: ['a'] }],
  dnsConfig: { options: [{ name: 'a' }] },
  readinessGates: [{ conditionType: 'a' }],
  schedulingGates: [{ name: 'a' }],
  resourceClaims: [{ name: 'a', resourceClaimName: 'a' }],
  tolerations: [{ key: 'a', effect: 'NoExecute' }],
  securityContext: {
    sysctls: [{ name: 'kernel.shm_rmid_forced', value: '0' }],
    seccompProfile: { type: 'Localhost', localhostProfile: 'a' },
  },
  topologySpreadConstraints: [{ maxSkew: 1, whenUnsatisfiable: 'DoNotSchedule', ...term }],
  affinity: {
    nodeAffinity: {
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [requirement] },
      preferredDuringSchedulingIgnoredDuringExecution: [
        { weight: 1, preference: { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['a'] }] } },
      ],
    },
    podAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm: term }] },
  },
};
