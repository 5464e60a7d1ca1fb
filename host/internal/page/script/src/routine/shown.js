// What an element or a page shows, as a routine needs to know it.
import { isDrawnSelect, shownValue } from "../aria/field.js";
import { isSecretField } from "../dom/secrets.js";
import { tidy } from "../dom/text.js";
import { isSmall, queryAll } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { elementOf } from "../track/identity.js";

const FIELDS = "input:not([type=hidden],[type=button],[type=submit],[type=reset],[type=image]),select,textarea";
const LARGEST_BOX = 30;
const MOST_FIELDS_TO_SIGN_IN = 5;

/**
 * @param {number} id
 * @returns {{text: string, toggle?: boolean, secret?: boolean}}
 */
export function shownIn(id) {
  return shownBy(elementOf(id));
}

/**
 * @param {Element} element
 * @returns {{text: string, toggle?: boolean, secret?: boolean}}
 */
export function shownBy(element) {
  if (element instanceof HTMLSelectElement) {
    const chosen = [...element.selectedOptions].filter((option) => option.value !== "");
    return { text: chosen.map((option) => tidy(option.label)).join(", ") };
  }
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) {
    return { text: String(element.checked), toggle: true };
  }
  if (element.ariaChecked) return { text: element.ariaChecked, toggle: true };
  if (isDrawnSelect(element)) {
    const { chosen, typed } = shownValue(element);
    return { text: chosen.join(", ") || typed };
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return { text: element.value, secret: isSecretField(element) };
  }
  const text = (element instanceof HTMLElement ? element.innerText : element.textContent) ?? "";
  const fields = isSmall(element, LARGEST_BOX) ? queryAll(element, FIELDS).filter(isVisible) : [];
  const isBox = fields.length === 1 && (fields[0] instanceof HTMLSelectElement || !/[\p{L}\d]/u.test(text));
  return isBox ? shownBy(fields[0]) : { text: text.trim() };
}

/** A long form with a password in it is a page of settings. */
export function asksPassword() {
  const asks = queryAll(document, "input[type=password]:not([autocomplete~=new-password])").find(isVisible);
  const form = asks?.closest("form,dialog,[role=dialog],[aria-modal=true]") ?? document;
  return asks !== undefined && queryAll(form, FIELDS).filter(isVisible).length <= MOST_FIELDS_TO_SIGN_IN;
}

export function loadedAt() {
  return Math.floor(performance.timeOrigin);
}
