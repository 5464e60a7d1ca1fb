// A list of like items, such as cards or issues, as rows of cells.

import { tidy } from "../dom/text.js";
import { childrenOf, contains, queryAll } from "../dom/tree.js";
import { isRendered, isVisible } from "../dom/visibility.js";
import { cellText } from "./prose.js";

/** Fewer characters than this in an item make it a page's number or a tab. */
const SHORTEST_ITEM = 4;
const SHORTEST_BESIDE_CONTROL = 15;
const CANDIDATES = 20;

/**
 * Later classes mostly tell a state, such as unread.
 * @param {Element} element
 */
export function shapeOf(element) {
  return `${element.localName}.${element.classList[0] ?? ""}`;
}

/** @param {Element} element */
function lengthOf(element) {
  return tidy((element instanceof HTMLElement ? element.innerText : element.textContent) ?? "").length;
}

/**
 * The children of a list that are its items. Where classes alternate or tell a state, the tag must do.
 * @param {Element} list
 * @param {string} tag
 * @param {Element | null} control
 */
export function itemsOf(list, tag, control) {
  return [...list.children].filter(
    (item) => item.localName === tag && isRendered(item) && !(control && contains(item, control)),
  );
}

/**
 * The list with the most text beside that of its longest item, which rules out a page's few large sections.
 * @param {Element} scope
 * @param {Element | null} control turns the page, and is no item
 */
export function listIn(scope, control) {
  const weigh = (/** @type {number[]} */ lengths) =>
    lengths.reduce((sum, length) => sum + length, 0) - lengths.reduce((a, b) => Math.max(a, b), 0);
  const candidates = [scope, ...queryAll(scope, ":has(> * + *)")]
    .filter(
      (list) =>
        list.childElementCount > 1 && !list.closest("nav, select, svg, [role=navigation]") && list.checkVisibility(),
    )
    .flatMap((list) =>
      [...Map.groupBy(list.children, shapeOf).values()]
        .filter((items) => items.length > 1)
        .map((items) => ({ list, items, weight: weigh(items.map((item) => tidy(item.textContent ?? "").length)) })),
    )
    .sort((a, b) => b.weight - a.weight)
    .slice(0, CANDIDATES);
  let best = null;
  for (const { list, items } of candidates) {
    const others = items.filter((item) => isVisible(item) && !(control && contains(item, control)));
    const weight = weigh(others.map(lengthOf));
    const shortest = control && items.some((item) => contains(item, control)) ? SHORTEST_BESIDE_CONTROL : SHORTEST_ITEM;
    if (weight >= shortest * (others.length - 1) && weight > (best?.weight ?? 0))
      best = { list, tag: items[0].localName, weight };
  }
  return best;
}

/**
 * An item's texts by where they stand in it, so that like parts of different items share a column.
 * @param {Element} item
 */
export function fieldsOf(item) {
  /** @type {Map<string, string>} */
  const fields = new Map();
  const add = (/** @type {string} */ column, /** @type {string} */ text) => {
    if (text) fields.set(column, fields.has(column) ? `${fields.get(column)}\n${text}` : text);
  };
  const isBlock = (/** @type {Node} */ node) =>
    node instanceof HTMLElement && !/^(inline|none)$/.test(getComputedStyle(node).display);
  const visit = (/** @type {Element} */ element, /** @type {string} */ column) => {
    const children = [...childrenOf(element)];
    const isSentence = children.some((child) => child instanceof Text && tidy(child.data));
    if (isSentence || !children.some(isBlock)) return add(column, cellText(element).trim());
    /** @type {Map<string, number>} */
    const seen = new Map();
    for (const child of children) {
      if (!(child instanceof Element) || !isRendered(child)) continue;
      // A picture that only some items have must not push the texts after it into other columns.
      if (child.querySelector("img, svg") && !cellText(child).trim()) continue;
      const shape = shapeOf(child);
      seen.set(shape, (seen.get(shape) ?? 0) + 1);
      visit(child, `${column}/${shape}[${seen.get(shape)}]`);
    }
  };
  visit(item, "");
  return fields;
}
