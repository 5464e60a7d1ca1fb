// A cell's value beside the one that was meant, and beside the others of its column.

import { cellText, headingText } from "../content/prose.js";
import { quote } from "../dom/text.js";
import { canvasAround } from "../table/parts.js";
import { TICKED, tickOf } from "../table/ticks.js";
import { sameMeaning, visibleText } from "../value/meaning.js";
import { parse, same, truthOf } from "../value/value.js";

/**
 * Whether a cell is ticked, or null if it is no tick. A canvas's copy has a word for it.
 * @param {Element} cell
 */
export function tickIn(cell) {
  if (canvasAround(cell)) return /^(true|false)$/.test(cellText(cell)) ? cellText(cell) === "true" : null;
  return /[\p{L}\d]/u.test(headingText(cell)) ? null : tickOf(cell);
}

/** @param {Element} cell */
export function shownBy(cell) {
  const tick = tickIn(cell);
  return tick === null ? cellText(cell).trim() : tick ? TICKED : "";
}

/**
 * Whether there is nothing to change. Letter case and a code's zeros count.
 * @param {string} shown
 * @param {string} value
 */
export function isValue(shown, value) {
  if (visibleText(shown).trim() === visibleText(value).trim()) return true;
  const [has, wants] = [parse(shown), parse(value)];
  return has.kind !== "text" && wants.kind !== "text" && same(shown, value) && (has.key === wants.key || !wants.other);
}

/**
 * @param {Element} cell
 * @param {string} value
 */
export function holds(cell, value) {
  const tick = tickIn(cell);
  return tick === null ? isValue(shownBy(cell), value) : tick === truthOf(value);
}

/**
 * Whether a cell has taken a value, though it may write it in a way of its own.
 * @param {string} shown
 * @param {string} value
 */
export function means(shown, value) {
  return isValue(shown, value) || (value !== "" && sameMeaning(shown, value));
}

/**
 * The decimal mark that a number leaves no doubt of, or "".
 * @param {string} text
 */
function markOf(text) {
  const { kind, other } = parse(text);
  return (kind === "number" && !other && /\d([.,])(?:\d\d?|\d{4,})\D*$/.exec(text)?.[1]) || "";
}

/** @param {string[]} column */
function markOfColumn(column) {
  const marks = new Set(column.map(markOf).filter(Boolean));
  return marks.size === 1 ? [...marks][0] : "";
}

/**
 * Whether a sheet may take the value for text unless it is written in the sheet's way.
 * @param {string} value
 */
export function needsSpelling(value) {
  const { kind } = parse(value);
  return kind === "date" || (kind === "number" && /\d[\s.,]\d/.test(value));
}

/**
 * A number or a date as the column writes them. Where that does not tell, or it has two readings, it stays.
 * @param {string} value
 * @param {string[]} column
 */
export function spelledLike(value, column) {
  const { kind, key, other, unit } = parse(value);
  if (other || unit || !needsSpelling(value)) return value;
  if (kind === "number") {
    const mark = markOfColumn(column);
    return mark ? key.replace(".", mark) : value;
  }
  const dates = column.filter((text) => parse(text).kind === "date");
  const allAre = (/** @type {RegExp} */ form) => dates.length > 0 && dates.every((text) => form.test(text));
  if (allAre(/^\d{4}-/)) return key;
  return allAre(/^\d\d\.\d\d\./) ? key.split("-").reverse().join(".") : value;
}

/**
 * A cell that has understood a number writes it as its column does.
 * @param {string} shown
 * @param {string[]} column
 */
export function textRemark(shown, column) {
  const [own, usual] = [markOf(shown), markOfColumn(column)];
  if (!own || !usual || own === usual) return "";
  const sample = column.find(markOf) ?? "";
  return `(${quote(shown, 40)} seems to be kept as text: the column writes numbers as ${quote(sample, 40)})`;
}
