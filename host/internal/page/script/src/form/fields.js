// The host's entry points for browser_fill: plan a field, set it, and read it again at the end.

import { captionOf } from "../aria/caption.js";
import { widgetBox } from "../aria/field.js";
import { periodText, setDates, takeHalfRange } from "../dates/date-field.js";
import { segmentsFor, segmentsOf, segmentsText, setSegments } from "../dates/segments.js";
import { Failure } from "../dom/failure.js";
import { isSecretField } from "../dom/secrets.js";
import { fold, quote } from "../dom/text.js";
import { focusedElement } from "../dom/tree.js";
import { editableAround, isProxy, isTextField, textIn } from "../input/editable.js";
import { listedFields } from "../input/trail.js";
import { mention } from "../snapshot/controls.js";
import { CELLS } from "../table/parts.js";
import { cellToEdit, fieldsInCell } from "../table/selection.js";
import { elementOf, idOf, refMark, watchedElement } from "../track/identity.js";
import { parseRange } from "../value/dates.js";
import { sameMeaning, visibleText } from "../value/meaning.js";
import { choose, shownChoices, suggest } from "../widgets/choose.js";
import { becameTags, notePlace, standIn } from "../widgets/field.js";
import { nativeText, setNative, wasListedBeside } from "../widgets/native.js";
import { slide, sliderValue, spin } from "../widgets/numbers.js";
import { optionsIn } from "../widgets/options.js";
import { editing, layerBy } from "../widgets/popup.js";
import { begin } from "../widgets/steps.js";
import { stateOf, tick, ticksText } from "../widgets/toggles.js";
import { fieldFor, isSearch, wayFor } from "./plan.js";

/** @typedef {import("./plan.js").How} How */

/**
 * @typedef {object} Plan
 * @property {How} how
 * @property {number} id
 * @property {string} mention
 * @property {string} value
 * @property {boolean} [unseen] a widget stands in for the field, so it cannot be pointed at
 */

const MOST_PLANNED = 300;

/** @type {Map<number, {field: Element, old: string, covered: boolean, listed?: boolean}>} Fields as they were before any input. */
const planned = new Map();
/** @type {Element | null} */
let committed = null;

/**
 * Checks a value and changes nothing.
 * @param {number} id
 * @param {string} value
 * @param {boolean} cells whether a grid's cell is edited as one
 * @returns {Plan}
 */
export function plan(id, value, cells) {
  const given = elementOf(id);
  // A cell whose edit was cut off must not lend its view to a later field.
  if (cells) editing.before = editing.plainTexts = null;
  const cell = cells ? cellToEdit(given, value, false) : null;
  if (cell) return { id: idOf(cell), mention: mention(cell), value, how: "cell", unseen: true };
  const inCell = given.matches(CELLS) ? fieldsInCell(given) : [];
  const target = fieldFor(inCell.length === 1 ? inCell[0] : given);
  try {
    const { field = target, ...rest } = wayFor(target, value);
    if (planned.size > MOST_PLANNED) planned.clear();
    notePlace(field);
    const typed = isTextField(field);
    planned.set(idOf(field), { field, old: typed ? field.value : "", covered: typed && Boolean(layerBy(field)) });
    return { id: idOf(field), mention: mentionOf(field, rest.how), value, ...rest };
  } catch (error) {
    if (error instanceof Failure && error.code === "bad_argument") {
      error.message = `${mention(target)}: ${error.message}`;
    }
    throw error;
  }
}

/**
 * @param {Element} field
 * @param {How} how
 */
function mentionOf(field, how) {
  const whole = how === "segments" ? (field.closest("[role=group]") ?? field) : field;
  const caption = whole !== field || how === "tick" ? captionOf(whole) : "";
  return caption
    ? `group ${quote(caption)} ${refMark(field)}`
    : mention(whole.ariaLabel || whole.hasAttribute("aria-labelledby") ? whole : field);
}

/**
 * Whether typing into a field that said nothing of a list has opened one.
 * @param {number} id
 */
export function listOpened(id) {
  const before = planned.get(id);
  const field = before?.field;
  if (!before || before.covered || !(field instanceof HTMLInputElement) || isSearch(field)) return false;
  const layer = focusedElement() === field ? layerBy(field) : null;
  const options = layer ? optionsIn([layer]) : [];
  // A hint or a warning is nothing to click.
  before.listed = options.some(
    ({ element, holder }) => element.matches("[role=option]") || getComputedStyle(holder).cursor === "pointer",
  );
  return before.listed;
}

/**
 * Sets a select or a picker of the browser's own.
 * @param {number} id
 * @param {string} value
 * @returns {string} what the field should now show
 */
