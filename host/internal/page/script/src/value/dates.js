// Dates as people write them, in Russian and English, and the formats that fields ask for.

import { fold, tidy } from "../dom/text.js";
import { monthNamed } from "../dom/words.js";
import { parse } from "./value.js";
import { FORMAT_LETTERS, RANGE_JOINT, RANGE_START } from "./words.js";

/** @typedef {{year: number, month: number, day: number, time: string}} Day time is "", or like "09:30" */

/** @typedef {string} Format such as "DD.MM.YYYY"; D and M have no leading zero */

const PATTERN = /(?<!\p{L})(d{1,2}|m{1,2}|y{2,4})([./-]) ?(d{1,2}|m{1,2})\2 ?(d{1,2}|y{2,4})(?!\p{L})/u;

/**
 * The months that a text names, from 1.
 * @param {string} text
 */
export function monthsIn(text) {
  return (fold(text).match(/\p{L}{3,}/gu) ?? []).map(monthNamed).filter(Boolean);
}

/** @param {string} text */
export function numbersIn(text) {
  return (fold(text).match(/\d+/g) ?? []).map(Number);
}

/**
 * The day that a text names beyond doubt, or null. 03/04/2027 has its day first in one country and second in another.
 * @param {string} given
 * @returns {Day | null}
 */
export function parseDay(given) {
  const { kind, key, other, time = "" } = parse(given);
  // With two digits for its year, it may as well be a version or a code.
  if (!kind.startsWith("date") || other || !/\d{4}/.test(given)) return null;
  const [year, month, day] = numbersIn(key);
  return { year, month, day, time: time.replace(/:00$/, "") };
}

/**
 * Whether a text is written as a date, and no calendar has it.
 * @param {string} given
 */
export function isImpossibleDay(given) {
  const dated = /^(\d{4}-\d\d?-\d\d?|\d\d?\.\d\d?\.\d{4}|\d\d? \p{L}+\.? \d{4})([t, ]+\d\d?:[\d:]+)?$/u;
  return dated.test(fold(given)) && !parseDay(given);
}

/**
 * The first and the last day of a period, as they are written, or null.
 * @param {string} given
 */
export function parseRange(given) {
  const ends = given
    .trim()
    .replace(RANGE_START, "")
    .replace(/^([\d.]{10})-(?=[\d.]{10}$)/, "$1 - ")
    .split(RANGE_JOINT);
  return ends.length === 2 && ends.every(parseDay) ? ends : null;
}

/**
 * The format that a hint spells out, or that a date or an empty mask shows beyond doubt.
 * @param {string} hint
 * @returns {Format} or ""
 */
export function formatIn(hint) {
  const text = fold(hint);
  const spelt = PATTERN.exec(text.replace(/./g, (letter) => Reflect.get(FORMAT_LETTERS, letter) ?? letter));
  if (spelt) return spelt[0].toUpperCase();
  const [, first, mark, second, third] = /^([\d_]{1,4})([./-])([\d_]{1,2})\2([\d_]{2,4})(?![\d_./-])/.exec(text) ?? [];
  if (!first) return "";
  if (first.length === 4) return ["YYYY", "MM", "DD"].join(mark);
  // Two digits in each place may as well be a version or a code.
  if (third.length !== 4 && mark !== "/") return "";
  const year = "Y".repeat(third.length);
  if (Number(second) > 12) return ["MM", "DD", year].join(mark);
  return mark === "." || Number(first) > 12 ? ["DD", "MM", year].join(mark) : "";
}

/**
 * @param {Day} date
 * @param {Format} format
 */
export function formatDay({ year, month, day, time }, format) {
  const text = format.replace(/D+|M+|Y+/g, (token) => {
    const number = String({ D: day, M: month, Y: year }[token[0]]);
    return token === "YY" ? number.slice(-2) : number.padStart(token.length, "0");
  });
  return time ? `${text} ${time}` : text;
}

/**
 * Whether a field's text is that day, or that period.
 * @param {string} text
 * @param {Day[]} days
 * @param {Format} format
 */
export function showsDays(text, days, format) {
  const ends = days.length > 1 ? tidy(text).split(RANGE_JOINT) : [text];
  return ends.length === days.length && days.every((day, i) => showsDay(ends[i], day, format));
}

/**
 * Whether a field's text is that day. Without a format, the day and the month may come in either order.
 * @param {string} text
 * @param {Day} date
 * @param {Format} format
 */
export function showsDay(text, { year, month, day, time }, format) {
  const [clock = ""] = /\d\d?:\d\d(:\d\d)?( ?[ap]m)?/.exec(fold(text)) ?? [];
  if (time) {
    const [hour, ...rest] = numbersIn(clock);
    const on24 = /m$/.test(clock) ? (hour % 12) + (clock.endsWith("pm") ? 12 : 0) : hour;
    if (numbersIn(time).some((number, i) => number !== ([on24, ...rest][i] ?? 0))) return false;
  }
  const numbers = numbersIn(fold(text).replace(clock, ""));
  const [named] = monthsIn(text);
  /** @param {number[]} wanted */
  const are = (...wanted) => wanted.join() === numbers.join();
  return [year, year % 100].some((shownYear) => {
    if (named) return named === month && (are(day, shownYear) || are(shownYear, day) || are(day));
    const order = (format || formatIn(text)).replace(/[^DMY]|(.)(?=\1)/g, "");
    const orders = {
      DMY: are(day, month, shownYear),
      MDY: are(month, day, shownYear),
      YMD: are(shownYear, month, day),
    };
    return Object.entries(orders).some(([name, fits]) => fits && (!order || order === name));
  });
}
