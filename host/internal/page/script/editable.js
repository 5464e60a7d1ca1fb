// Which element takes the keys for a target, and what it holds.
import { mention } from "./controls.js";
import { Failure } from "./failure.js";
import { controlRole, isDisabled, isEditingHost, statedRole } from "./roles.js";
import { isRendered, SHOWN, sightInPage } from "./sight.js";
import { closest, focusedElement, queryAll } from "./tree.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} TextField */

const TEXT_TYPES = /^(text|search|url|tel|email|password|number)$/;
const TYPED_ROLES = /^(textbox|searchbox|combobox|spinbutton|gridcell)$/;

/**
 * @param {Element | null} element
 * @returns {element is TextField}
 */
export function isTextField(element) {
  return (
    element instanceof HTMLTextAreaElement || (element instanceof HTMLInputElement && TEXT_TYPES.test(element.type))
  );
}

/**
 * The text field or editing host that the element is, or is a part of.
 * @param {Element | null} element
 */
export function editableAround(element) {
  if (isTextField(element)) return element;
  return element instanceof HTMLElement && element.isContentEditable ? closest(element, isEditingHost) : null;
}

/**
 * The same, or else the one that the element labels or wraps.
 * @param {Element} element
 */
export function editableFor(element) {
  const own = editableAround(element instanceof HTMLLabelElement ? element.control : element);
  if (own || element === document.body) return own;
  const inner = queryAll(element, "input,textarea,[contenteditable]").filter(
    (part) => editableAround(part) === part && isRendered(part) && !isDisabled(part),
  );
  const shown = inner.filter((part) => !isProxy(part));
  const candidates = shown.length > 0 ? shown : inner;
  if (candidates.length <= 1) return candidates.at(0) ?? null;
  const listed = candidates.slice(0, 5).map(mention).join("\n");
  throw new Failure("ambiguous", `${mention(element)} holds ${candidates.length} fields. Use a ref:\n${listed}`);
}

/**
 * Code editors and canvas sheets draw their own text, and take the keys through a field that nobody sees.
 * @param {Element} editable
 */
export function isProxy(editable) {
  if (sightInPage(editable) !== SHOWN) return true;
  const { width, height } = editable.getBoundingClientRect();
  return width <= 2 || height <= 2;
}

/**
 * Login forms keep an empty field read-only until it has the focus, to keep autofill out.
 * @param {Element} editable
 */
export function mayUnlockOnFocus(editable) {
  return editable.matches("input[readonly]:is([onfocus],[autocomplete],[type=password])") && textIn(editable) === "";
}

/** @param {Element} editable */
export function checkWritable(editable) {
  if (isDisabled(editable)) throw new Failure("not_actionable", `${mention(editable)} is disabled.`);
  if (editable.hasAttribute("readonly") || editable.getAttribute("aria-readonly") === "true") {
    throw new Failure("not_actionable", `${mention(editable)} is read-only. Click it, in case that opens a picker.`);
  }
}

/**
 * Whether a typed space or letter would press or change the element instead of being text.
 * @param {Element | null} element
 */
export function isPressedByKeys(element) {
  if (!element || editableAround(element)) return false;
  const role = controlRole(element);
  return element.localName === "select" || (role !== "" && !TYPED_ROLES.test(role));
}

/**
 * Whether a click on the element does no more than put the caret or the selection there.
 * @param {Element} element
 */
export function takesCaretByClick(element) {
  const drawn = element.localName === "canvas" || (!controlRole(element) && element.querySelector("canvas") !== null);
  return drawn || TYPED_ROLES.test(statedRole(element)) || /^(text|cell)$/.test(getComputedStyle(element).cursor);
}

/** @param {Element} editable */
export function textIn(editable) {
  return isTextField(editable) ? editable.value : /** @type {HTMLElement} */ (editable).innerText;
}

export function focusedOrBody() {
  return focusedElement() ?? document.documentElement;
}
