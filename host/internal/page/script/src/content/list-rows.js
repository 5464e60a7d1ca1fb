// The rows of the two kinds of list that can be scrolled through: any blocks, and a table's.

import {
  CELLS,
  Columns,
  cellsOf,
  columnIndexOf,
  columnSpanOf,
  isRow,
  rowElementsOf,
  rowIndexOf,
  rowWriter,
} from "../aria/tables.js";
import { tidy } from "../dom/text.js";
import { childrenOf, closest, contains, isFrame, shadowOf } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { cellMarkdown, cellText } from "./prose.js";

/** @import { Arrive, Piece, Row, Rows } from "./lists.js" */
/** @import { Scroller } from "./scroller.js" */

const ITEMS = "li, article, pre, [role=listitem], [role=article], [role=option], [role=treeitem]";

/**
 * Whether the element scrolls with the list.
 * @param {Element} element
 * @param {Scroller} scroller
 */
function moves(element, scroller) {
  const holder = closest(element, (link) => link === scroller.scroller || isPinned(link));
  return holder === scroller.scroller || (holder === null && scroller.isPage);
}

/** @param {Element} element */
function isPinned(element) {
  const style = getComputedStyle(element);
  if (style.position !== "sticky") return style.position === "fixed";
  return style.top !== "auto" || style.bottom !== "auto";
}

/**
 * Rows are the largest blocks that are small beside the screen.
 * @param {Scroller} scroller
 * @param {(row: Element) => string} render
 * @param {(element: Element) => boolean} omit
 * @returns {Rows}
 */
export function blockRows(scroller, render, omit) {
  /**
   * @param {Element} element
   * @param {DOMRect} box
   */
  function isContainer(element, box) {
    if (contains(element, scroller.scroller)) return true;
    if (box.height > 0 && box.height <= scroller.height / 2) return false;
    if (isFrame(element) || (box.height <= 2 * scroller.height && (isRow(element) || element.matches(ITEMS))))
      return false;
    const children = [...childrenOf(element)];
    return (
      children.some((child) => child instanceof Element) &&
      !children.some((child) => child instanceof Text && child.data.trim())
    );
  }

  function rendered() {
    const { top, height, offset } = scroller;
    /** @type {Row[]} */
    const rows = [];
    const pending = [{ element: scroller.root, box: scroller.root.getBoundingClientRect() }];
    for (let next = pending.pop(); next; next = pending.pop()) {
      const { element, box } = next;
      const isNear = box.bottom > top && box.top < top + height;
      if (box.height > 0 && box.height <= height / 2 && !isNear && contains(scroller.scroller, element)) continue;
      if (omit(element) || (!isRendered(element) && getComputedStyle(element).display === "none")) continue;
      if (isContainer(element, box)) {
        pending.push(...inVisualOrder(element).reverse());
      } else if (box.height > 0 && (isNear || !contains(scroller.scroller, element))) {
        const text =
          tidy(element.textContent) ||
          (isFrame(element) || shadowOf(element) || element.childElementCount ? render(element) : "");
        rows.push({
          element,
          top: box.top + offset,
          height: box.height,
          index: 0,
          moves: moves(element, scroller),
          text,
        });
      }
    }
    return rows;
  }

  return {
    rendered,
    total: () => 0,
    async *write(rows) {
      const texts = rows.map((row) => render(row.element)).filter(Boolean);
      yield texts.map((text) => `${text}\n`).join("");
    },
  };
}

/**
 * A virtual list places its rows itself, and keeps them in any order.
 * @param {Element} parent
 */
function inVisualOrder(parent) {
  const children = [...childrenOf(parent)]
    .filter((child) => child instanceof Element)
    .map((element) => ({ element, box: element.getBoundingClientRect() }));
  const isPlaced = (/** @type {{element: Element} | undefined} */ child) => {
    const style = child && getComputedStyle(child.element);
    return style && (style.position === "absolute" || style.transform !== "none");
  };
  if (!isPlaced(children[children.length >> 1])) return children;
  return children.sort((a, b) => a.box.top - b.box.top || a.box.left - b.box.left);
}

/** @implements {Rows} */
export class TableRows {
  /**
   * @param {Scroller} scroller one whose root is the table
   * @param {string} format
   */
  constructor(scroller, format) {
    this.scroller = scroller;
    this.read = format === "markdown" ? cellMarkdown : cellText;
    this.line = rowWriter(format);
    this.columns = new Columns();
    /** @type {Map<number, Element[]>} The elements of each rendered row, by keyOf. */
    this.parts = new Map();
  }

  total() {
    return Math.max(0, Number(this.scroller.root.ariaRowCount) || 0);
  }

  /** @param {Row} row */
  keyOf(row) {
    return row.index || -Math.round(row.top - this.scroller.origin) - 1;
  }

