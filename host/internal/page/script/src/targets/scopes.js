// Narrows a target to the row, card, group, dialog or section that has certain words.
import { statedName } from "../aria/names.js";
import { isSecretField } from "../dom/secrets.js";
import { fold } from "../dom/text.js";
import { closest, contains, isSmall, parentOf } from "../dom/tree.js";
import { isPageBox, isVisible } from "../dom/visibility.js";
import { splitLineAround } from "../table/split.js";
import { DIALOG, HEADING } from "../track/captions.js";
import { fieldValue, isRowLike, rowAround } from "../track/rows.js";

/** @typedef {Document | Element | ShadowRoot} Root */

const GROUPS = `${DIALOG},section,fieldset,form,details,nav,aside,table,[role=group],[role=radiogroup],[role=region],[role=toolbar],[role=menu],[role=listbox],[role=tabpanel]`;
const CARD_ELEMENTS = 60;
const MAX_CLIMB = 4;

/**
 * Those of the elements that are in the smallest boxes with these words.
 * @param {Element[]} elements
 * @param {string} words
 * @param {Root[]} roots
 */
export function narrow(elements, words, roots) {
  /** @type {Map<Element, Element[]>} */
  const byBox = new Map();
  for (const element of elements) {
    for (let box = /** @type {Element | null} */ (element); box; box = parentOf(box)) {
      if (byBox.get(box)?.push(element) === undefined) byBox.set(box, [element]);
    }
  }
  const found = holdersOf(words, roots).flatMap(({ holder, whole }) => {
    const split = splitLineAround(holder);
    if (split) {
      const members = split.cells.flatMap((cell) => byBox.get(cell) ?? []);
      if (members.length > 0) return [{ box: split.row, members, whole }];
    }
    const box = closest(holder, (part) => byBox.has(part));
    // The other rows of a grid are no part of this one, whatever holds them.
    if (split && box && contains(split.table, box) && !contains(split.row, box)) return [];
    const members = box ? membersOf(box, holder, byBox.get(box) ?? []) : [];
    return box && members.length > 0 ? [{ box, members, whole }] : [];
  });
  const around = new Set(found.flatMap(({ box }) => ancestorsOf(box)));
  const smallest = found.filter(({ box }) => !around.has(box));
  const best = smallest.some(({ whole }) => whole) ? smallest.filter(({ whole }) => whole) : smallest;
  return [...new Set(best.flatMap(({ members }) => members))];
}

/**
 * The smallest boxes with these words, for a target that names nothing in them.
 * @param {string} words
 * @param {Root[]} roots
 */
export function boxesWith(words, roots) {
  return [...new Set(holdersOf(words, roots).flatMap(({ holder }) => closest(holder, isUnit) ?? []))];
}

/** @param {Element} element */
function ancestorsOf(element) {
  const ancestors = [];
  for (let box = parentOf(element); box; box = parentOf(box)) ancestors.push(box);
  return ancestors;
}

/** @param {Element} box */
function isUnit(box) {
  return box.matches(GROUPS) || (isRowLike(box) && (box.firstElementChild !== null || box.localName === "li"));
}

/**
 * Those of the elements in a box that the words are about. A row without a Delete must not borrow its neighbour's.
 * @param {Element} box
 * @param {Element} holder of the words
 * @param {Element[]} elements
 */
function membersOf(box, holder, elements) {
  /** @param {Element} element */
  const isInOtherRow = (element) => {
    const row = rowAround(element);
    return row !== null && !contains(row, holder) && row.textContent?.trim() !== element.textContent?.trim();
  };
  const left = closest(holder, (part) => part === box || isUnit(part)) !== box;
  if (left) return isRowLike(box) ? elements.filter((element) => !isInOtherRow(element)) : [];
  const heading = closest(holder, (part) => part === box || part.matches(HEADING));
  if (heading && heading !== box) return underHeading(heading, box, elements);
  if (isUnit(box) || holder === box) return elements;
  return !isPageBox(box) && isSmall(box, CARD_ELEMENTS) ? elements.filter((element) => !isInOtherRow(element)) : [];
}

/**
 * A heading's section ends at the next heading of its rank.
 * @param {Element} heading
 * @param {Element} box
 * @param {Element[]} elements
 */
function underHeading(heading, box, elements) {
  /** @type {(one: Element, other: Element) => boolean} */
  const precedes = (one, other) => Boolean(one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
  const peers = [...box.querySelectorAll("h1,h2,h3,h4,h5,h6")].filter(
    (other) => other !== heading && /^h\d$/.test(heading.localName) && other.localName <= heading.localName,
  );
  if (peers.length === 0 && isUnit(box)) return elements;
  const next = peers.find((other) => precedes(heading, other));
  return elements.filter((element) => precedes(heading, element) && (!next || precedes(element, next)));
}

/**
 * Finds the words in a folded text. "Счёт 81" is not in "Счёт 810", nor in "Счёт 81-2".
 * @param {string} words
 */
export function patternFor(words) {
  const escaped = fold(words).replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  return new RegExp(String.raw`(?<![\p{L}\p{N}][-./]?)${escaped}(?![-/]?[\p{L}\p{N}]|[.,]\d)`, "u");
}

/**
 * The innermost visible elements that say the words, hold them as a value, or are named by them.
 * @param {string} words
 * @param {Root[]} roots
 */
function holdersOf(words, roots) {
  const wanted = fold(words);
  if (!wanted) return [];
  const pattern = patternFor(words);
  const longest = wanted.split(" ").reduce((a, b) => (b.length > a.length ? b : a));
  /** @type {Map<Element, boolean>} */
  const holders = new Map();
  /** @type {(holder: Element, text: string) => boolean} */
  const offer = (holder, text) => {
    const said = fold(text);
    if (!pattern.test(said) || !isVisible(holder)) return false;
    holders.set(holder, said === wanted || holders.get(holder) === true);
    return true;
  };
  for (const root of roots) {
    for (const field of root.querySelectorAll("input:not([type=checkbox],[type=radio]),textarea,select")) {
      if (fieldValue(field) && !isSecretField(field)) offer(field, fieldValue(field));
    }
    for (const named of root.querySelectorAll("[aria-label],[aria-labelledby],img[alt],button[title]")) {
      offer(named, statedName(named) || (named.getAttribute("alt") ?? named.getAttribute("title") ?? ""));
    }
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      if (!fold(walker.currentNode.nodeValue).includes(longest)) continue;
      const holder = boxSaying(/** @type {Text} */ (walker.currentNode), wanted);
      if (holder) offer(holder, holder instanceof HTMLElement ? holder.innerText : (holder.textContent ?? ""));
    }
  }
  const outer = new Set([...holders.keys()].flatMap(ancestorsOf));
  return [...holders].filter(([holder]) => !outer.has(holder)).map(([holder, whole]) => ({ holder, whole }));
}

/**
 * The innermost box around a text that has all the words, and cuts none in two as a search's highlight does.
 * @param {Text} node
 * @param {string} wanted
 */
function boxSaying(node, wanted) {
  const letters = wanted.replaceAll(" ", "");
  let box = parentOf(node);
  for (let climbed = 0; box && climbed < MAX_CLIMB; climbed++, box = parentOf(box)) {
    if (climbed > 0 && !isSmall(box, CARD_ELEMENTS)) break;
    const cut = /\S$/.test(box.previousSibling?.nodeValue ?? "") || /^\S/.test(box.nextSibling?.nodeValue ?? "");
    if (cut && getComputedStyle(box).display === "inline") continue;
    if (fold(box.textContent).replaceAll(" ", "").includes(letters)) return box;
    if (box.matches("tr,li,[role=row]")) break;
  }
  return null;
}

/**
 * @param {string} words
 * @param {Root[]} roots
 */
export function isSaid(words, roots) {
  return holdersOf(words, roots).length > 0;
}
