// Tells a row that was updated from one that a list has reused for another item.
import { controlRole, statedRole } from "./roles.js";
import { parentOf } from "./tree.js";

/**
 * What a row showed at one moment.
 * @typedef {{row: Element, keys: string, texts: string[]}} RowPrint
 */

const ROW_TAGS = new Set(["tr", "li", "article"]);
const ROW_ROLES = new Set(["row", "listitem", "option", "treeitem", "article"]);
const KEY_ATTRIBUTE = /^(id|aria-rowindex|aria-posinset|(data-|row-)[\w-]*?(id|key|index|row))$/;
const MAX_CLIMB = 6;
const MAX_TEXTS = 24;
const NEIGHBOURS = 30;

/** @type {WeakMap<Element, RowPrint>} Each row's latest print. */
const prints = new WeakMap();

/** @type {Map<Element, RowPrint>} Valid until the running script returns. */
const current = new Map();

/**
 * The print of the row around an element, or null if it is in none.
 * @param {Element} element
 */
export function printAround(element) {
  let candidate = /** @type {Element | null} */ (element);
  let listItem = null;
  for (let climbed = 0; candidate && climbed <= MAX_CLIMB; climbed++, candidate = parentOf(candidate)) {
    if (candidate === document.body) break;
    const declared = ROW_TAGS.has(candidate.localName) || ROW_ROLES.has(statedRole(candidate));
    if (!declared && !isRepeated(candidate, element)) continue;
    const print = printOf(candidate);
    // A cell or a group of buttons says nothing that the element does not; the row is further out.
    if (declared || candidate === element || print.texts.some((text) => !inControls(candidate, text))) {
      listItem = print;
      if (declared || candidate !== element) break;
    }
  }
  if (listItem) prints.set(listItem.row, listItem);
  return listItem;
}

/**
 * @param {Element | null} row
 * @param {string} text
 */
function inControls(row, text) {
  return [...(row?.querySelectorAll("button,a") ?? [])].some((control) => control.textContent?.includes(text));
}

/**
 * @param {Element} candidate
 * @param {Element} element
 */
function isRepeated(candidate, element) {
  const tag = candidate.localName;
  if (tag === "td" || tag === "th" || /cell|header/.test(statedRole(candidate))) return false;
  // Neighbouring buttons are a toolbar, whose labels may change.
  if (candidate === element && controlRole(element) !== "" && tag !== "a") return false;
  const kind = candidate.classList[0];
  /** @param {Element | null} sibling */
  const alike = (sibling) => {
    if (sibling?.localName !== tag || sibling.classList[0] !== kind) return false;
    // A bare box that is clickable beside one that is not is a button, and no item of a list.
    const bare = candidate === element && kind === undefined;
    return !bare || clickHints(sibling) === clickHints(candidate);
  };
  return alike(candidate.previousElementSibling) || alike(candidate.nextElementSibling);
}

/** @param {Element} element */
function clickHints(element) {
  return [element.hasAttribute("onclick"), getComputedStyle(element).cursor].join();
}

/** @param {Element} row */
function printOf(row) {
  let print = current.get(row);
  if (!print) {
    print = { row, keys: keysOf(row), texts: textsOf(row) };
    if (current.size === 0) queueMicrotask(() => current.clear());
    current.set(row, print);
  }
  return print;
}

/** @param {Element} row */
function keysOf(row) {
  if (!row.hasAttributes()) return "";
  return row
    .getAttributeNames()
    .filter((name) => KEY_ATTRIBUTE.test(name))
    .map((name) => row.getAttribute(name))
    .join(" ");
}

/** @param {Element} row */
function textsOf(row) {
  const texts = [];
  const walker = document.createTreeWalker(row.shadowRoot ?? row, NodeFilter.SHOW_TEXT);
  while (texts.length < MAX_TEXTS && walker.nextNode()) {
    const node = /** @type {Text} */ (walker.currentNode);
    const text = node.substringData(0, 200).trim();
    if (text && !node.parentElement?.isContentEditable) texts.push(text);
  }
  return texts;
}

/**
 * Whether the element's row now shows another item than it did. In doubt it does, because a
 * refused ref costs a look, and a wrong row costs the user.
 * @param {Element} element
 * @param {RowPrint} then
 */
export function isRecycled(element, then) {
  const now = printOf(then.row);
  if (then.keys && now.keys !== then.keys) return true;
  const lost = then.texts.filter((text) => !now.texts.includes(text));
  if (lost.length === 0) return false;
  const kept = then.texts.filter((text) => now.texts.includes(text));
  const neighbours = neighboursOf(then.row);
  const distinctive = kept.filter((text) => neighbours.every((row) => !printOf(row).texts.includes(text)));
  const gained = now.texts.filter((text) => !then.texts.includes(text));
  if (neighbours.slice(0, 2).some((row) => tradedTexts(row, lost, gained))) return true;
  // A toggle that relabels itself, as "Follow" does.
  const own = element === then.row ? [] : textsOf(element);
  if (element.localName !== "a" && lost.length <= own.length && gained.every((text) => own.includes(text))) {
    if (gained.length > 0 && kept.length > 0) return false;
  }
  // A bare number may be the row's position, which stays when the items shift.
  return lost.length > kept.length || !distinctive.some((text) => /\p{L}/u.test(text));
}

/**
 * The nearest siblings, nearest first.
 * @param {Element} row
 */
function neighboursOf(row) {
  const rows = [];
  let before = row.previousElementSibling;
  let after = row.nextElementSibling;
  while ((before || after) && rows.length < NEIGHBOURS) {
    if (before) rows.push(before);
    if (after) rows.push(after);
    before = before?.previousElementSibling ?? null;
    after = after?.nextElementSibling ?? null;
  }
  return rows;
}

/**
 * Whether text moved between a row and this neighbour, as it does when items shift.
 * @param {Element} neighbour
 * @param {string[]} lost
 * @param {string[]} gained
 */
function tradedTexts(neighbour, lost, gained) {
  const then = prints.get(neighbour)?.texts;
  if (!then) return false;
  const now = printOf(neighbour).texts;
  return (
    gained.some((text) => then.includes(text) && !now.includes(text)) ||
    lost.some((text) => now.includes(text) && !then.includes(text))
  );
}
