/** A collapsible list of a field's rules, with the value that each applies to and the tools that enforce it. */

import type { FieldNode } from '../../../core/explain/fields.ts';
import { type FieldRule, listRules } from '../../../core/explain/rules.ts';
import { formatCount } from '../../../core/text.ts';
import { type Child, createElement } from '../dom.ts';
import { renderDefinedBadge } from './badges.ts';

/** A list with up to this many rules starts expanded. */
const MAX_EXPANDED_RULES = 2;

const renderRule = ({ statement, expression, getStatus }: FieldRule): HTMLElement =>
  createElement(
    'li',
    '',
    renderDefinedBadge(getStatus()),
    createElement(
      'div',
      '',
      statement && createElement('span', '', statement),
      expression && createElement('code', '', expression),
    ),
  );

export function renderFieldRules({ layers }: FieldNode): Child {
  const ruleLists = layers.map((layer) => ({ label: layer.label, rules: listRules(layer) }));
  const total = ruleLists.flatMap(({ rules }) => rules).length;
  if (total === 0) return false;
  const details = createElement(
    'details',
    { className: 'rules', open: total <= MAX_EXPANDED_RULES },
    createElement('summary', '', formatCount(total, 'rule')),
  );
  const containerLabel = layers[0]?.shape.items ? 'the list' : 'the map';
  const renderIfOpen = (): void => {
    if (!details.open || details.children.length > 1) return;
    for (const { label, rules } of ruleLists.filter((list) => list.rules.length > 0)) {
      if (layers.length > 1) details.append(createElement('div', 'layer', `On ${label || containerLabel}`));
      details.append(createElement('ul', '', ...rules.map(renderRule)));
    }
  };
  details.ontoggle = renderIfOpen;
  renderIfOpen();
  return details;
}
