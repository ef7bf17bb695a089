/** A first pass over the files, which parses nothing. */

import { accessSync, constants, existsSync } from 'node:fs';
import { join } from 'node:path';
import { DEFINING_KIND_PATTERN } from '../../core/definition/objects.ts';
import { walkFiles } from '../../io/files.ts';
import { type Input, readInput } from '../../load/input.ts';

/** Matches the `apiVersion` of each kind in `EXPANDERS`. */
export const DEPLOYER_PATTERN: RegExp =
  /(?:(?:kustomize|helm)\.toolkit\.fluxcd\.io|argoproj\.io|fluxcd\.controlplane\.io|(?:helm|fleet)\.cattle\.io|kappctrl\.k14s\.io|packaging\.carvel\.dev)\/v\d/;

/** Matches the `apiVersion` of a file by which a test runner or a scaffolder claims other files. */
export const FIXTURE_OWNER_PATTERN: RegExp =
  /(?:(?:chainsaw|cli)\.kyverno\.io|kuttl\.dev|scaffolder\.backstage\.io)\/v\d/;

/** Matches the `apiVersion` of each kind that core/admission/ reads as a policy, and the labels of Pod Security. */
export const POLICY_PATTERN: RegExp =
  /admissionregistration\.k8s\.io|pod-security\.kubernetes\.io|kyverno\.io|gatekeeper\.sh|kubewarden\.io|jspolicy\.com/;

/** The total length of the texts that are kept for validation. Later files are read a second time. */
const MAX_RETAINED_CHARACTERS = 16 * 1024 * 1024;

export const isRootFileName = (path: string): boolean =>
  /(^|[\\/])(Chart\.yaml|kustomization\.ya?ml|Kustomization)$/.test(path);

/**
 * `defining` are the inputs that may define a kind, `indexed` those that may bear on the role of other files, and
 * `policy` those that may have an admission policy.
 */
export function classifyInputs(inputs: readonly Input[]): Record<'defining' | 'indexed' | 'policy', Set<Input>> {
  const classes = { defining: new Set<Input>(), indexed: new Set<Input>(), policy: new Set<Input>() };
  let remainingCharacters = MAX_RETAINED_CHARACTERS;
  for (const input of inputs) {
    try {
      const { text } = readInput(input);
      remainingCharacters -= text.length;
      if (remainingCharacters > 0) input.text = text;
      if (DEFINING_KIND_PATTERN.test(text)) classes.defining.add(input);
      if (DEPLOYER_PATTERN.test(text) || FIXTURE_OWNER_PATTERN.test(text)) classes.indexed.add(input);
      if (POLICY_PATTERN.test(text)) classes.policy.add(input);
    } catch {
      // Validating the file reports the error.
    }
  }
  return classes;
}

function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}

/** Returns the YAML files under `root` that are in none of `directories`, and not in a nested repository. */
export function listOtherFiles(root: string, directories: string[], isExcluded?: (path: string) => boolean): string[] {
  if (directories.includes(root)) return [];
  const shouldEnter = (entry: string): boolean => {
    const path = join(root, entry);
    return !directories.includes(path) && isReadable(path) && !existsSync(join(path, '.git'));
  };
  return walkFiles(root, { shouldEnter, shouldFollowLink: () => false })
    .filter((entry) => /\.ya?ml$/i.test(entry) || isRootFileName(entry))
    .map((entry) => join(root, entry))
    .filter((path) => !isExcluded?.(path));
}
