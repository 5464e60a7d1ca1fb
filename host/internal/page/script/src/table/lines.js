// A table's rows as a person sees them. In the markup one may be several elements, a copy, or no element at all.

import { parentOf } from "../dom/tree.js";
import {
  canvasAround,
  cellsOf,
  columnIndexOf,
  columnSpanOf,
  isHeadCell,
  partsOf,
  rowElementsOf,
  rowIndexOf,
  TABLES,
} from "./parts.js";

const WRAPPERS = 8;
const SIDE_WRAPPERS = 4;
const SLACK = 3;

export class TableLine {
  /**
   * @param {Element[]} parts its row elements, several where columns are frozen, or else its cells
   * @param {Element[]} [cells]
   */
  constructor(parts, cells) {
    this.parts = parts;
    this.known = cells;
    /** Whether it is one element that holds just its cells. */
    this.plain = parts.length === 1 && !cells;
  }

  get row() {
    return this.parts[0];
  }

  /** From left to right, each once. */
  get cells() {
    this.known ??= this.plain ? cellsOf(this.row) : joined(this.parts);
    return this.known;
  }

  get index() {
    return rowIndexOf(this.row);
  }

  get isHead() {
    if (this.row.parentElement?.localName === "thead") return true;
    const cells = this.cells;
    // A corner, or the cell with the box that ticks all rows, is often a plain one.
    return cells.some(isHeadCell) && cells.every((cell, at) => isHeadCell(cell) || (at === 0 && !hasText(cell)));
  }

  /** Whether it only takes up room, or offers to add a row. */
  get isPadding() {
    const { row, cells } = this;
    return row.ariaHidden === "true" || cells.every((cell) => cell.ariaReadOnly === "true" && !cell.hasChildNodes());
  }

  get width() {
    return this.cells.reduce((sum, cell) => sum + columnSpanOf(cell), 0);
  }

  get box() {
    return boxOfRow(this.row);
  }
}

/** @param {Element} element */
function hasText(element) {
  return /\S/.test(element.textContent ?? "");
}

/**
 * A row of a CSS grid has no box of its own.
 * @param {Element} row
 */
function boxOfRow(row) {
  const box = row.getBoundingClientRect();
  return box.height === 0 && getComputedStyle(row).display === "contents"
    ? (row.firstElementChild?.getBoundingClientRect() ?? box)
    : box;
}

/**
 * Where an element begins to show, when it has been scrolled under a frozen column.
 * @param {Element} element
 */
function leftOf(element) {
  let left = element.getBoundingClientRect().left;
  for (let outer = parentOf(element), level = 0; outer && level < WRAPPERS; outer = parentOf(outer), level++) {
    if (outer.scrollLeft > 0) left = Math.max(left, outer.getBoundingClientRect().left);
  }
  return left;
}

/**
 * The cells of a row's parts. Where a frozen copy lies over cells, it stands for them, since it takes the mouse.
 * @param {Element[]} parts
 */
function joined(parts) {
  const all = parts.map((part) => ({ part, cells: cellsOf(part) }));
  const flat = all.flatMap(({ cells }) => cells);
  if (flat.every(columnIndexOf)) {
    return [...new Map(flat.map((cell) => [columnIndexOf(cell), cell]))].sort(([a], [b]) => a - b).map(([, c]) => c);
  }
  const widest = all.reduce((a, b) => (b.cells.length > a.cells.length ? b : a));
  const kept = all.filter((other) => {
    if (other === widest) return true;
    const [over, under] = [other.part, widest.part].map(boxOfRow);
    if (over.right <= under.left + SLACK || over.left >= under.right - SLACK) return true;
    const from = [0, widest.cells.length - other.cells.length].find((start) =>
      other.cells.every((cell, at) => {
        const original = widest.cells[start + at];
        return cell.textContent === original.textContent || !original.checkVisibility({ visibilityProperty: true });
      }),
    );
    if (from === undefined) return true;
    widest.cells.splice(from, other.cells.length, ...other.cells);
    return false;
  });
  return kept.sort((a, b) => leftOf(a.part) - leftOf(b.part)).flatMap(({ cells }) => cells);
}

/**
 * Whether two runs of rows stand side by side, or one over the other, row for row.
 * @param {ArrayLike<Element>} one
 * @param {ArrayLike<Element>} other
 */
function runAlongside(one, other) {
  if (one.length !== other.length || one.length === 0) return false;
  return [0, one.length - 1].every((at) => {
    const [a, b] = [one[at], other[at]].map(boxOfRow);
    return a.height > 0 && Math.abs(a.top - b.top) <= SLACK && a.left <= b.right + SLACK && b.left <= a.right + SLACK;
  });
}

/**
 * The tables that hold the frozen and the moving columns of one, itself among them.
 * @param {Element} table
 * @returns {Element[]}
 */
export function sidesOf(table) {
  if (!(table instanceof HTMLTableElement)) return [table];
  let box = parentOf(table);
  for (let level = 0; box && level < SIDE_WRAPPERS; level++, box = parentOf(box)) {
    const others = [...box.getElementsByTagName("table")];
    const sides = others.filter((other) => other === table || runAlongside(table.rows, other.rows));
    if (sides.length > 1)
      return sides.filter((side) => side === table || !(side.contains(table) || table.contains(side)));
    if (others.length > WRAPPERS) break;
  }
  return [table];
}

/**
 * The rendered rows of one table element, in order.
 * @param {Element} table
 * @returns {Generator<TableLine>}
 */
