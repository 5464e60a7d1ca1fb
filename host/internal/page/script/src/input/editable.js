// Which element takes the keys for a target, and what it holds.

import { controlRole, isDisabled, isEditingHost, statedRole } from "../aria/roles.js";
import { Failure } from "../dom/failure.js";
import { closest, focusedElement, queryAll } from "../dom/tree.js";
import { isRendered, SHOWN, visibilityInPage } from "../dom/visibility.js";
import { mention } from "../snapshot/controls.js";
import { catchesKeysOfGrid } from "../table/selection.js";
import { disabledFailure } from "./disabled.js";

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

/** @param {Element | null} element */
function hasEditContext(element) {
  return element !== null && Boolean(Reflect.get(element, "editContext"));
}

/**
 * The text field or editing host that the element is, or is a part of.
 * @param {Element | null} element
 */
export function editableAround(element) {
  if (isTextField(element) || hasEditContext(element)) return element;
  return element instanceof HTMLElement && element.isContentEditable ? closest(element, isEditingHost) : null;
}

/**
 * The same, or else the one that the element labels or wraps.
 * @param {Element} element
 */
export function editableFor(element) {
  const own = editableAround(element instanceof HTMLLabelElement ? element.control : element);
  if (own || element === document.body) return own;
  const inner = queryAll(element, "input,textarea,[contenteditable],[role=textbox],[tabindex]").filter(
    (part) => editableAround(part) === part && isRendered(part) && !isDisabled(part),
  );
  // An editor may keep a second field, which is no use to a person, for its own ends.
  const usable = inner.filter((part) => inner.length === 1 || !part.matches("[readonly][aria-hidden=true]"));
  const shown = usable.filter((part) => !isProxy(part));
  const candidates = shown.length > 0 ? shown : usable;
  if (candidates.length <= 1) return candidates.at(0) ?? null;
  const listed = candidates.slice(0, 5).map(mention).join("\n");
  throw new Failure("ambiguous", `${mention(element)} holds ${candidates.length} fields. Use a ref:\n${listed}`);
}

/**
 * Code editors and canvas sheets draw their own text, and take the keys through a field that nobody sees.
 * @param {Element} editable
 */
export function isProxy(editable) {
  if (hasEditContext(editable) || visibilityInPage(editable) !== SHOWN) return true;
  const { x, y, width, height } = editable.getBoundingClientRect();
  if (width <= 2 || height <= 2) return true;
  const isSunk = closest(editable, (part) => Number(getComputedStyle(part).zIndex) < 0) !== null;
  return (
    isSunk && document.elementsFromPoint(x + width / 2, y + height / 2).some((part) => part.localName === "canvas")
  );
}

/** @param {Element} editable */
export function isCodeEditor(editable) {
  const mayBe = hasEditContext(editable) || (editable instanceof HTMLTextAreaElement && isProxy(editable));
  return mayBe && !catchesKeys(editable);
}

/**
 * Whether the element is an unseen field that takes the keys for the selected cell of a grid or sheet.
 * @param {Element} element
 */
export function catchesKeys(element) {
  const editable = editableAround(element);
  return editable !== null && isProxy(editable) && (isCanvasSheet(editable) || catchesKeysOfGrid(editable));
}

/** @param {Element} focused */
export function isCanvasSheet(focused) {
  const editable = editableAround(focused);
  if (editable && !isProxy(editable)) return false;
  return [...document.querySelectorAll("canvas")].some((canvas) => canvas.clientWidth > innerWidth / 3);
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
  if (isDisabled(editable)) throw disabledFailure(editable);
  if (editable.hasAttribute("readonly") || editable.getAttribute("aria-readonly") === "true") {
    throw new Failure("not_actionable", `${mention(editable)} is read-only. Click it, in case that opens a picker.`, {
      final: true,
    });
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
