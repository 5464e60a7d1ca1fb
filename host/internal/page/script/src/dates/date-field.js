// Gives a date to a text field: in the field's own format if that is known, and otherwise through its calendar.

import { captionOf } from "../aria/caption.js";
import { widgetBox } from "../aria/field.js";
import { nameOf } from "../aria/names.js";
import { controlRole } from "../aria/roles.js";
import { hasFrame } from "../aria/unmarked-selects.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { fold, printable, quote, tidy } from "../dom/text.js";
import { closest, focusedElement, parentOf } from "../dom/tree.js";
import { isRendered, SHOWN, visibilityInPage } from "../dom/visibility.js";
import { isTextField } from "../input/editable.js";
import { mention } from "../snapshot/controls.js";
import { formatDay, formatIn, parseDay, parseRange, showsDays } from "../value/dates.js";
import { CALENDAR, CONFIRMS, PERIOD_END, REMOVES } from "../value/words.js";
import { shownChoices } from "../widgets/choose.js";
import { fieldsIn } from "../widgets/field.js";
import { isWritable } from "../widgets/list.js";
import { setNative } from "../widgets/native.js";
import { clickToOpen, editing, Popup } from "../widgets/popup.js";
import { attempt, click, eventually, leave, OPENING_MS, press, SHOWING_MS, until, write } from "../widgets/steps.js";
import { calendarIn, cellOf, isBarred, pickDay, turnsTo } from "./calendar.js";

/** @typedef {import("../value/dates.js").Day} Day */
/**
 * @template [T=void]
 * @typedef {import("../widgets/steps.js").Work<T>} Work
 */

const TALLEST_FIELD = 60;
const GLANCE_MS = 150;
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
  if (isTextField(field)) return printable(field.value);
  return takesDigits(field) ? tidy(field.textContent) : shownChoices(field).join(" ");
}

/**
 * What a field shows, with the field for its end if it is given a period.
 * @param {Element} field
 * @param {boolean} isPeriod
 */
export function periodText(field, isPeriod) {
  return [field, (isPeriod && endOf(field)) || []].flat().map(dateText).join(" — ");
}

/**
 * Whether a field has no input, and takes the digits of its date as keys.
 * @param {Element} field
 */
export function takesDigits(field) {
  return field.matches("[role=textbox][tabindex]:not(:read-write)") && !field.querySelector("input:not([type=hidden])");
}

/**
 * The field for the end of the period that a field begins, if there is one.
 * @param {Element} start
 */
export function endOf(start) {
  const line = closest(start, (box) => fieldsIn(box).length > 1);
  const [first, end, other] = line ? fieldsIn(line) : [];
  if (!line || first !== start || other || line.clientHeight > TALLEST_FIELD) return null;
  const name = nameOf(end, "textbox") || captionOf(end);
  const shared =
    closest(line, (box) => box.role === "group")?.contains(line) ||
    (widgetBox(end) === end && !hasFrame(getComputedStyle(end)));
  return shared || !name || PERIOD_END.test(name) || name === nameOf(start, "textbox") ? end : null;
}

/**
 * A date, or a period in one field or in two.
 * @param {Element} field
 * @param {string} given
 * @returns {Work<import("../widgets/steps.js").Ending>}
 */
export async function* setDates(field, given) {
  const texts = parseRange(given) ?? [given];
  const days = texts.map((text) => /** @type {Day} */ (parseDay(text)));
  const end = days.length > 1 && endOf(field);
  const calendar = field.getAttribute("aria-controls");
  if (!end || (calendar && calendar === end.getAttribute("aria-controls"))) return yield* setDate(field, days, given);
  // A start that lies after the old end may be refused, or may push the end along.
  const ends = [field, end];
  const oldEnd = parseDay(dateText(end));
  const endFirst = oldEnd && formatDay(oldEnd, "YYYYMMDD") < formatDay(days[0], "YYYYMMDD") && !halfRange;
  const wrong = () => ends.filter((one, i) => !showsDays(dateText(one), [days[i]], formatOf(one)));
  for (const i of endFirst && takesDigits(end) ? [1, 0] : [0, 1]) yield* setDate(ends[i], [days[i]], texts[i]);
  const reading = periodText(field, true);
  if (wrong().length === 0) return { reading };
  throw new Failure("not_actionable", `${mention(field)} and its end hold ${quote(reading)}, not ${quote(given)}.`);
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
export function formatOf(field) {
  if (takesDigits(field) && /^\W*\.\W*\.\W*$/.test(dateText(field))) return "DD.MM.YYYY";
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
    const opens = button.ariaHasPopup === "dialog" || (CALENDAR.test(name) && !REMOVES.test(name));
    return opens && isRendered(button) && !button.matches("form button:not([type=button])");
  });
}

/**
 * A field may have the browser's own picker for its calendar. It then writes the date in its own format by itself.
 * @param {Element} field
 * @param {Day} day
 * @returns {Work<boolean>}
 */
