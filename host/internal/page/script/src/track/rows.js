// Which row or card an element is in, and what that row shows.
import { labelsOf } from "../aria/names.js";
import { isEditingHost, statedRole } from "../aria/roles.js";
import { isForm, memberOf } from "../dom/clobbered-forms.js";
import { isSecretField } from "../dom/secrets.js";
import { fold, tidy } from "../dom/text.js";
import { childrenOf, isSmall, parentOf } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { endMoment, forTheMoment } from "./moment.js";
import { mutationListeners } from "./mutations.js";

/**
 * One thing that a row shows. A label is a field's, and a button's words say what can be done with the row.
 * A key is the page's own name for the record, and a position its number in the list.
 * @typedef {object} Fact
 * @property {"text" | "label" | "button" | "value" | "link" | "picture" | "key" | "position"} kind
 * @property {string} text
 * @property {boolean} [ticking] the page keeps rewriting it by itself
 * @property {boolean} [chosen] it is the value of a control that the page draws, as shown or as kept in a hidden field
 */

/**
 * What a row showed at one moment. It holds no node, so it keeps no old view alive.
 * @typedef {object} Row
 * @property {Fact[]} facts
 * @property {string} key all the facts, for a quick comparison
 * @property {Fact[][]} neighbours
 * @property {number} index its place in its list
 * @property {number} listLength
 */

const ROW_TAGS = new Set(["tr", "li", "article"]);
const ROW_ROLES = new Set(["row", "listitem", "option", "treeitem", "article"]);
const KEY_ATTRIBUTE = /^(id|(data-|row-)[\w-]*?(id|key))$/;
const POSITION_ATTRIBUTE = /^(aria-rowindex|aria-posinset|(data-|row-)[\w-]*?(index|row))$/;
const SILENT_TAGS = new Set(["script", "style", "template", "noscript", "output"]);
const SILENT_ROLES = new Set(["status", "alert", "timer", "tooltip", "progressbar"]);
const MAX_CLIMB = 12;
const MAX_FACTS = 120;
const MAX_ELEMENTS = 200;
const PANE_HEIGHT = 0.8;
const FACT_LENGTH = 200;
const NEIGHBOURS_A_SIDE = 12;

/** @type {WeakSet<Node>} */
const ticking = new WeakSet();

mutationListeners.add((mutations) => {
  for (const { node, background } of mutations) {
    if (background && node instanceof Text) ticking.add(node);
  }
});

/**
 * The row, card or item that an element belongs to, or null.
 * @param {Element} element
 */
export function rowAround(element) {
  let item = null;
  let candidate = /** @type {Element | null} */ (element);
  for (let climbed = 0; candidate && climbed <= MAX_CLIMB; climbed++, candidate = parentOf(candidate)) {
    if (isPageBox(candidate)) break;
    if (!isRowOf(candidate, element)) continue;
    const { facts } = contentOf(candidate);
    if (facts.length > MAX_FACTS) break;
    // An item of a row's menu says nothing that the element does not; the record is further out.
    if (candidate.localName === "tr" || (candidate !== element && saysMore(candidate, element))) return candidate;
    item ??= candidate;
  }
  return item;
}

/**
 * Whether the box has more than the element's own words and value. A cell that holds only a field does not.
 * @param {Element} box
 * @param {Element} element
 */
function saysMore(box, element) {
  const { facts, fields } = contentOf(box);
  const own = fields.includes(element) ? fieldLabel(element) : (element.textContent ?? "");
  const words = facts.filter(({ kind, text }) => (kind === "text" || kind === "label") && !own.includes(text));
  return words.length > 0 || fields.some((field) => field !== element);
}

/**
 * Whether the candidate is marked up as a row, or is one of several boxes that each hold such an element.
 * @param {Element} candidate
 * @param {Element} element
 */
export function isRowOf(candidate, element) {
  if (isDeclaredRow(candidate)) return true;
  const twins = twinsOf(candidate);
  if (twins.length === 0) return false;
  // Neighbouring buttons are a toolbar, whose labels may change.
  if (candidate === element) return element.firstElementChild !== null && !element.matches("button,[role=button]");
  return twins.some((twin) => twin.getElementsByTagName(element.localName).length > 0 || twin.shadowRoot);
}

/**
 * Whether the box is marked up as a row, or is one of several like it.
 * @param {Element} box
 */
export function isRowLike(box) {
  return isDeclaredRow(box) || twinsOf(box).length > 0;
}

