/** Caches the results of the pure function `compute`. The cache is cleared at `maxEntries`, to bound its memory. */
export function memoizeByString<T>(compute: (key: string) => T, maxEntries = 10_000): (key: string) => T {
  const cache = new Map<string, T>();
  return (key) => {
    let result = cache.get(key);
    if (result === undefined) {
      if (cache.size === maxEntries) cache.clear();
      result = compute(key);
      cache.set(key, result);
    }
    return result;
  };
}

/** Calls `createPromise` on the first use of `key`, and returns the same promise on every later use. */
export type PromiseCache = <T>(key: string, createPromise: () => Promise<T>) => Promise<T>;

export function createPromiseCache(): PromiseCache {
  const promises = new Map<string, Promise<unknown>>();
  return <T>(key: string, createPromise: () => Promise<T>) =>
    promises.getOrInsertComputed(key, () => createPromise()) as Promise<T>;
}

/** Returns a function that calls `compute` on first use, and then returns the same value. */
export function memoizeValue<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}
