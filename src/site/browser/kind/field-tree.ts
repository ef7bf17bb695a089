/** The collapsible field tree, under a sticky breadcrumb and filter. The URL records the last expanded field and the filter. */

import { type FieldNode, getChildFields, splitFieldPath } from '../../../core/explain/fields.ts';
import { formatPath } from '../../../core/path.ts';
import { formatCount } from '../../../core/text.ts';
import { renderFilterInput } from '../components.ts';
import { createElement } from '../dom.ts';
import { getRoute, linkToCurrentPage, replaceRouteParameters } from '../route.ts';
import { renderDefinedBadge } from './badges.ts';
import { renderConstraints } from './constraints.ts';
import { renderDescription } from './description.ts';
import { filterFields, findNearestField } from './filter.ts';
import { renderFieldRules } from './rules.ts';

const MAX_MATCHES = 200;

/** These fields have the same boilerplate description in every kind, so it is hidden. */
const TYPE_META_FIELDS = ['apiVersion', 'kind'];

interface Row {
  field: FieldNode;
  item: HTMLElement;
  /** Expands this row and returns its child rows. */
  open(): Row[];
}

export function renderFieldDetails(field: FieldNode, text: string | undefined): HTMLElement {
  const facts = field.layers.flatMap(renderConstraints);
  return createElement(
    'div',
    'about',
    text && renderDescription(text, ''),
    facts.length > 0 && createElement('ul', 'facts', ...facts),
    renderFieldRules(field),
  );
}

/** `onSelect` is called after the user has changed the URL's `field` by expanding or collapsing a row. */
function createFieldRow(field: FieldNode, label: string, onSelect: () => void): Row {
  const { path, requirement } = field;
  const heading = [
    createElement('span', { className: 'name', title: path }, label),
    createElement('span', 'type', field.type),
    requirement && renderDefinedBadge(requirement),
  ];
  const anchor = createElement('a', {
    className: 'anchor',
    href: linkToCurrentPage({ field: path, filter: undefined }),
    ariaLabel: `Link to ${path}`,
  });
  const fieldDetails = renderFieldDetails(field, TYPE_META_FIELDS.includes(path) ? undefined : field.description);
  const children = getChildFields(field);
  if (children.length === 0)
    return {
      field,
      item: createElement('li', 'field', createElement('div', 'heading', ...heading, anchor), fieldDetails),
      open: () => [],
    };

  const summary = createElement(
    'summary',
    'heading',
    ...heading,
    createElement('span', 'muted', formatCount(children.length, 'field')),
    anchor,
  );
  const details = createElement('details', '', summary);
  const list = createElement('ul', { className: 'fields', hidden: true });
  let rows: Row[] | undefined;
  const open = (): Row[] => {
    rows ??= children.map((child) => createFieldRow(child, child.name, onSelect));
    if (list.children.length === 0) list.append(...rows.map(({ item }) => item));
    [details.open, list.hidden] = [true, false];
    return rows;
  };
  details.ontoggle = (): void => {
    if (details.open) open();
    else list.hidden = true;
  };
  summary.onclick = ({ target }): void => {
    if (target === anchor) return;
    replaceRouteParameters({ field: details.open ? undefined : path });
    onSelect();
  };
  return { field, item: createElement('li', 'field', details, fieldDetails, list), open };
}

/** Expands the row of `field` and its ancestors among `rows`, and returns the innermost of them. */
function expandToField(rows: Row[], field: FieldNode): Row | undefined {
  const row = rows.find((candidate) => candidate.field.segments.every((name, index) => name === field.segments[index]));
  return row && (expandToField(row.open(), field) ?? row);
}

/** `rootLabel` names the kind in the breadcrumb. */
export function renderFieldTree(root: FieldNode, rootLabel: string): { node: HTMLElement; scrollToTarget(): void } {
  const breadcrumb = createElement('nav', { className: 'breadcrumb', ariaLabel: 'Breadcrumb' });
  const filter = renderFilterInput('Filter by field path');
  const toolbar = createElement('div', 'toolbar sticky', breadcrumb, filter);

  /** If this version has no field at the URL's `field`, returns its nearest ancestor. */
  const findTargetField = (): FieldNode => findNearestField(root, splitFieldPath(getRoute().parameters.field ?? ''));
  function updateBreadcrumb(): void {
    const { segments } = findTargetField();
    const links = [rootLabel, ...segments].map((label, depth) => {
      const href = linkToCurrentPage({ field: formatPath(segments.slice(0, depth)), filter: undefined });
      return createElement('a', { href }, label);
    });
    breadcrumb.replaceChildren(...links);
    // The breadcrumb may wrap, which changes the height that a scroll target must clear.
    document.documentElement.style.setProperty('--toolbar-height', `${toolbar.offsetHeight}px`);
  }

  const getSortKey = ({ name }: FieldNode): number => Number(![...TYPE_META_FIELDS, 'metadata'].includes(name));
  const topLevelRows = getChildFields(root)
    .sort((a, b) => getSortKey(a) - getSortKey(b))
    .map((field) => createFieldRow(field, field.name, updateBreadcrumb));
  topLevelRows.find(({ field }) => field.name === 'spec')?.open();
  const view = createElement('div', 'tree');

  function applyFilter(query: string): { rows: Row[]; status?: string } {
    if (!query) return { rows: topLevelRows };
    const toRow = (field: FieldNode): Row => createFieldRow(field, field.path, updateBreadcrumb);
    const rows = filterFields(root, query, MAX_MATCHES).map(toRow);
    if (rows.length === MAX_MATCHES) return { rows, status: `The first ${rows.length} fields` };
    const nearest = findNearestField(root, splitFieldPath(query.replace(/:\s.*/, '')));
    if (rows.length > 0 || nearest === root) return { rows, status: formatCount(rows.length, 'matching field') };
    const row = toRow(nearest);
    row.open();
    return { rows: [row], status: 'The nearest field on this path' };
  }

  /** Shows the rows that match the filter, and returns them. */
  function updateView(): Row[] {
    const { rows, status } = applyFilter(filter.value.trim());
    view.replaceChildren(
      ...(status ? [createElement('p', { className: 'muted', role: 'status' }, status)] : []),
      createElement('ul', 'fields', ...rows.map(({ item }) => item)),
    );
    updateBreadcrumb();
    return rows;
  }
  filter.oninput = (): void => {
    replaceRouteParameters({ filter: filter.value, field: undefined });
    updateView();
    if (view.getBoundingClientRect().top < toolbar.getBoundingClientRect().bottom) view.scrollIntoView();
  };

  /** Applies the URL's `filter` and `field`. */
  function scrollToTarget(): void {
    filter.value = getRoute().parameters.filter ?? '';
    replaceRouteParameters({});
    const target = expandToField(updateView(), findTargetField())?.item;
    view.querySelector('.target')?.classList.remove('target');
    target?.classList.add('target');
    target?.querySelector<HTMLElement>('.anchor')?.focus({ preventScroll: true });
    if (target) target.scrollIntoView();
    else if (filter.value) view.scrollIntoView({ block: 'nearest' });
  }
  return { node: createElement('section', { ariaLabel: 'Fields' }, toolbar, view), scrollToTarget };
}