/** @param {Element} element */
function isDeclaredRow(element) {
  return ROW_TAGS.has(element.localName) || ROW_ROLES.has(statedRole(element));
}

/** The siblings on either side that are built as this box is. */
const twinsOf = forTheMoment((box) => {
  const tag = box.localName;
  if (tag === "td" || tag === "th" || /cell|header/.test(statedRole(box))) return [];
  const twins = /** @type {Element[]} */ ([box.previousElementSibling, box.nextElementSibling]).filter(
    (sibling) =>
      sibling?.localName === tag &&
      sharesClass(box, sibling) &&
      sibling.firstElementChild?.localName === box.firstElementChild?.localName,
  );
  // Boxes as tall as the window are the panes of a layout.
  return twins.length > 0 && isSmall(box, MAX_ELEMENTS) && box.clientHeight <= innerHeight * PANE_HEIGHT ? twins : [];
});

/**
 * A class for a state, such as "unread", may stand before the one for the kind.
 * @param {Element} one
 * @param {Element} other
 */
function sharesClass(one, other) {
  const [mine, theirs] = [one.classList, other.classList];
  return mine[0] === theirs[0] || mine.contains(theirs[0]) || theirs.contains(mine[0]);
}

/**
 * What the row shows now, beside its neighbours.
 * @param {Element} row
 */
export function readRow(row) {
  const { fields, values } = contentOf(row);
  if (fields.some((field, index) => fieldValue(field) !== values[index])) endMoment();
  return rowWithNeighbours(row);
}

/** @type {(row: Element) => Row} */
const rowWithNeighbours = forTheMoment((row) => {
  const neighbours = [];
  const own = linkOf(row);
  for (const step of [linkBefore, linkAfter]) {
    let link = step(own);
    for (let count = 0; link && count < NEIGHBOURS_A_SIDE; count++, link = step(link)) {
      if (link.tag !== own.tag) continue;
      link.facts ??= contentOf(link.element).facts;
      neighbours.push(link.facts);
    }
  }
  const { facts } = contentOf(row);
  const places = placesIn(parentOf(row) ?? row);
  return { facts, key: keyOf(facts), neighbours, index: places.get(row) ?? 0, listLength: places.size };
});

/**
 * Each row is the neighbour of many, so the page is asked about it once.
 * @typedef {{element: Element, tag: string, facts?: Fact[], before?: Link | null, after?: Link | null}} Link
 */

/** @type {(element: Element) => Link} */
const linkOf = forTheMoment((element) => ({ element, tag: element.localName }));

/** @param {Element | null} sibling */
function linkTo(sibling) {
  return sibling && !isForm(sibling) ? linkOf(sibling) : null;
}

/** @param {Link} link */
function linkBefore(link) {
  link.before ??= linkTo(link.element.previousElementSibling);
  return link.before;
}

/** @param {Link} link */
function linkAfter(link) {
  link.after ??= linkTo(link.element.nextElementSibling);
  return link.after;
}

const placesIn = forTheMoment((list) => {
  const places = new Map();
  for (let row = memberOf(list.shadowRoot ?? list, "firstElementChild"); row; row = memberOf(row, "nextElementSibling"))
    places.set(row, places.size);
  return places;
});

/** @type {WeakMap<Fact[], string>} A row is compared as the neighbour of many. */
const keys = new WeakMap();

/** @param {Fact[]} facts */
export function keyOf(facts) {
  let key = keys.get(facts);
  if (key !== undefined) return key;
  key = "";
  for (const { kind, text } of facts) if (kind !== "position") key += `${text}\n`;
  keys.set(facts, key);
  return key;
}

/**
 * What a person can read in a row, and may be told.
 * @param {Element} row
 */
export function wordsOf(row) {
  readRow(row);
  const { facts, fields } = contentOf(row);
  const open = fields.map((field) => !isSecretField(field) && field.checkVisibility());
  const told = facts.filter(({ kind }) => (kind === "value" ? open.shift() : kind === "text" || kind === "label"));
  const [written, seen] = [row.textContent, row instanceof HTMLElement ? row.innerText : row.textContent].map(fold);
  const isHidden = (/** @type {Fact} */ { kind, text }) =>
    kind === "text" && written.includes(fold(text)) && !seen.includes(fold(text));
  return told
    .filter((fact) => !isHidden(fact))
    .map(({ text }) => tidy(text))
    .filter(Boolean);
}

/** @typedef {{facts: Fact[], fields: Element[], values: string[]}} Content the fields are in the order of their facts */

