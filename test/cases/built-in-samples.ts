/** Valid manifests of built-in kinds, which together cover every type in the rule tables of core/kubernetes/. */

import { GATED_BODIES } from './built-in-gated.ts';
import { claim, createPodTemplate, POD, requirement, SHARED_SOURCES, selector } from './built-in-pod.ts';

const createWorkload = (overrides) => ({
  spec: { selector, template: createPodTemplate(), ...overrides },
  status: { conditions: [{ type: 'A', status: 'True' }] },
});
const job = { template: createPodTemplate({ restartPolicy: 'Never' }) };
const indexedJob = {
  ...job,
  completionMode: 'Indexed',
  completions: 3,
  backoffLimitPerIndex: 1,
  successPolicy: { rules: [{ succeededIndexes: '0-1' }] },
  podFailurePolicy: {
    rules: [
      { action: 'Ignore', onPodConditions: [{ type: 'A', status: 'True' }] },
      { action: 'FailJob', onExitCodes: { operator: 'In', values: [1] } },
    ],
  },
};
const createPersistentVolume = (source) => ({
  spec: { accessModes: ['ReadWriteOnce'], capacity: { storage: 1 }, ...source },
});
const secret = { name: 'a', namespace: 'a' };
const target = { apiVersion: 'apps/v1', kind: 'Deployment', name: 'a' };
const metric = { metric: { name: 'a' }, target: { type: 'AverageValue', averageValue: 1 } };
const usage = { name: 'cpu', target: { type: 'Utilization', averageUtilization: 1 } };
const binding = {
  roleRef: { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' },
  subjects: [{ kind: 'User', name: 'a' }],
};
const role = { rules: [{ apiGroups: [''], resources: ['pods'], verbs: ['get'] }] };
const operations = [{ apiGroups: ['example.com'], apiVersions: ['v1'], resources: ['as'], operations: ['CREATE'] }];
const matchConditions = [{ name: 'a', expression: 'true' }];
const webhooks = [
  {
    name: 'a.example.com',
    sideEffects: 'None',
    admissionReviewVersions: ['v1'],
    clientConfig: { service: { namespace: 'a', name: 'b' } },
    rules: operations,
    matchConditions,
  },
];
const selectors = [{ cel: { expression: 'true' } }];
const config = [{ opaque: { driver: 'a.example.com', parameters: { a: 1 } } }];
const devices = {
  requests: [
    { name: 'a', exactly: { deviceClassName: 'a', selectors, tolerations: [{ key: 'a' }] } },
    { name: 'b', firstAvailable: [{ name: 'c', deviceClassName: 'a' }] },
  ],
  constraints: [{ requests: ['b/c'], matchAttribute: 'example.com/a' }],
  config,
};
const backend = { service: { name: 'a', port: { number: 80 } } };
const createCrdVersion = (name, isActive) => ({
  name,
  served: isActive,
  storage: isActive,
  schema: { openAPIV3Schema: { type: 'object' } },
});

const EVENT_TIME = '2030-01-01T00:00:00.000000Z';

const REQUEST = `-----BEGIN CERTIFICATE REQUEST-----
MIGLMD8CAQAwDDEKMAgGA1UEAwwBYTAqMAUGAytlcAMhABpZguVq5FxHQmTklFkB
kuZR+JdhODUG7i8wLdBfB+djoAAwBQYDK2VwA0EA8MUBXCZfdEs2svKrah3xq5wW
2fH+b6QgEYnyubdj6kxkeWE6X20i/+eMIZ7FlacXLZZS9LwntChFzLhZot+VBw==
-----END CERTIFICATE REQUEST-----
`;

const createStatefulSet = (spec) =>
  createWorkload({ ...spec, volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }] });

