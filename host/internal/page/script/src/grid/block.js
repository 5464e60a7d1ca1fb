// A block of cells as the text that spreadsheets copy and paste.

import { Failure } from "../dom/failure.js";
import { Columns } from "../table/columns.js";
import { TableLine } from "../table/lines.js";

const CELL = /(?:"((?:[^"]|"")*[\t\n](?:[^"]|"")*)"|([^\t\n]*))(\t|\n|$)/gy;

/**
 * Quotes count only around a tab or a line break, since a name may well begin with one.
 * @param {string} text
 */
export function rowsOfText(text) {
  /** @type {string[][]} */
  const rows = [[]];
  for (const [, quoted, plain, end] of text.replace(/\r\n?/g, "\n").replace(/\n$/, "").matchAll(CELL)) {
    rows[rows.length - 1].push(plain ?? quoted.replaceAll('""', '"'));
    if (end === "") break;
    if (end === "\n") rows.push([]);
  }
  return rows;
}

/** @param {string[][]} rows */
export function textOfRows(rows) {
  const field = (/** @type {string} */ text) => (/[\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((cells) => `${cells.map(field).join("\t")}\r\n`).join("");
}

/**
 * The lines of a fill's value. A tab at the end of each only says that they are a block.
 * @param {string} value
 */
export function blockOf(value) {
  const rows = rowsOfText(value);
  const odd = rows.findIndex((cells) => cells.length !== rows[0].length);
  if (odd >= 0) {
    const counts = `line 1 has ${rows[0].length} cells, and line ${odd + 1} has ${rows[odd].length}`;
    throw new Failure("bad_argument", `${counts}. Give each line as many tabs.`);
  }
  return rows.every((cells) => cells.length === 2 && cells[1] === "") ? rows.map(([first]) => [first]) : rows;
}

/**
 * A copy's table is surer than its text, in which some sheets leave line breaks unquoted.
 * @param {import("./work.js").Copy} copy
 */
export function rowsOfCopy({ text, html }) {
  const table = new DOMParser().parseFromString(html, "text/html").querySelector("table");
  if (!table) return rowsOfText(text);
  for (const lineBreak of table.querySelectorAll("br")) lineBreak.replaceWith("\n");
  const columns = new Columns();
  const read = (/** @type {Element} */ cell) => (cell.textContent ?? "").trim();
  return [...table.rows].map((row) => columns.texts(new TableLine([row], [...row.cells]), read));
}
