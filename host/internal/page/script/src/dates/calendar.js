// Reads a calendar by its run of days and the month above it, and turns it to a day.

import { nameOf } from "../aria/names.js";
import { controlRole, isDisabled } from "../aria/roles.js";
import { Failure } from "../dom/failure.js";
import { fold, tidy } from "../dom/text.js";
import { childrenOf, closest, contains, parentOf } from "../dom/tree.js";
import { mention } from "../snapshot/controls.js";
import { monthsIn } from "../value/dates.js";
import { BACK, BY_YEAR, FORWARD } from "../value/words.js";
import { setNative } from "../widgets/native.js";
import { click, until } from "../widgets/steps.js";

/** @typedef {import("../value/dates.js").Day} Day */
/** @typedef {import("../widgets/popup.js").Popup} Popup */

/**
 * @typedef {object} Calendar
 * @property {number} first the first month on show, counted from year 0
 * @property {Element[][]} months the days of each
 * @property {Element[]} header what is drawn above the days
 */

const SHORTEST_MONTH = 28;
const TURNING_MS = 1500;
const MOST_CLICKS = 200;
const LARGEST_ARROW = 64;

/** @param {Element} element */
function ownText(element) {
  if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.label ?? "";
  if (element instanceof HTMLInputElement) return element.value;
  return tidy([...childrenOf(element)].map((node) => (node instanceof Text ? node.data : " ")).join(""));
}

/** @param {Day} date */
export function monthOf({ year, month }) {
  return year * 12 + month - 1;
}

/**
 * @param {Popup} popup
 * @returns {Calendar | null}
 */
export function calendarIn(popup) {
  const parts = popup.parts();
  /** @type {Element[][]} */
  const runs = [];
  for (const part of parts) {
    const [number, run] = [Number(/^\d\d?$/.exec(ownText(part))?.[0]), runs.at(-1)];
    // A week's number may stand between two days, and be the same as the next.
    if (run && number === run.length + 1 && !part.matches("th,[role=rowheader]")) run.push(part);
    else if (number === 1 && (!run || run.length >= SHORTEST_MONTH || run.length < 7)) runs.push([part]);
  }
  const width = (/** @type {Element[]} */ run) => new Set(run.map((day) => Math.round(centreOf(day).y / 8))).size;
  const months = runs.filter((run) => run.length >= SHORTEST_MONTH && run.length <= 31 && width(run) <= 12);
  if (months.length === 0) return null;
  // While one month slides out and the next in, they lie over each other.
  const top = months[0][0].getBoundingClientRect().top;
  const header = parts.filter((part) => part.getBoundingClientRect().bottom <= top + 1);
  const texts = header
    .map(ownText)
    .filter((text) => !/\d\d?[ .]+\p{L}{3}|\p{L}{3}\.? \d\d?(?!\d)/u.test(text.replace(/\d{4}/, "")));
  const named = texts.flatMap(monthsIn);
  const year = /(?<!\d)\d{4}(?!\d)/.exec(texts.join(" "));
  if (!year || named.length === 0) return null;
  const first = Number(year[0]) * 12 + named[0] - 1;
  const inOrder = months.every((run, i) => run.length === new Date(0, first - 1900 * 12 + i + 1, 0).getDate());
  return inOrder && named.length >= Math.min(months.length, 2) ? { first, months, header } : null;
}

/** @param {Element} element */
function centreOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * The arrows that turn the calendar one way: that for a month, and that for a year if there is one.
 * @param {Calendar} calendar
 * @param {boolean} forward
 */
