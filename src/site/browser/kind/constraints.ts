/** The list of a value's constraints. */

import { intersectEnums, listConstraints } from '../../../core/explain/constraints.ts';
import type { Layer } from '../../../core/explain/fields.ts';
import { formatYamlValue } from '../../../core/explain/yaml-value.ts';
import { type Child, createElement } from '../dom.ts';

const renderConstraint = (label: string, ...values: string[]): HTMLElement =>
  createElement(
    'li',
    '',
    createElement('span', 'muted', label),
    ...values.map((value) => createElement('code', '', value)),
  );

export function renderConstraints(layer: Layer): Child[] {
  const { label, shape, conjuncts } = layer;
  const members = intersectEnums(conjuncts);
  const constraints = [
    members && renderConstraint(members.length > 1 ? 'one of' : 'always', ...members.map(formatYamlValue)),
    shape.default !== undefined && renderConstraint('default', formatYamlValue(shape.default)),
    shape.format !== undefined && renderConstraint('format', shape.format),
    ...listConstraints(layer).map(({ text, values }) => renderConstraint(text, ...values)),
  ].filter(Boolean);
  return label && constraints.length > 0 ? [createElement('li', 'layer', `${label}:`), ...constraints] : constraints;
}
