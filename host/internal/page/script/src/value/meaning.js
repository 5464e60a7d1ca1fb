// Whether a field holds what was meant, although the page may have written it its own way.

import { parse, readingsOf, same } from "./value.js";

/** An amount, with its sign and whatever unit it has. */
const AMOUNT = /^(-?) ?([\p{Sc}№]?) ?(-?)(\d(?:[\d ',.]*\d)?) ?([\p{Sc}%]|\p{L}{1,6}\.?)?$/u;

/**
 * Drops what nobody sees: direction marks, kinds of spaces and dashes, and a last line break.
 * @param {string} text
 */
export function visibleText(text) {
  return text
    .normalize()
    .replace(/[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]/g, "")
    .replace(/\r\n?/g, "\n")
    .replace(/[^\S\n\t]/g, " ")
    .replace(/[\u2010-\u2013\u2212]/g, "-")
    .replace(/\n+$/, "");
}

/**
 * A sign, a decimal separator and a line break count. A mask's punctuation, and case, do not.
 * @param {string} held
 * @param {string} wanted
 */
export function sameMeaning(held, wanted) {
  const [heldLines, wantedLines] = [held, wanted].map((text) => visibleText(text).toLowerCase().split("\n"));
  return (
    heldLines.length === wantedLines.length &&
    heldLines.every((line, i) => sameLine(line.trim(), wantedLines[i].trim()))
  );
}

/**
 * @param {string} held
 * @param {string} wanted
 */
function sameLine(held, wanted) {
  if (held === wanted) return true;
  if (wanted === "") return lettersAndDigits(held) === "" || /^\+\d{1,3}[^\p{L}\d]*$/u.test(held);
  // An hour or a day may gain or lose its zero. A longer number that has one is a code.
  if (/^\d\d?$/.test(held) && /^\d\d?$/.test(wanted)) return Number(held) === Number(wanted);
  const [has, wants] = [parse(held), parse(wanted)];
  if (/date|time/.test(wants.kind) && /date|time/.test(has.kind)) return same(held, wanted);
  const [shown, meant] = [amountIn(held), amountIn(wanted)];
  const amounts = meant ? [meant.key, meant.other] : [];
  if (shown && meant) {
    const sameUnit = !shown.unit || !meant.unit || shown.unit === meant.unit;
    return sameUnit && shown.readings.some((reading) => amounts.includes(reading));
  }
  // A field for time spent writes 1.5 hours as 1:30.
  const [, hours, minutes] = /^(\d+):([0-5]\d)$/.exec(held) ?? [];
  if (hours && amounts.some((amount) => Math.round(Number(amount) * 60) === Number(hours) * 60 + Number(minutes)))
    return true;
  if (has.kind === "number" && wants.kind === "number") return same(held, wanted);
  if (wanted.startsWith("-") !== held.startsWith("-")) return false;
  if (/\p{L}/u.test(wanted) || !/\d/.test(wanted)) {
    // A mask may add punctuation, but not inside a number, and what the text had is part of it.
    const fractions = (/** @type {string} */ text) => text.match(/\d[.,]\d/g)?.length;
    const kept = isSubsequence(wanted.replace(/\s+/g, " "), held) && fractions(held) === fractions(wanted);
    return kept && lettersAndDigits(held) === lettersAndDigits(wanted);
  }
  return meant && /[.,]/.test(wanted) ? digitGroups(held) === digitGroups(wanted) : sameDigits(held, wanted);
}

/**
 * A number with any unit. Its readings are all that a field may mean by it, as 1.500 where points part thousands.
 * @param {string} text
 */
function amountIn(text) {
  const [, minus, before, inner, digits, after = ""] = AMOUNT.exec(text) ?? [];
  const value = parse(`${minus || inner}${digits}`);
  if (value.kind !== "number") return null;
  const sign = value.key.startsWith("-") ? "-" : "";
  const unit = parse(`1${before || after}`).unit || before || after.replace(".", "");
  return { ...value, unit, readings: readingsOf(digits).flatMap((plain) => (plain ? sign + plain : [])) };
}

/**
 * A phone's mask may bring the country's code, in place of the 8 that Russians dial too.
 * @param {string} held
 * @param {string} wanted
 */
function sameDigits(held, wanted) {
  const [has, wants] = [held, wanted].map(lettersAndDigits);
  if (has === wants) return true;
  if (!held.startsWith("+") || wanted.startsWith("+")) return false;
  const code = /^\+(\d{1,3})\D/.exec(held)?.[1] ?? "7";
  return has === code + wants || (code === "7" && wants.length === 11 && has === wants.replace(/^8/, "7"));
}

/**
 * Other ways to give a value to a field that has garbled it: whole, with the other decimal separator, or as a phone's own digits.
 * @param {string} text
 */
export function spellings(text) {
  const all = [text];
  if (/^-?[\d ]+[.,]\d+$/.test(text) && !parse(text).other) {
    all.push(text.replaceAll(" ", "").replace(/[.,]/, (point) => (point === "." ? "," : ".")));
  } else if (/^[+\d][\d ()-]+$/.test(text)) {
    all.push(text.replace(/^(\+7|8(?=(\D*\d){10}$)|\+\d{1,3}(?=\D))/, "").replace(/\D/g, ""));
  }
  return [...new Set(all)];
}

/** @param {string} text */
function lettersAndDigits(text) {
  return text.replace(/[^\p{L}\p{N}]/gu, "");
}

/** @param {string} text */
function digitGroups(text) {
  return text.match(/[\p{L}\d]+/gu)?.join();
}

/**
 * @param {string} part
 * @param {string} whole
 */
function isSubsequence(part, whole) {
  let matched = 0;
  for (let i = 0; i < whole.length; i++) if (whole[i] === part[matched]) matched++;
  return matched === part.length;
}
