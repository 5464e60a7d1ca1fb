// What a person can see of an element.
import { drawnBy } from "./imagemaps.js";
import { closest, elementAt, parentOf } from "./tree.js";

export const SHOWN = 0;
/** Rendered but not legible, like screen-reader text or a button that appears on hover. Its controls count. */
export const FAINT = 1;
/** Inside a collapsed box. A positioned descendant may still escape it. */
export const CLIPPED = 2;
export const GONE = 3;

/** Below this opacity nothing shows. */
export const FAINTEST = 0.04;

const FIELDS = new Set(["input", "textarea", "select"]);
const IN_FLOW = new Set(["inline", "inline-block", "inline-flex", "table-row", "table-cell"]);
const SMALLEST_TEXT = 2;
const SCROLLBAR = 20;
const FAR_OFF_SCREEN = -999;

/**
 * The element's sight, given its parent's. `visibility` is apart, since a child can undo it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @param {number} inherited
 * @param {boolean} [unclipped] it is known to have no clip-path that hides it
 */
export function visibilityOf(element, style, display, inherited, unclipped = false) {
  if (display === "none") return GONE;
  if (display === "contents") return inherited;
  // Each read of a style counts in a walk, and an element out of the flow would have become a block.
  const position = IN_FLOW.has(display) ? "static" : style.position;
  let sight = inherited === CLIPPED && escapesClipping(element, position) ? SHOWN : inherited;
  if (sight === CLIPPED && position === "absolute" && isEditorProxy(element)) return FAINT;
  const opacity = style.opacity;
  if (opacity !== "1" && Number(opacity) < FAINTEST) {
    if (opacity === "0" && style.pointerEvents === "none" && !FIELDS.has(element.localName)) return GONE;
    if (!isComingIn(element, "opacity", opacity)) sight = Math.max(sight, FAINT);
  }
  const clip = unclipped ? "none" : style.clipPath;
  if (clip !== "none" && leavesNothing(clip, element) && !isComingIn(element, "clipPath", clip)) {
    sight = Math.max(sight, FAINT);
  }
  if (position === "absolute" || position === "fixed") {
    sight = Math.max(sight, sightOfPlaced(element, style, position));
  }
  if (
    display !== "inline" &&
    !display.startsWith("table") &&
    (style.transform !== "none" || style.scale !== "none") &&
    isMovedAway(element)
  ) {
    return FIELDS.has(element.localName) ? Math.max(sight, FAINT) : CLIPPED;
  }
  if (display !== "inline" && display !== "table-row" && style.overflowY !== "visible" && !isPageBox(element)) {
    const side = Math.min(element.clientWidth, element.clientHeight);
    if (side === 0 && !FIELDS.has(element.localName) && element instanceof HTMLElement) return CLIPPED;
    if (side === 1) sight = Math.max(sight, FAINT);
  }
  return sight;
}

/**
 * Whether an animation is about to take the property away from the value that hides the element.
 * @param {Element} element
 * @param {string} property
 * @param {string} value
 */
