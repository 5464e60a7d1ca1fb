// Elements that act as controls without being marked up as any.
import { CONTROL_SELECTOR, controlRole } from "./roles.js";
import { isPageBox } from "./sight.js";
import { isSmall } from "./tree.js";

const LEAF_ELEMENTS = 12;
const LEAF_TEXT = 150;

/** @type {WeakSet<Element>} */
const listening = new WeakSet();

/**
 * Records elements that have a click listener, which only the DevTools protocol can see.
 * Returns whether that could change a snapshot.
 * @param {...unknown} nodes
 */
export function markListening(...nodes) {
  const elements = nodes.filter((node) => node instanceof Element);
  for (const element of elements) listening.add(element);
  return elements.some((element) => !controlRole(element) && !isPageBox(element));
}

/** @param {Element} element */
function listens(element) {
  return listening.has(element) || element.hasAttribute("onclick") || element.getAttribute("draggable") === "true";
}

/**
 * "leaf" for an element that is one control, "area" for a card or row that reacts as a whole
 * and has content of its own, and "" for the rest, such as a wrapper that delegates.
 * @param {Element} element
 * @param {boolean} startsPointer the pointer cursor begins at this element
 * @returns {"leaf" | "area" | ""}
 */
export function clickability(element, startsPointer) {
  if (!(startsPointer || listens(element)) || isPageBox(element)) return "";
  if (element instanceof HTMLLabelElement && element.control) return "";
  if (!isSmall(element, 200)) return "";
  const inner = [...element.querySelectorAll("*")];
  const controls = inner.filter((part) => (part.matches(CONTROL_SELECTOR) && controlRole(part)) || listens(part));
  const length = textLength(element);
  if (controls.length > 0) {
    const ownText = length > controls.reduce((sum, control) => sum + textLength(control), 0);
    return ownText && (startsPointer || element.localName === "tr") ? "area" : "";
  }
  if (element.localName === "tr" || element.getAttribute("role") === "row") return "area";
  if (!startsPointer && (isList(element) || inner.some(hasPointer))) return "";
  if (inner.length <= LEAF_ELEMENTS && length <= LEAF_TEXT && !element.querySelector("canvas,iframe")) return "leaf";
  return startsPointer ? "area" : "";
}

/** @param {Element} element */
function textLength(element) {
  return (element.textContent ?? "").replace(/\s+/g, "").length;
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
  const second = first?.nextElementSibling;
  return Boolean(first && second?.localName === first.localName && second.classList[0] === first.classList[0]);
}
