// Reads a virtual or lazy list by scrolling through it, giving each row once.
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { nextChange, version } from "../track/mutations.js";
import { SeenRows } from "./seen-rows.js";

/** @import { Scroller } from "./scroller.js" */

/**
 * A row as it is rendered now.
 * @typedef {object} Row
 * @property {Element} element
 * @property {import("../table/lines.js").TableLine} [line] in a table
 * @property {number} top measured like scrollTop
 * @property {number} height
 * @property {number} index its place in the list from 1, or 0 where the page does not tell
 * @property {boolean} moves whether it scrolls with the list, unlike a header
 * @property {string} text what tells it from other rows
 * @property {number} [columns] how many columns its cells cover so far
 */

/**
 * What a kind of list knows of its rows.
 * @typedef {object} Rows
 * @property {() => Row[]} rendered those on or near the screen, in order
 * @property {(rows: Row[], arrive: Arrive) => AsyncGenerator<Piece>} write
 * @property {() => number} total how many rows the page claims, or 0
 */

/** @typedef {(position: {top?: number, left?: number}, isReady: () => boolean) => AsyncGenerator<Piece>} Arrive */

/** @typedef {string | null} Piece Null asks the host to wait for the requests that scrolling started. */

const RENDER_MS = 400;
// The host must hear from a walk often enough to keep its deadline.
const HOST_CHECK_MS = 150;
const LEAST_CHECKS = 3;
const GROWTH_MS = 1000;
const LOADING_MS = 5000;
const LOADING = /^\W*(loading|загрузка|загружа[а-я]+)(\s+(more|ещ[её]|data|данн[а-я]+))?[\s.…]*$/i;

export class ListWalk {
  /**
   * @param {Scroller} scroller
   * @param {Rows} rows
   * @param {{grows?: boolean}} options grows says that its end is waited at, in case more is loaded there
   */
  constructor(scroller, rows, { grows = true } = {}) {
    this.grows = grows;
    this.scroller = scroller;
    this.rows = rows;
    this.seenRows = new SeenRows();
    this.begun = false;
    this.count = 0;
    this.lastIndex = 0;
    /** The end of the content when waiting there last brought nothing more. */
    this.finalEnd = Number.NaN;
    /** @type {Row[]} */
    this.screen = [];
    /** @type {Set<string>} What looked like a loading sign and never went away. */
    this.lasting = new Set();
  }

  /** @returns {AsyncGenerator<Piece>} */
  async *pieces() {
    const scroller = this.scroller;
    /** @type {Arrive} */
    const arrive = (position, isReady) => this.arrive(position, isReady);
    this.begun = true;
    for (let top = scroller.rewind(); ; ) {
      if (!scroller.root.isConnected || !scroller.scroller.isConnected) {
        throw new Failure("stale_ref", "the list left the page while it was being read. Read it again.");
      }
      // What stands under a lazy list must not be read before the list has stopped growing.
      while (
        this.grows &&
        top + 2 * scroller.height >= scroller.end &&
        scroller.end !== this.finalEnd &&
        !this.rows.total()
      )
        yield* this.awaitGrowth();
      yield* this.arrive({ top }, () => this.isFilled());
      const { atEnd, end } = scroller;
      const reached = scroller.scroller.scrollTop;
      const fresh = this.unread(atEnd);
      yield* this.rows.write(fresh, arrive);
      this.count += fresh.filter((row) => row.columns !== 0).length;
      const stuck = reached < Math.min(top, end - scroller.height) - scroller.height / 2 && fresh.length === 0;
      if (stuck)
        throw new Failure("not_actionable", "the page keeps scrolling this list back. Read it without scroll.");
      if (atEnd && scroller.end <= end) return;
      top = this.nextTop(reached, fresh);
      yield "";
    }
  }

  /**
   * The next screen starts at the last row that was read, so that none can fall between the two.
   * @param {number} reached
   * @param {Row[]} fresh
   */
  nextTop(reached, fresh) {
    const last = fresh.findLast((row) => row.moves);
    const step = reached + 0.9 * this.scroller.height;
    if (!last || last.top + last.height < reached + this.scroller.height / 4) return step;
    return last.index > 0 && last.top > step ? last.top : Math.min(step, last.top + last.height);
  }

  /**
   * @param {{top?: number, left?: number}} position
   * @param {() => boolean} isReady
   * @returns {AsyncGenerator<Piece>}
   */
  async *arrive(position, isReady) {
    await this.scroller.moveTo(position);
    yield null;
    yield* this.until(isReady, RENDER_MS);
  }

