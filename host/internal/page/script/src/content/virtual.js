// Grids that draw only the rows and columns in view.

import { contains } from "../dom/tree.js";
import { linesOf } from "../table/lines.js";
import { canvasAround } from "../table/parts.js";
import { TableRows } from "./list-rows.js";
import { ListWalk } from "./lists.js";
import { Scroller } from "./scroller.js";

/** @import { TableLine } from "../table/lines.js" */
/** @typedef {{top: number, texts: string[], head: boolean}} SurveyedRow top is measured like scrollTop */

// No grid that leaves rows out draws more than this.
const MOST_DRAWN = 500;
const KEPT_MS = 30_000;

/**
 * Whether scrolling would bring rows that are not in the page now.
 * @param {Element} table
 */
export function hasUndrawnRows(table) {
  if (table instanceof HTMLTableElement && table.rows.length > MOST_DRAWN) return false;
  const lines = [...linesOf(table)];
  if (lines.length < 2 || lines.length > MOST_DRAWN) return false;
  const { scroller, isPage, surrounds, offset } = new Scroller(table);
  if (scroller.scrollHeight <= scroller.clientHeight + 2) return false;
  if (canvasAround(table)) return !isPage && Number(table.ariaRowCount) > lines.length;
  const inside = lines.filter(({ row }) => contains(scroller, row));
  const heights = inside.map(({ box }) => box.height).sort((a, b) => a - b);
  const usual = heights[heights.length >> 1];
  // An empty row of great height only holds the place of those that are not drawn.
  const drawn = inside.filter(({ row, box }) => box.height <= 3 * usual || /\S/.test(row.textContent ?? ""));
  const records = drawn.filter((line) => !line.isHead).map(({ box }) => box);
  if (records.length === 0) return false;
  const own = !surrounds || (!isPage && (table.textContent?.length ?? 0) > 0.9 * (scroller.textContent?.length ?? 0));
  const room = own ? scroller.scrollHeight : table.getBoundingClientRect().height;
  const filled = drawn.reduce((sum, { box }) => sum + box.height, 0);
  if (room - filled > Math.max(3 * usual, room / 2)) return true;
  const spare = filled - records.reduce((sum, box) => sum + box.height, 0) + 2 * usual;
  const top = Math.min(...records.map((box) => box.top)) + offset;
  const bottom = Math.max(...records.map((box) => box.bottom)) + offset;
  return own && (top > spare || room - bottom > spare);
}

/**
 * Whether scrolling sideways would bring more columns.
 * @param {Element} table
 */
export function hasUndrawnColumns(table) {
  if (!table.matches("[role=grid],[role=treegrid],[aria-colcount]")) return false;
  const rows = new TableRows(new Scroller(table), "text");
  const sample = rows.rendered().find((row) => row.moves);
  return sample !== undefined && rows.lacksColumns(sample) !== null;
}

/** @type {WeakMap<Element, Survey>} */
const surveys = new WeakMap();

/** What a virtual grid's rows have been seen to say, and where they are. */
export class Survey {
  /** @param {Element} table */
  constructor(table) {
    this.table = table;
    this.scroller = new Scroller(table);
    this.drawn = new TableRows(this.scroller, "text");
    /** @type {Map<number, SurveyedRow>} */
    this.rows = new Map();
    /** @type {Set<number>} */
    this.tops = new Set();
    /** Whether scrolling has reached the end. */
    this.whole = false;
    /** @type {Set<string>} The rows that it was scrolled for, as far as there was time. */
    this.sought = new Set();
    /** @type {Set<string>} The columns that it was scrolled for in vain. */
    this.lacking = new Set();
    this.extent = this.scroller.scroller.scrollHeight;
    this.usedAt = performance.now();
  }

  /**
   * The table's survey, with what is drawn now. One that the page has outdated is begun again.
   * @param {Element} table
   */
  static of(table) {
    let survey = surveys.get(table);
    if (!survey?.update()) {
      survey = new Survey(table);
      survey.update();
      surveys.set(table, survey);
    }
    return survey;
  }

  /** Takes in the drawn rows, and says whether the rest can still be believed. */
  update() {
    const area = this.scroller.scroller;
    if (!area.isConnected || area.scrollHeight !== this.extent || performance.now() - this.usedAt > KEPT_MS)
      return false;
    this.usedAt = performance.now();
    let changed = 0;
    for (const row of this.drawn.rendered()) {
      if (!row.line) continue;
      const placed = this.drawn.columns.place(row.line);
      const before = this.rows.get(this.drawn.keyOf(row))?.texts;
      const texts = placed.map((cell, at) => (cell ? this.drawn.read(cell) : (before?.[at] ?? "")));
      // On another page of the grid, other rows stand in the known places.
      const isNewcomer = !before && row.moves && this.tops.has(Math.round(row.top));
      if (isNewcomer || before?.some((text, at) => text !== (texts[at] ?? text))) changed++;
      this.note(row, texts);
    }
    // An edit changes its row and a total. A sort or a filter changes many.
    return changed <= 2;
  }

  /**
   * @param {import("./lists.js").Row} row
   * @param {string[]} texts
   */
  note(row, texts) {
    const head = row.line?.isHead ?? false;
    if (row.moves) this.tops.add(Math.round(row.top));
    if (row.moves || row.index) this.rows.set(this.drawn.keyOf(row), { top: row.top, texts, head });
    else if (head && texts.some(Boolean)) this.rows.set(0, { top: Number.NEGATIVE_INFINITY, texts, head });
  }

  inOrder() {
    return [...this.rows].sort(([a], [b]) => Math.abs(a) - Math.abs(b));
  }

  /** How many screens it has. */
  get screens() {
    return this.extent / Math.max(this.scroller.height, 1);
  }

  /**
   * Scrolls through the grid, and then back to where it was.
   * @param {() => boolean} enough
   * @param {boolean} [stays] it is left where it was enough
   */
  async sweep(enough, stays = false) {
    this.drawn.onRow = (row, texts) => this.note(row, texts);
    const walk = new ListWalk(this.scroller, this.drawn, { grows: false });
    this.whole = true;
    try {
      for await (const _ of walk.pieces()) {
        this.whole = !enough();
        if (!this.whole) break;
      }
    } finally {
      this.extent = this.scroller.scroller.scrollHeight;
      this.usedAt = performance.now();
      if (stays) this.scroller.saved.clear();
      await this.scroller.giveBack();
    }
  }

  /**
   * The row with that key, if it is drawn.
   * @param {number} key
   * @returns {TableLine | undefined}
   */
  lineAt(key) {
    return this.drawn.rendered().find((row) => (row.moves || row.index) && this.drawn.keyOf(row) === key)?.line;
  }

  /**
   * Scrolls there for good, and waits for the rows.
   * @param {{top?: number, left?: number}} position
   * @param {() => boolean} [isDrawn]
   */
  async show(position, isDrawn = () => true) {
    const { scroller } = this;
    const walk = new ListWalk(scroller, this.drawn);
    scroller.position = { top: scroller.scroller.scrollTop, left: scroller.sideways?.scrollLeft ?? 0 };
    for await (const _ of walk.arrive(position, () => walk.isFilled({ fromAnywhere: true }) && isDrawn()));
    scroller.saved.clear();
  }

  /** The area that moves the columns, if some are not drawn. */
  sideways() {
    const sample = this.drawn.rendered().find((row) => row.moves);
    const area = sample && this.drawn.lacksColumns(sample);
    this.scroller.saved.clear();
    return area ?? null;
  }

  /** @param {string} sought */
  covers(sought) {
    return this.whole || this.sought.has(sought);
  }
}
