// Writes down a target that will find an element again on another day.

import { captionOf } from "../aria/caption.js";
import { labelsOf } from "../aria/names.js";
import { CONTROL_SELECTOR } from "../aria/roles.js";
import { hasUndrawnRows } from "../content/virtual.js";
import { Failure } from "../dom/failure.js";
import { isSecretField } from "../dom/secrets.js";
import { selectorOf } from "../dom/selectors.js";
import { fold, shorten, tidy } from "../dom/text.js";
import { isSmall, rootOf } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { wholeOf } from "../table/lines.js";
import { cellAround, tableAround } from "../table/parts.js";
import { fieldsInCell } from "../table/selection.js";
import { leadOf, surroundingsOf } from "../track/captions.js";
import { describe } from "../track/description.js";
import { elementOf } from "../track/identity.js";
import { steady } from "../track/likeness.js";
import { ownWordsOf } from "../track/row-names.js";
import { contentOf, rowAround } from "../track/rows.js";
import { REMOVES } from "../value/words.js";
import { DrawnTable } from "./cells.js";
import { namesOf, plainName } from "./roles-and-names.js";
import { best, described } from "./search.js";

/** @typedef {import("./search.js").Described} Described */

const LONGEST_TEXT = 100;
const FIELD_ROLES = /^(textbox|searchbox|combobox|spinbutton|date|time|month|datetime)$/;
const WORDS_TRIED = 3;
// Every action pays for this, so a huge page is not searched. A target that fits two elements is refused when it is used.
const SEARCHED_ELEMENTS = 6000;

/**
 * @param {number} id
 * @returns {{described?: Described, selector?: string, secret: boolean, was: string, row: string[]}}
 */
export function writeDown(id) {
  const element = elementOf(id);
  const secret =
    isSecretField(element) || (isSmall(element, 10) && [...element.querySelectorAll("input")].some(isSecretField));
  const was = valueIn(element, secret);
  const row = recordOf(element);
  const searched = isSmall(document.documentElement, SEARCHED_ELEMENTS);
  /** @param {Described} target */
  const fits = (target) => {
    const { matches } = best(
      unlessAmbiguous(() => described(target, [rootOf(element)])),
      target.name,
      true,
    );
    return (
      matches.length === 1 && matches[0] === (target.role === "cell" && target.name ? cellAround(element) : element)
    );
  };
  // A virtual grid's rows are not all there to be searched.
  const found = wordings(element).find((target) => !searched || fits(target) || isInVirtualGrid(element, target));
  if (found) return { described: found, secret, was, row };
  const selector = selectorOf(element);
  return { selector: selector.includes(">") ? "" : selector, secret, was, row };
}

/**
 * A field's value, of which a secret one tells only that it has any.
 * @param {Element} element
 * @param {boolean} secret
 */
function valueIn(element, secret) {
  if (element instanceof HTMLSelectElement) return tidy(element.selectedOptions[0]?.label);
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type)) return String(element.checked);
  const isField = element.matches("input:not([type=button],[type=submit]),textarea");
  const text = isField
    ? String(Reflect.get(element, "value"))
    : element.matches(":read-write")
      ? element.textContent
      : "";
  return secret && text ? "***" : shorten(tidy(text), 2 * LONGEST_TEXT);
}

/**
 * The words of the record that a control belongs to. The lines of a form are no records, nor are a menu's items.
 * @param {Element} element
 */
function recordOf(element) {
  const { row, label, role } = describe(element);
  const box = role && row ? rowAround(element) : null;
  if (!box || !row || ("labels" in element && label && !cellAround(element))) return [];
  const labelled = contentOf(box).fields.filter((field) => labelsOf(field).length > 0);
  const hasItsLike = row.neighbours.some((facts) => Math.abs(facts.length - row.facts.length) <= 2);
  if (labelled.includes(element) || labelled.length > 1 || !hasItsLike) return [];
  const texts = row.facts.filter(({ kind }) => kind === "text").map(({ text }) => tidy(text));
  return ownWordsOf(box).filter((text) => texts.includes(text) && !label.includes(text));
}

