// Accessible names, by the parts of the accname algorithm that sites use.
import { NAMED_BY_CONTENT, statedRole } from "./roles.js";
import { isPassword } from "./secrets.js";
import { tidy } from "./text.js";
import { childrenOf, rootOf } from "./tree.js";

const MAX_DEPTH = 40;
const MAX_LENGTH = 2000;
const LONGEST_HINT = 30;
const NESTED_GROUPS = new Set(["group", "menu", "listbox", "tree"]);
const ICON_CLASS = /(?:^|\s)(?:fa|bi|mdi|ion|glyphicon|icon|ico|lucide|ti|ri)[-_]+([a-z][\w-]*)/g;
const ICON_STYLE = /^(?:solid|regular|light|brands|fw|lg|sm|xs|\d+x|spin|button|btn|only)$/;

/**
 * @param {Element} element
 * @param {string} role
 */
export function nameOf(element, role) {
  return (
    statedName(element) ||
    labelText(element) ||
    nativeName(element) ||
    (NAMED_BY_CONTENT.has(role) && element.localName !== "input" ? contentText(element) : "") ||
    tooltipOf(element, role) ||
    tidy(element.getAttribute("placeholder") ?? element.getAttribute("aria-placeholder"))
  );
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
    const labels = ids.split(/\s+/).flatMap((id) => root.getElementById?.(id) ?? []);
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
  const wrapper = element.closest("label");
  const id = element.getAttribute("id");
  if (!wrapper && !id) return [];
  if (!id) return wrapper?.control === element ? [wrapper] : [];
  const root = rootOf(element);
  const named = labelsByTarget(root).get(id) ?? [];
  return (wrapper && !wrapper.htmlFor ? [wrapper, ...named] : named).filter((label) => label.control === element);
}

/** @type {Map<Node, Map<string, HTMLLabelElement[]>>} Valid until the running script returns. */
const labelIndexes = new Map();

/** @param {Document | ShadowRoot} root */
function labelsByTarget(root) {
  let index = labelIndexes.get(root);
  if (!index) {
    index = Map.groupBy(
      /** @type {NodeListOf<HTMLLabelElement>} */ (root.querySelectorAll("label[for]")),
      (label) => label.htmlFor,
    );
    if (labelIndexes.size === 0) queueMicrotask(() => labelIndexes.clear());
    labelIndexes.set(root, index);
  }
  return index;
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
  if (only && only.length < MAX_LENGTH && /\S/.test(only)) return only;
  let text = "";
  for (const node of childrenOf(element)) {
    if (node instanceof Text) text += node.substringData(0, MAX_LENGTH);
    else if (node instanceof Element && node !== named && depth < MAX_DEPTH) text += contribution(node, named, depth);
    if (text.length > MAX_LENGTH * 4) break;
  }
  return /\S/.test(text) ? text : text + generatedText(element);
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
  if (tag === "style" || tag === "script" || tag === "noscript" || tag === "desc") return "";
  if (element.getAttribute("aria-hidden") === "true" || NESTED_GROUPS.has(statedRole(element))) return "";
  const style = getComputedStyle(element);
  const display = style.display;
  if (display === "none" || style.visibility !== "visible") return "";
  if (element instanceof HTMLSelectElement) return ` ${element.selectedOptions[0]?.label ?? ""} `;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    return isPassword(element) || /checkbox|radio|file/.test(element.type) ? " " : ` ${element.value} `;
  }
  const own = tidy(element.getAttribute("aria-label")) || nativeName(element);
  if (own) return ` ${own} `;
  const text = gather(element, named, depth + 1) || tidy(element.getAttribute("title"));
  if ((tag === "del" || tag === "s") && text.trim()) return ` ~~${text.trim()}~~ `;
  return display === "inline" || display === "contents" ? text : ` ${text} `;
}

/** @param {Element} element */
function generatedText(element) {
  let text = "";
  for (const pseudo of ["::before", "::after"]) {
    text += /^"(.*)"$/.exec(getComputedStyle(element, pseudo).content)?.[1] ?? "";
  }
  return text;
}

/**
 * A word for a control whose name has no letters: its tooltip or its icon.
 * @param {Element} element
 */
export function iconOf(element) {
  for (const attribute of ["data-tooltip", "data-original-title", "data-title", "data-placeholder"]) {
    const tooltip = tidy(element.getAttribute(attribute));
    if (tooltip) return tooltip;
  }
  const parts = element.firstElementChild ? [...element.querySelectorAll("i,span,svg,use,img")].slice(0, 5) : [];
  for (const part of [element, ...parts]) {
    for (const [, icon] of (part.getAttribute("class") ?? "").matchAll(ICON_CLASS)) {
      if (!ICON_STYLE.test(icon)) return icon;
    }
    if (part === element) continue;
    // An icon font that draws words, such as "delete", hides them from the name.
    const word = part.ariaHidden === "true" ? tidy(part.textContent) : "";
    if (word && word.length <= LONGEST_HINT) return word;
    const file = part.getAttribute("href") ?? part.getAttribute("src");
    const picture = file && !file.startsWith("data:") && /([a-z][\w-]{1,30})(?:\.\w+)?$/i.exec(file)?.[1];
    if (picture) return picture;
  }
  return "";
}

/**
 * What its author calls a control that has neither a name nor an icon. A field's class tells only how it looks.
 * @param {Element} element
 * @param {boolean} isField
 */
export function authorsNameOf(element, isField) {
  const own = ["name", "data-testid", "id"].map((attribute) => tidy(element.getAttribute(attribute))).find(Boolean);
  const classes = isField ? [] : [...element.classList];
  return (own ?? classes.reduce((a, b) => (b.length > a.length ? b : a), "")).slice(0, LONGEST_HINT);
}
