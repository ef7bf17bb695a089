/** Starting points for the built-in kinds whose name is computed from their fields, which no single edit achieves. */

import { describeKind, type GroupVersionKind } from '../../definition/definition.ts';
import { getOwnProperty, type JsonObject } from '../../json.ts';

const SEEDS: Record<string, JsonObject> = {
  'apiextensions.k8s.io/v1 CustomResourceDefinition': {
    metadata: { name: 'examples.example.com' },
    spec: {
      group: 'example.com',
      names: { kind: 'Example', plural: 'examples' },
      scope: 'Namespaced',
      versions: [{ name: 'v1', served: true, storage: true, schema: { openAPIV3Schema: { type: 'object' } } }],
    },
  },
  'apiregistration.k8s.io/v1 APIService': {
    metadata: { name: 'v1.example.com' },
    spec: { group: 'example.com', version: 'v1', groupPriorityMinimum: 1000, versionPriority: 10 },
  },
};

export const getSeedFields = (id: GroupVersionKind): JsonObject | undefined => getOwnProperty(SEEDS, describeKind(id));
