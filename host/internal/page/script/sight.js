// What a person can see of an element.
import { parentOf } from "./tree.js";

export const SHOWN = 0;
/** Rendered but not legible, like screen-reader text or a button that appears on hover. Its controls count. */
export const FAINT = 1;
/** Inside a collapsed box. A positioned descendant may still escape it. */
export const CLIPPED = 2;
export const GONE = 3;

const FIELDS = new Set(["input", "textarea", "select"]);
const FAR_OFF_SCREEN = -999;

/**
 * The element's sight, given its parent's. `visibility` is apart, since a child can undo it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {number} inherited
 */
export function sightOf(element, style, display, inherited) {
  if (display === "none") return GONE;
  if (display === "contents") return inherited;
  const position = style.position;
  let sight = inherited === CLIPPED && escapesClipping(element, position) ? SHOWN : inherited;
  if (style.opacity === "0") {
    if (style.pointerEvents === "none" && !FIELDS.has(element.localName)) return GONE;
    sight = Math.max(sight, FAINT);
  }
  if (position === "absolute" || position === "fixed") {
    const offScreen = Number.parseFloat(style.left) <= FAR_OFF_SCREEN && element.getBoundingClientRect().right <= 0;
    if (offScreen || /^rect\([01]px, [01]px,/.test(style.clip)) sight = Math.max(sight, FAINT);
  }
  if (display !== "inline" && style.overflowY !== "visible" && !isPageBox(element)) {
    const side = Math.min(element.clientWidth, element.clientHeight);
    if (side === 0 && !FIELDS.has(element.localName) && element instanceof HTMLElement) return CLIPPED;
    if (side === 1) sight = Math.max(sight, FAINT);
  }
  return sight;
}

/** @param {Element} element */
export function isPageBox(element) {
  return element === document.body || element === document.documentElement;
}

/**
 * @param {Element} element
 * @param {string} position
 */
function escapesClipping(element, position) {
  if (position === "fixed") return true;
  if (position !== "absolute" || !(element instanceof HTMLElement)) return false;
  const container = element.offsetParent;
  return !container || sightInPage(container) < CLIPPED;
}

/**
 * The element's sight, with all its ancestors considered.
 * @param {Element} element
 */
export function sightInPage(element) {
  const chain = [];
  for (let link = /** @type {Element | null} */ (element); link; link = parentOf(link)) chain.push(link);
  let sight = SHOWN;
  for (const link of chain.reverse()) {
    const style = getComputedStyle(link);
    sight = sightOf(link, style, style.display, sight);
    if (sight === GONE) break;
  }
  return sight;
}

/**
 * Whether the element has a box that is not hidden. It may still be transparent or clipped.
 * @param {Element} element
 * @returns {boolean}
 */
export function isRendered(element) {
  if (element.checkVisibility({ visibilityProperty: true })) return true;
  if (getComputedStyle(element).display !== "contents") return false;
  const parent = parentOf(element);
  return parent !== null && isRendered(parent);
}

/** @param {Element} element */
export function isVisible(element) {
  return isRendered(element) && sightInPage(element) < CLIPPED;
}