async function* pickNatively(field, day) {
  const inputs = [...(parentOf(widgetBox(field))?.querySelectorAll("input") ?? [])].filter((input) => input !== field);
  const [picker] = inputs;
  if (inputs.length !== 1 || !/^date(time-local)?$/.test(picker.type) || !isWritable(field)) return false;
  // One that shows its own value is another field.
  if (visibilityInPage(picker) === SHOWN && picker.tabIndex >= 0) return false;
  const date = formatDay({ ...day, time: "" }, "YYYY-MM-DD");
  // The text before it must be taken first, or the page would draw its form anew without that.
  await leave();
  setNative(picker, picker.type === "date" ? date : `${date}T${day.time || "00:00"}`);
  return yield* eventually(() => showsDays(dateText(field), [day], formatOf(field)), SHOWING_MS);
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
 * @param {Day[]} days
 * @param {string} given
 * @returns {Work<import("../widgets/steps.js").Ending>}
 */
async function* setDate(field, days, given) {
  const picked = days.length === 1 && (yield* pickNatively(field, days[0]));
  if (picked) return { reading: dateText(field) };
  const endsRange = halfRange?.end === field && focusedElement() === field;
  if (!endsRange && !editing.before) await leaveOpenCalendar(field);
  const popup = new Popup(field);
  const old = dateText(field);
  if (halfRange && endsRange) {
    popup.before = halfRange.before;
    halfRange = null;
  } else yield* clickToOpen(popup, closest(field, isRendered) ?? field);
  try {
    const format = yield* deliver(popup, days, given);
    const shown = () => periodText(field, days.length > 1);
    if (format !== null && !(yield* eventually(() => showsDays(shown(), days, format), SHOWING_MS))) {
      throw new Failure(
        "not_actionable",
        `${mention(field)} did not take ${quote(given)}. See whether the page says why.`,
      );
    }
    return { reading: format === null ? null : shown() };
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
 * @param {Day[]} days
 * @param {string} given
 * @returns {Work<string | null>} the field's format, "" if that is unknown, or null if it is a field for any text
 */
async function* deliver(popup, days, given) {
  const { field } = popup;
  const [date] = days;
  const writable = isWritable(field) && !(days.length > 1 && endOf(field));
  let format = formatOf(field);
  if ((writable || takesDigits(field)) && format && (yield* typeDay(popup, days, format))) return format;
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
    if (!calendar && format) yield* typeDay(popup, days, format);
    if (calendar) format = "";
  }
  if (!calendar) {
    if (writable) return format;
    throw new Failure("not_actionable", `${mention(field)} is read-only, and a click on it opened no calendar.`);
  }
  // Only a day after the twelfth tells the day's place from the month's.
  const telling = calendar.months[0].slice(12).find((day) => !isBarred(day));
  if (writable && !format && telling && days.length === 1 && (date.time || turnsTo(calendar, date) > MOST_TURNS)) {
    yield click(cellOf(telling));
    format = await until(() => formatIn(dateText(field)), SHOWING_MS);
    // A calendar that is opened again while it closes would come back after it was seen to go.
    await popup.rest();
    if (format && (yield* typeDay(popup, days, format))) return format;
    if (!calendarIn(popup)) yield click(opener ?? field);
  }
  for (const day of days) {
    yield* pickDay(popup, day);
    await nextFrame();
  }
  yield* confirm(popup);
  return format;
}

/**
 * Fields differ in what they take: its text, or only the digits of each part.
 * @param {Popup} popup
 * @param {Day[]} days
 * @param {string} format
 * @returns {Work<boolean>}
 */
async function* typeDay(popup, days, format) {
  const { field } = popup;
  // A field that shows a time does not take a date without one.
  const time = /\d\d:\d\d(:\d\d)?$/.exec(dateText(field))?.[0] ?? "";
  const hint = `${dateText(field)} ${field.getAttribute("placeholder")}`;
  const text = days
    .map((day) =>
      formatDay({ ...day, time: day.time ? day.time + "00:00:00".slice(day.time.length, time.length) : time }, format),
    )
    .join(/ [-–—~] /.exec(hint)?.[0] ?? " - ");
  const shown = () => showsDays(dateText(field), days, format);
  if (isTextField(field)) {
    yield* attempt(write("enter", field, text));
    await nextFrame();
  }
  if (!shown()) yield* typeDigits(field, text.replace(/\D/g, ""));
  if (!shown()) return false;
  yield* confirm(popup);
  return shown();
}

/**
 * A field that is edited by parts moves on to the next only when it is drawn, so each key gets a frame.
 * @param {Element} field
 * @param {string} digits
 * @returns {Work}
 */
async function* typeDigits(field, digits) {
  // In an input, Home may set the part to its least value.
  yield* attempt(isTextField(field) ? write("type", field, "") : press(field, "Home"));
  await nextFrame();
  const selection = () => (isTextField(field) ? [field.selectionStart, field.selectionEnd].join() : "");
  for (let left = digits.length * 2, from = ""; left > 0 && selection() !== from; left--) {
    from = selection();
    yield* attempt(press(field, "ArrowLeft"));
    await nextFrame();
    await until(() => selection() !== from, GLANCE_MS);
  }
  for (const digit of digits) {
    await nextFrame();
    yield* attempt(write("type", field, digit, false));
    await nextFrame();
  }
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
