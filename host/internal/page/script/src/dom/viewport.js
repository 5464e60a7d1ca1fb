// Brings an element into view, also one that has no box of its own for the browser to scroll to.

import { drawnBy } from "./imagemaps.js";
import { parentOf } from "./tree.js";
import { isPageBox } from "./visibility.js";

/**
 * The first few boxes that the element fills.
 * @param {Element} element
 * @returns {DOMRect[]}
 */
export function boxesOf(element) {
  /** @param {Iterable<DOMRect>} boxes */
  const filled = (boxes) => [...boxes].filter((box) => box.width > 0 && box.height > 0).slice(0, 4);
  const mapped = boxOfArea(element);
  const own = filled(mapped ? [mapped] : element.getClientRects());
  if (own.length > 0) return own;
  // An element with only floated or positioned content has no size of its own.
  const range = document.createRange();
  range.selectNodeContents(element);
  return filled(range.getClientRects());
}

/**
 * @param {Element} element
 * @param {ScrollLogicalPosition} block
 * @param {ScrollLogicalPosition} inline
 */
export function bringIntoView(element, block, inline) {
  const drawn = drawnBy(element);
  drawn.scrollIntoView({ block, inline, behavior: "instant" });
  if (drawn === element && element.getClientRects().length > 0) return;
  for (let area = parentOf(drawn); area; area = parentOf(area)) {
    const [box] = boxesOf(element);
    if (!box) return;
    const isPage = area === document.scrollingElement;
    const view = isPage ? new DOMRect(0, 0, area.clientWidth, area.clientHeight) : area.getBoundingClientRect();
    const left = shift(inline, box.left - view.left, box.right - view.right);
    const top = shift(block, box.top - view.top, box.bottom - view.bottom);
    area.scrollBy({ left, top, behavior: "instant" });
  }
}

/**
 * How far to scroll along one axis, given how far each edge of a box is past the same edge of the view.
 * @param {ScrollLogicalPosition} alignment
 * @param {number} start
 * @param {number} end
 */
function shift(alignment, start, end) {
  if (alignment === "nearest") return start < 0 ? start : Math.min(start, Math.max(end, 0));
  return { start, end, center: (start + end) / 2 }[alignment];
}

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

/**
 * What is left of a view for the content of an element, which may clip it along either axis.
 * @param {Edges} view
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 * @returns {Edges}
 */
export function viewInside(view, element, style) {
  if (style.overflow === "visible" || /^(inline|contents)$/.test(style.display) || isPageBox(element)) return view;
  const box = element.getBoundingClientRect();
  const [across, down] = [style.overflowX, style.overflowY].map((overflow) => (overflow === "visible" ? view : box));
  return {
    left: Math.max(view.left, across.left),
    right: Math.min(view.right, across.right),
    top: Math.max(view.top, down.top),
    bottom: Math.min(view.bottom, down.bottom),
  };
}

/**
 * The part of the viewport in which the element can show. A positioned one escapes the boxes that do not place it.
 * @param {Element} element
 */
export function viewOf(element) {
  let view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  let position = getComputedStyle(element).position;
  for (let outer = parentOf(element); outer; outer = parentOf(outer)) {
    const style = getComputedStyle(outer);
    const escapes = position === "fixed" || (position === "absolute" && style.position === "static");
    if (escapes && style.transform === "none") continue;
    view = viewInside(view, outer, style);
    position = style.position;
  }
  return view;
}

/**
 * Whether some of a box lies in a view. One that only touches it does not, unless it is empty and has only its place.
 * @param {Edges} box
 * @param {Edges} view
 */
export function overlaps(box, view) {
  /** @type {(start: number, end: number, from: number, to: number) => boolean} */
  const along = (start, end, from, to) =>
    start === end ? start >= from - 1 && start <= to + 1 : Math.max(start, from) < Math.min(end, to);
  return along(box.left, box.right, view.left, view.right) && along(box.top, box.bottom, view.top, view.bottom);
}

/**
 * Whether any of the element is on the screen.
 * @param {Element} element
 */
export function isInViewport(element) {
  const drawn = drawnBy(element);
  const view = viewOf(drawn);
  // Chromium 150 gives a map's area an empty box of its own, which is not where it is drawn.
  return [...boxesOf(element), ...(drawn === element ? element.getClientRects() : [])].some((box) =>
    overlaps(box, view),
  );
}

/**
 * The box around an area's shape, or null for any other element.
 * @param {Element} area
 */
export function boxOfArea(area) {
  const picture = drawnBy(area);
  if (!(area instanceof HTMLAreaElement && picture instanceof HTMLImageElement)) return null;
  const whole = picture.getBoundingClientRect();
  if (/^default$/i.test(area.shape)) return whole;
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const xs = corners.filter((_, index) => index % 2 === 0).map((n) => (n * whole.width) / picture.offsetWidth);
  const ys = corners.filter((_, index) => index % 2 === 1).map((n) => (n * whole.height) / picture.offsetHeight);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  return width > 0 && height > 0 ? new DOMRect(whole.x + left, whole.y + top, width, height) : new DOMRect();
}
