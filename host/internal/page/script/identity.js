// Numbers for this document's elements. The host turns those that it delivers into refs.
import { Failure } from "./failure.js";
import { isRecycled, printAround } from "./rows.js";

/** @typedef {{id: number, element: Element, print: import("./rows.js").RowPrint | null}} Identity */

/** @type {Map<number, Identity>} */
const byId = new Map();
/** @type {WeakMap<Element, Identity>} */
const byElement = new WeakMap();
let lastId = 0;
let sweepAt = 2000;

/**
 * The element's number. An element that was recycled for another row gets a new one.
 * @param {Element} element
 */
export function idOf(element) {
  let identity = byElement.get(element);
  if (identity?.print && isRecycled(element, identity.print)) {
    byId.delete(identity.id);
    identity = undefined;
  }
  if (!identity) {
    identity = { id: ++lastId, element, print: printAround(element) };
    byElement.set(element, identity);
  }
  byId.set(identity.id, identity);
  if (byId.size > sweepAt) sweep();
  return identity.id;
}

/**
 * Stands for the element's ref in text. Page text cannot hold these control characters.
 * @param {Element} element
 */
export function refMark(element) {
  return `\x01${idOf(element)}\x02`;
}

/**
 * The element with that number, if it is still in the page and still stands for the same item.
 * @param {number} id
 */
export function liveElement(id) {
  const identity = byId.get(id);
  if (!identity?.element.isConnected) return null;
  return identity.print && isRecycled(identity.element, identity.print) ? null : identity.element;
}

/** @param {number} id */
export function elementOf(id) {
  const element = liveElement(id);
  if (element) return element;
  const cause = byId.get(id)?.element.isConnected
    ? "the element's row shows other content now"
    : "the element is no longer in the page";
  throw new Failure("stale_ref", `${cause}. Get a fresh ref with browser_snapshot or browser_find.`);
}

function sweep() {
  for (const [id, identity] of byId) {
    if (!identity.element.isConnected) byId.delete(id);
  }
  sweepAt = Math.max(2000, byId.size * 2);
}
