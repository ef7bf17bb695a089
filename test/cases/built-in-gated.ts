/** Valid manifests of the kinds and fields that kube-apiserver serves only with feature gates or `--runtime-config`. */

import { createPodTemplate } from './built-in-pod.ts';

/** With these gates off, the server drops the fields unvalidated or does not serve the kinds. */
export const FIELD_GATES = `ContainerRestartRules
  ImageVolume MutableCSINodeAllocatableCount ContainerStopSignals EnvFiles HostnameOverride
  ClusterTrustBundle ClusterTrustBundleProjection PodCertificateRequest MaxUnavailableStatefulSet
  HPAConfigurableTolerance CoordinatedLeaderElection MutatingAdmissionPolicy DRAConsumableCapacity DRADeviceTaints
  DRAPartitionableDevices DRADeviceBindingConditions DRAExtendedResource`.split(/\s+/);

/** Gates that change the verdict on existing fields, and that later releases enable by default. */
export const LATER_GATES = ['StrictIPCIDRValidation', 'HPAScaleToZero'];

export const GATED_VERSIONS = [
  'admissionregistration.k8s.io/v1beta1',
  'certificates.k8s.io/v1beta1',
  'coordination.k8s.io/v1beta1',
];

const CA_CERTIFICATE = `-----BEGIN CERTIFICATE-----
MIIBLjCB4aADAgECAhRPBMayJQlerqEyDDeSx2lyIhOAODAFBgMrZXAwDDEKMAgG
A1UEAwwBYTAgFw0yNzAxMDgxMzM3NDhaGA8yMTI2MTIxNTEzMzc0OFowDDEKMAgG
A1UEAwwBYTAqMAUGAytlcAMhAGD9bls/r6iXKn3P0DK1xSAXkhovxIjOptRaC5ZX
bvuEo1MwUTAdBgNVHQ4EFgQUGpDG3bUaygfc4de4SQLEXEHHFrswHwYDVR0jBBgw
FoAUGpDG3bUaygfc4de4SQLEXEHHFrswDwYDVR0TAQH/BAUwAwEB/zAFBgMrZXAD
QQBktnmd7neeC9Q8+NiD2gLK0YYzw/kjxeCF2b0lMH6fPpGUGFGUzPnzYETJNAXC
XOhU5aJg088jw49dgeVQJI8N
-----END CERTIFICATE-----
`;

const resourceRules = [{ apiGroups: ['example.com'], apiVersions: ['v1'], resources: ['as'], operations: ['CREATE'] }];
const createSlice = (spec) => ({
  spec: { driver: 'a.example.com', allNodes: true, pool: { name: 'a', generation: 1, resourceSliceCount: 1 }, ...spec },
});
const restartPolicyRules = [{ action: 'Restart', exitCodes: { operator: 'In', values: [1] } }];
const counters = { a: { value: 1 } };
const sharedCounters = [{ name: 'a', counters }];
const podCertificate = { signerName: 'example.com/a', keyType: 'ED25519', keyPath: 'a' };

/** Manifest bodies by apiVersion and kind, as in built-in-samples.ts. */
export const GATED_BODIES = {
  v1: {
    Pod: { spec: { containers: [{ name: 'a', image: 'a', restartPolicy: 'Never', restartPolicyRules }] } },
    PodTemplate: {
      template: createPodTemplate({ volumes: [{ name: 'a', projected: { sources: [{ podCertificate }] } }] }),
    },
  },
  'admissionregistration.k8s.io/v1beta1': {
    MutatingAdmissionPolicy: {
      spec: {
        matchConstraints: { resourceRules },
        reinvocationPolicy: 'Never',
        mutations: [
          { patchType: 'JSONPatch', jsonPatch: { expression: "[JSONPatch{op: 'remove', path: '/a'}]" } },
          { patchType: 'ApplyConfiguration', applyConfiguration: { expression: 'Object{}' } },
        ],
      },
    },
    MutatingAdmissionPolicyBinding: { spec: { policyName: 'a', matchResources: { resourceRules } } },
  },
  'certificates.k8s.io/v1beta1': { ClusterTrustBundle: { spec: { trustBundle: CA_CERTIFICATE } } },
  'coordination.k8s.io/v1beta1': {
    LeaseCandidate: { spec: { leaseName: 'a', binaryVersion: '1.2.0', strategy: 'example.com/a' } },
  },
  'resource.k8s.io/v1': {
    ResourceSlice: [
      createSlice({ sharedCounters }),
      createSlice({ sharedCounters, devices: [{ name: 'a', consumesCounters: [{ counterSet: 'a', counters }] }] }),
      createSlice({ allNodes: undefined, perDeviceNodeSelection: true, devices: [{ name: 'a', nodeName: 'a' }] }),
      createSlice({
        devices: [
          {
            name: 'a',
            attributes: { a: { version: '1.2.0-rc.1+a' }, 'example.com/b': { string: '' } },
            taints: [{ key: 'a', effect: 'NoSchedule' }],
            bindingConditions: ['a'],
            bindingFailureConditions: ['b'],
            allowMultipleAllocations: true,
            capacity: {
              a: { value: 20, requestPolicy: { default: 1, validValues: [1, 2] } },
              b: { value: 20, requestPolicy: { default: 2, validRange: { min: 1, max: 3 } } },
            },
          },
        ],
      }),
    ],
  },
};
