/** The manifest checker: an editor, and the result of validating its text. */

import { type Finding, formatSummary, type ValidateResult } from '../../../core/manifest/result.ts';
import type { Catalog } from '../catalog.ts';
import { renderLoadError, renderMenu } from '../components.ts';
import { createElement, renderBadge } from '../dom.ts';
import { formatReleaseLabel, loadRelease } from '../releases.ts';
import { getRoute, linkToCurrentPage, type Page } from '../route.ts';
import { draft } from './draft.ts';
import { createEditor, type Editor, type LineMarker } from './editor.ts';
import { INPUT_NAME, validatePastedText } from './validate.ts';

const DEBOUNCE_MS = 200;

interface ResultEntry {
  type: 'problem' | 'finding' | 'warning';
  message: string;
  line?: number;
  resource?: string;
}

function listEntries({ problems, findings, warnings }: ValidateResult): ResultEntry[] {
  const toEntry = (type: ResultEntry['type'], { line, resource, path, message }: Finding<string>): ResultEntry => ({
    type,
    line,
    resource,
    message: [path, message].filter(Boolean).join(': '),
  });
  return [
    ...problems.map(
      ({ line, message }): ResultEntry => ({
        type: 'problem',
        line,
        message: message.replace(`${INPUT_NAME}:${line}: `, ''),
      }),
    ),
    ...findings.map((finding) => toEntry('finding', finding)),
    ...warnings.map((warning) => toEntry('warning', warning)),
  ];
}

const toMarkers = ({ type, line, message }: ResultEntry): LineMarker[] =>
  line ? [{ line, message, severity: type === 'warning' ? 'warning' : 'error' }] : [];

function renderEntry({ type, message, line, resource }: ResultEntry, editor: Editor): HTMLElement {
  const title = createElement(
    'div',
    'title',
    line !== undefined &&
      createElement(
        'button',
        { type: 'button', className: 'more', onclick: () => editor.selectLine(line) },
        `Line ${line}`,
      ),
    type !== 'finding' && renderBadge(type, type === 'warning' ? 'warning' : 'required'),
    createElement('span', 'muted', resource),
  );
  return createElement('li', type, title, createElement('p', '', message));
}

function renderResult(result: ValidateResult, editor: Editor): Node[] {
  const hasContent = Object.values(result.counts).some(Boolean) || result.problems.length > 0;
  return [
    createElement(
      'h2',
      { role: 'status' },
      hasContent ? `${formatSummary(result)}.` : 'The text contains no manifest.',
    ),
    createElement(
      'ul',
      'findings',
      ...listEntries(result).map((entry) => renderEntry(entry, editor)),
      ...result.notes.map((note) => createElement('li', 'muted', note)),
    ),
  ];
}

/** The menu of the releases of all projects. It sets the URL's `project` and `release`. */
function renderProjectReleaseMenu({ releases }: Catalog, selectedValue: string): HTMLElement {
  const choices = releases.map((release): [string, string] => [
    `${release.source} ${release.name}`,
    `${release.source} ${formatReleaseLabel(release)}`,
  ]);
  return renderMenu('Release', [['', 'The newest'], ...choices], selectedValue, (value) => {
    const [project, release] = value.split(' ');
    location.assign(linkToCurrentPage({ project, release }));
  });
}

export function renderCheckPage(catalog: Catalog): Page {
  const { project = 'kubernetes', release } = getRoute().parameters;
  const view = createElement('div', '');
  let timer: ReturnType<typeof setTimeout> | undefined;
  let latestRunId = 0;
  const editor = createEditor(draft.text, (text) => {
    draft.text = text;
    // The line numbers of a pending result are those of the previous text.
    latestRunId++;
    clearTimeout(timer);
    timer = setTimeout(updateResults, DEBOUNCE_MS);
  });
  async function updateResults(): Promise<void> {
    const runId = ++latestRunId;
    const { text } = draft;
    let nodes: Node[] = [];
    let markers: LineMarker[] = [];
    view.replaceChildren(createElement('p', 'muted', 'Checking…'));
    try {
      const result = await validatePastedText(text, catalog, await loadRelease(catalog, project, release));
      if (text.trim()) [nodes, markers] = [renderResult(result, editor), listEntries(result).flatMap(toMarkers)];
    } catch (error) {
      nodes = [renderLoadError(error as Error)];
    }
    if (runId !== latestRunId) return;
    view.replaceChildren(...nodes);
    editor.setMarkers(markers);
  }
  void updateResults();
  const lead =
    'Paste YAML or JSON, and get the findings of schemacat validate. It is checked in this page, and is sent nowhere.';
  const menu =
    (catalog.releases.length > 0 || release) &&
    renderProjectReleaseMenu(catalog, release ? `${project} ${release}` : '');
  return {
    title: 'Check a manifest',
    nodes: [
      createElement('h1', '', 'Check a manifest'),
      createElement('p', 'lead', lead),
      createElement('div', 'menus', menu),
      createElement('div', 'check', editor.node, view),
    ],
  };
}
