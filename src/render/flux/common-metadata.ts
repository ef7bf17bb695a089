import { asObject } from '../../core/json.ts';
import { type EditedOrigin, selectField } from '../../core/resource/origin.ts';
import type { Resource } from '../../core/resource/resource.ts';

/** Returns `resource` with the labels and annotations of `spec.commonMetadata` of `deployer`, which override its own. */
export function addCommonMetadata(resource: Resource, deployer: Resource): Resource {
  const metadata = { ...asObject(resource.value.metadata) };
  const edits: EditedOrigin['edits'] = [];
  for (const section of ['labels', 'annotations']) {
    const field = selectField(deployer, 'spec', 'commonMetadata', section);
    const keys = Object.keys(asObject(field.value));
    if (keys.length > 0) metadata[section] = { ...asObject(metadata[section]), ...asObject(field.value) };
    edits.push(...keys.map((key) => ({ path: ['metadata', section, key], source: selectField(field, key) })));
  }
  if (edits.length === 0) return resource;
  const origin = { type: 'edited', base: resource, edits } as const;
  return { ...resource, value: { ...resource.value, metadata }, origin, originPath: [] };
}