  /**
   * Waits for that long, and longer while the list says that it is loading.
   * @param {() => boolean} holds
   * @param {number} ms
   * @returns {AsyncGenerator<Piece>}
   */
  async *until(holds, ms) {
    const start = performance.now();
    let [drawn, drawnAt] = ["", start];
    for (let checks = 0; ; checks++) {
      const seen = version();
      if (holds()) return;
      // A slow machine draws a few rows a frame, and gets time for as long as it makes progress.
      const now = this.screen.map((row) => `${row.index} ${row.columns} ${row.text !== ""}`).join();
      if (now !== drawn) [drawn, drawnAt, checks] = [now, performance.now(), 0];
      const signs = this.loadingSigns();
      const end = signs.length > 0 || checks < LEAST_CHECKS ? Number.POSITIVE_INFINITY : drawnAt + ms;
      const left = Math.min(end, start + LOADING_MS) - performance.now();
      if (left <= 0) {
        for (const sign of signs) this.lasting.add(sign);
        return;
      }
      await nextChange(seen, Math.min(left, HOST_CHECK_MS));
      await nextFrame();
      yield null;
    }
  }

  shownSigns() {
    const signs = this.screen
      .filter((row) => this.scroller.shows(row) && LOADING.test(row.text))
      .map((row) => row.text);
    const root = this.scroller.root;
    if (root.ariaBusy === "true" || root.querySelector("[aria-busy=true]")) signs.push("aria-busy");
    return signs;
  }

  loadingSigns() {
    return this.shownSigns().filter((sign) => !this.lasting.has(sign));
  }

  /** What the reader should know of a list that has been read to its end. */
  shortfall() {
    return this.shownSigns().length > 0 ? "the list still says that it is loading, so more may follow" : "";
  }

  /** @returns {AsyncGenerator<Piece>} */
  async *awaitGrowth() {
    const scroller = this.scroller;
    const end = scroller.end;
    const hasGrown = () => {
      this.screen = this.rows.rendered();
      return scroller.end > end && this.loadingSigns().length < 2;
    };
    // A page loads when its end comes into sight, so it must first have seen the last rows push that end away.
    await nextFrame();
    await scroller.moveTo({ top: end - scroller.height });
    yield null;
    yield* this.until(hasGrown, GROWTH_MS);
    if (scroller.end <= end) this.finalEnd = scroller.end;
  }

  /**
   * Whether rows with content reach from the top of the screen to its bottom.
   * @param {{fromAnywhere?: boolean}} options fromAnywhere says that the rows above have not been read
   */
  isFilled({ fromAnywhere = false } = {}) {
    const scroller = this.scroller;
    this.screen = this.rows.rendered();
    const shown = this.screen.filter((row) => this.scroller.shows(row) && row.text);
    if (shown.length === 0 || this.loadingSigns().length > 0 || (!fromAnywhere && this.hasHoles())) return false;
    const gap = Math.max(scroller.height / 4, Math.min(...shown.map((row) => row.height)));
    const top = scroller.scroller.scrollTop;
    const reachesTop = top <= scroller.origin || shown.some((row) => row.top < top + gap);
    const bottom = Math.min(top + scroller.height, scroller.end);
    const fits = scroller.scroller.scrollHeight <= scroller.height;
    return fits || (reachesTop && shown.some((row) => row.top + row.height > bottom - gap));
  }

  /** Whether a numbered row that is due on this screen is missing or half drawn. */
  hasHoles() {
    const usual = this.usualColumns();
    let expected = this.lastIndex + 1;
    const lastDue = this.screen.findLast((row) => this.scroller.shows(row))?.index ?? 0;
    return this.screen
      .filter((row) => row.index > this.lastIndex && row.index <= lastDue)
      .some((row) => row.index !== expected++ || (row.moves && (row.columns ?? 0) < usual));
  }

  /** The most columns that two rows have: one alone may keep a focused cell that is out of view. */
  usualColumns() {
    const counts = this.screen.filter((row) => row.moves).map((row) => row.columns ?? 0);
    return counts.sort((a, b) => b - a)[1] ?? 0;
  }

  /** @param {boolean} atEnd */
  unread(atEnd) {
    if (!this.screen.every((row) => row.index > 0)) {
      const top = this.scroller.scroller.scrollTop;
      const due = (/** @type {Row} */ row) =>
        this.scroller.shows(row) || (!row.moves && (atEnd || row.top < top + this.scroller.height / 2));
      return this.seenRows.unseen(this.screen.filter((row) => due(row) && row.text));
    }
    const fresh = [];
    const usual = this.usualColumns();
    for (const row of this.screen) {
      if (row.index <= this.lastIndex) continue;
      // Off the screen, only the very next row is sure: a grid also keeps its focused and pinned rows.
      const follows =
        row.index === this.lastIndex + 1 &&
        (!row.moves || (row.text !== "" && (row.columns ?? 0) >= usual && !LOADING.test(row.text)));
      if (!follows && !atEnd && !this.scroller.shows(row)) break;
      fresh.push(row);
      this.lastIndex = row.index;
    }
    return fresh;
  }
}
