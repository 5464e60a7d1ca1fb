// Which fields hold passwords.
import { queryAll } from "./tree.js";

/** @type {WeakSet<Element>} A "show password" button turns the field into a text field. */
const seenAsPassword = new WeakSet();

/** @param {Element} element */
export function rememberPassword(element) {
  seenAsPassword.add(element);
}

/** @param {Element} element */
export function isPassword(element) {
  if (!(element instanceof HTMLInputElement)) return false;
  if (element.type === "password") seenAsPassword.add(element);
  if (seenAsPassword.has(element)) return true;
  if (element.type !== "text") return false;
  return (
    /(current|new)-password/.test(element.getAttribute("autocomplete") ?? "") ||
    /^(password|passwd|pwd)$/i.test(element.name) ||
    /disc|circle|square/.test(getComputedStyle(element).getPropertyValue("-webkit-text-security"))
  );
}

/** The passwords now in the page, which the host masks in logs. */
export function passwordValues() {
  return queryAll(document, "input")
    .filter(isPassword)
    .map((field) => /** @type {HTMLInputElement} */ (field).value)
    .filter(Boolean);
}
