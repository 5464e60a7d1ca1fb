// Gives a date to a text field: in the field's own format if that is known, and otherwise through its calendar.

import { nameOf } from "../aria/names.js";
import { controlRole } from "../aria/roles.js";
import { widgetBox } from "../aria/widgets.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { fold, printable, quote } from "../dom/text.js";
import { closest, focusedElement, parentOf } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { isTextField } from "../input/editable.js";
import { mention } from "../snapshot/controls.js";
import { calendarIn, cellOf, isBarred, pickDay, turnsTo } from "./calendar.js";
import { shownChoices } from "./choose.js";
import { formatDay, formatIn, showsDay } from "./dates.js";
import { isWritable } from "./list.js";
import { clickToOpen, Popup } from "./popup.js";
import { attempt, click, eventually, leave, press, until, write } from "./steps.js";

/** @typedef {import("./dates.js").Day} Day */
/**
 * @template [T=void]
 * @typedef {import("./steps.js").Work<T>} Work
 */

const OPENS_CALENDAR = /calendar|date|календар|дат[ауы]/i;
const CONFIRMS = /^(ok|ок|apply|done|применить|готово|выбрать)$/;
const TALLEST_FIELD = 60;
const GLANCE_MS = 150;
const OPENING_MS = 1000;
const SHOWING_MS = 400;
/** Further than this, it is quicker to learn the format from a day at hand and to type. */
const MOST_TURNS = 12;

/** @type {{start: Element, end: Element, before: Set<Element>} | null} A range whose calendar is open for its second day. */
let halfRange = null;

/** The first field of a range that has not got its second day, and so holds nothing yet. Its calendar is left. */
export function takeHalfRange() {
  const start = halfRange?.start;
  if (halfRange?.end instanceof HTMLElement) halfRange.end.blur();
  halfRange = null;
  return start;
}

/** @param {Element} field */
export function dateText(field) {
  return isTextField(field) ? printable(field.value) : shownChoices(field).join(" ");
}

/**
 * The input that a date's caption gives way to when it is clicked, if the element is such a caption.
 * @param {Element} caption
 */
export function inputBehind(caption) {
  if (closest(caption, (part) => controlRole(part) !== "")) return null;
  const box = closest(caption, (part) => part.clientHeight > TALLEST_FIELD || part.querySelector("input") !== null);
  const inputs = box && box.clientHeight <= TALLEST_FIELD ? [...box.querySelectorAll("input")] : [];
  const [input, other] = inputs.filter(isTextField);
  return input && !other && !inputs.some(isRendered) && formatOf(input) ? input : null;
}

/** @param {Element} field */
function formatOf(field) {
  const hints = [field.getAttribute("placeholder"), nameOf(field, "textbox"), field.getAttribute("title")];
  // A placeholder that is an example may be of anything, so what the field holds comes before it.
  const spelt = hints.filter((hint) => !/\d/.test(hint ?? ""));
  return [...spelt, dateText(field), ...hints].map((hint) => formatIn(hint ?? "")).find(Boolean) ?? "";
}

/**
 * The button beside a field that opens its calendar.
 * @param {Element} field
 */
function openerOf(field) {
  const around = parentOf(widgetBox(field));
  const alone = around?.querySelectorAll("input:not([type=hidden])").length === 1;
  const buttons = [...((alone ? around : widgetBox(field))?.querySelectorAll("button,[role=button],img") ?? [])];
  return buttons.find((button) => {
    const name = nameOf(button, "button");
    const opens =
      button.ariaHasPopup === "dialog" || (OPENS_CALENDAR.test(name) && !/clear|очист|удал|update/i.test(name));
    return opens && isRendered(button) && !button.matches("form button:not([type=button])");
  });
}

/**
 * A calendar that is open already would not be seen to appear, and its field would pass for one of plain text.
 * @param {Element} field
 */
async function leaveOpenCalendar(field) {
  const around = new Popup(field);
  around.before = new Set();
  if (!calendarIn(around)) return;
  await leave();
  await until(() => !calendarIn(around), OPENING_MS);
}

/**
 * @param {Element} field
 * @param {Day} date
 * @param {string} given
 * @returns {Work<import("./steps.js").Ending>}
 */
export async function* setDate(field, date, given) {
  const endsRange = halfRange?.end === field && focusedElement() === field;
  if (!endsRange) await leaveOpenCalendar(field);
  const popup = new Popup(field);
  const old = dateText(field);
  if (halfRange && endsRange) {
    popup.before = halfRange.before;
    halfRange = null;
  } else yield* clickToOpen(popup, closest(field, isRendered) ?? field);
  try {
    const format = yield* deliver(popup, date, given);
    if (format !== null && !(yield* eventually(() => showsDay(dateText(field), date, format), SHOWING_MS))) {
      throw new Failure(
        "not_actionable",
        `${mention(field)} did not take ${quote(given)}. See whether the page says why.`,
      );
    }
    return { reading: format === null ? null : dateText(field) };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (dateText(field) !== old && isWritable(field)) yield* attempt(write("enter", field, /\d/.test(old) ? old : ""));
    yield* popup.close();
    error.message +=
      dateText(field) === old ? " It keeps its old value." : ` It now holds ${quote(dateText(field), 60)}.`;
    throw error;
  }
}

