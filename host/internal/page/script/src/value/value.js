// What a text means: an exact decimal, a date, a time, yes or no, or itself. It is the twin of the Go package
// internal/value, and the same examples test both.

import { fold } from "../dom/text.js";
import { monthNamed } from "../dom/words.js";
import { BEFORE_TIME, CURRENCIES, DATE_FILLER, NO, TICKED, UNTICKED, WEEKDAY, YEAR_SIGN, YES } from "./words.js";

/**
 * @typedef {object} Value
 * @property {"text" | "number" | "date" | "time" | "date and time" | "yes/no"} kind
 * @property {string} key the same for all ways of writing it: -1500.5, 2026-12-31, 2026-12-31T23:59:00 or true
 * @property {string} [other] the key of a second reading, which 1,500 and 01/02/2026 have
 * @property {string} [unit]
 * @property {string} [time] as 09:30:00, also where that is midnight
 */

const CLOCK = /(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\.?)?( ?(?:z|utc|[-+]\d\d:?\d\d))?$/;

/**
 * @param {string} written
 * @returns {Value}
 */
export function parse(written) {
  const text = fold(written)
    .replace(/[\p{Pd}−]/gu, "-")
    .replaceAll("’", "'");
  if (YES.test(text) || NO.test(text)) return { kind: "yes/no", key: String(YES.test(text)) };
  return parseNumber(text) ?? parseMoment(text) ?? { kind: "text", key: textKey(text) };
}

/**
 * Whether two texts have one key, and do not name different units. One with two readings is the same as either.
 * @param {string} one
 * @param {string} other
 */
export function same(one, other) {
  const [a, b] = [parse(one), parse(other)];
  if (a.unit && b.unit && a.unit !== b.unit) return false;
  return a.key === b.key || (a.other ?? a.key) === (b.other ?? b.key);
}

/**
 * What a text says of a checkbox, or null. A blank means no.
 * @param {string} text
 */
export function truthOf(text) {
  const { key } = parse(text);
  if (key === "true" || TICKED.test(key)) return true;
  return key === "false" || UNTICKED.test(key) ? false : null;
}

/** @param {string} text */
function textKey(text) {
  const digits = /^[\d ()+-]+$/.test(text) ? text.replace(/\D/g, "") : "";
  if (digits.length >= 10 || (digits && digits === text)) return digits.replace(/^0+(?=\d)/, "");
  return text.replace(/[«»“”„]/g, '"').replace(/(?<!\d) | (?!\d)/g, "");
}

/**
 * @param {string} text
 * @returns {Value | null}
 */
