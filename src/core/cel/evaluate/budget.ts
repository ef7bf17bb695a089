/** The step budget of the current evaluation. Evaluation is synchronous, so one module-level counter suffices. */

let remainingSteps = 0;

/** Preallocated: `all` and `exists` continue after an error, and would capture a stack trace for each item. */
const STEP_LIMIT_ERROR = new Error('step limit exceeded');

export function chargeSteps(steps: number): void {
  remainingSteps -= steps;
  if (remainingSteps < 0) throw STEP_LIMIT_ERROR;
}

/** Charges one step per ten characters or items, like the API server's cost model. */
export const chargeTraversal = (length: number): void => chargeSteps(Math.floor(length / 10));

/**
 * Calls `evaluate` with a budget of `limit` steps. The returned `steps` exceeds `limit` if it was exhausted. A nested
 * call, as for a policy's variable, has its own budget.
 */
export function runWithStepLimit<T>(limit: number, evaluate: () => T): { result: T; steps: number } {
  const outerSteps = remainingSteps;
  remainingSteps = limit;
  try {
    const result = evaluate();
    return { result, steps: limit - remainingSteps };
  } finally {
    remainingSteps = outerSteps;
  }
}
