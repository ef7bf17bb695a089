/** Validates a standalone file, for the command and for the site's checker alike. */

import { toProblem } from '../problem.ts';
import type { SourceFile } from '../resource/origin.ts';
import { createPlaceholder } from '../resource/placeholders.ts';
import type { Omission } from '../resource/resource.ts';
import { isAnsibleTemplate, isUnparsableToolFile } from './other-tools.ts';
import { readResources } from './read.ts';
import { type ValidationContext, validateResource } from './validate-resource.ts';

/** Such as `${NAME}` or `${NAME:=${OTHER}}`, on one line. `$$` is an escape. */
const VARIABLE = /(?<!\$)\$\{(\w+)\b(?:[^{}\n]|\{[^{}\n]*\})*\}/g;

/**
 * Adds the manifests of `file` to `context.result`, or else a problem or the reason for ignoring it. Returns true if the
 * file contains a manifest, produced a problem, or is a known non-manifest file such as Chart.yaml.
 */
export async function validateFile(
  file: SourceFile,
  context: ValidationContext,
  omission?: Omission,
): Promise<boolean> {
  const { result, strict } = context;
  const ignoreFile = (reason: string, isRecognized = false): boolean => {
    result.ignored?.push({ file: file.name, reason });
    return isRecognized;
  };
  if (isAnsibleTemplate(file.name, file.text)) return ignoreFile('it is a Jinja template of an Ansible role');
  const completionReason = 'no root includes this file, so it may be a patch';
  const text = omission?.usesSubstitution
    ? file.text.replace(VARIABLE, (_, name) => createPlaceholder(name))
    : file.text;
  const resources = readResources({ ...file, text }, file.name, strict);
  try {
    for (let resourceCount = 0; ; resourceCount++) {
      const { done, value } = resources.next();
      if (done) return resourceCount > 0 || ignoreFile('it has no manifest', value);
      await validateResource(omission ? { ...value, omission, completionReason } : value, context);
    }
  } catch (error) {
    const problem = toProblem(error);
    if (isUnparsableToolFile(file.name, file.text))
      return ignoreFile("it is another tool's file, which is not plain YAML or JSON");
    result.problems.push({ file: file.name, ...problem });
    return true;
  }
}
