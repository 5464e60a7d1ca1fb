// One row of a grid, followed by what it says while the grid redraws, scrolls and sorts.

import { hasUndrawnRows, Survey } from "../content/virtual.js";
import { Failure } from "../dom/failure.js";
import { contains } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { Columns } from "../table/columns.js";
import { linesOf, wholeOf } from "../table/lines.js";
import { cellsOf, columnIndexOf, tableAround } from "../table/parts.js";
import { TICKED } from "../table/ticks.js";
import { allTables, DrawnTable, RowSearch } from "../targets/cells.js";
import { bringIn } from "../targets/seek.js";
import { version } from "../track/mutations.js";
import { holds, shownBy } from "./values.js";

/** @typedef {import("../targets/cells.js").PlacedLine & {place: number, top: number}} Line */

const SEEK_MS = 10_000;

export class Grid {
  /** @param {Element} cell */
  constructor(cell) {
    const table = tableAround(cell);
    if (!table) throw new Failure("bad_argument", "this cell is in no table or grid. Target a field.");
    this.element = wholeOf(table);
    this.ordinal = allTables().indexOf(this.element);
    this.survey = hasUndrawnRows(this.element) ? Survey.of(this.element) : null;
    /** @type {{lines: Line[], state: string} | null} */
    this.measured = null;
  }

  get table() {
    if (!this.element.isConnected) this.element = allTables()[this.ordinal] ?? this.element;
    return this.element;
  }

  /** Measuring is slow, and one edit asks many times, so the answer is kept until the page may look different. */
  lines() {
    const state = `${version()} ${this.survey?.scroller.offset}`;
    if (this.measured?.state !== state) this.measured = { lines: this.measure(), state };
    return this.measured.lines;
  }

  /** @returns {Line[]} */
  measure() {
    const { survey } = this;
    const columns = new Columns();
    return [...linesOf(this.table)].map((line, at) => {
      const top = this.topOf(line);
      return { line, cells: columns.place(line), top, place: line.index || (survey ? Math.round(top) : at) };
    });
  }

  /** @param {Line["line"]} line */
  topOf(line) {
    return this.survey ? this.survey.drawn.boxOf(line).top + this.survey.scroller.offset : 0;
  }

  /**
   * Whether a line has the same cells in the same place as when it was measured. This looks at no other line.
   * @param {Line} measured
   */
  isUnmoved({ line, cells, place, top }) {
    if (!line.plain || !isRendered(line.row) || (line.index || place) !== place || this.topOf(line) !== top)
      return false;
    const now = cellsOf(line.row);
    const inColumn = (/** @type {Element} */ cell) => !columnIndexOf(cell) || cells[columnIndexOf(cell) - 1] === cell;
    return now.length === line.cells.length && now.every((cell, at) => cell === line.cells[at] && inColumn(cell));
  }

  /**
   * @param {Element} cell
   * @returns {[Row, number]} its row and column
   */
  placeOf(cell) {
    const line = this.lines().find(({ cells }) => cells.some((own) => own && contains(own, cell)));
    if (!line) throw new Failure("stale_ref", "the cell has left its grid. Name it again.");
    return [new Row(this, line), line.cells.findIndex((own) => own && contains(own, cell))];
  }

  /**
   * Scrolls a virtual grid so that this height is near the top of its view.
   * @param {number} top
   * @param {() => unknown} isDrawn
   */
  async show(top, isDrawn) {
    await this.survey?.show({ top: top - this.survey.scroller.height / 4 }, () => Boolean(isDrawn()));
  }
}

export class Row {
  /**
   * @param {Grid} grid
   * @param {Line} line
   */
  constructor(grid, line) {
    this.grid = grid;
    this.line = line;
    /** @type {(string | undefined)[]} What its cells were last seen to say. */
    this.texts = [];
    /** @type {string[]} What they are to say. */
    this.wanted = [];
    /** The column whose text says nothing of the row, since it is being edited. */
    this.edited = -1;
    this.learn();
  }

  learn() {
    this.line.cells.forEach((cell, at) => {
      if (cell) this.texts[at] = shownBy(cell);
    });
  }

  /**
   * For each telling cell of a line, whether it is as this row's. A tick may only mark the selection.
   * @param {Line} line
   */
  agreement({ cells }) {
    return cells.flatMap((cell, at) => {
      const [known, wanted] = [this.texts[at], this.wanted[at]];
      if (!cell || known === undefined || at === this.edited) return [];
      const text = shownBy(cell);
      if ([text, known].every((said) => said === "" || said === TICKED)) return [];
      return text === known || (wanted !== undefined && holds(cell, wanted));
    });
  }

  /** Its line, if that is drawn. In its old place it may differ in a few later cells, as computed ones do. */
  find() {
    if (this.grid.isUnmoved(this.line) && this.agreement(this.line).every(Boolean)) return this.line;
    const lines = this.grid.lines().filter(({ line }) => !line.isHead);
    const stayed = lines.find(
      ({ place }) => Math.abs(place - this.line.place) <= (this.line.top && !this.line.line.index ? 2 : 0),
    );
    const agreed = stayed ? this.agreement(stayed) : [false];
    let found = agreed.every(Boolean) ? stayed : undefined;
    if (!found) {
      const alike = lines.filter((line) => {
        const cells = this.agreement(line);
        return cells.length > 0 && cells.every(Boolean);
      });
      if (alike.length === 1) [found] = alike;
      else if (agreed[0] && agreed.filter(Boolean).length * 2 >= agreed.length) found = stayed;
    }
    if (found) this.line = found;
    return found;
  }

  /** @param {number} column */
  cell(column) {
    return this.find()?.cells[column];
  }

  /**
   * Its cell, scrolled to if need be.
   * @param {number} column
   */
  async reach(column) {
    const { grid } = this;
    if (!this.find()) await grid.show(this.line.top, () => this.find());
    const words = this.texts.flatMap((text, at) =>
      text && text !== TICKED && at !== this.edited && this.wanted[at] === undefined ? text : [],
    );
    if (grid.survey && words.length > 0 && !this.find()) {
      await bringIn(new RowSearch(grid.table, { words }), performance.now() + SEEK_MS);
    }
    const survey = this.find() && !this.cell(column) ? Survey.of(grid.table) : null;
    const area = survey?.sideways();
    for (let left = 0; survey && area && left < area.scrollWidth && !this.cell(column); left += area.clientWidth / 2) {
      await survey.show({ left }, () => survey.drawn.fillsView(area));
    }
    return this.cell(column);
  }

  /** The record under it, or null at the grid's end. */
  async below() {
    const { grid } = this;
    const look = () => {
      const own = this.find();
      const lines = grid.lines();
      const next = own && lines[lines.findIndex(({ line }) => line.row === own.line.row) + 1];
      if (!next || !new DrawnTable(grid.table).records.some(({ line }) => line.row === next.line.row)) return null;
      // A virtual grid also keeps the row that has the focus, however far away that is.
      const gap = own.line.index ? next.place - own.place - 1 : (next.top - own.top) / own.line.box.height - 1.5;
      return grid.survey && gap > 0 ? null : next;
    };
    if (!look()) await grid.show(this.line.top, look);
    const next = look();
    return next ? new Row(grid, next) : null;
  }
}
