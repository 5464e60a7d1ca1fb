// Accessible names, by the parts of the accname algorithm that sites use.

import { isIllegible, isLigature } from "../dom/legibility.js";
import { matching } from "../dom/matches.js";
import { memoized } from "../dom/memo.js";
import { isSecretField } from "../dom/secrets.js";
import { tidy } from "../dom/text.js";
import { childrenOf, rootOf } from "../dom/tree.js";
import { hidesText, isRendered, SHOWN, visibilityInPage } from "../dom/visibility.js";
import { isDrawnSelect, nativeSelectBehind, shownValue } from "./field.js";
import { CONTROL_SELECTOR, controlRole, NAMED_BY_CONTENT, statedRole } from "./roles.js";

const MAX_DEPTH = 40;
const MAX_LENGTH = 2000;
const NESTED_GROUPS = new Set(["group", "menu", "listbox", "tree"]);
const LABELLED_FROM_BEFORE = "select,textarea,input:not([type=checkbox],[type=radio],[type=button],[type=submit])";

/**
 * @param {Element} element
 * @param {string} role
 */
export function nameOf(element, role) {
  return (role === "combobox" && isDrawnSelect(element) && drawnSelectName(element)) || ownName(element, role);
}

/**
 * Its label may be that of the select that it replaces, or be drawn inside it.
 * @param {Element} field
 */
function drawnSelectName(field) {
  const native = nativeSelectBehind(field);
  const name = statedName(field) || labelText(field) || (native && ownName(native, ""));
  if (name) return name;
  const { caption, placeholder } = shownValue(field);
  return caption.replace(/:$/, "") || placeholder;
}

/**
 * @param {Element} element
 * @param {string} role
 */
