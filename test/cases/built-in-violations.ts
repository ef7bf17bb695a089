/**
 * Patches that violate one rule of a built-in type, where no generated mutation does. A patch maps paths,
 * relative to a sample object of that type, to values. support/built-in-cases.ts determines which rule it violates.
 */

const createArray = (count, createElement) => Array.from({ length: count }, (_, index) => createElement(index));
const port = { containerPort: 80, hostPort: 80 };
const windows = { os: { name: 'windows' } };
const linux = { os: { name: 'linux' } };
const patchContainer = (patch) =>
  Object.fromEntries(Object.entries(patch).map(([path, value]) => [`containers.0.${path}`, value]));
const patchSysctl = (name) => ({ 'securityContext.sysctls': [{ name, value: '1' }] });
const createScopeRequirement = (scopeName, operator = 'Exists', values) => ({ scopeName, operator, values });
const secretRefs = ['controllerPublish', 'nodePublish', 'nodeExpand'].flatMap((name) =>
  [{ name: 'a' }, { namespace: 'a' }, { name: 'A', namespace: 'a' }, { name: 'a', namespace: 'A' }].map(
    (reference) => ({
      [`${name}SecretRef`]: reference,
    }),
  ),
);
const patchAnnotation = (key, value) => ({ 'metadata.annotations': { [key]: value } });
const APP_ARMOR = 'container.apparmor.security.beta.kubernetes.io';
const createSecretPatch = (type, stringData) => ({ type: `kubernetes.io/${type}`, stringData });
const patchPodSecurityLabel = (key, value) => ({ 'metadata.labels': { [`pod-security.kubernetes.io/${key}`]: value } });
const OVERSIZED_STRING = 'a'.repeat(1024 * 1024 + 1);
const pvc = { kind: 'PersistentVolumeClaim', name: 'a' };
const metric = { metric: { name: 'a' }, target: { type: 'AverageValue', averageValue: 1 } };
const usage = { name: 'cpu', target: metric.target };
const RESTART_RULE = { action: 'Restart', exitCodes: { operator: 'In', values: [1] } };
const UNCONFINED = { type: 'Unconfined' };
const SOURCE_RANGES = 'service.beta.kubernetes.io/load-balancer-source-ranges';
const externalName = { type: 'ExternalName', externalName: 'a' };

