// The elements that tables and ARIA grids are made of.

import { Traversal } from "../dom/traversal.js";
import { closest, isSmall, parentOf } from "../dom/tree.js";
import { FAINT, isRendered } from "../dom/visibility.js";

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
    if (element === this.root) return true;
    // A cell's open list may be laid out as a table too.
    if (!this.isPart(element)) return element.role === "listbox" ? null : true;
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
  if (!(table instanceof HTMLTableElement) || canvasAround(table)) {
    yield* partsOf(table, "rows");
    return;
  }
  for (const row of [...table.rows]) {
    if (isRendered(row)) yield row;
  }
}

/** @param {Element} row */
export function cellsOf(row) {
  return partsOf(row, "cells");
}

/**
 * @param {Element} holder
 * @param {"rows" | "cells"} kind
 */
export function partsOf(holder, kind) {
  if (canvasAround(holder)) return [...holder.querySelectorAll(kind === "rows" ? "tr,[role=row]" : CELLS)];
  return new Parts(holder, kind === "rows" ? isRow : (element) => element.matches(CELLS)).found;
}

/**
 * The canvas whose accessible copy the element is a part of. Such a copy has no boxes.
 * @param {Element} element
 */
export function canvasAround(element) {
  return element.parentElement?.closest("canvas") ?? null;
}

/** @param {Element} cell */
export function isHeadCell(cell) {
  return cell.role ? cell.role === "columnheader" : cell.localName === "th";
}

/**
 * The cell that a node is, or is in.
 * @param {Node | null} node
 */
export function cellAround(node) {
  return closest(node, (element) => element.matches(CELLS));
}

/**
 * The table that a cell belongs to: a grid, and not one of the tables that it is laid out with.
 * @param {Element} cell
 */
export function tableAround(cell) {
  let table = null;
  for (let outer = parentOf(cell); outer && !(table && outer.matches(CELLS)); outer = parentOf(outer)) {
    if (outer.matches(TABLES) && (!table || outer.localName !== "table")) table = outer;
  }
  return table;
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