/** @type {(row: Element) => Content} */
export const contentOf = forTheMoment((row) => {
  /** @type {Content} */
  const content = { facts: [], fields: [], values: [] };
  if (!isForm(row)) {
    for (const name of row.getAttributeNames()) {
      const kind = KEY_ATTRIBUTE.test(name) ? "key" : POSITION_ATTRIBUTE.test(name) && "position";
      if (kind) content.facts.push({ kind, text: row.getAttribute(name) ?? "" });
    }
  }
  gather(row, "text", row, content);
  return content;
});

/**
 * @param {Element} element
 * @param {"text" | "label" | "button"} kind of the text in it
 * @param {Element} row
 * @param {Content} content
 * @param {boolean} [chosen]
 */
function gather(element, kind, row, content, chosen = false) {
  const { facts } = content;
  if (!isForm(element)) {
    const tag = element.localName;
    const marked = element.hasAttributes();
    const role = marked ? statedRole(element) : "";
    if (isSilent(element, role) || (tag === row.localName && element !== row && ROW_TAGS.has(tag))) return;
    if (tag === "input" || tag === "select" || tag === "textarea" || (marked && isEditingHost(element))) {
      gatherField(element, content);
      return;
    }
    chosen ||= role === "combobox";
    const address = tag === "a" ? element.getAttribute("href") : tag === "img" && element.getAttribute("src");
    // The end of a long address is what differs.
    if (address) facts.push({ kind: tag === "a" ? "link" : "picture", text: address.slice(-FACT_LENGTH) });
    if (tag === "label") kind = "label";
    else if (tag === "button" || role === "button") kind = "button";
  }
  for (const node of childrenOf(element)) {
    if (facts.length > MAX_FACTS) return;
    const type = memberOf(node, "nodeType");
    if (type === Node.TEXT_NODE) {
      const text = /** @type {Text} */ (node).data.trim().slice(0, FACT_LENGTH);
      if (text) facts.push({ kind, text, chosen, ticking: ticking.has(node) || element.localName === "time" });
    } else if (type === Node.ELEMENT_NODE) {
      gather(/** @type {Element} */ (node), kind, row, content, chosen);
    }
  }
}

/**
 * What shows nothing, or only passing news.
 * @param {Element} element
 * @param {string} role
 */
export function isSilent(element, role) {
  // A virtual list keeps a listbox of no size for screen readers, whose options follow the mouse.
  if (role === "listbox" && element.clientHeight === 0) return true;
  return SILENT_TAGS.has(element.localName) || SILENT_ROLES.has(role);
}

/**
 * @param {Element} field
 * @param {Content} content
 */
function gatherField(field, { facts, fields, values }) {
  if (field instanceof HTMLInputElement) {
    if (/^(button|submit|reset|image|password)$/.test(field.type)) return;
    if (field.type === "checkbox" || field.type === "radio") {
      if (field.value !== "on") facts.push({ kind: "key", text: field.value });
      return;
    }
  }
  const label = fieldLabel(field);
  if (label) facts.push({ kind: "label", text: label });
  const value = fieldValue(field);
  facts.push({ kind: "value", text: value, chosen: !field.checkVisibility() });
  fields.push(field);
  values.push(value);
}

/**
 * What a field is called, without the errors and hints that come and go in its label.
 * @param {Element} field
 */
export function fieldLabel(field) {
  const label = labelsOf(field)[0];
  const written = label && firstWords(label);
  return field.getAttribute("aria-label") || written || restingPlaceholder(field);
}

/** @type {WeakMap<Element, string>} */
const placeholders = new WeakMap();

/**
 * A page may change the placeholder while the field has the focus.
 * @param {Element} field
 */
function restingPlaceholder(field) {
  const known = placeholders.get(field);
  if (known !== undefined && field.matches(":focus")) return known;
  const placeholder = field.getAttribute("placeholder") ?? "";
  placeholders.set(field, placeholder);
  return placeholder;
}

/** @param {Element} label */
function firstWords(label) {
  const walker = document.createTreeWalker(label, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode).data.trim();
    if (/[\p{L}\p{N}]/u.test(text) && !walker.currentNode.parentElement?.closest("select,textarea")) return text;
  }
  return "";
}

/** @param {Element} field */
export function fieldValue(field) {
  if (field instanceof HTMLSelectElement) return field.selectedOptions[0]?.label ?? "";
  const typed = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  return (typed ? field.value : (field.textContent ?? "")).slice(0, FACT_LENGTH);
}
