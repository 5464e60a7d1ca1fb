/**
 * Remembers a function's answers until the running script returns, before which the page cannot change.
 * @template Key, Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
export function memoized(compute) {
  /** @type {Map<Key, Value>} */
  const known = new Map();
  return (key) => {
    if (!known.has(key)) {
      if (known.size === 0) queueMicrotask(() => known.clear());
      known.set(key, compute(key));
    }
    return /** @type {Value} */ (known.get(key));
  };
}
