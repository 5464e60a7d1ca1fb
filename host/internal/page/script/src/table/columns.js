// Which column each cell is in.

import { columnIndexOf, columnSpanOf } from "./parts.js";

/** Takes a table's rows in order. A spanning cell stands once, and what it covers is empty. */
export class Columns {
  constructor() {
    /** @type {number[]} For each column, how many more rows a cell from above covers. */
    this.covered = [];
    /** @type {Node | null} */
    this.group = null;
    this.width = 0;
  }

  /**
   * @param {import("./lines.js").TableLine} line
   * @returns {(Element | undefined)[]}
   */
  place({ row, cells }) {
    if (row.localName === "tr" && row.parentNode !== this.group) this.covered = [];
    this.group = row.parentNode;
    /** @type {Element[]} */
    const placed = [];
    let column = 0;
    for (const cell of cells) {
      const declared = columnIndexOf(cell);
      if (declared) column = declared - 1;
      else while (this.covered[column] > 0) column++;
      placed[column] = cell;
      const rows = Number(cell.ariaRowSpan) || (cell instanceof HTMLTableCellElement ? cell.rowSpan || Infinity : 1);
      for (const end = column + columnSpanOf(cell); column < end; column++) this.covered[column] = rows;
      this.width = Math.max(this.width, column);
    }
    this.covered = this.covered.map((rows) => rows - 1);
    return placed.length > 0 ? Array.from({ length: this.width }, (_, i) => placed[i]) : [];
  }

  /**
   * @param {import("./lines.js").TableLine} line
   * @param {(cell: Element) => string} read
   */
  texts(line, read) {
    return this.place(line).map((cell) => (cell ? read(cell) : ""));
  }
}
