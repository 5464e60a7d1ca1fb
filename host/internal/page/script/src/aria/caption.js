// The words that stand before a field, which name it for people even where nothing links the two.

import { tidy } from "../dom/text.js";
import { closest, isSmall, parentOf } from "../dom/tree.js";
import { isPageBox, isRendered } from "../dom/visibility.js";
import { FIELDS, widgetBox } from "./field.js";

const NO_CAPTION = `${FIELDS},button,h1,h2,h3`;
const LONGEST_CAPTION = 80;
const WIDEST_GAP = 40;
const LINE_ELEMENTS = 400;

/**
 * The nearest sibling on one side that shows words or a control, of the node or of a box that it begins or ends.
 * @param {Node} node
 * @param {"previousSibling" | "nextSibling"} side
 */
function neighbourOf(node, side) {
  for (let part = /** @type {Node | null} */ (node); part; part = parentOf(part)) {
    if (part instanceof Element && (isPageBox(part) || part.matches("tr,li,form") || !isSmall(part, LINE_ELEMENTS)))
      break;
    for (let other = part[side]; other; other = other[side]) {
      if (other instanceof Text && /\p{L}/u.test(other.data)) return other;
      if (!(other instanceof HTMLElement) || !isRendered(other) || other.offsetHeight <= 1) continue;
      if (/\p{L}/u.test(other.innerText) || holds(other, NO_CAPTION)) return other;
    }
  }
  return null;
}

/**
 * @param {Element} box
 * @param {string} selector
 */
function holds(box, selector) {
  return box.matches(selector) || [...box.querySelectorAll(selector)].some(isRendered);
}

/**
 * The caption to the left of a field or right above it, or "".
 * @param {Element} field or the box of several
 */
export function captionOf(field) {
  // An editor that is a whole frame goes by the frame's title.
  if (field === document.body) return tidy(frameElement?.getAttribute("title"));
  const box = widgetBox(field);
  const before = neighbourOf(box, "previousSibling");
  if (!before || (before instanceof Element && holds(before, NO_CAPTION))) return "";
  const text = tidy(before instanceof Text ? before.data : before.innerText);
  const range = document.createRange();
  range.selectNode(before);
  const isNear = box.getBoundingClientRect().top - range.getBoundingClientRect().bottom <= WIDEST_GAP;
  return isNear && text.length <= LONGEST_CAPTION ? text : "";
}

/**
 * The field, or the box of several, that an element is the caption of.
 * @param {Element} caption
 */
export function captionedBy(caption) {
  if (closest(caption, (part) => part.matches(NO_CAPTION))) return null;
  const words = [...caption.childNodes].find((node) => node instanceof Text && /\p{L}/u.test(node.data));
  const after = neighbourOf(words ?? caption, "nextSibling");
  return after instanceof Element && captionOf(after) ? after : null;
}
