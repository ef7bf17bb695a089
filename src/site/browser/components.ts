/** Components shared by several pages. */

import type { ListedSchema, ListedSource } from '../../catalog/summary.ts';
import { formatKubeconformCommand } from '../../convert/usage.ts';
import { type Catalog, getGroupName, hasBuiltInKinds } from './catalog.ts';
import { type Child, createElement, renderBadge, renderSnippet } from './dom.ts';
import { getViewState, linkToSchema, type Parameters, saveViewState } from './route.ts';
import type { Match } from './search.ts';

const PAGE_SIZE = 100;

/** `parameters` are added to the row's link. */
type KindRow = Match & { parameters?: Parameters };

export const renderNotice = (label: string, ...text: Child[]): HTMLElement =>
  createElement('p', 'notice', renderBadge(label, 'warning'), ' ', ...text);

export const renderLoadError = ({ message }: Error): HTMLElement => renderNotice('unavailable', `${message}.`);

export const renderKubeconformSnippet = (catalog: Catalog): HTMLElement =>
  renderSnippet(
    'kubeconform command',
    formatKubeconformCommand(catalog.baseUrl, { orDefault: !hasBuiltInKinds(catalog) }),
  );

export const formatFailure = ({ failure }: Pick<ListedSource, 'failure'>): string =>
  `since ${failure?.since.slice(0, 10)}: ${failure?.message}`;

/** Renders a description list, omitting the rows whose first value is empty. */
export function renderPropertyList(rows: [label: string, ...value: Child[]][]): HTMLElement {
  const visibleRows = rows.filter(([, first]) => first);
  return createElement(
    'dl',
    '',
    ...visibleRows.flatMap(([label, ...value]) => [createElement('dt', '', label), createElement('dd', '', ...value)]),
  );
}

export function getSourceProperties(
  { location, license }: ListedSource,
  ...release: (string | undefined)[]
): [string, Child][] {
  const [version, commit] = release;
  const link = createElement('a', { href: location, rel: 'noreferrer' }, location.replace(/^https:\/\//, ''));
  return [
    ['Source', /^https?:\/\//.test(location) ? link : location],
    ['Release', [version, commit?.slice(0, 10)].filter(Boolean).join(' · ')],
    ['Licence', license],
  ];
}

export function formatVersionLabel({ version, retired, deprecated }: ListedSchema): string {
  return retired || deprecated ? `${version} (${retired ? 'retired' : 'deprecated'})` : version;
}

function renderKindRow({ versions, entry, parameters }: KindRow): HTMLElement {
  const title = createElement(
    'span',
    'title',
    createElement('strong', '', entry.kind),
    createElement('span', 'muted', getGroupName(entry)),
  );
  const visibleVersions = [entry, ...versions.filter((version) => version !== entry)].slice(0, 4);
  const tags = visibleVersions.map((version) =>
    renderBadge(formatVersionLabel(version), version.retired ? 'warning' : ''),
  );
  const project = createElement('span', 'muted project', entry.source);
  return createElement(
    'li',
    '',
    createElement(
      'a',
      { href: linkToSchema(entry, parameters) },
      title,
      createElement('span', 'tags', entry.stale && renderBadge('stale', 'warning'), ...tags, project),
    ),
  );
}

/** Renders a list of kinds, PAGE_SIZE rows at a time. `stateKey` distinguishes the lists of one page. */
export function renderKindList(matches: KindRow[], stateKey = 'rowCount'): Node[] {
  const list = createElement('ul', 'results');
  const moreButton = createElement('button', { type: 'button' }, 'Show more');
  const appendRows = (rowCount: number): HTMLElement[] => {
    const rows = matches.slice(list.children.length, list.children.length + rowCount).map(renderKindRow);
    list.append(...rows);
    moreButton.hidden = list.children.length === matches.length;
    return rows;
  };
  moreButton.onclick = (): void => {
    appendRows(PAGE_SIZE)[0]?.querySelector('a')?.focus();
    saveViewState({ [stateKey]: list.children.length });
  };
  appendRows(getViewState(stateKey) ?? PAGE_SIZE);
  return [list, moreButton];
}

export const renderFilterInput = (label: string): HTMLInputElement =>
  createElement('input', {
    type: 'search',
    id: 'filter',
    placeholder: label,
    ariaLabel: label,
    autocomplete: 'off',
    spellcheck: false,
  });

/** Renders a labelled `<select>`. Each of `choices` is a value and its display text. */
export function renderMenu(
  label: string,
  choices: [string, string][],
  selectedValue: string | undefined,
  onSelect: (value: string) => void,
): HTMLElement {
  const options = choices.map(([value, text]) =>
    createElement('option', { value, selected: value === (selectedValue ?? '') }, text),
  );
  if (selectedValue && !choices.some(([value]) => value === selectedValue))
    options.push(createElement('option', { selected: true, disabled: true }, `${selectedValue} (unavailable)`));
  const select = createElement('select', { ariaLabel: label }, ...options);
  select.onchange = (): void => onSelect(select.value);
  return createElement('label', 'menu', createElement('span', 'muted', label), select);
}
