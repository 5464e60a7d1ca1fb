// The rows of the two kinds of list that can be scrolled through: any blocks, and a table's.

import { tidy } from "../dom/text.js";
import { childrenOf, closest, contains, isFrame, shadowOf } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { Columns } from "../table/columns.js";
import { linesOf } from "../table/lines.js";
import { canvasAround, columnIndexOf, isRow } from "../table/parts.js";
import { cellMarkdown, cellText } from "./prose.js";
import { rowWriter } from "./row-writer.js";

/** @import { Arrive, Piece, Row, Rows } from "./lists.js" */
/** @import { Scroller } from "./scroller.js" */

const CANVAS_LAG_MS = 300;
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
    this.canvas = canvasAround(scroller.root);
    /** @type {(row: Row, texts: string[]) => void} Told of each row that is written. */
    this.onRow = () => {};
  }

  total() {
    return Math.max(0, Number(this.scroller.root.ariaRowCount) || 0);
  }

  /** @param {Row} row */
  keyOf(row) {
    return row.index || -Math.round(row.top - this.scroller.origin) - 1;
  }

  rendered() {
    const { top, height, offset, root } = this.scroller;
    /** @type {Row[]} */
    const rows = [];
    for (const line of linesOf(root)) {
      const { row: element, index } = line;
      const box = this.boxOf(line);
      const isFar = box.bottom < top - height || box.top > top + 4 * height;
      if (box.height === 0 || (isFar && contains(this.scroller.scroller, element))) continue;
      const pinned = this.canvas
        ? line.isHead
        : !moves(element, this.scroller) || (line.isHead && isPinned(element.firstElementChild ?? element));
      const text = line.parts.map((part) => tidy(part.textContent)).join("") || line.cells.map(cellText).join("");
      rows.push({
        element,
        line,
        top: box.top + offset,
        height: box.height,
        index,
        moves: !pinned,
        text,
        columns: line.width,
      });
    }
    if (rows.every((row) => row.index)) return rows.sort((a, b) => a.index - b.index);
    const rank = (/** @type {Row} */ row) => (row.moves ? 0 : row.top - offset < top + height / 2 ? -1 : 1);
    return rows.sort((a, b) => rank(a) - rank(b) || a.top - b.top);
  }

  /**
   * A row of a canvas's accessible copy has no box, so it gets its share of what scrolls, under a pinned head.
   * @param {import("../table/lines.js").TableLine} line
   */
  boxOf(line) {
    if (!this.canvas) return line.box;
    const height = this.scroller.scroller.scrollHeight / Math.max(this.total(), 1);
    return new DOMRect(0, (line.index - 2) * height - this.scroller.offset, 0, height);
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
      : rows.map(({ line }) => (line ? this.columns.texts(line, this.read) : []));
    for (const [at, row] of rows.entries()) this.onRow(row, table[at]);
    yield table
      .filter((cells, at) => cells.length > 0 && (cells.some(Boolean) || !rows[at].line?.isPadding))
      .map(this.line)
      .join("");
  }

  /**
   * Returns the area to scroll sideways if the grid renders only the columns in view.
   * @param {Row} row
   */
  lacksColumns({ line }) {
    if (!line?.cells.length || !line.cells.every(columnIndexOf)) return null;
    if (line.width === Number(this.scroller.root.ariaColCount)) return null;
    const area = line.parts
      .map((part) => this.scroller.findSideways(this.canvas ? this.scroller.scroller : part))
      .find(Boolean);
    const width = line.cells.reduce((sum, cell) => sum + cell.getBoundingClientRect().width, 0);
    return area && width < area.scrollWidth - 20 ? area : null;
  }

  /**
   * Whether the columns that are due at this sideways position have been drawn.
   * @param {Element} area
   */
  fillsView(area) {
    const shown = this.rendered().filter((row) => row.line?.isHead || this.scroller.shows(row));
    if (!this.canvas) return shown.every(({ line }) => !line?.cells.length || coversView(line.cells, area));
    // A canvas's copy has no boxes to go by, and follows the picture late.
    return performance.now() - this.scroller.movedAt > CANVAS_LAG_MS;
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
    /** @param {Row} row */
    const cellsNow = (row, drawn = this.rendered()) =>
      (
        drawn.find((other) =>
          row.moves || row.index ? this.keyOf(other) === this.keyOf(row) : other.element === row.element,
        ) ?? row
      ).line?.cells ?? [];
    const isFilled = () => {
      const drawn = this.rendered();
      return this.canvas ? this.fillsView(area) : rows.every((row) => coversView(cellsNow(row, drawn), area));
    };
    for (let left = 0; ; ) {
      if (Math.abs(area.scrollLeft) !== left) yield* arrive({ left: left * direction }, isFilled);
      const drawn = this.rendered();
      rows.forEach((row, i) => {
        for (const cell of cellsNow(row, drawn)) table[i][columnIndexOf(cell) - 1] ||= this.read(cell);
      });
      if (left + area.clientWidth >= area.scrollWidth - 1) break;
      const pinnedWidth = pinnedWidthOf(cellsNow(sample, drawn), area);
      left = Math.min(left + Math.max(area.clientWidth - pinnedWidth, 50), area.scrollWidth - area.clientWidth);
    }
    this.scroller.position.left = 0;
    this.columns.width = table.reduce((width, cells) => Math.max(width, cells.length), this.columns.width);
    return table.map((cells) => Array.from({ length: this.columns.width }, (_, i) => cells[i] ?? ""));
  }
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