export const CREATE_VIOLATIONS = {
  'core.PodSpec': [
    { initContainers: [{ name: 'a', image: 'a' }] },
    { initContainers: [{ name: 'b', image: 'a', livenessProbe: { grpc: { port: 1 } } }] },
    { initContainers: [{ name: 'b', image: 'a', restartPolicy: 'Never' }] },
    patchContainer({ restartPolicy: 'Never' }),
    patchContainer({ lifecycle: { stopSignal: 'SIGINT' } }),
    {
      restartPolicy: 'Never',
      ...patchContainer({ resizePolicy: [{ resourceName: 'cpu', restartPolicy: 'RestartContainer' }] }),
    },
    patchContainer({ ports: [port, { ...port, containerPort: 81 }] }),
    { hostNetwork: true, ...patchContainer({ ports: [{ ...port, hostPort: 81 }] }) },
    { hostPID: true, shareProcessNamespace: true },
    { hostNetwork: true, hostnameOverride: 'a' },
    { hostNetwork: true, hostUsers: false },
    { hostUsers: false },
    patchContainer({ 'env.4.valueFrom.fileKeyRef.volumeName': 'v0' }),
    { resourceClaims: [{ name: 'a', resourceClaimName: 'a' }], resources: { claims: [{ name: 'a' }] } },
    { setHostnameAsFQDN: true, hostnameOverride: 'a' },
    { ...windows, ...patchContainer({ lifecycle: { stopSignal: 'SIGINT' } }) },
    { hostAliases: [{ ip: '192.0.02.1' }] },
    { initContainers: [{ name: 'b', image: 'a', restartPolicy: 'Always', restartPolicyRules: [RESTART_RULE] }] },
    {
      initContainers: [
        { name: 'b', image: 'a', resizePolicy: [{ resourceName: 'cpu', restartPolicy: 'RestartContainer' }] },
      ],
    },
    { resources: { limits: { 'ephemeral-storage': 1 } } },
    {
      resources: { limits: { cpu: 1 } },
      ...patchContainer({ resources: { limits: { cpu: 2 }, requests: { cpu: 1 } } }),
    },
    { resources: { requests: { cpu: 1 } }, ...patchContainer({ resources: { requests: { cpu: 2 } } }) },
    { overhead: { 'example.com/a': 0.5 } },
    { overhead: { cpu: -1 } },
    { nodeSelector: { a: 'b c' } },
    { ephemeralContainers: [{ name: 'e', image: 'a' }] },
    { ...windows, hostPID: true },
    { ...windows, securityContext: { runAsUser: 1 } },
    { ...windows, ...patchContainer({ securityContext: { runAsUser: 1 } }) },
    { ...linux, securityContext: { windowsOptions: {} } },
    { ...linux, ...patchContainer({ securityContext: { windowsOptions: {} } }) },
    patchContainer({ securityContext: { procMount: 'Unmasked' } }),
    { hostNetwork: true, ...patchSysctl('net.ipv4.ip_forward') },
    { hostIPC: true, ...patchSysctl('kernel.sem') },
  ],
  'core.Pod': [{ 'spec.volumes': [{ name: 'a', image: {} }] }],
  'core.PersistentVolumeClaimTemplate': [{ 'metadata.name': 'a' }],
  'meta.LabelSelectorRequirement': [{ operator: 'NotIn', values: ['b c'] }],
  'core.SeccompProfile': [{ type: 'Unconfined' }],
  'node.Overhead': [{ podFixed: { cpu: -1 } }],
  'core.PodTemplateSpec': [
    { 'spec.ephemeralContainers': [{ name: 'e', image: 'a' }] },
    patchAnnotation('controller.kubernetes.io/pod-deletion-cost', 'high'),
    patchAnnotation(`${APP_ARMOR}/a`, 'strict'),
    patchAnnotation(`${APP_ARMOR}/b`, 'unconfined'),
    patchAnnotation('seccomp.security.alpha.kubernetes.io/pod', 'strict'),
    patchAnnotation('a', OVERSIZED_STRING),
    patchAnnotation('kubernetes.io/config.mirror', 'a'),
    {
      ...patchAnnotation(`${APP_ARMOR}/a`, 'runtime/default'),
      'spec.containers.0.securityContext.appArmorProfile': UNCONFINED,
    },
    {
      ...patchAnnotation('container.seccomp.security.alpha.kubernetes.io/a', 'localhost/a'),
      'spec.containers.0.securityContext.seccompProfile': UNCONFINED,
    },
    {
      ...patchAnnotation('seccomp.security.alpha.kubernetes.io/pod', 'runtime/default'),
      'spec.securityContext.seccompProfile': UNCONFINED,
    },
    { 'spec.volumes': [{ name: 'a', image: {} }] },
  ],
  'core.PodDNSConfig': [
    { nameservers: createArray(4, (index) => `192.0.2.${index}`) },
    { searches: createArray(33, (index) => `a${index}`) },
    { searches: ['a_b'] },
    { searches: createArray(11, () => 'a'.repeat(200)) },
  ],
  'core.PodResourceClaim': [{ resourceClaimName: undefined, resourceClaimTemplateName: 'A' }],
  'core.Container': [
    { restartPolicyRules: [RESTART_RULE] },
    { 'volumeMounts.0.mountPropagation': 'Bidirectional' },
    { 'volumeDevices.1': { name: 'v1', devicePath: '/c' } },
    { volumeMounts: [], 'volumeDevices.1': { name: 'v0', devicePath: '/b' } },
    { 'volumeDevices.0.devicePath': '/a' },
  ],
  'core.VolumeMount': [
    { subPath: 'a', subPathExpr: 'a' },
    { readOnly: true, recursiveReadOnly: 'Yes' },
  ],
  'core.EnvVar': [{ value: 'a' }],
  'core.ResourceRequirements': [
    { requests: { 'example.com/a': 1 } },
    { requests: undefined, limits: { 'hugepages-2Mi': '2Mi' } },
  ],
  'core.ResourceQuotaSpec': [
    { scopeSelector: undefined, hard: { cpu: -1 } },
    { hard: { pods: 0.5 } },
    { scopeSelector: undefined, hard: { memories: 1 } },
    { scopes: ['BestEffort', 'NotBestEffort'] },
    { scopes: ['BestEffort'], hard: { cpu: 1 } },
    {
      'scopeSelector.matchExpressions': [
        createScopeRequirement('Terminating'),
        createScopeRequirement('NotTerminating'),
      ],
    },
    { 'scopeSelector.matchExpressions': [createScopeRequirement('Terminating', 'In', ['a'])] },
  ],
  'core.ScopedResourceSelectorRequirement': [
    createScopeRequirement('Any'),
    createScopeRequirement('Terminating', 'In', ['a']),
  ],
  'core.LimitRangeItem': [
    ...['min', 'max', 'default', 'defaultRequest'].map((field) => ({ type: 'example.com/a', [field]: { gpu: 1 } })),
    ...['max', 'default', 'defaultRequest'].map((field) => ({ min: { cpu: 2 }, [field]: { cpu: 1 } })),
    { type: 'PersistentVolumeClaim' },
    { type: 'Pod', default: { cpu: 1 } },
    { min: { storage: 1 } },
    { max: { 'example.com/a': 2 }, defaultRequest: { 'example.com/a': 1 } },
    { maxLimitRequestRatio: { cpu: 0.5 } },
    { maxLimitRequestRatio: { cpu: 3 }, min: { cpu: 1 }, max: { cpu: 2 } },
  ],
  'core.NodeSelectorTerm': [{ 'matchFields.0.key': 'a' }],
  'core.NodeSelectorRequirement': [{ operator: 'Gt', values: ['1', '2'] }, { operator: 'Exists' }],
  'core.PodAffinityTerm': [{ matchLabelKeys: ['a'], mismatchLabelKeys: ['a'] }],
  'core.TopologySpreadConstraint': [
    { minDomains: 1, whenUnsatisfiable: 'ScheduleAnyway' },
    { matchLabelKeys: ['app'] },
  ],
  'core.Toleration resource.DeviceToleration': [{ operator: 'Exists', value: 'a' }],
  'scheduling.PriorityClass': [{ 'metadata.name': 'system-a' }, { 'metadata.name': 'system-node-critical' }],
  'core.PodSecurityContext': [{ seLinuxChangePolicy: 'MountOption' }],
  'core.PodCertificateProjection': [{ signerName: 'kubernetes.io/a', maxExpirationSeconds: 100_000 }],
  'policy.PodDisruptionBudgetSpec': [{ minAvailable: 1, maxUnavailable: 1 }],
  'core.SecurityContext': [{ privileged: true, allowPrivilegeEscalation: false }],
  'core.Volume': [{ emptyDir: {} }],
  'core.VolumeProjection': [{ configMap: { name: 'a' } }],
  'core.CSIPersistentVolumeSource': secretRefs,
  'core.FlexVolumeSource': [{ options: { 'kubernetes.io/a': 'a' } }],

  'apps.DeploymentSpec': [{ 'selector.matchExpressions.0.key': 'b' }, { 'template.spec.restartPolicy': 'Never' }],
  'apps.DeploymentStrategy': [{ type: 'Recreate' }],
  'apps.RollingUpdateDeployment': [{ maxSurge: 0, maxUnavailable: '0%' }],
  'apps.DaemonSetUpdateStrategy apps.StatefulSetUpdateStrategy': [
    { 'rollingUpdate.maxSurge': 1 },
    { type: 'OnDelete' },
  ],
  'apps.StatefulSetSpec': [
    { 'volumeClaimTemplates.0.metadata': {} },
    { 'template.spec.containers.0.volumeMounts': [{ name: 'b', mountPath: '/b' }] },
  ],
  'core.ReplicationControllerSpec': [{ 'template.metadata': {} }],
  'batch.JobSpec': [
    { 'successPolicy.rules.0.succeededIndexes': '3' },
    { completions: 100_001 },
    { managedBy: `example.com/${'a'.repeat(60)}` },
    { podReplacementPolicy: 'TerminatingOrFailed' },
    { 'template.spec.restartPolicy': 'OnFailure', backoffLimitPerIndex: undefined },
    { 'podFailurePolicy.rules.0.action': 'FailIndex', backoffLimitPerIndex: undefined },
    { 'podFailurePolicy.rules.1.onExitCodes.containerName': 'b' },
  ],
  'batch.PodFailurePolicyOnExitCodesRequirement': [{ values: [2, 1] }],
  'batch.SuccessPolicyRule': [{ succeededIndexes: '1,0' }, { succeededCount: 3 }],
  'batch.CronJobSpec': [{ schedule: '60 * * * *' }, { schedule: 'TZ=UTC * * * * *' }],
  'batch.Job': [{ 'spec.selector.matchLabels.app': 'a' }, { 'spec.completionMode': 'Indexed', 'spec.parallelism': 2 }],
  'autoscaling.ResourceMetricSource autoscaling.ExternalMetricSource': [
    { 'target.averageValue': 1, 'target.value': 1 },
  ],
  'autoscaling.ObjectMetricSource': [{ target: { type: 'Value' } }],
  'networking.IngressSpec': [{ defaultBackend: undefined, rules: [] }],
  'flowcontrol.PriorityLevelConfigurationSpec': [{ type: 'Exempt' }, { exempt: {} }],
  'flowcontrol.PriorityLevelConfiguration': [
    { spec: { type: 'Exempt' } },
    ...[{ lendablePercent: 101 }, { nominalConcurrencyShares: -1 }].map((exempt) => ({
      'metadata.name': 'exempt',
      spec: { type: 'Exempt', exempt },
    })),
    { 'metadata.name': 'exempt', 'spec.type': 'Exempt' },
  ],
  'flowcontrol.QueuingConfiguration': [
    { queues: 4 },
    { queues: 10_000_001, handSize: 1 },
    { queues: 1025, handSize: 6 },
  ],
  'flowcontrol.FlowSchema': [{ 'spec.matchingPrecedence': 1 }],
  'flowcontrol.LimitResponse': [{ type: 'Reject', 'queuing.queues': 8 }],
  'batch.JobTemplateSpec': [{ 'spec.completionMode': 'Indexed' }],
  'autoscaling.HorizontalPodAutoscalerSpec': [{ 'scaleTargetRef.apiVersion': 'v1' }],
  'autoscaling.HorizontalPodAutoscaler': [{ 'spec.minReplicas': 0 }],
  'autoscaling.CrossVersionObjectReference': [{ apiVersion: 'a/b/c' }],
  'autoscaling.MetricSpec': [
    { resource: usage },
    { containerResource: { container: 'a', ...usage } },
    { pods: metric },
    { external: metric },
    { object: { describedObject: { kind: 'A', name: 'a' }, ...metric } },
  ],

  'core.Service': [
    {
      'metadata.annotations': {
        'service.kubernetes.io/topology-mode': 'Auto',
        'service.kubernetes.io/topology-aware-hints': 'b',
      },
    },
    ...['192.0.2.0/24', 'a', '192.0.2.1/24'].map((ranges) => patchAnnotation(SOURCE_RANGES, ranges)),
  ],
  'core.ServiceSpec': [
    { clusterIP: '10.96.0.9', ipFamilies: ['IPv6'] },
    { ipFamilies: ['IPv4', 'IPv6'] },
    { ipFamilies: ['IPv4', 'IPv4'], ipFamilyPolicy: 'PreferDualStack' },
    { type: 'LoadBalancer', externalTrafficPolicy: 'Local', healthCheckNodePort: 65_536 },
    { trafficDistribution: 'PreferSameZone' },
    { externalIPs: ['192.0.02.1'] },
    { 'ports.1': { name: 'b', port: 80 } },
    { type: 'NodePort', ports: createArray(2, (index) => ({ name: `a${index}`, port: index + 1, nodePort: 30_001 })) },
    { type: 'ExternalName', externalName: 'A' },
    { selector: { a: 'b c' } },
    { ...externalName, ipFamilies: ['IPv4'] },
    { type: 'NodePort', clusterIP: 'None' },
    { clusterIP: '10.96.0.9', clusterIPs: ['10.96.0.9', '10.96.0.10', '10.96.0.11'] },
    { clusterIP: '10.96.0.9', clusterIPs: ['10.96.0.9', '::g'] },
    { clusterIP: '10.96.0.9', clusterIPs: ['10.96.0.10'] },
    { externalIPs: ['127.0.0.1'] },
    { sessionAffinity: 'ClientIP', 'sessionAffinityConfig.clientIP.timeoutSeconds': 0 },
    { loadBalancerSourceRanges: ['192.0.2.0/24'] },
  ],
  'discovery.EndpointSlice': [
    { endpoints: createArray(1001, () => ({ addresses: ['192.0.2.1'] })) },
    { addressType: 'IPv6' },
    { addressType: 'IPv6', 'endpoints.0.addresses': ['2001:DB8::1'] },
    ...['127.0.0.1', '192.0.02.1'].map((address) => ({ 'endpoints.0.addresses': [address] })),
  ],
  'discovery.Endpoint': [{ addresses: createArray(101, (index) => `192.0.2.${index}`) }],
  'networking.IngressRule': [{ host: '192.0.2.1' }],
  'networking.HTTPIngressPath': [{ path: '/a//b' }],
  'networking.IngressClass': [{ 'spec.controller': `example.com/${'a'.repeat(250)}` }],
  'networking.Ingress': [{ 'spec.ingressClassName': 'a', ...patchAnnotation('kubernetes.io/ingress.class', 'b') }],
  'networking.NetworkPolicySpec': [
    { policyTypes: ['Ingress', 'Egress', 'Ingress'] },
    { 'ingress.0.from.0.ipBlock.cidr': '192.0.2.1/24' },
  ],
  'networking.NetworkPolicyPeer': [{ podSelector: {} }, { namespaceSelector: {} }],
  'networking.ServiceCIDR': [
    ['192.0.2.1/24'],
    ['192.0.2.0/24', '198.51.100.0/24'],
    createArray(3, (index) => `192.0.${index}.0/24`),
  ].map((cidrs) => ({ 'spec.cidrs': cidrs })),
  'core.NodeSpec': [
    { podCIDR: undefined, podCIDRs: ['a'] },
    { podCIDRs: ['192.0.2.0/24', '198.51.100.0/24'] },
    { podCIDRs: createArray(3, (index) => `192.0.${2 + index}.0/24`) },
  ],
  'core.Event': [
    { eventTime: '2030-01-01T00:00:00.000000Z' },
    { 'metadata.namespace': 'default', 'involvedObject.namespace': 'b' },
  ],
  'networking.IPBlock': [{ except: ['192.0.3.0/25'] }],

  'core.ConfigMap': [
    { binaryData: { a: 'YQ==' } },
    { binaryData: { 'a b': 'YQ==' } },
    { data: { a: OVERSIZED_STRING } },
  ],
  'core.Secret': [
    createSecretPatch('tls', { 'tls.crt': 'a' }),
    createSecretPatch('basic-auth'),
    createSecretPatch('ssh-auth', { 'ssh-privatekey': '' }),
    createSecretPatch('dockerconfigjson', { '.dockerconfigjson': 'a' }),
    createSecretPatch('dockercfg'),
    createSecretPatch('service-account-token'),
    { stringData: { a: OVERSIZED_STRING } },
  ],
  'rbac.Subject': [
    { kind: 'ServiceAccount', namespace: 'a', name: 'A' },
    { kind: 'ServiceAccount', namespace: 'a', apiGroup: 'rbac.authorization.k8s.io' },
  ],
  'rbac.Role': [{ rules: [{ verbs: ['get'], nonResourceURLs: ['/a'] }] }],
  'core.ContainerRestartRule': [{ action: 'RestartAllContainers' }],
  'rbac.ClusterRoleBinding': [{ 'subjects.0.kind': 'ServiceAccount' }],
  'core.PersistentVolumeClaimSpec': [
    { accessModes: ['ReadWriteOncePod', 'ReadWriteOnce'] },
    { dataSourceRef: { ...pvc, kind: 'A' } },
    { dataSource: pvc, dataSourceRef: { ...pvc, name: 'b' } },
  ],
  'core.PersistentVolumeSpec': [{ 'hostPath.path': '/', persistentVolumeReclaimPolicy: 'Recycle' }],
  'core.PersistentVolume': [
    { 'spec.hostPath.path': '/a' },
    { 'spec.flexVolume.driver': 'a' },
    { 'spec.csi': undefined },
    { 'spec.nodeAffinity': undefined },
  ],

  'resource.DeviceClaim': [{ 'config.0.requests': ['a', 'a'] }],
  'resource.DeviceClassSpec': [{ extendedResourceName: 'kubernetes.io/a' }],
  'resource.CELDeviceSelector': [{ expression: `true${' '.repeat(10_240)}` }],
  'resource.ResourceSliceSpec': [
    { nodeName: 'a' },
    { allNodes: undefined, nodeName: 'A' },
    { allNodes: undefined, nodeSelector: { nodeSelectorTerms: [{}, {}] } },
    { allNodes: false, nodeName: 'a' },
    { 'devices.0.nodeName': 'a' },
    { 'devices.0.name': 'a' },
  ],
  'resource.Device': [
    { attributes: Object.fromEntries(createArray(33, (index) => [`a${index}`, { bool: true }])) },
    { bindingFailureConditions: ['a'] },
    { attributes: { 'a-b': { bool: true } } },
    { capacity: { 'a-b': { value: 1 } } },
    { consumesCounters: createArray(2, () => ({ counterSet: 'a', counters: { a: { value: 1 } } })) },
    { consumesCounters: createArray(3, (index) => ({ counterSet: `a${index}`, counters: { a: { value: 1 } } })) },
  ],
  'resource.CounterSet': [{ counters: { A: { value: 1 } } }],
  'resource.DeviceConstraint': [{ matchAttribute: undefined, distinctAttribute: 'a' }],
  'certificates.ClusterTrustBundle': [{ 'metadata.name': 'a:b:c', 'spec.signerName': 'a/b' }],
  'resource.DeviceAttribute': [{ bool: true }, { version: `1.0.0-${'a'.repeat(64)}` }],
  'resource.DeviceCapacity': [{ value: 1 }],
  'resource.CapacityRequestPolicy': [{ validRange: { min: 1 } }, { default: 4 }],
  'storage.StorageClass': [{ parameters: { a: OVERSIZED_STRING } }],
  'storage.VolumeAttachment': [
    { 'spec.source.inlineVolumeSpec.hostPath.path': '/a' },
    { 'spec.source.inlineVolumeSpec.persistentVolumeReclaimPolicy': 'Delete' },
    { 'spec.source.inlineVolumeSpec.volumeMode': 'Block' },
  ],
  'certificates.CertificateSigningRequestSpec': [{ request: 'YQ==' }, { signerName: 'kubernetes.io/legacy-unknown' }],
  'coordination.LeaseCandidateSpec': [{ emulationVersion: '1.3.0' }, { strategy: 'OldestEmulationVersion' }],
  'admissionregistration.MutatingAdmissionPolicySpec': [{ 'matchConstraints.resourceRules.0.operations': ['DELETE'] }],
  'admissionregistration.Mutation': [
    { applyConfiguration: { expression: 'Object{}' } },
    { jsonPatch: { expression: '[]' } },
  ],
  'resource.ExactDeviceRequest': [{ allocationMode: 'All', count: 1 }],
  'admissionregistration.MutatingWebhook': [{ admissionReviewVersions: ['v1', 'V2'] }],
  'admissionregistration.RuleWithOperations': [
    { operations: ['*', 'CREATE'] },
    { resources: ['*/*', 'a'] },
    { resources: ['*', 'a'] },
    { resources: ['a/*', 'a/b'] },
  ],
  'admissionregistration.NamedRuleWithOperations': [{ resourceNames: ['a', 'a'] }],
  'admissionregistration.ValidatingAdmissionPolicySpec': [{ validations: [], auditAnnotations: [] }],
  'admissionregistration.ValidatingAdmissionPolicyBindingSpec': [{ validationActions: ['Deny', 'Warn'] }],
  'core.Namespace': [patchPodSecurityLabel('enforce', 'strict'), patchPodSecurityLabel('warn-version', '1.34')],
  'apiregistration.APIService': [
    { 'metadata.name': 'v1.A', 'spec.group': 'A' },
    { 'metadata.name': '1.a', 'spec.group': 'a', 'spec.version': '1' },
    { 'metadata.name': 'v2.', 'spec.group': undefined, 'spec.version': 'v2' },
  ],
  'apiregistration.APIServiceSpec': [
    { service: undefined, caBundle: 'YQ==' },
    { caBundle: 'YQ==', insecureSkipTLSVerify: true },
  ],
  'flowcontrol.FlowSchemaSpec': [{ 'rules.0.resourceRules': [] }],
  'flowcontrol.Subject': [
    { group: { name: 'a' } },
    { serviceAccount: { name: 'a', namespace: 'a' } },
    { kind: 'Group', group: { name: 'a' } },
  ],
};