export function set(id, value) {
  return setNative(/** @type {HTMLInputElement | HTMLSelectElement} */ (elementOf(id)), value);
}

/**
 * Starts to set a widget, and returns the first step.
 * @param {number} id
 * @param {import("./plan.js").Widget} how
 * @param {string} value
 */
export function start(id, how, value) {
  const before = planned.get(id);
  const field = before?.listed ? before.field : elementOf(id);
  const works = {
    choose: () => choose(field, value),
    suggest: () => suggest(/** @type {HTMLInputElement} */ (field), value, before?.listed ? before.old : undefined),
    date: () => setDates(field, value),
    tick: () => tick(field, value),
    segments: () => setSegments(segmentsFor(field, value), value),
    slide: () => slide(field, value),
    spin: () => spin(field, value),
  };
  return begin(works[how]());
}

/**
 * What a field shows, in the form in which its kind is compared.
 * @param {Element} field
 * @param {How} how
 * @param {string} value
 */
function readingOf(field, how, value) {
  switch (how) {
    case "toggle":
      return stateOf(field);
    case "set":
      return nativeText(/** @type {HTMLInputElement | HTMLSelectElement} */ (field));
    case "tick":
      return ticksText(field);
    case "choose":
    case "suggest":
      return shownChoices(field).join(", ");
    case "date":
      return periodText(field, parseRange(value) !== null);
    case "segments":
      return segmentsText(segmentsFor(field, value));
    case "slide":
      return String(sliderValue(field));
    default:
      if (!editableAround(field)) return shownChoices(field).join(" ");
      return isUnread(field) ? "" : textIn(field);
  }
}

/**
 * An editor that draws its own text takes the keys through a field that holds none of it.
 * @param {Element} field
 */
function isUnread(field) {
  return (
    editableAround(field) !== null && isProxy(field) && !(field instanceof HTMLInputElement && !field.checkVisibility())
  );
}

/**
 * What stands for the field with that number, if anything does.
 * @param {number} id
 */
function fieldOf(id) {
  const field = planned.get(id)?.field;
  const now = field && standIn(field);
  return now?.isConnected ? now : watchedElement(id);
}

/**
 * @param {number} id
 * @param {How} how
 */
export function read(id, how) {
  return readingOf((how === "toggle" ? watchedElement(id) : fieldOf(id)) ?? elementOf(id), how, "");
}

/** A text field reports its change only when it loses the focus. The review gives that back. */
export function commit() {
  const focused = focusedElement();
  committed = isTextField(focused) ? focused : null;
  if (isTextField(focused)) focused.blur();
}

/**
 * Reads fields again. Each must show what it did once it was set, or else mean the value that was given.
 * @param {{id: number, how: How, value: string, reading: string | null}[]} fields
 * @returns {{gone?: boolean, lost?: boolean, differs?: boolean, shows?: string}[]} shows is left out for text that is just as given
 */
export function review(fields) {
  const unfinished = takeHalfRange();
  const reviews = fields.map(({ id, how, value, reading }) => {
    const field = how === "toggle" || how === "set" ? watchedElement(id) : fieldOf(id);
    planned.delete(id);
    if (!field) return { gone: true };
    if (field === unfinished) return { lost: true, shows: "begins a range, and needs its end in the same call" };
    listedFields.set(field, how === "choose" ? widgetBox(field) : field);
    if (how === "segments") for (const { element } of segmentsOf(field)) listedFields.set(element, element);
    const now = readingOf(field, how === "suggest" && reading === null ? "type" : how, value);
    if (how === "toggle") return { lost: now !== value, shows: { true: "checked", false: "unchecked" }[now] ?? now };
    if (how === "set" && reading && wasListedBeside(field, reading)) {
      return { differs: true, shows: `added ${quote(reading, 100)} beside itself` };
    }
    const typed = how === "type" || (reading === null && isTextField(field));
    const text = field instanceof HTMLInputElement ? value.replace(/[\r\n]+$/, "").replace(/\r\n?|\n/g, " ") : value;
    if (isSecretField(field)) {
      const lost = now !== reading && !sameMeaning(now, text);
      return { lost, shows: lost ? `password, with ${[...now].length} characters` : "password, filled" };
    }
    if (typed && (visibleText(now) === visibleText(text) || isUnread(field) || becameTags(field, text))) return {};
    if (how === "type" && now === reading && !isTextField(field)) return {};
    const lost = now !== reading && !((typed || how === "spin") && sameMeaning(now, text));
    return { lost, differs: fold(now) !== fold(text), shows: `= ${quote(visibleText(now), 100)}` };
  });
  const last = committed && standIn(committed);
  if (isTextField(last) && focusedElement() === document.body) last.focus({ preventScroll: true });
  committed = null;
  return reviews;
}
