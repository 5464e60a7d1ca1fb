// Reads the values of browser_fill into the forms that inputs take.
import { Failure } from "../dom/failure.js";
import { quote } from "../dom/text.js";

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
  const value = parse(input.type, text);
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
function parse(type, text) {
  switch (type) {
    case "date":
      return date(text);
    case "time":
      return time(text);
    case "datetime-local": {
      const [day, ...rest] = text.split(/[T,\s]+/);
      if (rest.length === 0) throw badValue(text, "has no time. Write it as 2027-04-03 18:00.");
      return `${date(day)}T${time(rest.join(" "))}`;
    }
    case "month":
      return text.replace(/^(\d\d?)\.(\d{4})$/, (_, month, year) => `${year}-${two(month)}`);
    case "color":
      return colour(text);
    case "number":
    case "range":
      if (/^-?[1-9]\d{0,2},\d{3}$/.test(text)) throw badValue(text, "reads two ways. Write it as 1234 or 1.234.");
      return text.replace(/\s/g, "").replace(",", ".").replace("−", "-");
    default:
      return text;
  }
}

/** @param {string} text */
function date(text) {
  const dotted = /^(\d\d?)\.(\d\d?)\.(\d{4})$/.exec(text);
  const iso = /^(\d{4})-(\d\d?)-(\d\d?)$/.exec(text);
  const [year, month, day] = dotted?.slice(1).reverse() ?? iso?.slice(1) ?? [];
  if (year) return `${year}-${two(month)}-${two(day)}`;
  const fault = /^\d\d?[/-]\d\d?[/-]\d+$/.test(text) ? "may have the day or the month first" : "is not a date";
  throw badValue(text, `${fault}. Write it as 2027-04-03, or day first with dots, as 03.04.2027.`);
}

/** @param {string} text */
function time(text) {
  const [, hour, rest] = /^(\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)?)$/.exec(text) ?? [];
  if (!hour) throw badValue(text, "is not a time. Write it on the 24-hour clock, as 18:30.");
  return two(hour) + rest;
}

/** @param {string} text */
function colour(text) {
  const digits = /^#?([\da-f]{6}|[\da-f]{3})$/i.exec(text)?.[1];
  if (!digits) throw badValue(text, "is not a colour. Write it as #ff8800.");
  return `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
}

/** @param {string} digits */
function two(digits) {
  return digits.padStart(2, "0");
}
