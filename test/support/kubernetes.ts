/** A minimal Kubernetes Swagger document. It uses the real type names, so that the rule tables apply to it. */

import { defineList, defineObject, integer, string } from './crds.ts';

const CORE = 'io.k8s.api.core.v1.';
const createRef = (type) => ({ $ref: `#/definitions/${CORE}${type}` });
const createMapList = (type) =>
  defineList(createRef(type), { 'x-kubernetes-list-type': 'map', 'x-kubernetes-list-map-keys': ['name'] });
const createKindSchema = (name, fields) =>
  defineObject(
    { metadata: { type: 'object' }, ...fields },
    { 'x-kubernetes-group-version-kind': [{ group: '', version: 'v1', kind: name }] },
  );

export function createPodSwagger({ version = 'v1.34.0', pullPolicies, containerLists = ['containers'] } = {}) {
  const types = {
    Pod: createKindSchema('Pod', { spec: createRef('PodSpec') }),
    PodSpec: defineObject(
      {
        ...Object.fromEntries(containerLists.map((name) => [name, createMapList('Container')])),
        volumes: createMapList('Volume'),
        tolerations: defineList(createRef('Toleration')),
      },
      { required: ['containers'] },
    ),
    Container: defineObject(
      {
        name: string,
        image: string,
        imagePullPolicy: { ...string, enum: pullPolicies },
        ports: defineList(createRef('ContainerPort')),
        volumeMounts: defineList(createRef('VolumeMount')),
      },
      { required: ['name'] },
    ),
    ContainerPort: defineObject({ containerPort: integer }, { required: ['containerPort'] }),
    VolumeMount: defineObject({ name: string, mountPath: string }, { required: ['name', 'mountPath'] }),
    Volume: defineObject({ name: string }, { required: ['name'] }),
    Toleration: defineObject({ key: string, operator: string, effect: string, tolerationSeconds: integer }),
  };
  const definitions = Object.fromEntries(Object.entries(types).map(([name, schema]) => [CORE + name, schema]));
  return { swagger: '2.0', info: { title: 'Kubernetes', version }, paths: {}, definitions };
}

export const createPod = (spec, name = 'a') => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec });
