// Tells words that a page shows anew from the same words left over, for a routine's check.
import { fold, shorten, tidy } from "../dom/text.js";
import { contains, rootsIn } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { liveElement } from "../track/identity.js";
import { mutationListeners, version } from "../track/mutations.js";

/**
 * @typedef {object} Mark
 * @property {number} row
 * @property {string} words without spaces; empty when an element is what is awaited
 * @property {Element[]} old those that showed the words when the mark was made, and have ever since
 * @property {boolean} wasAbsent nothing showed them at some moment of this row
 */

const KEPT_LINES = 5;
const LINE_MARGIN = 150;

/** @type {Mark | undefined} */
let mark;

mutationListeners.add((mutations) => {
  if (!mark?.old.length) return;
  const { words } = mark;
  const shown = mark.old.filter((element) => element.isConnected && isVisible(element));
  const written = mutations.filter(({ kind }) => kind === "added" || kind === "text").map(({ node }) => node);
  mark.old = shown.filter((element) => !written.some((node) => contains(element, node) && rewrites(node, words)));
});

/**
 * @param {Node} node
 * @param {string} words
 */
function rewrites(node, words) {
  const text = squeeze(node.textContent);
  return text !== "" && (text.includes(words) || words.includes(text));
}

/** @param {string | null} text */
function squeeze(text) {
  return fold(text).replaceAll(" ", "");
}

/**
 * Notes what shows the text now, unless the row has already seen the page without it.
 * @param {number} row
 * @param {string} text or "" for the scope itself
 * @param {number} scope an element, 0 for the document, or -1 if the scope is not in this document
 */
export function markOld(row, text, scope) {
  version();
  if (mark?.row === row && mark.wasAbsent) return;
  const old = holders(text, scope);
  mark = { row, words: squeeze(text), old, wasAbsent: old.length === 0 };
}

/**
 * @param {number} row
 * @param {string} text
 * @param {number} scope
 * @returns {{lines: string[], leftOver: boolean, version: number}} a line for each element that shows the text anew
 */
export function lookFor(row, text, scope) {
  const seen = version();
  const all = holders(text, scope);
  const old = mark?.row === row ? mark.old : [];
  const anew = all.filter((element) => !old.includes(element)).slice(0, KEPT_LINES);
  return { lines: anew.map((element) => (text ? lineOf(element, text) : "")), leftOver: all.length > 0, version: seen };
}

/**
 * @param {Element} element
 * @param {string} text
 */
function lineOf(element, text) {
  const around = wordsAround(element);
  const line = tidy(around.split("\n").find((part) => squeeze(part).includes(squeeze(text))) ?? around);
  const from = Math.max(0, fold(line).indexOf(fold(text)) - LINE_MARGIN);
  return shorten(line.slice(from), text.length + 2 * LINE_MARGIN);
}

/**
 * The smallest visible elements that show the text. What is in a field is the row's own doing, and does not count.
 * @param {string} text
 * @param {number} scope
 */
function holders(text, scope) {
  const root = scope === 0 ? document.body : scope > 0 && liveElement(scope);
  if (!root) return [];
  if (!text) return isVisible(root) ? [root] : [];
  const words = squeeze(text);
  /** @type {Set<Element>} */
  const found = new Set();
  /** @param {Element | ShadowRoot | Document} node */
  const visit = (node) => {
    if (!squeeze(node.textContent).includes(words)) return false;
    const inChild = [...node.children].filter(visit).length > 0;
    const element = node instanceof ShadowRoot ? node.host : node;
    if (!inChild && element instanceof Element) found.add(element);
    return true;
  };
  rootsIn(root).forEach(visit);
  const pattern = asWords(words);
  return [...found].filter(
    (element) => !isField(element) && isVisible(element) && pattern.test(fold(wordsAround(element))),
  );
}

/** @param {Element} element */
function isField(element) {
  return element.matches("textarea, option") || (element instanceof HTMLElement && element.isContentEditable);
}

/**
 * The element's text, with what runs on in the same line.
 * @param {Element} element
 */
function wordsAround(element) {
  const inline = getComputedStyle(element).display === "inline";
  const line = (inline && element.parentElement) || element;
  return `${line.shadowRoot?.textContent ?? ""} ${line instanceof HTMLElement ? line.innerText : line.textContent}`;
}

/**
 * Matches "saved", but not in "unsaved", and 81 but not in 810.
 * @param {string} words
 */
function asWords(words) {
  const letters = [...words].map((letter) => letter.replace(/[$()*+./?[\\\]^{|}]/, "\\$&")).join(" ?");
  const start = /^\d/.test(words) ? String.raw`(?<!\d)` : /^\p{L}/u.test(words) ? String.raw`(?<!\p{L})` : "";
  return new RegExp(start + letters + (/\d$/.test(words) ? String.raw`(?!\d)` : ""), "u");
}
