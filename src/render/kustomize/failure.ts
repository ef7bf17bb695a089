/** What is reported, and what is still validated, when kustomize fails. */

import { dirname } from 'node:path';
import { asList, asObject, getString } from '../../core/json.ts';

import { matchesPatchTarget } from '../../core/resource/kustomize-trace.ts';
import { describeObject, markPartial, type Resource } from '../../core/resource/resource.ts';
import { createSecretMasker, listSecretValues } from '../../core/resource/secrets.ts';
import { readFile } from '../../io/files.ts';
import { SubprocessError } from '../../io/subprocess.ts';
import { createFailure, isUnchecked, type RenderFailure, toRenderFailure } from '../errors.ts';
import type { RenderResult } from '../result.ts';
import { type Kustomization, listEntries } from './kustomization.ts';
import type { Original, StagedKustomization } from './sandbox.ts';

type KustomizationOriginal = Extract<Original, { type: 'kustomization' }>;

/** The settings by which a kustomization can change any of its objects. */
const TRANSFORMING_SETTINGS = ['replacements', 'vars', 'commonLabels', 'labels', 'transformers', 'images', 'replicas'];

/** Returns the literals and the lines of files that the `secretGenerator` of a kustomization reads. */
function listGeneratorSecrets({ directory, kustomization }: KustomizationOriginal): string[] {
  const literals = asList(kustomization.value.secretGenerator).flatMap((generator) =>
    asList(asObject(generator).literals),
  );
  const fileLines = listEntries(kustomization.value)
    .filter(({ fieldPath }) => /^secretGenerator$/i.test(String(fieldPath[0])))
    .flatMap(({ text }) => directory.findPath(kustomization.path, text) ?? [])
    .flatMap((path) => readFile(path).toString().split(/\r?\n/));
  return [...literals, ...fileLines].map((pair) => String(pair).replace(/^[\w.-]+=(?=[^=])|^["']|["']$/g, ''));
}

function formatOriginal(original: Original): string {
  if (original.type === 'rendered') return describeObject(original.resource.value);
  const path =
    original.type === 'kustomization'
      ? (original.kustomization.filePath ?? original.kustomization.path)
      : original.path;
  return original.directory.formatPath(path);
}

/** Memory addresses, which differ in each run. */
const GO_POINTERS = / &\{(?: ?0x[\da-f]+)+\}/g;

/** Rewrites kustomize's message to name the originals, and finds the innermost kustomization that it mentions. */
function translateMessage(
  message: string,
  originals: Map<string, Original>,
): { message: string; id: string | undefined } {
  const names = [...originals].map(([copy, original]) => [copy, formatOriginal(original)]);
  let id: string | undefined;
  for (const [copy, original] of originals) {
    if (original.type !== 'kustomization') continue;
    names.push([dirname(copy), original.directory.formatPath(original.kustomization.path)]);
    if (message.includes(dirname(copy))) id ??= original.id;
  }
  const innermostCause = message.replace(/(?<=failed: ).*: (?=accumulating|recursed)/, '').replace(GO_POINTERS, '');
  return {
    message: names
      .sort(([left = ''], [right = '']) => right.length - left.length)
      .reduce((text, [copy = '', name = '']) => text.replaceAll(copy, name), innermostCause),
    id,
  };
}

/**
 * Returns the objects of `staged` as they are written, with the failure. `builtOriginals` are those of the sandbox in
 * which kustomize ran, which may belong to another caller with equal input.
 */
export function recoverFromFailure(
  error: unknown,
  builtOriginals: Map<string, Original>,
  staged: StagedKustomization,
): RenderResult {
  const originals = [...staged.originals.values()];
  const kustomizations = originals.filter((original) => original.type === 'kustomization');
  const top = kustomizations.at(-1)?.kustomization as Kustomization;
  const syntaxFailures: RenderFailure[] = [];
  const objects = originals.flatMap((original): Resource[] => {
    try {
      if (original.type === 'rendered') return [original.resource];
      return original.type === 'resources' ? original.directory.readObjects(original.path) : [];
    } catch (syntaxError) {
      syntaxFailures.push(toRenderFailure(syntaxError, top));
      return [];
    }
  });

  const patches = [...staged.patches];
  const isTransformed =
    staged.partial.size > 0 ||
    kustomizations.some(({ kustomization }) => TRANSFORMING_SETTINGS.some((key) => kustomization.value[key]));
  const reasons = [
    { scope: 'values', message: 'kustomize failed, so patches and transformers were not applied' } as const,
  ];
  const resources = objects.map((resource) => {
    const names = [getString(resource.value, 'metadata.name') ?? ''];
    const canChange = isTransformed || patches.some((patch) => matchesPatchTarget(patch, resource.value.kind, names));
    return canChange ? markPartial(resource, reasons) : resource;
  });

  // Our syntax errors have line numbers, and a removed entry is the likely cause of kustomize's error.
  const failures = [...staged.result.failures, ...syntaxFailures];
  if (!(error instanceof SubprocessError)) failures.push(toRenderFailure(error, top));
  else if (failures.every((failure): boolean => isUnchecked(failure))) {
    const maskSecrets = createSecretMasker([
      ...kustomizations.flatMap(listGeneratorSecrets),
      ...[...objects, ...patches].flatMap(({ value }) => listSecretValues(asObject(value))),
      ...objects.flatMap(({ secrets = [] }) => secrets),
    ]);
    const { message, id } = translateMessage(maskSecrets(error.message), builtOriginals);
    const field = kustomizations.find((original) => original.id === id)?.kustomization ?? top;
    const [cause] = failures;
    const text = cause ? `it cannot be built without its remote parts: ${message}` : message;
    failures.push(createFailure(cause?.code ?? 'invalid', text, field, cause?.remedy));
  }
  return { ...staged.result, resources, failures };
}
