/** Like `Map.groupBy`, for items that have several keys each. */
export function indexBy<T>(items: readonly T[], getKeys: (item: T) => Iterable<string>): Map<string, T[]> {
  const index = new Map<string, T[]>();
  for (const item of items) for (const key of getKeys(item)) index.getOrInsert(key, []).push(item);
  return index;
}

/** Like `Promise.all`, but rejects only after all `tasks` have settled, so that cleanup cannot race with one of them. */
export const awaitAllSettled = <T>(tasks: readonly (T | Promise<T>)[]): Promise<T[]> =>
  Promise.allSettled(tasks).then(() => Promise.all(tasks));
