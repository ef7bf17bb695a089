import { getNamespace } from '../../../core/resource/resource.ts';
import type { Expander } from '../../expander.ts';

export const applicationSetExpander: Expander = {
  group: 'argoproj.io',
  kind: 'ApplicationSet',
  selectsObjects: true,
  getTarget: (applicationSet) => ({ defaultNamespace: getNamespace(applicationSet) }),
  expand: async (applicationSet, context) =>
    (await import('./expand.ts')).expandApplicationSet(applicationSet, context),
};
