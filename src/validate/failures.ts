/** Reports render failures as problems and `unchecked` entries: one for each cause, however many roots it is in. */

import { mergeAcrossRoots, type Unchecked, type ValidateResult } from '../core/manifest/result.ts';
import { describeFailure, isUnchecked, type RenderFailure, toRenderProblem } from '../render/errors.ts';
import type { Workspace } from './workspace.ts';

export function reportRenderFailures({ rendered }: Workspace): Pick<ValidateResult, 'problems' | 'unchecked'> {
  const entries: { failure: RenderFailure; roots: string[] }[] = [
    ...rendered.failures.map((failure) => ({ failure, roots: [] })),
    ...rendered.roots.flatMap(({ name, units }) =>
      units
        .filter((unit) => rendered.affectedUnits.has(unit))
        .flatMap(({ failures }) => failures.map((failure) => ({ failure, roots: [name] }))),
    ),
  ];
  const unchecked = entries.flatMap(({ failure, roots }): Unchecked[] => {
    if (!isUnchecked(failure)) return [];
    const {
      code,
      resource = '',
      location: { file, line, column },
    } = failure;
    return [
      {
        file,
        line,
        column,
        resource,
        path: '',
        code,
        message: describeFailure(failure),
        ...(roots.length > 0 && { roots }),
      },
    ];
  });
  const causes = Map.groupBy(
    entries.filter(({ failure }) => !isUnchecked(failure)),
    ({ failure: { code, message, location } }) => JSON.stringify([message, code === 'missing-program' ? '' : location]),
  );
  const problems = Array.from(causes.values(), (group) => ({
    ...toRenderProblem(group[0]?.failure as RenderFailure),
    roots: [...new Set(group.flatMap(({ roots }) => roots))],
  }));
  return { problems, unchecked: mergeAcrossRoots(unchecked) };
}