function isComingIn(element, property, value) {
  return element.getAnimations().some(({ playState, effect }) => {
    if (playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
    const last = effect.getKeyframes().at(-1)?.[property];
    return last !== undefined && last !== value && last !== "0";
  });
}

/**
 * @param {string} clip a computed clip-path
 * @param {Element} element
 */
function leavesNothing(clip, element) {
  const [, shape, lengths] = /^(inset|circle|ellipse|polygon)\(([^()]*)\)/.exec(clip) ?? [];
  if (!shape) return false;
  if (shape === "polygon") {
    const points = lengths.split(", ").map((point) => point.replace(/\b0%/g, "0px").split(" "));
    return [0, 1].some((axis) => points.every((point) => point[axis] === points[0][axis]));
  }
  if (shape !== "inset") return Number.parseFloat(lengths) === 0;
  const [top, right = top, bottom = top, left = right] = lengths.split(" round ")[0].split(" ");
  const { width, height } = element.getBoundingClientRect();
  /** @type {(length: string, size: number) => number} */
  const share = (length, size) => Number.parseFloat(length) / (length.endsWith("%") ? 100 : size || 1);
  return share(top, height) + share(bottom, height) >= 1 || share(left, width) + share(right, width) >= 1;
}

/**
 * Screen-reader text is put far away or clipped to nothing, and a closed drawer waits beside the viewport.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @param {string} position
 */
function sightOfPlaced(element, style, position) {
  if (/^rect\([01]px, [01]px,/.test(style.clip)) return FAINT;
  if (position === "fixed" && element instanceof HTMLElement && !element.offsetParent) {
    const box = element.getBoundingClientRect();
    const outside = box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
    // A frame that is out of sight may have no viewport to be outside of.
    if (!outside || box.width === 0 || box.height === 0 || innerWidth === 0) return SHOWN;
    return element.matches("a,button,input,textarea,select") || element.contains(document.activeElement)
      ? FAINT
      : CLIPPED;
  }
  const left = Number.parseFloat(style.left);
  if (left >= innerWidth - SCROLLBAR && isBeyondItsBar(element)) return CLIPPED;
  if (left <= FAR_OFF_SCREEN && element.getBoundingClientRect().right <= 0) {
    // What is kept from screen readers too is a closed panel.
    return element.ariaHidden === "true" && !FIELDS.has(element.localName) ? CLIPPED : FAINT;
  }
  const above = Number.parseFloat(style.top) <= FAR_OFF_SCREEN && element.getBoundingClientRect().bottom + scrollY <= 0;
  // A list that grows upwards does keep its rows there.
  return above && !isScrolledUpTo(element) ? FAINT : SHOWN;
}

/** @param {Element} element */
function isScrolledUpTo(element) {
  return (
    closest(
      parentOf(element),
      (area) => !isPageBox(area) && area.scrollHeight > area.clientHeight + 1 && clipsAcross(area),
    ) !== null
  );
}

/** @param {Element} element */
function clipsAcross(element) {
  return getComputedStyle(element).overflowX !== "visible";
}

/**
 * Whether a transform has shrunk the element to nothing, or slid it, as a whole pane, out of its window.
 * @param {Element} element
 */
function isMovedAway(element) {
  if (!(element instanceof HTMLElement) || element.offsetWidth === 0 || element.offsetHeight === 0) return false;
  const box = element.getBoundingClientRect();
  if (box.width < 1 || box.height < 1) return true;
  const holder = closest(parentOf(element), clipsAcross);
  if (!holder || !/hidden|clip/.test(getComputedStyle(holder).overflowX)) return false;
  const view = holder.getBoundingClientRect();
  const isPane = box.width >= 0.8 * view.width && getComputedStyle(element).position !== "fixed";
  return isPane && (box.left >= view.right - 1 || box.right <= view.left + 1);
}

/**
 * A code editor draws its own text, and takes the keys through a textarea alone in a box of no size.
 * @param {Element} element
 */
export function isEditorProxy(element) {
  const box = element.localName === "textarea" ? element.parentElement : null;
  return box?.childElementCount === 1 && box.clientHeight === 0 && (box.parentElement?.clientHeight ?? 0) > 0;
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
  if (!container || visibilityInPage(container) < CLIPPED) return true;
  // The handle of a closed drawer sticks out of it.
  const box = element.getBoundingClientRect();
  return element.contains(elementAt(box.x + box.width / 2, box.y + box.height / 2));
}

/**
 * The element's sight, with all its ancestors considered.
 * @param {Element} element
 */
export function visibilityInPage(element) {
  const chain = [];
  for (let link = /** @type {Element | null} */ (drawnBy(element)); link; link = parentOf(link)) chain.push(link);
  let sight = SHOWN;
  for (const link of chain.reverse()) {
    const style = getComputedStyle(link);
    sight = visibilityOf(link, style, style.display, sight);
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
  if (drawnBy(element).checkVisibility({ visibilityProperty: true })) return true;
  if (getComputedStyle(element).display !== "contents") return false;
  const parent = parentOf(element);
  return parent !== null && isRendered(parent);
}

/** @param {Element} element */
export function isVisible(element) {
  return isRendered(element) && visibilityInPage(element) < CLIPPED;
}

/**
 * Whether text in this style is hidden, or too small to be read.
 * @param {CSSStyleDeclaration} style
 */
export function hidesText(style) {
  return style.visibility !== "visible" || Number.parseFloat(style.fontSize) < SMALLEST_TEXT;
}

/**
 * Nothing scrolls to a panel that waits beside a fixed bar, past the window's edge.
 * @param {Element} element
 */
function isBeyondItsBar(element) {
  const bar = element instanceof HTMLElement && element.offsetParent;
  if (!bar || innerWidth === 0 || element.getBoundingClientRect().left < innerWidth - SCROLLBAR) return false;
  for (let box = /** @type {Element | null} */ (bar); box; box = parentOf(box)) {
    const { overflowX, position } = getComputedStyle(box);
    if (overflowX === "auto" || overflowX === "scroll") return false;
    if (position === "fixed") return true;
  }
  return false;
}