/** Manifest bodies by apiVersion and kind. An array holds several bodies of one kind. */
const BODIES = {
  v1: {
    Pod: [
      createPodTemplate().spec,
      { os: { name: 'linux' }, containers: [{ name: 'a', image: 'a', lifecycle: { stopSignal: 'SIGINT' } }] },
      POD,
    ].map((spec) => ({ spec })),
    PodTemplate: { template: createPodTemplate() },
    ReplicationController: { spec: { template: createPodTemplate() } },
    Service: [
      { spec: { ports: [{ name: 'a', port: 80 }] } },
      { spec: { type: 'LoadBalancer', ports: [{ port: 80 }], loadBalancerClass: 'example.com/a' } },
    ],
    Endpoints: { subsets: [{ addresses: [{ ip: '192.0.2.1' }], ports: [{ port: 80 }] }] },
    PersistentVolumeClaim: [
      { spec: { ...claim, storageClassName: 'a', volumeName: 'a' } },
      { spec: { ...claim, dataSourceRef: { apiGroup: 'example.com', kind: 'A', name: 'a' } } },
    ],
    PersistentVolume: [
      { csi: { driver: 'a', volumeHandle: 'a', controllerExpandSecretRef: secret } },
      { local: { path: '/a' }, nodeAffinity: { required: { nodeSelectorTerms: [requirement] } } },
      { cinder: { volumeID: 'a', secretRef: secret } },
      ...Object.entries(SHARED_SOURCES).map(([name, source]) => ({ [name]: source })),
    ].map(createPersistentVolume),
    LimitRange: { spec: { limits: [{ type: 'Container' }] } },
    Node: { spec: { taints: [{ key: 'a', effect: 'NoSchedule' }], podCIDR: '192.0.2.0/24', providerID: 'a' } },
    Event: { involvedObject: { namespace: 'default' } },
    Secret: { data: { a: 'YQ==' } },
    ConfigMap: { data: { a: 'b' } },
    Namespace: {},
    ResourceQuota: {
      spec: {
        hard: { pods: 1 },
        scopeSelector: { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values: ['a'] }] },
      },
    },
    ServiceAccount: {},
  },
  'apps/v1': {
    Deployment: [createWorkload(), createWorkload({ strategy: { rollingUpdate: { maxSurge: 1 } } })],
    DaemonSet: createWorkload({ updateStrategy: { rollingUpdate: { maxUnavailable: 1 } } }),
    ReplicaSet: createWorkload(),
    StatefulSet: createStatefulSet({ updateStrategy: { rollingUpdate: { partition: 1 } } }),
    ControllerRevision: { revision: 1, data: {} },
  },
  'batch/v1': {
    Job: [{ spec: job }, { spec: indexedJob }],
    CronJob: { spec: { schedule: '* * * * *', jobTemplate: { spec: job } } },
  },
  'autoscaling/v1': { HorizontalPodAutoscaler: { spec: { scaleTargetRef: target, maxReplicas: 2 } } },
  'autoscaling/v2': {
    HorizontalPodAutoscaler: {
      spec: {
        scaleTargetRef: target,
        maxReplicas: 2,
        metrics: [
          { type: 'Object', object: { describedObject: target, ...metric } },
          { type: 'Pods', pods: metric },
          { type: 'External', external: metric },
          { type: 'Resource', resource: usage },
          { type: 'ContainerResource', containerResource: { container: 'a', ...usage } },
        ],
        behavior: { scaleUp: { policies: [{ type: 'Pods', value: 1, periodSeconds: 1 }] } },
      },
    },
  },
  'networking.k8s.io/v1': {
    Ingress: {
      spec: {
        defaultBackend: { resource: { kind: 'A', name: 'a' } },
        tls: [{ hosts: ['a'] }],
        rules: [{ http: { paths: [{ path: '/', pathType: 'Prefix', backend }] } }],
      },
    },
    IngressClass: { spec: { controller: 'example.com/a', parameters: { kind: 'A', name: 'a' } } },
    NetworkPolicy: {
      spec: {
        podSelector: selector,
        ingress: [{ from: [{ ipBlock: { cidr: '192.0.2.0/24' } }], ports: [{ port: 80 }] }],
      },
    },
    ServiceCIDR: { spec: { cidrs: ['192.0.2.0/24'] } },
    IPAddress: { metadata: { name: '192.0.2.1' }, spec: { parentRef: { resource: 'services', name: 'a' } } },
  },
  'events.k8s.io/v1': {
    Event: {
      eventTime: EVENT_TIME,
      type: 'Normal',
      reportingController: 'example.com/a',
      reportingInstance: 'a',
      action: 'A',
      reason: 'A',
      series: { count: 2, lastObservedTime: EVENT_TIME },
    },
  },
  'authentication.k8s.io/v1': { TokenReview: { metadata: {}, spec: { token: 'a' } } },
  'authorization.k8s.io/v1': {
    SubjectAccessReview: {
      metadata: {},
      spec: { user: 'a', resourceAttributes: { labelSelector: { rawSelector: 'a' } } },
    },
  },
  'discovery.k8s.io/v1': {
    EndpointSlice: {
      addressType: 'IPv4',
      endpoints: [{ addresses: ['192.0.2.1'], hints: { forZones: [{ name: 'a' }], forNodes: [{ name: 'a' }] } }],
      ports: [{ port: 80 }],
    },
  },
  'rbac.authorization.k8s.io/v1': {
    RoleBinding: binding,
    ClusterRoleBinding: binding,
    Role: role,
    ClusterRole: { ...role, aggregationRule: { clusterRoleSelectors: [selector] } },
  },
  'policy/v1': { PodDisruptionBudget: { spec: { selector } } },
  'scheduling.k8s.io/v1': { PriorityClass: { value: 1 } },
  'coordination.k8s.io/v1': { Lease: { spec: {} } },
  'node.k8s.io/v1': { RuntimeClass: { handler: 'a', overhead: {}, scheduling: { tolerations: [{ key: 'a' }] } } },
  'certificates.k8s.io/v1': {
    CertificateSigningRequest: { spec: { signerName: 'example.com/a', usages: ['signing'], request: btoa(REQUEST) } },
  },
  'storage.k8s.io/v1': {
    StorageClass: {
      provisioner: 'example.com/a',
      allowedTopologies: [{ matchLabelExpressions: [{ key: 'zone', values: ['a'] }] }],
    },
    VolumeAttributesClass: { driverName: 'a', parameters: { a: 'b' } },
    CSIDriver: { spec: { tokenRequests: [{ audience: 'a' }] } },
    CSINode: { spec: { drivers: [{ name: 'a', nodeID: 'a', topologyKeys: ['a'] }] } },
    CSIStorageCapacity: { storageClassName: 'a' },
    VolumeAttachment: [
      { persistentVolumeName: 'a' },
      { inlineVolumeSpec: { accessModes: ['ReadWriteOnce'], csi: { driver: 'a', volumeHandle: 'a' } } },
    ].map((source) => ({ spec: { attacher: 'a', nodeName: 'a', source } })),
  },
  'resource.k8s.io/v1': {
    DeviceClass: { spec: { selectors, config } },
    ResourceClaim: { spec: { devices } },
    ResourceClaimTemplate: { spec: { spec: { devices } } },
    ResourceSlice: {
      spec: {
        driver: 'a.example.com',
        allNodes: true,
        pool: { name: 'a', generation: 1, resourceSliceCount: 1 },
        devices: [{ name: 'a', capacity: { memory: { value: 1 } } }],
      },
    },
  },
  'admissionregistration.k8s.io/v1': {
    MutatingWebhookConfiguration: { webhooks },
    ValidatingWebhookConfiguration: { webhooks },
    ValidatingAdmissionPolicy: {
      spec: {
        paramKind: { apiVersion: 'v1', kind: 'ConfigMap' },
        matchConstraints: { resourceRules: operations },
        matchConditions,
        variables: [{ name: 'a', expression: 'true' }],
        validations: [{ expression: 'true' }],
        auditAnnotations: [{ key: 'a', valueExpression: "'a'" }],
      },
    },
    ValidatingAdmissionPolicyBinding: {
      spec: { policyName: 'a', validationActions: ['Deny'], paramRef: { name: 'a', parameterNotFoundAction: 'Deny' } },
    },
  },
  'apiregistration.k8s.io/v1': {
    APIService: {
      metadata: { name: 'v1.example.com' },
      spec: { group: 'example.com', version: 'v1', groupPriorityMinimum: 1, versionPriority: 1, service: secret },
    },
  },
  'flowcontrol.apiserver.k8s.io/v1': {
    FlowSchema: {
      spec: {
        priorityLevelConfiguration: { name: 'a' },
        rules: [
          {
            subjects: [
              { kind: 'User', user: { name: 'a' } },
              { kind: 'ServiceAccount', serviceAccount: { name: '*', namespace: 'a' } },
            ],
            resourceRules: [{ verbs: ['get'], apiGroups: [''], resources: ['pods'], clusterScope: true }],
          },
          {
            subjects: [{ kind: 'Group', group: { name: 'a' } }],
            nonResourceRules: [{ verbs: ['get'], nonResourceURLs: ['/', '/a/', '/a/*'] }],
          },
        ],
      },
    },
    PriorityLevelConfiguration: {
      spec: { type: 'Limited', limited: { limitResponse: { type: 'Queue', queuing: {} } } },
    },
  },
  'apiextensions.k8s.io/v1': {
    CustomResourceDefinition: {
      metadata: { name: 'as.example.com' },
      spec: {
        group: 'example.com',
        scope: 'Cluster',
        names: { kind: 'A', plural: 'as' },
        versions: [createCrdVersion('v1', true), createCrdVersion('v2', false)],
      },
    },
  },
};

/** Each has an invalid value that the server ignores. `validate` accepts them; the schemas do not, as docs/built-in-kinds.md says. */
const EXEMPT_BODIES = {
  // The server ignores podCIDRs unless it starts with podCIDR.
  v1: { Node: { spec: { podCIDR: '192.0.2.0/24', podCIDRs: ['a'] } } },
  'apps/v1': {
    // The claim template shadows this volume.
    StatefulSet: createStatefulSet({
      template: createPodTemplate({ volumes: [{ name: 'data', persistentVolumeClaim: { claimName: '' } }] }),
    }),
  },
};

const createSamples = (bodiesByApiVersion) =>
  Object.entries(bodiesByApiVersion).flatMap(([apiVersion, kinds]) =>
    Object.entries(kinds).flatMap(([kind, bodies]) =>
      [bodies].flat().map((body) => ({ apiVersion, kind, metadata: { name: 'sample' }, ...body })),
    ),
  );

export const SCHEMA_SAMPLES = [BODIES, GATED_BODIES].flatMap(createSamples);
export const BUILT_IN_SAMPLES = [...SCHEMA_SAMPLES, ...createSamples(EXEMPT_BODIES)];
