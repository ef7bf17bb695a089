import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createMessageConnection } from 'vscode-jsonrpc/node';
import { ROOT } from './files.ts';

/** Starts yaml-language-server, with its online schema stores disabled. */
export async function startEditor(settings = {}) {
  const child = spawn(process.execPath, [
    join(ROOT, 'node_modules/yaml-language-server/bin/yaml-language-server'),
    '--stdio',
  ]);
  const connection = createMessageConnection(child.stdout, child.stdin);
  const yaml = {
    validate: true,
    hover: true,
    completion: true,
    schemaStore: { enable: false },
    kubernetesCRDStore: { enable: false },
    ...settings,
  };
  const diagnosticListeners = new Map();
  const configured = new Promise((resolve) => {
    connection.onRequest((method, { items } = {}) => {
      if (method !== 'workspace/configuration') return null;
      setImmediate(resolve);
      return items.map(({ section }) => (section === 'yaml' ? yaml : {}));
    });
  });
  connection.onNotification('textDocument/publishDiagnostics', ({ uri, diagnostics }) =>
    diagnosticListeners.get(uri)?.(diagnostics),
  );
  connection.listen();
  await connection.sendRequest('initialize', {
    processId: process.pid,
    rootUri: null,
    capabilities: { workspace: { configuration: true } },
  });
  await connection.sendNotification('initialized', {});
  await configured;

  /** Opens a document. `|` in `markedText` marks the cursor position. */
  async function open(markedText) {
    const uri = `file:///${diagnosticListeners.size}.yaml`;
    const linesBeforeCursor = markedText.split('|')[0].split('\n');
    const cursor = {
      textDocument: { uri },
      position: { line: linesBeforeCursor.length - 1, character: linesBeforeCursor.at(-1).length },
    };
    const diagnostics = new Promise((resolve) => diagnosticListeners.set(uri, resolve));
    await connection.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'yaml', version: 1, text: markedText.replace('|', '') },
    });
    return {
      messages: (await diagnostics).map(({ message }) => message),
      hover: async () => (await connection.sendRequest('textDocument/hover', cursor))?.contents.value,
      completions: async () =>
        (await connection.sendRequest('textDocument/completion', cursor)).items.map(({ label }) => label).sort(),
    };
  }
  return { open, stop: () => child.kill() };
}
