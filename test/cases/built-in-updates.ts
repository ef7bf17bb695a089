/** Pairs of patches: the first turns a sample into the old object, the second turns that into the new object. */
export const UPDATE_VIOLATIONS = {
  'core.Pod': [
    [{ 'spec.activeDeadlineSeconds': 1 }, { 'spec.activeDeadlineSeconds': 2 }],
    [{}, { 'spec.hostname': 'b' }],
    [{}, { 'spec.schedulingGates': [{ name: 'b' }] }],
    [{}, { 'spec.affinity.nodeAffinity': {} }],
  ],
  'apps.DeploymentSpec': [[{}, { 'selector.matchExpressions': [] }]],
  'apps.StatefulSetSpec': [[{}, { 'volumeClaimTemplates.0.spec.resources.requests.storage': '2Gi' }]],
  'batch.Job': [
    [{}, { 'spec.template.spec.containers.0.image': 'b' }],
    [{ 'spec.completions': 1 }, { 'spec.completionMode': 'Indexed' }],
    [{ 'spec.suspend': true }, { 'spec.template.spec.containers.0.image': 'b' }],
    [{ 'spec.suspend': true }, { 'spec.template.spec.containers.0.resources.limits.cpu': 1 }],
  ],
  'core.NodeSpec': [[{}, { podCIDR: '198.51.100.0/24' }]],
  'networking.ServiceCIDR': [[{}, { 'spec.cidrs': ['198.51.100.0/24'] }]],
  'events.Event': [[{}, { reason: 'B' }]],
  'networking.IPAddress': [[{}, { 'spec.parentRef.name': 'b' }]],
  'rbac.RoleBinding': [[{}, { 'roleRef.name': 'edit' }]],
  'core.PersistentVolume': [
    [{}, { 'spec.csi.volumeHandle': 'b' }],
    [{}, { 'spec.volumeMode': 'Block' }],
    [{}, { 'spec.nodeAffinity.required.nodeSelectorTerms.0.matchExpressions.0.key': 'b' }],
  ],
  'core.ServiceSpec': [[{}, { clusterIP: 'None' }]],
  'discovery.EndpointSlice': [[{ endpoints: [] }, { addressType: 'IPv6' }]],
  'core.ConfigMap core.Secret': [
    [{ immutable: true }, { immutable: false }],
    [{ immutable: true }, { 'data.a': 'Yg==' }],
    [{ immutable: true }, { binaryData: { b: 'Yg==' } }],
    [{ immutable: true, 'data.b': 'Yg==' }, { 'data.b': undefined }],
  ],
  'core.PersistentVolumeClaim': [
    [{}, { 'metadata.annotations': { 'volume.beta.kubernetes.io/storage-class': 'b' } }],
    [{}, { 'spec.volumeMode': 'Block' }],
  ],
};
