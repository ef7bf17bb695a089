import { listAnnotationItems } from '../../../core/resource/apply-settings.ts';
import type { Expander } from '../../expander.ts';

export const resourceSetExpander: Expander = {
  group: 'fluxcd.controlplane.io',
  kind: 'ResourceSet',
  selectsObjects: true,
  getApplySettings: ({ value }) => ({
    deployer: 'Flux',
    method: 'server-side',
    isCreateOnly: listAnnotationItems(value, 'fluxcd.controlplane.io/force').includes('enabled'),
  }),
  expand: async (resourceSet, context) => (await import('./expand.ts')).expandResourceSet(resourceSet, context),
};