/** @param {() => Element[]} find */
function unlessAmbiguous(find) {
  try {
    return find();
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

/**
 * @param {Element} element
 * @param {Described} target
 */
function isInVirtualGrid(element, { role, cell }) {
  const table = (role === "cell" || cell) && tableAround(element);
  return table ? hasUndrawnRows(table) : false;
}

/**
 * The ways to say it, the most lasting first.
 * @param {Element} element
 * @returns {Described[]}
 */
function wordings(element) {
  const { role } = describe(element);
  const isLasting = (/** @type {string} */ text) => text.length <= LONGEST_TEXT && steady(text) === text;
  const said = role ? (namesOf(element, role)[0] ?? "") : isSmall(element, 5) ? tidy(element.textContent) : "";
  const name = isLasting(plainName(said)) ? plainName(said) : "";
  const inCell = !name || !role;
  if (!role && (!name || element.id) && !cellAround(element)) return [];
  const box = rowAround(element);
  const value = "value" in element ? tidy(String(element.value)) : "";
  const inRow = (box ? ownWordsOf(box) : []).filter((text) => isLasting(text) && text !== value).slice(0, WORDS_TRIED);
  const captions = [tidy(leadOf(element)?.data), ...surroundingsOf(element).captions]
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
    ...(ofRecord ? [] : [...captions, ...neighboursOf(element).filter(isLasting)].map((words) => [words])),
  ];
  const byName = role || (name && !element.id) ? places.map((place) => ({ role, name, in: place })) : [];
  // A button that opens a list is named by its choice, which does not last.
  const caption =
    role && !ofRecord && (!name || (role === "button" && element.ariaExpanded)) ? plainName(captionOf(element)) : "";
  const byCaption = caption && isLasting(caption) ? [{ role, name: caption, in: [] }] : [];
  return [...(inCell ? byColumn(element, role, inRow, captions) : []), ...byCaption, ...byName];
}

/**
 * The names of the buttons beside one, which is all that tells a bar of icons from another.
 * @param {Element} element
 */
function neighboursOf(element) {
  return [element.nextElementSibling, element.previousElementSibling].flatMap((other) =>
    other?.localName === "button" ? namesOf(other, "button").slice(0, 1).map(plainName) : [],
  );
}

/**
 * The ways to say it by its cell. A cell stands for its only field, which may be an editor that is not there yet.
 * @param {Element} element
 * @param {string} role
 * @param {string[]} inRow
 * @param {string[]} captions
 * @returns {Described[]}
 */
function byColumn(element, role, inRow, captions) {
  const cell = cellAround(element);
  const table = cell && tableAround(cell);
  if (!cell || !table || !isSmall(table, SEARCHED_ELEMENTS)) return [];
  const drawn = new DrawnTable(wholeOf(table));
  const placed = drawn.placedLineOf(cell);
  const column = placed && drawn.nameOfColumn(placed.cells.indexOf(cell));
  if (!column) return [];
  const controls = [...cell.querySelectorAll(CONTROL_SELECTOR)].filter(isVisible);
  const isWhole = role ? FIELD_ROLES.test(role) && controls.length === 1 : controls.length === 0 || element === cell;
  if (!isWhole && !role) return [];
  const what = isWhole ? { role: "cell", name: column } : { role, name: "", cell: column };
  const words = inRow.filter((text) => !fold(cell.textContent).includes(fold(text)) || inRow.length === 1);
  const { records } = drawn;
  // A line of a form says only what has been entered in it, which the next record's line will not.
  const fixed = placed.line.cells.filter((one) => fieldsInCell(one).length === 0).map((one) => fold(one.textContent));
  const isNamed = words.some((text) => !REMOVES.test(text) && fixed.some((said) => said.includes(fold(text))));
  const row = isNamed ? "" : placed === records.at(-1) ? "last" : placed === records[0] && !words[0] ? "first" : "";
  const places = row ? [[], ...captions.map((caption) => [caption])] : words.map((text) => [text]);
  return places.map((place) => ({ ...what, in: place, row }));
}
