/** The checker's YAML editor, with findings on their lines. */

import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { yaml } from '@codemirror/lang-yaml';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, lintGutter, setDiagnostics } from '@codemirror/lint';
import type { Line } from '@codemirror/state';
import { EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { createElement } from '../dom.ts';

export interface LineMarker {
  line: number;
  severity: 'error' | 'warning';
  message: string;
}

export interface Editor {
  node: HTMLElement;
  setMarkers(markers: LineMarker[]): void;
  selectLine(line: number): void;
}

const HIGHLIGHT_STYLE = HighlightStyle.define([
  { tag: tags.propertyName, color: 'var(--accent)' },
  { tag: [tags.string, tags.labelName, tags.typeName], color: 'var(--type)' },
  { tag: [tags.comment, tags.meta, tags.punctuation], color: 'var(--muted)' },
]);

const THEME = EditorView.theme({
  '&': { height: '100%' },
  '&.cm-focused': { outline: 'none' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.6' },
  '.cm-content': { padding: '10px 0', caretColor: 'var(--text)' },
  '.cm-gutters': { color: 'var(--muted)', background: 'var(--sunken)', border: 'none' },
  '.cm-tooltip': { background: 'var(--panel)', border: '1px solid var(--line)', maxWidth: '36em' },
  '.cm-lintRange-error': { backgroundColor: 'var(--required-soft)' },
  '.cm-lintRange-warning': { backgroundColor: 'var(--warning-soft)' },
});

export function createEditor(text: string, onChange: (text: string) => void): Editor {
  const node = createElement('div', 'editor');
  const view = new EditorView({
    doc: text,
    // In a shadow root, CodeMirror uses a constructed style sheet. The page's CSP would block its <style> element.
    parent: node.attachShadow({ mode: 'open' }),
    extensions: [
      lineNumbers(),
      lintGutter(),
      highlightSpecialChars(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      yaml(),
      syntaxHighlighting(HIGHLIGHT_STYLE),
      placeholder('Paste a manifest'),
      THEME,
      EditorView.contentAttributes.of({ 'aria-label': 'Manifest' }),
      EditorView.updateListener.of(({ docChanged, state }) => docChanged && onChange(state.doc.toString())),
    ],
  });
  /** A syntax error can be on the line after the last one. */
  const getLine = (line: number): Line => view.state.doc.line(Math.min(line, view.state.doc.lines));
  function toDiagnostic({ line, severity, message }: LineMarker): Diagnostic {
    const { to, text: lineText } = getLine(line);
    return { from: to - lineText.trimStart().length, to, severity, message };
  }
  return {
    node,
    setMarkers: (markers) => view.dispatch(setDiagnostics(view.state, markers.map(toDiagnostic))),
    selectLine(line) {
      const { from, to } = getLine(line);
      view.dispatch({
        selection: { anchor: from, head: to },
        effects: EditorView.scrollIntoView(from, { y: 'center' }),
      });
      view.focus();
    },
  };
}