/**
 * @param {Popup} popup
 * @param {Day} date
 * @param {string} given
 * @returns {Work<string | null>} the field's format, "" if that is unknown, or null if it is a field for any text
 */
async function* deliver(popup, date, given) {
  const { field } = popup;
  const writable = isWritable(field);
  let format = formatOf(field);
  if (writable && format && (yield* typeDay(popup, date, format))) return format;
  let calendar = await until(() => calendarIn(popup), writable && popup.expanded() !== "true" ? GLANCE_MS : OPENING_MS);
  const opener = calendar ? null : (openerOf(field) ?? (format ? field : null));
  if (opener) {
    yield click(opener);
    calendar = await until(() => calendarIn(popup), OPENING_MS);
  }
  if (!calendar && writable && !format) {
    if (/^[_\d]{2}[/-][_\d]{2}[/-][_\d]{4}/.test(dateText(field) || (field.getAttribute("placeholder") ?? ""))) {
      const problem = "does not say whether its day or its month comes first. Give the date as the field writes it.";
      throw new Failure("bad_argument", `${mention(field)} ${problem}`);
    }
    yield write("type", field, given);
    await nextFrame();
    calendar = calendarIn(popup);
    if (!calendar && dateText(field) === given) return null;
    // A mask that shows nothing while it is empty has now shown its punctuation.
    format = formatIn(dateText(field).replace(/\d/g, "_")) || (dateText(field).includes(".") ? "DD.MM.YYYY" : "");
    if (!calendar && format) yield* typeDay(popup, date, format);
    if (calendar) format = "";
  }
  if (!calendar) {
    if (writable) return format;
    throw new Failure("not_actionable", `${mention(field)} is read-only, and a click on it opened no calendar.`);
  }
  // Only a day after the twelfth tells the day's place from the month's.
  const telling = calendar.months[0].slice(12).find((day) => !isBarred(day));
  if (writable && !format && telling && (date.time || turnsTo(calendar, date) > MOST_TURNS)) {
    yield click(cellOf(telling));
    format = await until(() => formatIn(dateText(field)), SHOWING_MS);
    // A calendar that is opened again while it closes would come back after it was seen to go.
    await popup.rest();
    if (format && (yield* typeDay(popup, date, format))) return format;
    if (!calendarIn(popup)) yield click(opener ?? field);
  }
  yield* pickDay(popup, date);
  await nextFrame();
  yield* confirm(popup);
  return format;
}

/**
 * Fields differ in what they take: its text, or only the digits of each part.
 * @param {Popup} popup
 * @param {Day} date
 * @param {string} format
 * @returns {Work<boolean>}
 */
async function* typeDay(popup, date, format) {
  const { field } = popup;
  // A field that shows a time does not take a date without one.
  const time = /\d\d:\d\d(:\d\d)?$/.exec(dateText(field))?.[0] ?? "";
  const text = formatDay(
    { ...date, time: date.time ? date.time + "00:00:00".slice(date.time.length, time.length) : time },
    format,
  );
  const shown = () => showsDay(dateText(field), date, format);
  const ways = [
    [write("enter", field, text)],
    [write("type", field, ""), press(field, "Home"), write("type", field, text.replace(/\D/g, ""), false)],
  ];
  for (const steps of ways) {
    for (const step of steps) yield* attempt(step);
    await nextFrame();
    if (!shown()) continue;
    yield* confirm(popup);
    return shown();
  }
  return false;
}

/**
 * Presses the calendar's own OK, if it waits for that, and closes it.
 * @param {Popup} popup
 * @returns {Work}
 */
async function* confirm(popup) {
  const word =
    calendarIn(popup) && popup.parts().find((part) => CONFIRMS.test(fold(part.textContent)) && !part.firstElementChild);
  const button = word && closest(word, (part) => part.matches("button,a,[role=button]"));
  if (button) yield* attempt(click(button));
  // The start of a range passes the focus to its end, and is lost if the calendar closes before that has a day.
  const end = focusedElement();
  const passedOn = end !== popup.field && isTextField(end) && !end.value && !popup.parts().includes(end);
  if (passedOn && calendarIn(popup)) halfRange = { start: popup.field, end, before: popup.before };
  else yield* popup.close();
}
