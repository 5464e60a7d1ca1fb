// The options of a list that a page draws, and which of them a label means.

import { isDisabled, statedRole } from "../aria/roles.js";
import { Failure } from "../dom/failure.js";
import { fold, quote, tidy } from "../dom/text.js";
import { childrenOf, closest, parentOf } from "../dom/tree.js";
import { LOADING, NO_OPTION } from "../value/words.js";
import { shownUnder } from "./popup.js";

/**
 * @typedef {object} Option
 * @property {Element} element
 * @property {Element} holder what holds its first text
 * @property {string} label
 * @property {string[]} lines the parts of the label that stand apart, such as a name and an address
 */

const OPTION = "[role=option],[role=treeitem],[role^=menuitem]";
const WORDS = /[\p{L}\p{N}]/u;
const NEAREST = 8;

/**
 * @param {Element[]} roots
 * @returns {Option[]}
 */
export function optionsIn(roots) {
  return roots.flatMap((root) => {
    const shown = shownUnder(root, new Set([root]));
    const marked = [...shown].filter((part) => part.matches(OPTION));
    const mayOffer = (/** @type {Element} */ part) => holdsWords(part) && !part.closest("[role=alert]");
    const rows = new Set(marked.length > 0 ? marked : [...shown].filter(mayOffer).map((part) => rowOf(part, root)));
    return [...rows].flatMap((element) => {
      const texts = textsOf(element, (part) => shown.has(part) && !rows.has(part));
      const lines = linesOf(texts);
      const holder = texts.find(({ data }) => WORDS.test(data))?.parentElement ?? element;
      return lines.length > 0 ? [{ element, holder, label: lines.join(" "), lines }] : [];
    });
  });
}

/** @param {Element} element */
export function holdsWords(element) {
  return [...childrenOf(element)].some((node) => node instanceof Text && WORDS.test(node.data));
}

/**
 * In a list with no roles, a row is an item, or else the block around a text.
 * @param {Element} holder
 * @param {Element} root
 */
function rowOf(holder, root) {
  const item = closest(holder, (part) => part === root || part.matches("li,tr"));
  if (item?.matches("li,tr")) return item;
  /** @param {Element} part */
  const isBlock = (part) => {
    const outer = getComputedStyle(parentOf(part) ?? part);
    const inRow = outer.display.endsWith("flex") && outer.flexDirection === "row";
    return !getComputedStyle(part).display.startsWith("inline") && !inRow;
  };
  return closest(holder, (part) => part === root || isBlock(part)) ?? holder;
}

/**
 * @param {Element} element
 * @param {(part: Element) => boolean} enters
 * @returns {Text[]}
 */
function textsOf(element, enters) {
  return [...childrenOf(element)].flatMap((node) => {
    if (node instanceof Text) return [node];
    const inside = node instanceof Element && (node.localName === "slot" || enters(node));
    return inside ? textsOf(node, enters) : [];
  });
}

/**
 * Joins the texts that touch, since a list marks the typed letters of a word with elements of their own.
 * @param {Text[]} texts
 */
function linesOf(texts) {
  if (texts.length === 1) return [tidy(texts[0].data)].filter(Boolean);
  const lines = [];
  const range = document.createRange();
  let end = null;
  for (const text of texts) {
    range.selectNodeContents(text);
    const boxes = [...range.getClientRects()];
    if (boxes.length === 0) continue;
    if (end && Math.abs(boxes[0].left - end.right) < 2 && boxes[0].top < end.bottom)
      lines[lines.length - 1] += text.data;
    else lines.push(text.data);
    end = boxes.at(-1);
  }
  return lines.map(tidy).filter(Boolean);
}

/**
 * A label without the punctuation that people leave out. Signs, and what stands between digits, count.
 * @param {string} label
 */
