// What can be dragged, and where it can be dropped.

import { matching } from "../dom/matches.js";
import { memoized } from "../dom/memo.js";
import { isAlike } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { controlRole } from "./roles.js";

const SMALLEST_AREA = 20;

/** @type {WeakSet<Element>} */
const takingDrops = new WeakSet();

/**
 * Records elements that have a drop listener, and returns whether that could change a snapshot.
 * @param {...unknown} nodes
 */
export function markDropAreas(...nodes) {
  const elements = nodes.filter((node) => node instanceof Element);
  for (const element of elements) takingDrops.add(element);
  return elements.some((element) => !controlRole(element) && !isPageBox(element));
}

/**
 * Whether the element itself says that it can be dragged.
 * @param {Element} element
 * @param {string} cursor
 */
export function offersDrag(element, cursor) {
  if (element.getAttribute("draggable") === "true") return !element.matches("a[href],img");
  if (/sortable|draggable/i.test(element.getAttribute("aria-roledescription") ?? "")) return true;
  const parent = element.parentElement;
  return /^(move|grab|all-scroll)$/.test(cursor) && parent !== null && getComputedStyle(parent).cursor !== cursor;
}

/**
 * Whether the children of an element that hears presses are there to be sorted: it takes drops
 * too, or they keep a finger from scrolling.
 * @param {Element} list
 */
export function sortsChildren(list) {
  const first = list.firstElementChild;
  if (!first || isPageBox(list) || !(first instanceof HTMLElement) || first.localName === "canvas") return false;
  if (!isAlike(first, first.nextElementSibling) && !list.matches("ul,ol,tbody")) return false;
  return takingDrops.has(list) || getComputedStyle(first).touchAction === "none";
}

/** The lists of draggable items, and their classes. */
const listsIn = memoized((/** @type {Document} */ root) => {
  /** @type {Set<Element | string | undefined>} */
  const lists = new Set();
  for (const item of matching(root, ":is([draggable],[aria-roledescription]):not(a,img)")) {
    const list = item.parentElement;
    if (!list || lists.has(list) || !offersDrag(item, getComputedStyle(item).cursor)) continue;
    // A handle is a small part of the row that it moves.
    if (item.clientWidth * 2 > list.clientWidth || isAlike(item, item.nextElementSibling))
      lists.add(list).add(list.classList[0] ?? list);
  }
  return lists;
});

/**
 * Whether things can be dropped on the element. A framework hears drops at its root, so there it is
 * known by a dashed border or by its cards, and an empty column by the cards of one like it.
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
export function isDropArea(element, style) {
  const lists = listsIn(document);
  const sparse = element.childElementCount <= 2;
  const marked =
    takingDrops.has(element) ||
    (lists.size > 0 && (lists.has(element) || (!element.firstElementChild && lists.has(element.classList[0])))) ||
    (sparse && style.borderStyle === "dashed");
  return marked && isRoomy(element);
}

/** @param {Element} element */
function isRoomy(element) {
  return !isPageBox(element) && Math.min(element.clientWidth, element.clientHeight) >= SMALLEST_AREA;
}
