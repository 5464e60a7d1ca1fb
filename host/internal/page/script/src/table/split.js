// Rows that are not one element: frozen halves, copies of frozen columns, and cells that only stand in a row.

import { memoized } from "../dom/memo.js";
import { contains } from "../dom/tree.js";
import { linesOf, sidesOf, wholeOf } from "./lines.js";
import { canvasAround, cellAround, cellsOf, tableAround } from "./parts.js";

/** @typedef {import("./lines.js").TableLine} TableLine */

/** For each part of a table's rows that have several, its row. */
export const splitLinesOf = memoized((/** @type {Element} */ table) => {
  /** @type {Map<Element, TableLine>} */
  const lines = new Map();
  if (canvasAround(table) || (table instanceof HTMLTableElement && sidesOf(table).length === 1)) return lines;
  for (const line of linesOf(wholeOf(table))) {
    if (!line.plain) for (const part of line.parts) lines.set(part, line);
  }
  return lines;
});

/**
 * The row that an element is in, if that is not one element.
 * @param {Element} element
 */
export function splitLineAround(element) {
  const cell = cellAround(element);
  const table = cell && tableAround(cell);
  if (!cell || !table) return null;
  for (const [part, { row, cells, parts }] of splitLinesOf(table)) {
    if (contains(part, cell)) return { table, row, cells, parts };
  }
  return null;
}

/**
 * Whether the element is in a cell that a frozen copy stands for.
 * @param {Element} element
 */
export function isCopied(element) {
  const line = splitLineAround(element);
  const cell = cellAround(element);
  return line !== null && cell !== null && !line.cells.includes(cell) && line.parts.flatMap(cellsOf).includes(cell);
}
