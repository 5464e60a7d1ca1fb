// The levels of a cascade or a tree, told by where they are drawn.

import { shownUnder } from "./popup.js";

/** @typedef {import("./options.js").Option} Option */

/**
 * The options under one that has been opened: the next column, the indented rows below it, or the list that replaced it.
 * @param {Option} parent
 * @param {Option[]} options
 */
export function branchesOf(parent, options) {
  const at = options.findIndex(({ element, label }) => element === parent.element && label === parent.label);
  if (at < 0) return options;
  const left = (/** @type {Element} */ element) => element.getBoundingClientRect().left;
  const edge = parent.element.getBoundingClientRect().right - 8;
  const beside = options.filter(({ element }) => left(element) >= edge);
  if (beside.length > 0) return beside.filter(({ element }) => left(element) < left(beside[0].element) + 8);
  const below = options.slice(at + 1);
  const end = below.findIndex(({ holder }) => left(holder) <= left(parent.holder) + 1);
  return end < 0 ? below : below.slice(0, end);
}

/**
 * The arrow before a branch's name, which opens it without choosing it.
 * @param {Option} option
 */
export function switcherOf({ element, holder }) {
  const name = holder.getBoundingClientRect();
  const arrows = [...shownUnder(element)].filter((part) => {
    const box = part.getBoundingClientRect();
    const before = box.right <= name.left + 1 && box.top < name.bottom;
    return before && !part.matches("input,[role=checkbox]") && !/[\p{L}\p{N}]/u.test(part.textContent ?? "");
  });
  return arrows.find((part) => part.matches("button,[role=button]") || getComputedStyle(part).cursor === "pointer");
}
