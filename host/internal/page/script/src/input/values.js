// Reads the values of browser_fill into the forms that inputs take.
import { Failure } from "../dom/failure.js";
import { quote } from "../dom/text.js";
import { formatDay, parseDay } from "../value/dates.js";
import { parse } from "../value/value.js";

/**
 * @param {string} value
 * @param {string} why
 */
export function badValue(value, why) {
  return new Failure("bad_argument", `${quote(value, 60)} ${why}`);
}

/**
 * @param {HTMLInputElement} input
 * @param {string} given
 */
export function valueFor(input, given) {
  const text = given.trim();
  if (text === "" && !/range|color/.test(input.type)) return "";
  const value = spell(input.type, text);
  // A spare input knows the calendar and the limits as well as the real one does.
  const spare = document.createElement("input");
  spare.type = input.type === "range" ? "number" : input.type;
  spare.min = input.min || (input.type === "range" ? "0" : "");
  spare.max = input.max || (input.type === "range" ? "100" : "");
  spare.value = value;
  if (spare.value === "") throw badValue(given, `is not a possible ${input.type}.`);
  if (spare.validity.rangeUnderflow) throw badValue(given, `is below the field's minimum, ${quote(spare.min, 40)}.`);
  if (spare.validity.rangeOverflow) throw badValue(given, `is above the field's maximum, ${quote(spare.max, 40)}.`);
  return spare.value;
}

/**
 * @param {string} type
 * @param {string} text
 */
function spell(type, text) {
  switch (type) {
    case "date":
    case "datetime-local": {
      const day = dayOf(text);
      if (type !== "date" && !day.time) throw badValue(text, "has no time. Write it as 2027-04-03 18:00.");
      if (type === "date" && /[1-9]/.test(day.time))
        throw badValue(text, "has a time, and the field takes only a date.");
      return formatDay(type === "date" ? { ...day, time: "" } : day, "YYYY-MM-DD");
    }
    case "time":
      return timeOf(text);
    case "month":
      return text.replace(/^(\d\d?)\.(\d{4})$/, (_, month, year) => `${year}-${month.padStart(2, "0")}`);
    case "color":
      return colour(text);
    case "number":
    case "range":
      // Zeros at either end stay, since they may be a code's or the currency's.
      return /^-?\d*\.?\d+(e[-+]?\d+)?$/i.test(text) ? text : numberOf(text);
    default:
      return text;
  }
}

/**
 * A number as programs write it.
 * @param {string} text
 */
export function numberOf(text) {
  const { kind, key, other } = parse(text.trim().replace(/^0+(?=\d)/, ""));
  if (kind !== "number") throw badValue(text, "is not a number.");
  if (other) throw badValue(text, "reads two ways. Write it as 1234 or 1.234.");
  const zeros = /[.,](\d+)$/.exec(text.trim())?.[1] ?? "";
  return key.includes(".") && zeros.startsWith(key.split(".")[1]) ? `${key.split(".")[0]}.${zeros}` : key;
}

/** @param {string} text */
export function dayOf(text) {
  const day = parseDay(text);
  if (day) return day;
  const fault = parse(text).other ? "may have the day or the month first" : "is not a possible date";
  throw badValue(text, `${fault}. Write it as 2027-04-03, or day first with dots, as 03.04.2027.`);
}

/** @param {string} text */
export function timeOf(text) {
  const { kind, key } = parse(text);
  if (kind !== "time") throw badValue(text, "is not a time. Write it on the 24-hour clock, as 18:30.");
  return key.replace(/:00$/, "");
}

/** @param {string} text */
function colour(text) {
  const digits = /^#?([\da-f]{6}|[\da-f]{3})$/i.exec(text)?.[1];
  if (!digits) throw badValue(text, "is not a colour. Write it as #ff8800.");
  return `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
}
