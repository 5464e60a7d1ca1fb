/**
 * Writes browser_evaluate's value as JSON. The host runs this function alone in the page's own
 * world, so it may use nothing outside itself.
 * @this {unknown}
 * @returns {Promise<string>}
 */
export async function serialize() {
  /** @type {unknown[]} */
  const ancestors = [];
  /**
   * @this {unknown}
   * @param {string} _key
   * @param {unknown} value
   */
  function plain(_key, value) {
    if (typeof value === "bigint" || typeof value === "symbol") return value.toString();
    if (typeof value === "function") return `[function ${value.name}]`;
    if (typeof value === "number" && !Number.isFinite(value)) return String(value);
    if (typeof value !== "object" || value === null) return value;
    if (value === window) return "[window]";
    if (value instanceof Element) return `<${value.localName}${value.id ? `#${value.id}` : ""}>`;
    if (value instanceof Node) return value.nodeValue ?? value.nodeName;
    if (value instanceof Error || value instanceof RegExp) return String(value);
    ancestors.length = ancestors.lastIndexOf(this) + 1;
    if (ancestors.includes(value)) return "[circular]";
    const listed = [Set, Map, NodeList, HTMLCollection, DOMTokenList].some((kind) => value instanceof kind);
    const written = listed ? Array.from(/** @type {Iterable<unknown>} */ (value)) : value;
    ancestors.push(value, written);
    return written;
  }
  return JSON.stringify(await this, plain) ?? "null";
}