  rendered() {
    const { top, height, offset } = this.scroller;
    /** @type {Row[]} */
    const rows = [];
    this.parts.clear();
    for (const element of rowElementsOf(this.scroller.root)) {
      const box = boxOfRow(element);
      const isFar = box.bottom < top - height || box.top > top + 4 * height;
      if (box.height === 0 || (isFar && contains(this.scroller.scroller, element))) continue;
      const index = rowIndexOf(element);
      const pinned =
        !moves(element, this.scroller) || (element.firstElementChild !== null && isPinned(element.firstElementChild));
      rows.push({
        element,
        top: box.top + offset,
        height: box.height,
        index,
        moves: !pinned,
        text: textOfRow(element),
      });
    }
    const groups = Map.groupBy(rows, (row) => (row.moves || row.index ? this.keyOf(row) : row));
    const merged = [...groups.values()].map((group) => {
      const cells = group.flatMap((part) => [...part.element.querySelectorAll(CELLS)]);
      const columns = cells.reduce((sum, cell) => sum + columnSpanOf(cell), 0);
      const row = { ...group[0], columns, text: group.map((part) => part.text).join("") };
      if (row.moves || row.index)
        this.parts.set(
          this.keyOf(row),
          group.map((part) => part.element),
        );
      return row;
    });
    if (merged.every((row) => row.index)) return merged.sort((a, b) => a.index - b.index);
    const rank = (/** @type {Row} */ row) => (row.moves ? 0 : row.top - offset < top + height / 2 ? -1 : 1);
    return merged.sort((a, b) => rank(a) - rank(b) || a.top - b.top);
  }

  /** @param {Row} row */
  partsOf(row) {
    return row.moves || row.index ? (this.parts.get(this.keyOf(row)) ?? []) : [row.element];
  }

  /**
   * @param {Row[]} rows
   * @param {Arrive} arrive
   * @returns {AsyncGenerator<Piece>}
   */
  async *write(rows, arrive) {
    const sample = rows.find((row) => row.moves);
    const sideways = sample && this.lacksColumns(sample);
    const table = sideways
      ? yield* this.sweep(rows, sample, sideways, arrive)
      : rows.map((row) => this.columns.place(this.partsOf(row), this.read));
    yield table
      .filter((cells) => cells.length > 0)
      .map(this.line)
      .join("");
  }

  /**
   * Returns the area to scroll sideways if the grid renders only the columns in view.
   * @param {Row} row
   */
  lacksColumns(row) {
    const parts = this.partsOf(row);
    const cells = parts.flatMap(cellsOf);
    if (!cells.length || !cells.every(columnIndexOf)) return null;
    const present = cells.reduce((sum, cell) => sum + columnSpanOf(cell), 0);
    if (present === Number(this.scroller.root.ariaColCount)) return null;
    const area = parts.map((part) => this.scroller.findSideways(part)).find(Boolean);
    const width = cells.reduce((sum, cell) => sum + cell.getBoundingClientRect().width, 0);
    return area && width < area.scrollWidth - 20 ? area : null;
  }

  /**
   * Gathers the rows' cells from one side of the grid to the other.
   * @param {Row[]} rows
   * @param {Row} sample
   * @param {Element} area
   * @param {Arrive} arrive
   * @returns {AsyncGenerator<Piece, string[][]>}
   */
  async *sweep(rows, sample, area, arrive) {
    const table = rows.map(() => /** @type {string[]} */ ([]));
    const direction = getComputedStyle(area).direction === "rtl" ? -1 : 1;
    const isFilled = () => {
      this.rendered();
      return rows.every((row) => coversView(this.partsOf(row).flatMap(cellsOf), area));
    };
    for (let left = 0; ; ) {
      if (Math.abs(area.scrollLeft) !== left) yield* arrive({ left: left * direction }, isFilled);
      this.rendered();
      rows.forEach((row, i) => {
        for (const cell of this.partsOf(row).flatMap(cellsOf)) table[i][columnIndexOf(cell) - 1] ||= this.read(cell);
      });
      if (left + area.clientWidth >= area.scrollWidth - 1) break;
      const pinnedWidth = pinnedWidthOf(this.partsOf(sample).flatMap(cellsOf), area);
      left = Math.min(left + Math.max(area.clientWidth - pinnedWidth, 50), area.scrollWidth - area.clientWidth);
    }
    this.scroller.position.left = 0;
    this.columns.width = table.reduce((width, cells) => Math.max(width, cells.length), this.columns.width);
    return table.map((cells) => Array.from({ length: this.columns.width }, (_, i) => cells[i] ?? ""));
  }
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

/** @param {Element} row */
function textOfRow(row) {
  return tidy(row.textContent) || cellsOf(row).map(cellText).join("");
}

/**
 * @param {Element[]} cells
 * @param {Element} area
 */
function coversView(cells, area) {
  const view = area.getBoundingClientRect();
  const shown = cells
    .map((cell) => cell.getBoundingClientRect())
    .reduce((sum, box) => sum + Math.max(0, Math.min(box.right, view.right) - Math.max(box.left, view.left)), 0);
  return shown >= area.clientWidth - 20;
}

/**
 * How much of the view is taken by columns that stay put.
 * @param {Element[]} cells
 * @param {Element} area
 */
function pinnedWidthOf(cells, area) {
  const isSticky = (/** @type {Element} */ link) =>
    link === area || isRow(link) || getComputedStyle(link).position === "sticky";
  return cells
    .filter((cell) => {
      const holder = closest(cell, isSticky);
      return holder && holder !== area && !isRow(holder);
    })
    .reduce((sum, cell) => sum + cell.getBoundingClientRect().width, 0);
}
