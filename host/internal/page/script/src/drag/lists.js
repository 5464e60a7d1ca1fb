// What a drag moves, and the list that it is meant for.
import { tidy } from "../dom/text.js";
import { closest, contains, parentOf, queryAll } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";

/**
 * What items of one list have in common. It is taken before the drag, which changes classes.
 * @typedef {{tag: string, mark: string, draggable: boolean}} Kind
 */

/**
 * A place in a list: between `peers[gap - 1]` and `peers[gap]`. With `anywhere`, any other will do.
 * @typedef {{list: Element, peers: Element[], gap: number, anchor: Element | null, anywhere: boolean}} Slot
 */

const DECLARED_ITEM = "li,tr,[role=listitem],[role=row],[role=option],[role=treeitem],[role=tab]";

/** @param {Element} element @returns {Kind} */
export function kindOf(element) {
  return {
    tag: element.localName,
    mark: element.classList[0] ?? "",
    draggable: element.getAttribute("draggable") === "true",
  };
}

/**
 * @param {Element} element
 * @param {Kind} kind
 */
export function isOfKind(element, { tag, mark, draggable }) {
  if (element.localName !== tag || (draggable && element.getAttribute("draggable") !== "true")) return false;
  return element.matches(DECLARED_ITEM) || (mark ? element.classList.contains(mark) : element.classList.length === 0);
}

/** @param {Element} element */
export function wordsOf(element) {
  return tidy(element.textContent ?? "") || element.querySelector("img")?.src || "";
}

/**
 * The element and those around it that could be an item, innermost first.
 * @param {Element} handle
 */
export function possibleItems(handle) {
  const items = [];
  for (let box = /** @type {Element | null} */ (handle); box && box !== document.body; box = parentOf(box)) {
    const isPart = /^(inline|table-cell|contents)$/.test(getComputedStyle(box).display) || box instanceof SVGElement;
    if (!isPart || box.getAttribute("draggable") === "true") items.push(box);
  }
  return items;
}

/**
 * Whether the page says that the element is an item, or has its like next to it.
 * @param {Element} element
 */
export function looksLikeItem(element) {
  if (element.matches(`${DECLARED_ITEM},[draggable=true]`)) return true;
  const neighbours = [element.previousElementSibling, element.nextElementSibling];
  return wordsOf(element) !== "" && neighbours.some((other) => other && isOfKind(other, kindOf(element)));
}

/**
 * A thing that is alone of its kind in its box stands for that box.
 * @param {Element} to
 * @param {Element} dragged
 */
export function slotAround(to, dragged) {
  const box = to.parentElement;
  const alike = [...(box?.children ?? [])].filter((child) => isOfKind(child, kindOf(dragged)));
  return box && alike.length === 1 && alike[0] === to && !contains(box, dragged) ? box : to;
}

/**
 * Where in which list an item is asked to go, or null if `to` is no list, nor an item or a heading of one.
 * @param {{item: Element, kind: Kind, home: Element, order: Element[]}} source order is its home's children before the drag
 * @param {Element} to
 * @param {string} position before, after, into or ""
 * @param {(element: Element) => boolean} isNew a placeholder or a helper is no peer
 * @returns {Slot | null}
 */
export function slotFor({ item, kind, home, order }, to, position, isNew) {
  const peersIn = (/** @type {Element} */ list) =>
    [...list.children].filter((child) => child !== item && !isNew(child) && isOfKind(child, kind) && isRendered(child));
  const isListLike = (/** @type {Element | null} */ list) => list !== null && isOfKind(list, kindOf(home));
  const anchor = closest(to, (box) => isOfKind(box, kind) && !contains(box, item) && isListLike(box.parentElement));
  const beside = position === "before" || position === "after";
  const target = anchor ?? (beside ? closest(to, (box) => !contains(box, item) && looksLikeItem(box)) : null);
  if (target?.parentElement && position !== "into" && (beside || looksLikeItem(target))) {
    const list = target.parentElement;
    const peers = anchor ? peersIn(list) : [...list.children].filter((child) => child !== item && !isNew(child));
    const downwards = order.indexOf(target) > order.indexOf(item);
    const gap = peers.indexOf(target) + Number(position === "after" || (!position && downwards));
    return { list, peers, gap, anchor: target, anywhere: false };
  }
  if (anchor || contains(to, item)) return null;
  // A column is named by its heading, and takes cards in a list like the one that this card is in.
  for (let column = /** @type {Element | null} */ (to); column && !contains(column, item); column = parentOf(column)) {
    const lists = [column, ...queryAll(column, home.localName)].filter((list) => isTwinList(list, home));
    if (lists.length > 1) break;
    const [list] = lists;
    if (list) return { list, peers: peersIn(list), gap: peersIn(list).length, anchor: null, anywhere: true };
  }
  return null;
}

/**
 * The page marks the list that a drag began in, or one that is empty, with a class more.
 * @param {Element} list
 * @param {Element} home
 */
function isTwinList(list, home) {
  const shared = [...home.classList].filter((name) => list.classList.contains(name)).length;
  const alike = shared > 0 ? shared === Math.min(home.classList.length, list.classList.length) : list.matches("ul,ol");
  return list.localName === home.localName && alike && list.clientHeight > 0;
}
