/** The seed of every property test. `SEED=7 npm test` generates other cases. */
export const SEED = Number(process.env.SEED ?? 1);