function arrowsOf({ header, months }, forward) {
  const pressable = header.filter((part) => {
    const pointer = (/** @type {Element | null} */ of) => of && getComputedStyle(of).cursor === "pointer";
    return (
      /^(button|link)$/.test(controlRole(part)) || part.localName === "a" || (pointer(part) && !pointer(parentOf(part)))
    );
  });
  const outermost = pressable.filter((part) => !pressable.some((other) => other !== part && contains(other, part)));
  const name = (/** @type {Element} */ part) => nameOf(part, "button");
  const named = outermost.filter((part) => (forward ? FORWARD : BACK).test(name(part)));
  const xs = months.flat().map((day) => centreOf(day).x);
  const middle = (Math.min(...xs) + Math.max(...xs)) / 2;
  const bare = outermost.filter(
    (part) => !/[\p{L}\p{N}]/u.test(part.textContent ?? "") && part.getBoundingClientRect().width <= LARGEST_ARROW,
  );
  const onSide = bare.filter((part) => centreOf(part).x > middle === forward);
  // Where both arrows stand on one side, the later one goes forward.
  const paired = bare.length === 2 ? [bare[forward ? 1 : 0]] : onSide;
  const arrows = named.length > 0 ? named : paired;
  arrows.sort((a, b) => Math.abs(centreOf(a).x - middle) - Math.abs(centreOf(b).x - middle));
  const byYear = arrows.find((part) => BY_YEAR.test(name(part))) ?? arrows[1];
  return { byMonth: arrows.find((part) => part !== byYear), byYear };
}

/**
 * How many clicks the calendar is from a day.
 * @param {Calendar} calendar
 * @param {Day} date
 */
export function turnsTo(calendar, date) {
  const distance = Math.abs(monthOf(date) - calendar.first);
  if (calendar.header.filter((part) => part.localName === "select").length > 1) return 1;
  return arrowsOf(calendar, true).byYear ? Math.floor(distance / 12) + (distance % 12) : distance;
}

/**
 * @param {Element} day
 * @returns {Element} what takes the click
 */
export function cellOf(day) {
  const cell = closest(day, (part) => part.matches("a,button,td,[role=gridcell],[role=button]"));
  return cell && tidy(cell.textContent).length < 20 ? cell : day;
}

/** @param {Element} day */
export function isBarred(day) {
  const { cursor, pointerEvents } = getComputedStyle(day);
  return isDisabled(cellOf(day)) || cursor === "not-allowed" || pointerEvents === "none";
}

/**
 * Turns the calendar to a day and clicks it.
 * @param {Popup} popup
 * @param {Day} date
 * @returns {import("../widgets/steps.js").Work}
 */
export async function* pickDay(popup, date) {
  /** @param {string} why */
  const refusal = (why) => new Failure("not_actionable", `the calendar of ${mention(popup.field)} ${why}.`);
  const visited = new Set();
  for (let calendar = await until(() => calendarIn(popup), TURNING_MS); calendar; ) {
    const { first, months } = calendar;
    const distance = monthOf(date) - first;
    const day = months[distance]?.[date.day - 1];
    if (day && isBarred(day)) throw refusal("does not allow that day");
    if (day) return yield click(cellOf(day));
    if (visited.has(first) || turnsTo(calendar, date) > MOST_CLICKS) break;
    visited.add(first);
    if (!jump(calendar, date)) {
      const { byMonth, byYear } = arrowsOf(calendar, distance > 0);
      const arrow = Math.abs(distance) > 6 && byYear && !isDisabled(byYear) ? byYear : byMonth;
      if (!arrow || isDisabled(arrow)) break;
      yield click(arrow);
    }
    const turned = () =>
      [calendarIn(popup)].find((now) => now && now.first !== first && now.months.length === months.length);
    calendar = (await until(turned, TURNING_MS)) ?? null;
  }
  throw refusal("could not be turned to that month");
}

/**
 * Sets the year or else the month in a calendar that has selects for them, and says whether it did.
 * @param {Calendar} calendar
 * @param {Day} date
 */
function jump({ header }, { year, month }) {
  const options = header.flatMap((part) => (part instanceof HTMLSelectElement ? [...part.options] : []));
  const option = [
    options.find(({ label }) => fold(label) === String(year)),
    options.find(({ label }) => monthsIn(label)[0] === month),
  ].find((found) => found && !found.selected);
  const select = option?.closest("select");
  if (option && select) setNative(select, option.label);
  return Boolean(option);
}
