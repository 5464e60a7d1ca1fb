// Selects that a page draws without ARIA, known by how they are built.

import { tidy } from "../dom/text.js";

const MOST_PARTS = 5;

/** @param {Element} element */
export function isUnmarkedSelect(element) {
  if (element.hasAttribute("role")) return false;
  if (element instanceof HTMLButtonElement) return element.type === "button" && showsChoice(element);
  return tagsBefore(element) !== null || takesTags(element);
}

/**
 * A button shows the value, a hidden input keeps it, and a list beside them has the options.
 * @param {HTMLButtonElement} button
 */
function showsChoice(button) {
  const holder = button.parentElement;
  if (!holder || holder === button.form || holder.childElementCount > MOST_PARTS) return false;
  const list = holder.querySelector(":scope > :is(ul,ol)");
  if (!list || !holder.querySelector(":scope > input[type=hidden]")) return false;
  const shown = tidy(button.textContent);
  return button.labels.length > 0 || [...list.children].some((item) => tidy(item.textContent) === shown);
}

/**
 * The list of what has been chosen, if the field is a bare input that shares a frame with one.
 * @param {Element} field
 */
export function tagsBefore(field) {
  const [before, holder] = [field.previousElementSibling, holderOfBare(field)];
  if (!holder || !before?.matches("ul,ol,[role=listbox],:has(> ul:only-child,> ol:only-child)")) return null;
  return before.role === "listbox" || hasFrame(getComputedStyle(holder)) ? before : null;
}

/**
 * The parent of an input that has no frame of its own, and turns the browser's suggestions off.
 * @param {Element} field
 */
function holderOfBare(field) {
  const isPlain = field instanceof HTMLInputElement && field.type === "text" && field.autocomplete === "off";
  return isPlain && !hasFrame(getComputedStyle(field)) ? field.parentElement : null;
}

/**
 * Whether a bare input leaves most of its frame to the tags that it adds.
 * @param {Element} field
 */
export function takesTags(field) {
  const holder = holderOfBare(field);
  if (!holder || !field.matches(":only-of-type")) return false;
  const style = getComputedStyle(holder);
  return style.cursor === "text" && hasFrame(style) && field.clientWidth * 2 < holder.clientWidth;
}

/** @param {CSSStyleDeclaration} style */
export function hasFrame(style) {
  return style.borderLeftWidth !== "0px" && style.borderBottomWidth !== "0px";
}
