/** Evaluates `allOf`, `anyOf`, `oneOf` and `not`, and formats their failures. */

import { formatNotKeywordError } from '../error-messages.ts';
import type { FieldFinding } from '../finding.ts';
import type { Path } from '../path.ts';
import { formatPath } from '../path.ts';
import type { Field, Junctors, Shape } from '../shape/shape.ts';

/** Returns the findings of the current value against `branch`. `isAlternative` is true for an `anyOf` branch. */
export type TryBranch = (branch: Shape, isAlternative: boolean) => FieldFinding[];

/** Returns the required fields of a branch, or undefined if it has none or has any other constraint. */
function getRequiredOnlyFields({ required, fields, junctors, constraints }: Shape): string[] | undefined {
  const isUnconstrained = ({ shape }: Field): boolean =>
    shape.constraints === true && !shape.enum && shape.fields.size + shape.required.size === 0;
  return required.size > 0 && !junctors && constraints === true && [...fields.values()].every(isUnconstrained)
    ? [...required]
    : undefined;
}

/** Returns the message for the common case where all `branches` only list required fields, otherwise undefined. */
function describeFieldChoice(branches: Field[], exactlyOne: boolean): string | undefined {
  const choices = branches.map(({ shape }) => getRequiredOnlyFields(shape)?.join(' with '));
  return choices.includes(undefined)
    ? undefined
    : `must set ${exactlyOne ? 'exactly' : 'at least'} one of ${choices.join(', ')}`;
}

function describeExclusion(branch: Shape): string {
  const fields = getRequiredOnlyFields(branch);
  if (fields) return `must not set ${fields.join(' together with ')}`;
  const { constraints } = branch;
  if (branch.enum) return formatNotKeywordError({ enum: [...branch.enum] });
  return formatNotKeywordError(
    typeof constraints !== 'boolean' && constraints.op === 'keyword' ? constraints.schema : undefined,
  );
}

/** Returns the findings of the only branch that matches the value's type, or else one finding for all branches. */
function summarizeBranchFindings(branchFindings: FieldFinding[][], path: Path): FieldFinding[] {
  const plausible = branchFindings.filter(([first]) => first?.code !== 'type' || first.path.length > path.length);
  if (plausible.length === 1) return plausible.flat();
  const reasons = (plausible.length > 0 ? plausible : branchFindings).map(([first]) => {
    const field = formatPath(first?.path.slice(path.length) ?? []);
    return field ? `${field} ${first?.code === 'required' ? 'must be set' : first?.message}` : String(first?.message);
  });
  return [{ path, code: 'value', message: [...new Set(reasons)].slice(0, 5).join(', or ') }];
}

export function checkJunctors(
  { allOf, anyOf, oneOf, not }: Junctors,
  path: Path,
  tryBranch: TryBranch,
): FieldFinding[] {
  const createFindings = (message: string): FieldFinding[] => [{ path, code: 'value', message }];
  const checkAlternatives = (branches: Field[], exactlyOne: boolean): FieldFinding[] => {
    const branchFindings = branches.map(({ shape }) => tryBranch(shape, !exactlyOne));
    const matchCount = branchFindings.filter((findings) => findings.length === 0).length;
    if (branches.length === 0 || matchCount === 1 || (matchCount > 1 && !exactlyOne)) return [];
    const choice = describeFieldChoice(branches, exactlyOne);
    if (choice) return createFindings(choice);
    return matchCount > 1
      ? createFindings(`must match exactly one oneOf branch, but matches ${matchCount}`)
      : summarizeBranchFindings(branchFindings, path);
  };
  return [
    ...allOf.flatMap(({ shape }) => tryBranch(shape, false)),
    ...checkAlternatives(anyOf, false),
    ...checkAlternatives(oneOf, true),
    ...(not && tryBranch(not.shape, false).length === 0 ? createFindings(describeExclusion(not.shape)) : []),
  ];
}
