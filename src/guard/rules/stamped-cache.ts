/** Keeps one value for each key, and makes it again when the key's stamp has changed. */
export function stampedCache<T>(): (key: string, stamp: string, make: () => T) => T {
  const kept = new Map<string, { stamp: string; value: T }>();
  return (key, stamp, make) => {
    const last = kept.get(key);
    if (last?.stamp === stamp) return last.value;
    const value = make();
    kept.set(key, { stamp, value });
    return value;
  };
}
