// What a snapshot writes of grids beyond their markup. A document is sent this only once a walk has met one.

import { listenerNews } from "../aria/clickable.js";
import { hasUndrawnRows, Survey } from "../content/virtual.js";
import { printable, tidy } from "../dom/text.js";
import { SHOWN } from "../dom/visibility.js";
import { grids, named } from "../snapshot/outline.js";
import { Columns } from "../table/columns.js";
import { linesOf } from "../table/lines.js";
import { isRow, TABLES } from "../table/parts.js";
import { sheetOn } from "../table/sheet.js";
import { splitLinesOf } from "../table/split.js";
import { allTables } from "../targets/cells.js";

/** @import { Outline, Place } from "../snapshot/outline.js" */

const MANY_ROWS = 10;
const SHEET_NOTE =
  '(a spreadsheet: browser_read with format csv reads it; cell "B7" or cell "A1:E9" is a target to read or fill)';

/** @type {WeakMap<Outline, Set<Element>>} The parts of the rows that a walk has written whole. */
const written = new WeakMap();

export function join() {
  grids.write = write;
  // Lines that were kept from before are of the markup alone.
  listenerNews.count++;
}

/**
 * @param {Outline} outline
 * @param {Element} element a canvas, or what has the role of a table or of a part of one
 * @param {Place} place
 * @returns {boolean} whether it has been written, and its content is not to be walked
 */
function write(outline, element, place) {
  if (place.row) return false;
  if (written.get(outline)?.has(element)) return true;
  if (element.localName === "canvas") return writeCanvas(outline, element, place);
  if (!element.matches(TABLES)) return false;
  writeCount(outline, element, place);
  if (splitLinesOf(element).size > 0 && !isRow(element)) writeRows(outline, element, place);
  return false;
}

/**
 * @param {Outline} outline
 * @param {Element} table
 * @param {Place} place
 */
function writeCount(outline, table, place) {
  const count = Number(table.ariaRowCount);
  if (count > MANY_ROWS) outline.ownLine(`${named(table.role ?? "", table)} (${count} rows in all)`, table, place);
  else if (hasUndrawnRows(table))
    outline.ownLine(`${named(table.role ?? "", table)} (more rows than are drawn)`, table, place);
}

/**
 * @param {Outline} outline
 * @param {Element} table
 * @param {Place} place
 */
function writeRows(outline, table, place) {
  const parts = written.get(outline) ?? new Set();
  written.set(outline, parts);
  const depth = outline.stack.length;
  for (const line of linesOf(table)) {
    if (parts.has(line.row) || !table.contains(line.row)) continue;
    const inRow = { ...place, row: table };
    outline.endLine();
    for (const cell of line.cells) {
      outline.open(cell, SHOWN, inRow);
      outline.run(() => outline.stack.length <= depth);
    }
    outline.endRow(line.row, inRow);
    for (const part of line.parts) parts.add(part);
  }
}

/**
 * @param {Outline} outline
 * @param {Element} canvas
 * @param {Place} place
 */
function writeCanvas(outline, canvas, place) {
  const table = canvas.querySelector(TABLES);
  if (!table && !sheetOn(canvas)) return false;
  outline.ownLine(table ? named("canvas", canvas) : `${named("canvas", canvas)} ${SHEET_NOTE}`, canvas, place);
  if (!table) return true;
  writeCount(outline, table, place);
  const columns = new Columns();
  for (const line of linesOf(table)) {
    if (line.isPadding) continue;
    const texts = columns.texts(line, (cell) => tidy(cell.textContent));
    outline.write(lineOf(texts), line.row, place);
    outline.endLine();
  }
  return true;
}

/** @param {string[]} texts */
function lineOf(texts) {
  return `| ${texts.map((text) => tidy(printable(text)).replaceAll("|", "\\|")).join(" | ")} |`;
}

/**
 * The rows of the grids that do not draw them all.
 * @param {number} ms how long they may be scrolled through; with 0 they are only counted
 */
export async function undrawn(ms) {
  const deadline = performance.now() + ms;
  const found = [];
  for (const table of allTables().filter(hasUndrawnRows)) {
    const survey = ms > 0 ? Survey.of(table) : null;
    if (survey && !survey.whole) await survey.sweep(() => performance.now() > deadline);
    const rows = survey?.inOrder().map(([, { texts, head }]) => ({ line: lineOf(texts), head })) ?? [];
    found.push({ rows, whole: survey?.whole ?? false });
  }
  return found;
}