function ownName(element, role) {
  return (
    statedName(element) ||
    labelText(element) ||
    nativeName(element) ||
    (NAMED_BY_CONTENT.has(role) && element.localName !== "input" ? contentText(element) : "") ||
    tooltipOf(element, role) ||
    tidy(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder")) ||
    looseLabelText(element)
  );
}

/**
 * A label that is tied to no field names the one right after it, as it does for people.
 * @param {Element} element
 */
function looseLabelText(element) {
  const label = element.previousElementSibling;
  const isLoose = label instanceof HTMLLabelElement && element.matches(LABELLED_FROM_BEFORE) && !labelledBy(label);
  return isLoose && isRendered(label) && !label.querySelector(CONTROL_SELECTOR) ? contentText(label) : "";
}

/**
 * A title that only repeats a field's value does not name it.
 * @param {Element} element
 * @param {string} role
 */
function tooltipOf(element, role) {
  const title = tidy(element.getAttribute("title"));
  return title && role === "textbox" && title === tidy(element.textContent) ? "" : title;
}

/**
 * The name that aria-labelledby or aria-label gives.
 * @param {Element} element
 */
export function statedName(element) {
  const ids = element.getAttribute("aria-labelledby");
  if (ids) {
    const root = rootOf(element);
    // A drawn select may count its own value as a label, for screen readers to say.
    const labels = ids
      .split(/\s+/)
      .flatMap((id) => root.getElementById?.(id) ?? [])
      .filter((label) => !(isDrawnSelect(element) && element.contains(label)));
    const name = tidy(labels.map((label) => label.getAttribute("aria-label") || referencedText(label)).join(" "));
    if (name) return name;
  }
  return tidy(element.getAttribute("aria-label"));
}

/** @param {Element} label */
function referencedText(label) {
  return label.checkVisibility() ? contentText(label) : (label.textContent ?? "").slice(0, MAX_LENGTH);
}

/**
 * @param {Element} element
 * @returns {HTMLLabelElement[]}
 */
export function labelsOf(element) {
  // The labels property searches the whole document, which a long table cannot afford for each row.
  const inner = element.closest("label");
  const wrapper = inner && !inner.textContent?.trim() ? (inner.parentElement?.closest("label") ?? inner) : inner;
  const id = element.getAttribute("id");
  if (!wrapper && !id) return [];
  if (!id) return wrapper?.control === element ? [wrapper] : [];
  const root = rootOf(element);
  const named = labelsByTarget(root).get(id) ?? [];
  const labels = wrapper && !wrapper.htmlFor ? [wrapper, ...named] : named;
  return labels.filter((label) => labelledBy(label) === element);
}

const labelsByTarget = memoized((/** @type {Document | ShadowRoot} */ root) =>
  Map.groupBy(/** @type {HTMLLabelElement[]} */ (matching(root, "label[for]")), (label) => label.htmlFor),
);

/**
 * A label's control, also where that is a drawn select, which the browser does not link it to.
 * @param {HTMLLabelElement} label
 */
function labelledBy(label) {
  const target = label.control ?? (label.htmlFor ? rootOf(label).getElementById?.(label.htmlFor) : null);
  return target && (label.control || isDrawnSelect(target)) ? target : null;
}

const fieldsByLabelId = memoized((/** @type {Document | ShadowRoot} */ root) => {
  const fields = [...matching(root, ":is(input,select,textarea,[role=combobox],[role=slider])[aria-labelledby]")];
  return new Map(
    fields.flatMap((field) => (field.getAttribute("aria-labelledby") ?? "").split(/\s+/).map((id) => [id, field])),
  );
});

/**
 * Whether the element's whole text is given again as the name of a field, where the browser knows of no label.
 * @param {Element} element
 */
export function onlyNamesField(element) {
  const isLabel = element instanceof HTMLLabelElement;
  const id = element.getAttribute("id");
  if (!isLabel && (!id || !/^(div|span)$/.test(element.localName) || element.childElementCount > 2)) return false;
  const field =
    (isLabel && labelledBy(element)) ||
    fieldsByLabelId(rootOf(element)).get(id ?? "") ||
    (isLabel && fieldBeside(element));
  if (!field || !isRendered(field) || element.contains(field) || field.contains(element)) return false;
  // In a row, the text that names its checkbox is what the row is about.
  return !/checkbox|radio/.test(controlRole(field)) && nameOf(field, controlRole(field)) === contentText(element);
}

/**
 * The field that follows a label which is tied to none.
 * @param {Element} label
 */
function fieldBeside(label) {
  const next = label.nextElementSibling ?? label.parentElement?.nextElementSibling;
  const fields = ":is(input,select,textarea,[role=combobox],[role=slider])[aria-label]";
  return next?.matches(`${fields},${LABELLED_FROM_BEFORE}`) ? next : next?.querySelector(fields);
}

/** @param {Element} element */
function labelText(element) {
  const labels = labelsOf(element);
  return labels.length === 0 ? "" : tidy(labels.map((label) => wholeLabel(label, element)).join(" "));
}

/**
 * @param {HTMLLabelElement} label
 * @param {Element} named
 */
function wholeLabel(label, named) {
  const text = gather(label, named, 0);
  // A styled file field draws its Browse button this way; an asterisk is said by "required".
  const after = named.matches("[type=file]") && label.textContent?.trim() ? generatedText(label) : "";
  return `${text} ${after}`;
}

/** @param {Element} element */
function nativeName(element) {
  if (element instanceof HTMLInputElement) {
    if (element.type === "image") return tidy(element.alt || element.value) || "Submit";
    if (element.type === "submit") return tidy(element.value) || "Submit";
    if (element.type === "reset") return tidy(element.value) || "Reset";
    return element.type === "button" ? tidy(element.value) : "";
  }
  return element.localName === "img" || element.localName === "area" ? tidy(element.getAttribute("alt")) : "";
}

/**
 * The name that an element's content gives it.
 * @param {Element} element
 */
export function contentText(element) {
  return tidy(gather(element, element, 0));
}

/**
 * @param {Element} element
 * @param {Element} named the element whose name this is, which is no part of it
 * @param {number} depth
 */
function gather(element, named, depth) {
  // Most links and buttons hold one text and nothing else.
  const only = /^(a|button)$/.test(element.localName) && !element.firstElementChild && element.textContent;
  if (only && only.length < MAX_LENGTH && /\S/.test(only)) return isLigature(only, element) ? "" : only;
  let text = "";
  for (const node of childrenOf(element)) {
    if (node instanceof Text) text += wordsOf(node, element, named);
    else if (node instanceof Element && node !== named && depth < MAX_DEPTH) text += contribution(node, named, depth);
    if (text.length > MAX_LENGTH * 4) break;
  }
  return /\S/.test(text) ? text : text + generatedText(element);
}

/**
 * A control may be named by text for screen readers, but a message is only what shows.
 * @param {Text} node
 * @param {Element} parent
 * @param {Element} named
 */
function wordsOf(node, parent, named) {
  const text = node.substringData(0, MAX_LENGTH);
  if (isLigature(text, parent)) return " ";
  if (named.role !== "status" && named.role !== "alert") return text;
  const style = getComputedStyle(parent);
  return hidesText(style) || visibilityInPage(parent) !== SHOWN || isIllegible(node, parent, style) ? " " : text;
}

/**
 * @param {Element} element
 * @param {Element} named
 * @param {number} depth
 * @returns {string}
 */
function contribution(element, named, depth) {
  const tag = element.localName;
  if (tag === "title") return ` ${element.textContent} `;
  if (tag === "br") return " ";
  if (tag === "iframe" || tag === "style" || tag === "script" || tag === "noscript" || tag === "desc") return "";
  if (element.getAttribute("aria-hidden") === "true" || NESTED_GROUPS.has(statedRole(element))) return "";
  if (statedRole(named) === "menu" && statedRole(element).startsWith("menuitem")) return "";
  const style = getComputedStyle(element);
  const display = style.display;
  if (display === "none" || style.visibility !== "visible") return "";
  if (element instanceof HTMLSelectElement) return ` ${element.selectedOptions[0]?.label ?? ""} `;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return isSecretField(element) || /checkbox|radio|file/.test(element.type) ? " " : ` ${element.value} `;
  }
  const own = tidy(element.getAttribute("aria-label")) || nativeName(element);
  // An icon's description often repeats the text beside it.
  if (own) return element.localName === "img" && tidy(named.textContent) === own ? " " : ` ${own} `;
  const content = gather(element, named, depth + 1);
  const text = content.trim() ? content : tidy(element.getAttribute("title")) || content;
  if ((tag === "del" || tag === "s") && text.trim()) return ` ~~${text.trim()}~~ `;
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/**
 * @param {Element} element
 * @param {boolean} [icons] give the words that an icon font draws as pictures, in place of the others
 */
export function generatedText(element, icons = false) {
  let text = "";
  for (const pseudo of ["::before", "::after"]) {
    const words = /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? "";
    if (isLigature(words, element, pseudo) === icons) text += words;
  }
  return text;
}