export function plain(label) {
  return tidy(fold(label).replace(/["'«»“”„()]|[.,;](?!\d)|(?<!\d)[.,;]/g, " ")).replace(/ ?\/ ?/g, " / ");
}

/**
 * The labels in a list with commas, of which a known one may have a comma of its own.
 * @param {string} given
 * @param {(label: string) => boolean} isKnown
 */
export function labelsIn(given, isKnown = () => false) {
  const pieces = given
    .split(/[,;\n]/)
    .map(tidy)
    .filter(Boolean);
  const labels = [];
  for (let from = 0, to = 0; from < pieces.length; from = to) {
    for (to = pieces.length; to > from + 1 && !isKnown(pieces.slice(from, to).join(", ")); ) to--;
    labels.push(pieces.slice(from, to).join(", "));
  }
  return labels;
}

/**
 * The one option that is called so, if any. A label that only begins like it is another option.
 * @param {Option[]} options
 * @param {string} wanted
 */
export function exactly(options, wanted) {
  const [asGiven, bare] = [tidy(wanted), plain(wanted)];
  /** @type {((option: Option) => boolean)[]} */
  const tests = [
    ({ label }) => label === asGiven,
    ({ label }) => plain(label) === bare,
    ({ lines }) => lines.length > 1 && lines.some((line) => plain(line) === bare),
  ];
  for (const test of tests) {
    const found = options.filter(test);
    // A tree that is filtered, or a group, may repeat the name of an option above it.
    const ends = found.filter(({ element }) => element.ariaExpanded !== "true");
    const [first, second] = ends.length > 0 ? ends : found;
    if (second) {
      const labels = found.map(({ label }) => quote(label, 80)).slice(0, NEAREST);
      const next =
        statedRole(first.element) === "treeitem" ? 'Give its path, with " / "' : "Give one whole, or click it";
      throw new Failure("ambiguous", `several options are called ${quote(wanted, 60)}: ${labels.join(", ")}. ${next}.`);
    }
    if (first) return first;
  }
  return null;
}

/**
 * Whether a text is some whole words of the option, as its number is.
 * @param {string} text
 * @param {{label: string}} option
 */
export function shortens(text, { label }) {
  const [part, whole] = [text, label].map((words) => ` ${tidy(plain(words).replace(/[#№[\]]|:(?!\d)|--+/g, " "))} `);
  return whole.includes(part);
}

/** @param {Option} option */
export function isOff({ element, holder }) {
  return isDisabled(element) || getComputedStyle(holder).cursor === "not-allowed";
}

/**
 * Whether a list that takes several options has this one, or null if it does not say.
 * Elsewhere aria-selected often marks only the option under the cursor.
 * @param {Option} option
 */
export function isTicked({ element }) {
  const box = element.querySelector("input[type=checkbox]");
  if (box instanceof HTMLInputElement) return box.checked;
  if (!element.closest("[aria-multiselectable=true]")) return null;
  const state = element.ariaChecked ?? element.ariaSelected;
  return state === null ? null : state === "true";
}

/**
 * Whether an option shows a mark, such as a tick, that another one lacks.
 * @param {Option} option
 * @param {Option[]} options
 */
export function looksTicked(option, options) {
  const marks = (/** @type {Option} */ { element }) =>
    [...shownUnder(element)].filter((part) => part.matches("svg,i")).length;
  return (
    isTicked(option) ??
    options.some((other) => other.element.localName === option.element.localName && marks(other) < marks(option))
  );
}

/**
 * A suggestion that is a link would leave the form.
 * @param {Option} option
 */
export function leavesPage({ holder }) {
  return holder.closest("a[href]:not([href^='#'],[href^=javascript])") !== null;
}

/**
 * The labels most like the wanted one, quoted.
 * @param {Iterable<string>} labels
 * @param {string} wanted
 */
export function nearest(labels, wanted) {
  /** @param {string} text */
  const pairs = (text) => new Set([...` ${plain(text)}`].map((letter, i, all) => letter + (all[i + 1] ?? " ")));
  const asked = pairs(wanted);
  const scored = [...labels]
    .filter((label) => !NO_OPTION.test(label) && !LOADING.test(label))
    .map((label) => {
      const own = pairs(label);
      return { label, score: [...own].filter((pair) => asked.has(pair)).length / (own.size + asked.size) };
    });
  const best = scored.sort((a, b) => b.score - a.score).slice(0, NEAREST);
  return best.map(({ label }) => quote(label, 80)).join(", ");
}
