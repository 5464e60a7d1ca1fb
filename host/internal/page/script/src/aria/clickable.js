// Elements that act as controls without being marked up as any.

import { isClobbered, memberOf } from "../dom/clobbered-forms.js";
import { isAlike } from "../dom/tree.js";
import { isPageBox, isRendered } from "../dom/visibility.js";
import { controlRole } from "./roles.js";

const LEAF_ELEMENTS = 12;
const LEAF_TEXT = 150;
const AREA_ELEMENTS = 200;
const WORDS = /[\p{L}\p{N}]/u;

/** @type {WeakSet<Element>} */
const listening = new WeakSet();

/** Counts the times that listeners were learned which change a snapshot. */
export const listenerNews = { count: 0 };

/**
 * Records elements that have a click listener, which only the DevTools protocol can see.
 * Returns whether that could change a snapshot.
 * @param {...unknown} nodes
 */
export function markListening(...nodes) {
  const elements = nodes.filter((node) => node instanceof Element);
  for (const element of elements) listening.add(element);
  const isNews = elements.some(isKnownByListener);
  if (isNews) listenerNews.count++;
  return isNews;
}

/**
 * Whether only its listener makes the element a control, so that one drawn in its stead is none until the host has looked.
 * @param {Element} element
 */
export function isKnownByListener(element) {
  return listening.has(element) && !controlRole(element) && !isPageBox(element);
}

/** @param {Element} element */
export function listens(element) {
  return listening.has(element) || element.hasAttribute("onclick") || element.getAttribute("draggable") === "true";
}

/**
 * "leaf" for an element that is one control, "area" for a card or row that reacts as a whole and has
 * content of its own, "bar" for one whose children are separate buttons, and "" for the rest, such
 * as a wrapper that delegates.
 * @param {Element} element
 * @param {boolean} startsPointer the pointer cursor begins at this element
 * @param {boolean} [draggable]
 * @returns {"leaf" | "area" | "bar" | ""}
 */
export function clickability(element, startsPointer, draggable = false) {
  const invites = startsPointer || draggable;
  const opens = element.hasAttribute("aria-haspopup") || element.hasAttribute("aria-expanded");
  const trigger = opens && (invites || listens(element) || element.hasAttribute("tabindex"));
  if (!(invites || trigger || listens(element)) || isPageBox(element)) return "";
  if (element instanceof HTMLLabelElement && element.control) return "";
  // The edge of a column or a pane takes presses only to be resized.
  if (!element.hasChildNodes() && isEdge(element)) return "";
  const isRow = element.localName === "tr" || element.getAttribute("role") === "row";
  const { parts, controls, ownText } = contentOf(element, invites || trigger);
  if (parts.length + ownText === 0 && element.firstElementChild && element.clientHeight === 0 && !invites) return "";
  if (parts.length > AREA_ELEMENTS) return "";
  const small = parts.length <= LEAF_ELEMENTS && ownText <= LEAF_TEXT;
  if (controls > 0) return (ownText > 0 && (invites || element.localName === "tr")) || draggable ? "area" : "";
  if (isRow) return "area";
  if (!trigger && !draggable && isBar(element)) return "bar";
  if (!invites && !trigger && (isList(element) || parts.some(hasPointer))) return "";
  if (small && !parts.some((part) => part.matches("canvas,iframe") || looksLikeLink(part, element))) return "leaf";
  return invites ? "area" : "";
}

/**
 * What shows in an element. A menu that it opens is no part of it, and a control's label is the control's.
 * @param {Element} element
 * @param {boolean} mayOpen
 */
function contentOf(element, mayOpen) {
  const content = { parts: /** @type {Element[]} */ ([]), controls: 0, ownText: 0 };
  /** @param {Element} holder */
  const add = (holder) => {
    for (const node of memberOf(holder, "childNodes")) {
      if (content.parts.length > AREA_ELEMENTS) return;
      if (node instanceof Text && !holder.closest("[aria-hidden=true]"))
        content.ownText += node.data.replace(/\s+/g, "").length;
      if (!(node instanceof Element) || isClobbered(node) || !isRendered(node) || (mayOpen && isMenuOf(node, element)))
        continue;
      content.parts.push(node);
      const isLabel = node instanceof HTMLLabelElement && node.control;
      if (isLabel || controlRole(node) || listens(node)) content.controls++;
      else if (node.localName !== "svg") add(node);
    }
  };
  add(element);
  return content;
}

/**
 * @param {Element} part
 * @param {Element} trigger
 */
function isMenuOf(part, trigger) {
  return (
    part.matches("[role=menu],[role=listbox]") ||
    (trigger.hasAttribute("aria-expanded") && part.querySelector("[role=menuitem],[role=option]") !== null)
  );
}

/**
 * Whether each of the element's like children tells a shared handler which one was clicked, or is drawn as a button.
 * @param {Element} element
 */
function isBar(element) {
  const items = [...element.children].filter(isRendered);
  if (items.length < 2 || [...element.childNodes].some((node) => node instanceof Text && WORDS.test(node.data)))
    return false;
  if (!items.every((item) => isAlike(item, items[0]))) return false;
  const keys = items[0].getAttributeNames().filter((name) => /^(data-|title$|aria-label$)/.test(name));
  const tellsApart = (/** @type {string} */ key) =>
    new Set(items.map((item) => item.getAttribute(key))).size === items.length;
  return keys.some(tellsApart) || items.every((item) => getComputedStyle(item).borderLeftWidth !== "0px");
}

/**
 * Whether a part of a clickable row is a link of its own, which the row's pointer cursor would hide.
 * @param {Element} part
 * @param {Element} row
 */
export function looksLikeLink(part, row) {
  if (!(part instanceof HTMLElement) || !WORDS.test(part.textContent ?? "")) return false;
  const marked = part.localName === "a" || getComputedStyle(part).textDecorationLine === "underline";
  return marked && part.textContent?.trim() !== row.textContent?.trim();
}

/** @param {Element} element */
function isEdge(element) {
  if (element.parentElement?.role === "row" && !element.role) return true;
  return (element.closest("td,th,[role=row]") ? /resize/ : /^(col|row)-/).test(getComputedStyle(element).cursor);
}

/** @param {Element} element */
function hasPointer(element) {
  return getComputedStyle(element).cursor === "pointer";
}

/**
 * A listener on a list serves its items.
 * @param {Element} element
 */
function isList(element) {
  if (/^(ul|ol|table|tbody|thead|form)$/.test(element.localName)) return true;
  const first = element.firstElementChild;
  return first !== null && isAlike(first, first.nextElementSibling);
}
