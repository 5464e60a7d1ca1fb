// Tells the host of each error that a page shows while a routine's row is being sent, however briefly.
import { fold, tidy } from "../dom/text.js";
import { closest, isSmall, parentOf, rootsIn } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { isDataRow, messageOf, proseOf, tellsOfFailure, wordsOf } from "../snapshot/messages.js";
import { mutationListeners, start } from "../track/mutations.js";

const BINDING = "ybmcpSighting";
const LARGEST_ADDITION = 60;
const LARGEST_MESSAGE = 30;
const LONGEST_MESSAGE = 800;
const LONGEST_ROW_MS = 120_000;
const NODES_PER_BATCH = 200;

/** @type {{row: number, until: number, standing: string} | undefined} */
let watch;

mutationListeners.add((mutations) => {
  if (!watch || performance.now() > watch.until) return;
  const changed = new Set(mutations.filter(({ kind }) => kind !== "removed").map(({ node }) => node));
  for (const node of [...changed].slice(0, NODES_PER_BATCH)) {
    if (!node.isConnected || (node instanceof Element && !isSmall(node, LARGEST_ADDITION))) continue;
    // What stood there before is the page's furniture, even when it is drawn anew.
    const isNew = (/** @type {string} */ text) => !watch?.standing.includes(fold(text));
    for (const { words } of errorsIn(node, isNew)) tell(words);
  }
});

/** @param {string} words */
function tell(words) {
  Reflect.get(globalThis, BINDING)?.(words);
}

/**
 * The browser's own refusal of a form is in no element.
 * @param {Event} event
 */
function noteInvalid({ target }) {
  if (!watch || performance.now() > watch.until || !(target instanceof HTMLElement)) return;
  const field = /** @type {HTMLInputElement} */ (target);
  tell(tidy(`${field.labels?.[0]?.textContent ?? ""} ${field.validationMessage}`));
}

/**
 * @param {Node} root
 * @param {(text: string) => boolean} wanted
 */
function errorsIn(root, wanted) {
  return messagesIn(root, wanted).filter(({ tone }) => tone === "error");
}

/**
 * @param {Node} root
 * @param {(text: string) => boolean} wanted
 */
export function messagesIn(root, wanted) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const messages = [];
  for (let text = root instanceof Text ? root : walker.nextNode(); text; text = walker.nextNode()) {
    const words = text.nodeValue?.trim();
    const message = words && text instanceof Text && wanted(words) && messageAround(text);
    if (message) messages.push(message);
  }
  return messages;
}

/**
 * The message that a text is a part of, with no outline to go by.
 * @param {Text} text
 */
function messageAround(text) {
  const box = closest(text, (element) => !getComputedStyle(element).display.startsWith("inline"));
  const isOwn = box && !isPageBox(box) && isSmall(box, LARGEST_MESSAGE);
  const row = parentOf(text)?.closest("tr,[role=row]");
  const prose = proseOf(isOwn ? box : text);
  const words = wordsOf(prose);
  if (!prose.includes(text) || words.length > LONGEST_MESSAGE || (row && isDataRow(row))) return null;
  const message = messageOf(words, prose, isOwn ? box : text);
  // A heading says only that there is an error, and what follows it says which.
  const next = message && box?.matches("h1,h2,h3") && !words.includes(" ") ? box.nextElementSibling : null;
  const cause = next && isSmall(next, LARGEST_MESSAGE) ? wordsOf(proseOf(next)) : "";
  return message && { ...message, words: tidy(`${message.words} ${cause.slice(0, LONGEST_MESSAGE)}`) };
}

/**
 * Begins to watch for a row, unless it has.
 * @param {number} row
 * @returns {string[]} the plain errors that the document showed by then
 */
export function watchErrors(row) {
  if (watch?.row === row || !document.body) return [];
  start();
  document.addEventListener("invalid", noteInvalid, true);
  watch = { row, until: performance.now() + LONGEST_ROW_MS, standing: fold(document.body.innerText) };
  const errors = rootsIn(document.body).flatMap((root) => errorsIn(root, tellsOfFailure));
  return errors.filter(({ evident }) => evident).map(({ words }) => words);
}