function parseNumber(text) {
  const [, lead, amount, tail] = /^(\D*?)((?:(?<=^-?)\.)?\d(?:.*\d)?)(\D*)$/.exec(text) ?? [];
  if (!amount) return null;
  const bracketed = lead.startsWith("(") && tail.includes(")");
  const trailing = tail === "-" && /[.,]/.test(amount);
  // A long number with a plus is a phone's.
  const sign = bracketed ? /^\(/ : /^\d{10,}$/.test(amount + tail) ? /-/ : /-|^\+/;
  const [before, after] = [lead.replace(sign, ""), trailing ? "" : tail.replace(bracketed ? ")" : "", "")];
  const named = (before + after).trim();
  const unit = CURRENCIES.find(([, names]) => names.test(named))?.[0] ?? named;
  if (!/^[\p{Sc}%]?$/u.test(unit) || (before.trim() && (after.trim() || /^[%р]$/.test(named)))) return null;
  const minus = bracketed || trailing || lead.includes("-") ? "-" : "";
  const [comma, point] = readingsOf(amount).map((plain) => plain && (plain === "0" ? plain : minus + plain));
  // A lone 1.500 is one and a half, as programs write it.
  const key = amount.includes(",") ? comma || point : point || comma;
  return key ? { kind: "number", key, unit, other: point && point !== key ? point : undefined } : null;
}

/**
 * Digits with their marks, read with a decimal comma and with a decimal point. One that does not fit is "".
 * @param {string} amount
 */
export function readingsOf(amount) {
  const [, first, rest = "", power] = /^(\d)(?:[.,](\d+))?e([-+]\d{1,3})$/.exec(amount) ?? [];
  // Where zeros would stand for digits that a spreadsheet dropped, it is no number.
  if (power && Number(power) <= Math.max(6, rest.length)) {
    return [
      "",
      Number(`${first}.${rest}e${power}`).toLocaleString("en", { maximumFractionDigits: 20, useGrouping: false }),
    ];
  }
  const ways = [
    /^(\d*|\d{1,3}([. '])\d{3}(?:\2\d{3})*)(?:,(\d+))?$/,
    /^(\d*|\d{1,3}([, '])\d{3}(?:\2\d{3})*)(?:\.(\d+))?$/,
  ];
  return ways.map((way) => {
    const [, whole, , fraction = ""] = way.exec(amount) ?? [];
    if (whole === undefined || /^0./.test(whole)) return "";
    return `${whole.replace(/\D/g, "") || 0}.${fraction}`.replace(/\.?0*$/, "");
  });
}

/**
 * @param {string} text
 * @returns {Value | null}
 */
function parseMoment(text) {
  const clock = CLOCK.exec(text.replace(/^\d\d?:\d\d-\d\d:\d\d$/, ""));
  let time;
  if (clock) {
    const [, hours, minutes, seconds = "00", half] = clock;
    if (Number(hours) > (half ? 12 : 23) || Number(minutes) > 59 || Number(seconds) > 59) return null;
    const hour = half ? (Number(hours) % 12) + (half === "p" ? 12 : 0) : hours;
    time = `${String(hour).padStart(2, "0")}:${minutes}:${seconds}`;
    if (clock.index === 0) return { kind: "time", key: time, time };
  }
  const day = clock ? text.slice(0, clock.index).replace(BEFORE_TIME, "") : text;
  const tail = time && time !== "00:00:00" ? `T${time}` : "";
  const [key, other] = new Set(daysIn(day.replace(YEAR_SIGN, "")).flatMap((date) => (date ? date + tail : [])));
  return key ? { kind: time ? "date and time" : "date", key, other, time } : null;
}

/**
 * The days that a text may be, the Russian reading first.
 * @param {string} text
 */
function daysIn(text) {
  const [, a, mark, b, c] = /^(\d+)([./-])(\d+)\2(\d+)$/.exec(text) ?? [];
  if (a?.length === 4) return [dateOf(a, b, c)];
  // 1.2.10 is a version, and 12-05-26 a phone.
  if (c?.length === 2 && (mark === "-" || (mark === "." && b.length === 1))) return [];
  if (a) return mark === "." ? [dateOf(c, b, a)] : [dateOf(c, b, a), dateOf(c, a, b)];
  const spelt = text.replace(WEEKDAY, "").replace(DATE_FILLER, "");
  const { day, month, year } =
    (
      /^[«"]?(?<day>\d\d?)[»"]?[ ./-](?<month>\p{L}{3,})\.?,?[ ./-](?<year>\d\d|\d{4})$/u.exec(spelt) ??
      /^(?<month>\p{L}{3,})\.? (?<day>\d\d?),? (?<year>\d{4})$/u.exec(spelt)
    )?.groups ?? {};
  return day ? [dateOf(year, String(monthNamed(month)), day)] : [];
}

/**
 * It is "" for a day that no calendar has.
 * @param {string} year
 * @param {string} month
 * @param {string} day
 */
function dateOf(year, month, day) {
  // As Windows does, from 1950 to 2049.
  const full = year.length === 2 ? 1950 + ((Number(year) + 50) % 100) : year;
  const date = `${full}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`;
  return /^[1-9]\d{3}-\d\d-\d\d$/.test(date) && new Date(date).toJSON()?.startsWith(date) ? date : "";
}
