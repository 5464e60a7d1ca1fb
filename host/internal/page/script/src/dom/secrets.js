// Which fields hold secrets: passwords, card numbers and codes. Their values go to the host alone, which masks them.
import { queryAll } from "./tree.js";
import { PASSWORD_LABEL } from "./words.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement} Field */

/**
 * What is kept of a secret field, which the page may remove at any moment.
 * @typedef {{field: WeakRef<Field>, parent: WeakRef<Node> | null, id: string, name: string, value: string}} Trace
 */

// The debugger's binding in this world. session/secrets.go has the same name.
const BINDING = "ybmcpSecret";
const KEPT_TRACES = 50;
const HOLDS_TEXT = /^(text|search|tel|number|email|url|hidden|textarea)$/;
const MARKED = /\b((current|new)-password|cc-number|cc-csc|one-time-code)\b/i;
const NAMED = /(pass_?(word|wd|phrase)|pwd|(^|[\W_])(pass|parol|cvc|cvv))(\W*\d|[\W_]*(confirm\w*|repeat|again))?\W*$/i;
// A shorter value may be the same in two fields by chance.
const TELLING_LENGTH = 6;

/** @type {WeakSet<Element>} A "show password" button turns the field into a text field. */
const seenAsSecret = new WeakSet();
/** @type {Trace[]} */
const traces = [];

/** @param {Element} element */
export function rememberPassword(element) {
  seenAsSecret.add(element);
}

/**
 * Whether a field's value must stay out of every result. The host is told a value that does.
 * @param {Element} element
 */
export function isSecretField(element) {
  const trace = traceOf(element);
  if (trace) tellHost(trace.value);
  return trace !== null;
}

/**
 * @param {EventTarget} element
 * @returns {Trace | null} up to date, if the element is a secret field
 */
function traceOf(element) {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return null;
  if (!seenAsSecret.has(element) && !holdsSecret(element)) return null;
  seenAsSecret.add(element);
  const { id, name, value, parentNode } = element;
  const trace = { field: new WeakRef(element), parent: parentNode && new WeakRef(parentNode), id, name, value };
  const known = traces.find(({ field }) => field.deref() === element);
  if (known) return Object.assign(known, trace);
  if (traces.push(trace) > KEPT_TRACES) traces.shift();
  return trace;
}

/** @param {Field} field */
function holdsSecret(field) {
  if (!HOLDS_TEXT.test(field.type)) return field.type === "password";
  // Drawn selects call themselves new passwords, to keep the browser's own suggestions away.
  const suggests = field.role === "combobox" || /list|both/.test(field.ariaAutoComplete ?? "");
  return (
    (!suggests && MARKED.test(field.getAttribute("autocomplete") ?? "")) ||
    NAMED.test(field.name) ||
    labelsOf(field).some((label) => PASSWORD_LABEL.test(label)) ||
    /disc|circle|square/.test(getComputedStyle(field).getPropertyValue("-webkit-text-security")) ||
    traces.some((trace) => standsIn(field, trace))
  );
}

/** @param {Field} field */
function labelsOf(field) {
  // Finding the labels searches the document, and an empty field has nothing to hide.
  const labels = field.value && field.localName === "input" ? [...(field.labels ?? [])] : [];
  return [field.ariaLabel ?? "", field.placeholder, ...labels.map((label) => label.textContent ?? "")];
}

/**
 * Another kind of "show password" puts a text field in the secret one's place.
 * @param {Field} field
 * @param {Trace} trace
 */
function standsIn(field, trace) {
  const original = trace.field.deref();
  const value = original?.value || trace.value;
  const sameValue = value !== "" && field.value === value;
  const sameName = (field.id && field.id === trace.id) || (field.name && field.name === trace.name);
  const samePlace = field.parentNode === trace.parent?.deref();
  const alike = samePlace ? sameValue || sameName : sameValue && value.length >= TELLING_LENGTH;
  return Boolean(alike) && !original?.checkVisibility({ visibilityProperty: true });
}

/** @param {string} value */
function tellHost(value) {
  if (value) Reflect.get(globalThis, BINDING)?.(value);
}

/** The person may send a secret and leave the page between two calls. Each letter as it is typed is not yet one. */
function tellFinished() {
  for (const trace of traces) {
    tellHost(trace.value);
    const now = trace.field.deref()?.value;
    if (!now || now === trace.value) continue;
    trace.value = now;
    tellHost(now);
  }
}

for (const type of ["focusin", "input"]) addEventListener(type, (event) => traceOf(event.composedPath()[0]), true);
for (const type of ["focusout", "click", "pagehide"]) addEventListener(type, tellFinished, true);
addEventListener("keydown", (event) => event.key === "Enter" && tellFinished(), true);
Reflect.get(globalThis, "navigation")?.addEventListener("navigate", tellFinished);
addEventListener(
  "formdata",
  ({ target }) => {
    if (target instanceof HTMLFormElement) for (const field of queryAll(target, "input")) isSecretField(field);
  },
  true,
);

/** The secrets now in the page, and those of fields that it has removed. */
export function passwordValues() {
  for (const field of queryAll(document, "input")) traceOf(field);
  return traces.map(({ value }) => value).filter(Boolean);
}