export function* ownLinesOf(table) {
  if (!(table instanceof HTMLTableElement)) yield* gridLines(table);
  else for (const row of rowElementsOf(table)) yield new TableLine([row]);
}

/**
 * The same, with the columns that stand in tables beside it.
 * @param {Element} table
 * @returns {Iterable<TableLine>}
 */
function sideBySide(table) {
  const sides = sidesOf(table);
  return sides.length > 1 ? zipped(sides.map((side) => [...rowElementsOf(side)])) : ownLinesOf(table);
}

/** @param {Element[][]} runs */
function zipped(runs) {
  return runs[0].map((_, at) => new TableLine(runs.flatMap((run) => run[at] ?? [])));
}

/**
 * A virtual grid keeps its rows in any order.
 * @param {Element} grid
 */
function gridLines(grid) {
  const rows = [...rowElementsOf(grid)];
  if (rows.length === 0) return linesOfLooseCells(partsOf(grid, "cells"));
  if (rows.every(rowIndexOf)) {
    return [...Map.groupBy(rows, rowIndexOf).values()].map((parts) => new TableLine(parts)).sort(byIndex);
  }
  if (canvasAround(grid)) return rows.map((row) => new TableLine([row]));
  /** @type {Element[][][]} */
  const bands = [];
  for (const run of Map.groupBy(rows, parentOf).values()) {
    if (run.length > 1 && isPlaced(run[1])) run.sort((a, b) => boxOfRow(a).top - boxOfRow(b).top);
    const band = bands.find(([first]) => runAlongside(first, run));
    if (band) band.push(run);
    else bands.push([run]);
  }
  // Rows that are only wrapped in groups keep the order that they have.
  const regular = bands.every((band) => band.length === 1 && !isPlaced(band[0].at(-1)));
  return regular ? rows.map((row) => new TableLine([row])) : bands.flatMap(zipped);
}

/** @param {Element | undefined} row */
function isPlaced(row) {
  const style = row && getComputedStyle(row);
  return style !== undefined && (style.position === "absolute" || style.transform !== "none");
}

/** @type {(one: TableLine, other: TableLine) => number} */
const byIndex = (one, other) => one.index - other.index;

/** @param {Element[]} cells of a grid that has an element for each column, or for nothing but cells */
function linesOfLooseCells(cells) {
  const numbered = cells.every(rowIndexOf);
  const placeOf = numbered ? rowIndexOf : (/** @type {Element} */ cell) => Math.round(boxOfRow(cell).top / SLACK);
  const columnOf = cells.every(columnIndexOf) ? columnIndexOf : (/** @type {Element} */ cell) => boxOfRow(cell).left;
  return [...Map.groupBy(cells, placeOf)]
    .sort(([a], [b]) => a - b)
    .map(([, group]) => group.sort((a, b) => columnOf(a) - columnOf(b)))
    .map((group) => new TableLine(group, group));
}

/**
 * What holds the header of a table that has none of its own, as one with a fixed header does.
 * @param {Element} table
 */
export function headOf(table) {
  const [first] = sideBySide(table);
  if (!first || first.isHead) return null;
  const below = (table.parentElement ?? table).getBoundingClientRect();
  /** @param {Element} head */
  const fits = (head) => {
    const above = head.getBoundingClientRect();
    if (above.left >= below.right - SLACK || below.left >= above.right - SLACK) return false;
    const lines = [...sideBySide(head)];
    // The head may have a row of filters, and one more cell above the body's scroll bar.
    return (
      lines[0]?.isHead &&
      lines.every((line) => line.isHead || !hasText(line.row)) &&
      [0, 1].includes(lines[0].width - first.width)
    );
  };
  for (let level = 0, box = parentOf(table); box && level < WRAPPERS; level++, box = parentOf(box)) {
    const before = [...box.querySelectorAll("th,[role=columnheader]")].filter(
      (cell) => table.compareDocumentPosition(cell) === Node.DOCUMENT_POSITION_PRECEDING,
    );
    const holders = new Set(before.flatMap((cell) => cell.closest(`${TABLES},[role=rowgroup]:not(thead)`) ?? []));
    if (holders.size > 0) return [...holders].slice(-sidesOf(table).length).find(fits) ?? null;
  }
  return null;
}

/**
 * The table that stands for all the pieces of one: its first side, and not its head.
 * @param {Element} piece
 */
export function wholeOf(piece) {
  const [side] = sidesOf(piece);
  for (const line of ownLinesOf(side)) if (!line.isHead && hasText(line.row)) return side;
  for (let level = 0, box = parentOf(side); box && level < WRAPPERS; level++, box = parentOf(box)) {
    const after = [...box.querySelectorAll(TABLES)].filter(
      (other) => side.compareDocumentPosition(other) === Node.DOCUMENT_POSITION_FOLLOWING,
    );
    const body = after.slice(0, SIDE_WRAPPERS).find((other) => headOf(other) === side);
    if (body) return sidesOf(body)[0];
  }
  return side;
}

/**
 * The rendered rows of a whole table, after those of its separate head.
 * @param {Element} table
 * @returns {Generator<TableLine>}
 */
export function* linesOf(table) {
  const head = headOf(table);
  if (head) {
    const [first] = sideBySide(table);
    for (const line of sideBySide(head)) {
      if (!line.isHead) continue;
      if (line.width > first.width && !hasText(line.cells[line.cells.length - 1])) line.cells.pop();
      yield line;
    }
  }
  yield* sideBySide(table);
}
