// Brings an element into view, also one that has no box of its own for the browser to scroll to.
import { boxOfArea, drawnBy } from "./imagemaps.js";
import { parentOf } from "./tree.js";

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
  if (element.getClientRects().length > 0) return;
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

/**
 * Whether any of the element is within the viewport. An empty one, such as an anchor, counts by its place.
 * @param {Element} element
 */
export function isInViewport(element) {
  return [...boxesOf(element), ...element.getClientRects()].some(
    (box) => box.right >= 0 && box.bottom >= 0 && box.left < innerWidth && box.top < innerHeight + (box.height ? 0 : 1),
  );
}
