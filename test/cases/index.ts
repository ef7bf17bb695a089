/**
 * CRDs with sample manifests and the API server's expected verdicts. The unit tests check the generated schemas against
 * these verdicts, and the integration tests check the verdicts against a real server.
 *
 * `valid` passes in both modes, `invalid` fails in both, and `unknown` fails only under Strict. With `spec`, the values
 * are those of `spec`; with `root`, they are merged into a manifest.
 */

import { buildCrd, buildManifest } from '../support/crds.ts';
import { CEL_CASES } from './cel.ts';
import { FORMAT_CASES } from './formats.ts';
import { RESOURCE_CASES } from './resource.ts';
import { STRUCTURE_CASES } from './structure.ts';

const CASE_ENTRIES = Object.entries({ ...STRUCTURE_CASES, ...RESOURCE_CASES, ...FORMAT_CASES, ...CEL_CASES });

export const CASES = CASE_ENTRIES.map(([name, { valid = [], invalid = [], unknown = [], ...options }], index) => {
  const kind = `Case${index}`;
  const createSampleMapper = (strict, nonStrict) => (value) => ({
    manifest: JSON.parse(JSON.stringify(buildManifest(options.root ? value : { spec: value }, kind))),
    strict,
    nonStrict,
  });
  const samples = [
    ...valid.map(createSampleMapper(true, true)),
    ...invalid.map(createSampleMapper(false, false)),
    ...unknown.map(createSampleMapper(false, true)),
  ];
  return { name, crd: buildCrd(kind, options), samples };
});
