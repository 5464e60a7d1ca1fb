// Dates as people write them, in Russian and English, and the formats that fields ask for.

import { fold } from "../dom/text.js";

/** @typedef {{year: number, month: number, day: number, time: string}} Day time is "", or like "09:30" */

/** @typedef {string} Format such as "DD.MM.YYYY"; D and M have no leading zero */

const MONTHS = [
  "январь января january",
  "февраль февраля february",
  "март марта march",
  "апрель апреля april",
  "май мая may",
  "июнь июня june",
  "июль июля july",
  "август августа august",
  "сентябрь сентября september",
  "октябрь октября october",
  "ноябрь ноября november",
  "декабрь декабря december",
];
const TIME = /[t,\s]+(\d\d?):(\d\d(?::\d\d)?)$/;
const PATTERN = /(?<!\p{L})(d{1,2}|m{1,2}|y{2,4})([./-]) ?(d{1,2}|m{1,2})\2 ?(d{1,2}|y{2,4})(?!\p{L})/u;

/**
 * The months that a text names, from 1.
 * @param {string} text
 */
export function monthsIn(text) {
  const words = fold(text).match(/\p{L}{3,}/gu) ?? [];
  return words.map((word) => MONTHS.findIndex((names) => ` ${names}`.includes(` ${word}`)) + 1).filter(Boolean);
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
  const clock = TIME.exec(fold(given));
  const text = fold(given).replace(TIME, "");
  const numbers = numbersIn(text);
  let parts = null;
  if (/^\d{4}-\d\d?-\d\d?$/.test(text)) parts = numbers;
  else if (/^\d\d?\.\d\d?\.\d{4}$/.test(text)) parts = numbers.reverse();
  else if (/^(\d\d? \p{L}+\.?|\p{L}+\.? \d\d?),? \d{4}( ?г\.?| года)?$/u.test(text)) {
    parts = [numbers[1], monthsIn(text)[0], numbers[0]];
  }
  if (!parts?.[1]) return null;
  const [year, month, day] = parts;
  return { year, month, day, time: clock ? `${clock[1].padStart(2, "0")}:${clock[2]}` : "" };
}

/** @param {Day} day */
export function exists({ year, month, day, time }) {
  const date = new Date(year, month - 1, day);
  return date.getMonth() === month - 1 && date.getDate() === day && /^$|^([01]\d|2[0-3])(:[0-5]\d)+$/.test(time);
}

/**
 * The format that a hint spells out, or that a date or an empty mask shows beyond doubt.
 * @param {string} hint
 * @returns {Format} or ""
 */
export function formatIn(hint) {
  const text = fold(hint);
  const spelt = PATTERN.exec(text.replaceAll("д", "d").replaceAll("м", "m").replaceAll("г", "y"));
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
