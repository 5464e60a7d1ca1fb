// Writes down a target that will find an element again on another day.
import { isSecretField } from "../dom/secrets.js";
import { selectorOf } from "../dom/selectors.js";
import { fold, tidy } from "../dom/text.js";
import { isSmall, rootOf } from "../dom/tree.js";
import { leadOf, surroundingsOf } from "../track/captions.js";
import { describe } from "../track/description.js";
import { elementOf } from "../track/identity.js";
import { steady } from "../track/likeness.js";
import { rowAround, wordsOf } from "../track/rows.js";
import { namesOf, plainName } from "./roles-and-names.js";
import { best, described } from "./search.js";

/** @typedef {import("./search.js").Described} Described */

const LONGEST_TEXT = 100;
const WORDS_TRIED = 3;
// Every action pays for this, so a huge page is not searched. A target that fits two elements is refused when it is used.
const SEARCHED_ELEMENTS = 6000;

/**
 * @param {number} id
 * @returns {{described?: Described, selector?: string, secret: boolean}}
 */
export function writeDown(id) {
  const element = elementOf(id);
  const secret =
    isSecretField(element) || (isSmall(element, 10) && [...element.querySelectorAll("input")].some(isSecretField));
  const searched = isSmall(document.documentElement, SEARCHED_ELEMENTS);
  /** @param {Described} target */
  const fits = (target) => {
    const { matches } = best(described(target, [rootOf(element)]), target.name, true);
    return matches.length === 1 && matches[0] === element;
  };
  const found = wordings(element).find((target) => !searched || fits(target));
  if (found) return { described: found, secret };
  const selector = selectorOf(element);
  return { selector: selector.includes(">") ? "" : selector, secret };
}

/**
 * The ways to say it, the most lasting first.
 * @param {Element} element
 * @returns {Described[]}
 */
function wordings(element) {
  const { role, row } = describe(element);
  const isLasting = (/** @type {string} */ text) => text.length <= LONGEST_TEXT && steady(text) === text;
  const said = role ? (namesOf(element, role)[0] ?? "") : isSmall(element, 5) ? tidy(element.textContent) : "";
  const name = isLasting(plainName(said)) ? plainName(said) : "";
  if (!role && (!name || element.id)) return [];
  const box = rowAround(element);
  const shared = new Set(row?.neighbours.flat().map(({ text }) => tidy(text)));
  const value = "value" in element ? tidy(String(element.value)) : "";
  const own = (box ? wordsOf(box) : []).filter((text) => isLasting(text) && text !== value && !shared.has(text));
  // A bare number may be the row's position.
  const inRow = [...own.filter((text) => /\p{L}/u.test(text)), ...own.filter((text) => /^\d{4,}$/.test(text))].slice(
    0,
    WORDS_TRIED,
  );
  const captions = [leadOf(element), ...surroundingsOf(element).captions]
    .map(plainName)
    .filter((text) => text && isLasting(text));
  // Tomorrow the only Delete in the list may be another record's.
  const ofRecord =
    inRow.length > 0 &&
    !fold(said).includes(fold(inRow[0])) &&
    !(name && "labels" in element && element.matches("input,select,textarea"));
  const places = [
    ...(ofRecord || !name ? [] : [[]]),
    ...inRow.map((words) => [words]),
    ...inRow.slice(0, 1).flatMap((words) => captions.map((caption) => [words, caption])),
    ...(ofRecord ? [] : captions.map((caption) => [caption])),
  ];
  return places.map((place) => ({ role, name, in: place }));
}
