/** The badges of a kind's page, and their legend. */

import { createElement, renderBadge } from '../dom.ts';

/** By the requirement of a field, or the status of a rule. */
const BADGES = {
  required: ['required', 'required', 'It must be set if its parent is.'],
  choice: ['required by an alternative', '', 'At least one of its parent’s alternatives requires it.'],
  enforced: ['kubeconform too', 'accent', 'The JSON Schema has the rule, so kubeconform and validate enforce it.'],
  partial: ['kubeconform in part', '', 'kubeconform finds some violations, and validate enforces the whole rule.'],
  unenforced: ['validate only', '', 'The JSON Schema lacks the rule, so kubeconform does not enforce it.'],
  'not-on-create': ['on update', '', 'The rule compares with the stored object, so it applies only to an update.'],
  breaking: ['breaking', 'required', 'The change can make a valid manifest invalid.'],
  deprecated: ['deprecated', 'warning', 'The project advises against this version.'],
  retired: ['retired', 'warning', 'The schema is kept, but its source no longer supplies it.'],
  stale: ['stale', 'warning', 'Its source is failing, so the schema is from the last successful build.'],
} satisfies Record<string, [text: string, tone: string, meaning: string]>;

export function renderDefinedBadge(name: keyof typeof BADGES): HTMLElement {
  const [text, tone, meaning] = BADGES[name];
  return Object.assign(renderBadge(text, tone), { title: meaning });
}

export function renderLegend(): HTMLElement {
  const rows = Object.values(BADGES).map(([text, tone, meaning]) =>
    createElement('li', '', renderBadge(text, tone), ` ${meaning}`),
  );
  return createElement(
    'details',
    'legend',
    createElement('summary', '', 'What the badges mean'),
    createElement('ul', '', ...rows),
  );
}
