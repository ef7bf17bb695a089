/**
 * Adds its source line to each finding, unless the line may hold a Secret's value. Only a manifest's lines qualify: a
 * values file, a template, a JSON patch or an env file does not show where its values go.
 */

import { asObject, getString, iterateFields } from '../core/json.ts';
import type { Finding, ValidateResult } from '../core/manifest/result.ts';
import { memoizeByString } from '../core/memo.ts';
import { toProblem } from '../core/problem.ts';
import { createSecretMasker, listSecretValues } from '../core/resource/secrets.ts';
import { type Document, readDocuments } from '../core/yaml/documents.ts';
import { getInputSize, type Input, readInput } from '../load/input.ts';
import { listResources } from '../render/result.ts';
import type { Workspace } from './workspace.ts';

/** A larger file is not parsed a second time for one line. */
const MAX_FILE_BYTES = 2 ** 20;

/** The fields whose values a deployer or a controller can put into a Secret. */
const VALUE_FIELD =
  /^(data|stringData|binaryData|secretGenerator|configMapGenerator|literals|values\w*|defaultValues|substitute|parameters|inputs|elements|extVars|tlas|plugin|patch\w*|sops|.*last-applied-configuration)$/i;
const SECRET_KIND = /^secrets?$/i;
/** A key or a variable with such a name may have a credential as its value. */
const CREDENTIAL_NAME = /passw|passphrase|token|credential|(api|access|private|secret).?key|secret["']?\s*[:=]\s*\S/i;
/** A key of a block mapping, alone or with a scalar that has no anchor. */
const SINGLE_FIELD_LINE = /^[\s-]*([\w.-]+):(?:\s+[^\s{[&!#][^#]*)?\s*$/;

interface ParsedDocument extends Document {
  endLine: number;
  hasValueFields: boolean;
}

function parseFile(input: Input): { lines: string[]; documents: ParsedDocument[] } | undefined {
  try {
    if (getInputSize(input) > MAX_FILE_BYTES) return undefined;
    const { text } = readInput(input);
    const documents = Array.from(readDocuments(text, input.name), (document) => ({
      ...document,
      endLine: document.line + document.text.trimEnd().split('\n').length - 1,
      hasValueFields: iterateFields(document.value).some(([path]) => VALUE_FIELD.test(String(path.at(-1)))),
    }));
    return { lines: text.split(/\r?\n/), documents };
  } catch (error) {
    if (toProblem(error).code === 'internal') throw error;
    return undefined;
  }
}

/** In a document with a `VALUE_FIELD`, only the line of the finding's own field is known to be outside it. */
function canShowLine(text: string, { resource, path }: Finding<string>, document: ParsedDocument): boolean {
  const object = asObject(document.value);
  const [kind, resourceKind = ''] = [getString(object, 'kind'), resource.split('/')[0]];
  if (!kind || !object.apiVersion || SECRET_KIND.test(kind) || SECRET_KIND.test(resourceKind)) return false;
  if (kind.endsWith('List') || CREDENTIAL_NAME.test(text) || text.includes('{{')) return false;
  if (!document.hasValueFields) return true;
  const steps = path.split(/[.[\]"]+/).filter(Boolean);
  const key = SINGLE_FIELD_LINE.exec(text)?.[1];
  const isOwnField = key !== undefined && key === (steps.at(-1) ?? 'apiVersion');
  return kind === resourceKind && isOwnField && !steps.some((step) => VALUE_FIELD.test(step));
}

export function addSourceLines({ findings, warnings }: ValidateResult, workspace: Workspace): void {
  if (findings.length + warnings.length === 0) return;
  const { rendered, existing, standaloneFiles } = workspace;
  const inputs = new Map(standaloneFiles.map(({ input }) => [input.name, input]));
  const getFile = memoizeByString((name) => parseFile(inputs.get(name) ?? { name, content: { path: name } }));
  // kustomize's replacements, and YAML's aliases, can copy any field into a Secret.
  const resources = [...existing, ...rendered.repositories.flatMap(({ roots }) => roots.flatMap(listResources))];
  const maskSecrets = createSecretMasker([
    ...new Set(resources.flatMap(({ value, secrets = [] }) => [...secrets, ...listSecretValues(value)])),
  ]);
  for (const finding of [...findings, ...warnings]) {
    const { lines = [], documents = [] } = getFile(finding.file) ?? {};
    const text = lines[finding.line - 1];
    const containing = documents.filter(({ line, endLine }) => line <= finding.line && finding.line <= endLine);
    const isShown =
      text && containing.length > 0 && containing.every((document) => canShowLine(text, finding, document));
    if (isShown && maskSecrets(text) === text) finding.sourceLine = text;
  }
}
