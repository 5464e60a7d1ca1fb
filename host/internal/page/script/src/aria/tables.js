// Tables and ARIA grids as rows of cells.

import { Traversal } from "../dom/traversal.js";
import { isSmall } from "../dom/tree.js";
import { FAINT, isRendered } from "../dom/visibility.js";

/** @typedef {(cell: Element) => string} CellReader */

export const TABLES = "table, [role=table], [role=grid], [role=treegrid]";
export const CELLS = "td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]";
const MAX_COLUMNS = 16384;

/** @param {Element} element */
export function isRow(element) {
  return element.localName === "tr" || element.role === "row";
}

/**
 * Whether the table holds data, as opposed to arranging the page.
 * @param {Element} element
 */
export function isDataTable(element) {
  if (/^(table|grid|treegrid)$/.test(element.role ?? "")) return true;
  if (!(element instanceof HTMLTableElement) || /^(presentation|none)$/.test(element.role ?? "")) return false;
  if (element.tHead || element.caption || element.rows[0]?.querySelector(":scope > th")) return true;
  const [first, second] = [element.rows[0], element.rows[1]];
  if (!first || Math.max(first.cells.length, second?.cells.length ?? 0) < 2) return false;
  return !element.querySelector("table, iframe, h1, h2") && (second !== undefined || isSmall(element, 50));
}

/** @extends {Traversal<boolean>} */
class Parts extends Traversal {
  /**
   * @param {Element} root
   * @param {(element: Element) => boolean} isPart
   */
  constructor(root, isPart) {
    super(true);
    this.root = root;
    this.isPart = isPart;
    /** @type {Element[]} */
    this.found = [];
    this.open(root, FAINT, true);
    this.run(() => false);
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  enter(element, style) {
    if (element === this.root || !this.isPart(element)) return true;
    if (style.visibility === "visible" || !isRow(element)) this.found.push(element);
    return null;
  }
}

/**
 * The rendered rows of a table, without those of tables in its cells.
 * @param {Element} table
 * @returns {Generator<Element>}
 */
export function* rowElementsOf(table) {
  if (!(table instanceof HTMLTableElement)) {
    yield* new Parts(table, isRow).found;
    return;
  }
  for (const row of [...table.rows]) {
    if (isRendered(row)) yield row;
  }
}

/** @param {Element} row */
export function cellsOf(row) {
  return new Parts(row, (element) => element.matches(CELLS)).found;
}

/**
 * A row's place in the whole grid, from 1, or 0 where the page does not tell.
 * @param {Element} row
 */
export function rowIndexOf(row) {
  return Math.max(0, Math.trunc(Number(row.ariaRowIndex)) || 0);
}

/** @param {Element} cell */
export function columnIndexOf(cell) {
  return Math.min(MAX_COLUMNS, Math.max(0, Math.trunc(Number(cell.ariaColIndex)) || 0));
}

/** @param {Element} cell */
export function columnSpanOf(cell) {
  const span = Number(cell.ariaColSpan) || (cell instanceof HTMLTableCellElement ? cell.colSpan : 1);
  return Math.min(Math.max(span, 1), 1000);
}

/** Puts cells in their columns. A spanning cell's text stands once, and what it covers is empty. */
export class Columns {
  constructor() {
    /** @type {number[]} For each column, how many more rows a cell from above covers. */
    this.covered = [];
    /** @type {Node | null} */
    this.group = null;
    this.width = 0;
  }

  /**
   * @param {Element[]} parts the row's elements: several where columns are pinned
   * @param {CellReader} read
   */
  place(parts, read) {
    if (parts[0].localName === "tr" && parts[0].parentNode !== this.group) this.covered = [];
    this.group = parts[0].parentNode;
    /** @type {string[]} */
    const texts = [];
    let column = 0;
    for (const cell of parts.flatMap(cellsOf)) {
      const declared = columnIndexOf(cell);
      if (declared) column = declared - 1;
      else while (this.covered[column] > 0) column++;
      texts[column] = read(cell);
      const rows = Number(cell.ariaRowSpan) || (cell instanceof HTMLTableCellElement ? cell.rowSpan || Infinity : 1);
      for (const end = column + columnSpanOf(cell); column < end; column++) this.covered[column] = rows;
      this.width = Math.max(this.width, column);
    }
    this.covered = this.covered.map((rows) => rows - 1);
    return texts.length > 0 ? Array.from({ length: this.width }, (_, i) => texts[i] ?? "") : [];
  }
}

/**
 * The table's rendered rows in order.
 * @param {Element} table
 * @param {CellReader} read
 * @returns {Generator<string[]>}
 */
export function* rowsOf(table, read) {
  for (const { cells } of placedRowsOf(table, read)) yield cells;
}

/**
 * The same, each with its element.
 * @param {Element} table
 * @param {CellReader} read
 */
export function* placedRowsOf(table, read) {
  const columns = new Columns();
  for (const parts of table instanceof HTMLTableElement ? singly(rowElementsOf(table)) : gridRows(table)) {
    const cells = columns.place(parts, read);
    if (cells.length > 0) yield { row: parts[0], cells };
  }
}

/** @param {Iterable<Element>} rows */
function* singly(rows) {
  for (const row of rows) yield [row];
}

/**
 * A virtual grid keeps its rows in any order, and may split each over several elements.
 * @param {Element} grid
 */
function gridRows(grid) {
  const rows = [...rowElementsOf(grid)];
  if (!rows.every(rowIndexOf)) return singly(rows);
  return Map.groupBy(
    rows.sort((a, b) => rowIndexOf(a) - rowIndexOf(b)),
    rowIndexOf,
  ).values();
}

/**
 * Returns a function that writes one table's rows, each with its line end.
 * @param {string} format
 * @returns {(cells: string[]) => string}
 */
export function rowWriter(format) {
  if (format === "csv") {
    const field = (/** @type {string} */ text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
    return (cells) => `${cells.map(field).join(",") || '""'}\n`;
  }
  if (format === "text") return (cells) => `${cells.map((text) => text.replace(/\s+/g, " ")).join("\t")}\n`;
  let headed = false;
  return (cells) => {
    const line = cells.map((text) => text.replaceAll("|", "\\|").replace(/\n+/g, "<br>")).join(" | ");
    const rule = headed ? "" : `|${"---|".repeat(cells.length)}\n`;
    headed = true;
    return `| ${line} |\n${rule}`;
  };
}
