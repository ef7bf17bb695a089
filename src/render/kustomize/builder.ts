/** Builds a kustomization with kustomize, and links each object of the output to its origin. */

import { resolve } from 'node:path';
import { asObject, getString, type JsonObject, toCanonicalJson } from '../../core/json.ts';
import type { KustomizeOrigin, LocatedValue, SourceFile } from '../../core/resource/origin.ts';
import { addSecrets, markPartial, type Resource } from '../../core/resource/resource.ts';
import { readDocuments } from '../../core/yaml/documents.ts';
import { splitYaml } from '../../core/yaml/split.ts';
import { isDocumentFile } from '../../io/files.ts';
import { SubprocessError } from '../../io/subprocess.ts';
import type { RenderContext } from '../context.ts';
import type { ConfinedDirectory, ConfinedPath } from '../directory.ts';
import type { RenderResult } from '../result.ts';
import { recoverFromFailure } from './failure.ts';
import { HELM_ANNOTATION } from './helm-charts.ts';
import type { Kustomization } from './kustomization.ts';
import { buildStaged } from './runner.ts';
import { KustomizeSandbox, type Original, type StagedKustomization } from './sandbox.ts';

const ORIGIN_ANNOTATION = 'config.kubernetes.io/origin';

export interface KustomizeResult extends RenderResult {
  /** The fields that request a chart, which kustomize renders only with `--enable-helm`. */
  chartFields: LocatedValue[];
}

interface OutputObject {
  value: JsonObject;
  /** The file or the kustomization that it comes from, relative to the directory that was built. */
  originPath: string;
}

/** What one run of kustomize gave. It names no location, so that all callers with equal input can share it. */
type BuildOutput =
  | { objects: { value: JsonObject; originalId: string | undefined }[] }
  | { error: unknown; staged: StagedKustomization };

function removeOriginAnnotation(value: JsonObject): OutputObject {
  const metadata = asObject(value.metadata);
  // kustomize removes the second annotation itself from version 5.8.
  const { [ORIGIN_ANNOTATION]: annotation, [HELM_ANNOTATION]: _, ...otherAnnotations } = asObject(metadata.annotations);
  if (annotation === undefined) return { value, originPath: '' };
  if (Object.keys(otherAnnotations).length > 0) metadata.annotations = otherAnnotations;
  else delete metadata.annotations;
  const [origin] = readDocuments(String(annotation), ORIGIN_ANNOTATION);
  return { value, originPath: getString(origin?.value, 'path') ?? getString(origin?.value, 'configuredIn') ?? '' };
}

function listBases(original: Original): KustomizeOrigin['bases'] {
  if (original.type === 'rendered') return [[original.resource]];
  return original.type === 'resources' ? [original.directory.readFile(original.path)] : [];
}

/** Only a YAML file can hold the values of a chart, in which a finding may be located. */
function readGeneratorFile({ directory, path }: ConfinedPath): SourceFile[] {
  try {
    return isDocumentFile(path) ? [directory.readFile(path)] : [];
  } catch {
    // A generator copies any bytes.
    return [];
  }
}

/** Returns the fields of a resource that follow from the file that it comes from. */
function describeOriginal(original: Original): Omit<Resource, 'value' | 'origin' | 'originPath'> {
  if (original.type === 'rendered') return original.resource;
  const filePath =
    original.type === 'kustomization'
      ? (original.kustomization.filePath ?? original.kustomization.path)
      : original.path;
  return { file: original.directory.formatPath(filePath), filePath };
}

function createResources(
  objects: { value: JsonObject; originalId: string | undefined }[],
  staged: StagedKustomization,
): Resource[] {
  const originals = [...staged.originals.values()];
  const originalsById = new Map(originals.map((original) => [original.id, original]));
  const allKustomizations = originals.flatMap((original) =>
    original.type === 'kustomization' ? original.kustomization : [],
  );
  const generatorFiles = originals.flatMap((original) =>
    original.type === 'generator-input' ? readGeneratorFile(original) : [],
  );
  const [patches, partial] = [[...staged.patches], [...staged.partial]];
  return objects.map(({ value, originalId = '' }) => {
    const original = originalsById.get(originalId);
    // A patch that replaces all annotations removes the origin annotation too. Then any file may be the base.
    const candidates = original ? [original] : originals;
    const kustomizations = original?.type === 'kustomization' ? [original.kustomization] : allKustomizations;
    const origin = {
      type: 'kustomize',
      object: value,
      bases: candidates.flatMap(listBases),
      patches,
      kustomizations,
      generatorFiles: original?.type === 'kustomization' ? generatorFiles : [],
    } as const;
    const resource = { ...describeOriginal(candidates.at(-1) as Original), value, origin, originPath: [] };
    const renderedBases = candidates.flatMap((candidate) => (candidate.type === 'rendered' ? candidate.resource : []));
    return addSecrets(
      markPartial(resource, [...partial, ...renderedBases.flatMap((base) => base.partial ?? [])]),
      renderedBases.flatMap((base) => base.secrets ?? []),
    );
  });
}

export class KustomizeBuilder {
  private readonly sandbox: KustomizeSandbox;
  private readonly canDefer: RenderContext['canDefer'];
  private readonly outputsByInput = new Map<string, Promise<BuildOutput>>();
  /** Most objects are equal in several clusters. They then share one value, which is parsed and validated once. */
  private readonly objectsByText = new Map<string, OutputObject[]>();

  constructor(context: RenderContext) {
    // A staged base is shared by later builds, so its charts are always rendered.
    this.sandbox = new KustomizeSandbox({ ...context, canDefer: undefined });
    this.canDefer = context.canDefer;
  }

  /** Builds `kustomization`, with `resources` added to those that it lists. */
  async build(
    directory: ConfinedDirectory,
    kustomization: Kustomization,
    resources?: Resource[],
  ): Promise<KustomizeResult> {
    const staged = await this.sandbox.stageTop(directory, kustomization, resources);
    const hasRenderedInput = staged.originals.values().some(({ type }) => type === 'rendered');
    if (!hasRenderedInput && this.canDefer?.(staged.result.inputFiles))
      return { ...staged.result, isDeferred: true, chartFields: [] };
    const key = kustomization.path + toCanonicalJson(kustomization.value);
    const output = await (resources
      ? this.runKustomize(staged)
      : this.outputsByInput.getOrInsertComputed(key, () => this.runKustomize(staged)));
    const result =
      'error' in output
        ? recoverFromFailure(output.error, output.staged.originals, staged)
        : { ...staged.result, resources: createResources(output.objects, staged) };
    return { ...result, chartFields: [...staged.chartFields] };
  }

  private async runKustomize(staged: StagedKustomization): Promise<BuildOutput> {
    try {
      const output = await buildStaged(staged, this.sandbox);
      const objects = [...splitYaml({ text: `---\n${output}`, line: 2 })].flatMap(({ text }) => this.parseOutput(text));
      return {
        objects: objects.map(({ value, originPath }) => ({
          value,
          originalId: staged.originals.get(resolve(staged.path, originPath))?.id,
        })),
      };
    } catch (error) {
      const isEmpty = error instanceof SubprocessError && error.stderr.includes('kustomization.yaml is empty');
      return isEmpty ? { objects: [] } : { error, staged };
    }
  }

  private parseOutput(text: string): OutputObject[] {
    return this.objectsByText.getOrInsertComputed(text, () =>
      Array.from(readDocuments(text, "kustomize's output", { firstLine: 2 }), ({ value }) =>
        removeOriginAnnotation(asObject(value)),
      ),
    );
  }
}
