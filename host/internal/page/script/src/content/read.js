// The host's entry points for browser_read.

import { Failure } from "../dom/failure.js";
import { closest, contains, isFrame, queryAll } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { headOf } from "../table/lines.js";
import { CELLS, canvasAround, isDataTable, TABLES } from "../table/parts.js";
import { elementOf } from "../track/identity.js";
import { tableFor, tablesIn, wholeRowsOf } from "./find-table.js";
import { markupOf } from "./html.js";
import { blockRows, TableRows } from "./list-rows.js";
import { ListWalk } from "./lists.js";
import { pagerNote } from "./pager.js";
import { cellMarkdown, cellText, frameMark, proseOf, shortProseOf } from "./prose.js";
import { rowWriter } from "./row-writer.js";
import { Scroller, scrollingFrameOf } from "./scroller.js";
import { hasUndrawnColumns, hasUndrawnRows } from "./virtual.js";

/**
 * @typedef {object} Reading
 * @property {Iterator<string> | AsyncIterator<string | null>} pieces
 * @property {ListWalk} [list]
 * @property {{after: number, step: Promise<Step>}} [last] the latest step, in case its answer did not reach the host
 * @property {() => string} [shortfall] what the reader should know once all has been read
 */

/**
 * Settle asks the host to wait for the page's requests before it calls again.
 * @typedef {{text: string, done: boolean, settle: boolean, shortfall: string}} Step
 */

const KEPT_READINGS = 16;
const MS_PER_CALL = 250;

/** @type {Map<number, Reading>} */
const readings = new Map();
let lastReading = 0;

/**
 * @param {{root?: number, format: string, scroll?: boolean}} options
 * @returns {{id: number, title: string, trimmed: boolean}} trimmed says that the page's surroundings are left out
 */
export function start({ root, format, scroll }) {
  // After document.open() a document has no element at all.
  const element = root
    ? elementOf(root)
    : (document.body ?? document.documentElement ?? document.createElement("body"));
  const surroundings = root || format === "html" || isTabular(format) ? new Set() : surroundingsOfContent();
  readings.set(
    ++lastReading,
    readingOf(element, format, scroll ?? false, (part) => surroundings.has(part)),
  );
  readings.delete(lastReading - KEPT_READINGS);
  return { id: lastReading, title: document.title, trimmed: surroundings.size > 0 };
}

/**
 * JSON, with a row to a line, is for the host's own use.
 * @param {string} format
 */
function isTabular(format) {
  return format === "csv" || format === "json";
}

/** @param {Element[]} tables */
function undrawnNote(tables) {
  const lacking = tables.some(hasUndrawnRows) ? "rows" : tables.some(hasUndrawnColumns) ? "columns" : "";
  return lacking && `only the ${lacking} in view are rendered; scroll: true reads the rest`;
}

/**
 * @param {Element} root
 * @param {string} format
 * @param {boolean} scroll
 * @param {(element: Element) => boolean} omit
 * @returns {Reading}
 */
function readingOf(root, format, scroll, omit) {
  const options = { markdown: format === "markdown", omit };
  if (!root.isConnected && !isTabular(format)) return { pieces: [].values() };
  const frame = isFrame(root) ? root : isTabular(format) ? frameForTable(root) : scroll && scrollingFrameOf(root);
  if (frame) return { pieces: [frameMark(frame, scroll)].values() };
  if (isTabular(format)) {
    const table = tableFor(root);
    // Rows that are asked for as data are asked for whole.
    return tableReading(table, format, scroll || (format === "json" && undrawnNote([table]) !== ""));
  }
  if (root.matches(CELLS) && format !== "html" && (canvasAround(root) || !root.querySelector("table,p,h1,h2,h3"))) {
    return { pieces: [(options.markdown ? cellMarkdown : cellText)(root)].values() };
  }
  if (!scroll && format === "html") return { pieces: markupOf(root) };
  if (!scroll) {
    if (root.matches(TABLES) && headOf(tableFor(root))) return tableReading(tableFor(root), format, false);
    return {
      pieces: proseOf(root, options),
      shortfall: () => {
        const tables = root.matches(TABLES) ? [root] : tablesIn(root);
        return undrawnNote(tables) || pagerNote(tables);
      },
    };
  }

  const painted = format === "html" ? undefined : tablesIn(root).find(canvasAround);
  if (painted) return tableReading(painted, format, true);
  const scroller = new Scroller(root);
  const table = format === "html" ? null : tableFilling(scroller);
  if (table) return tableReading(table, format, true);
  const render = (/** @type {Element} */ row) =>
    format === "html" ? [...markupOf(row)].join("") : shortProseOf(row, options);
  const list = new ListWalk(scroller, blockRows(scroller, render, omit));
  return { pieces: list.pieces(), list, shortfall: () => list.shortfall() };
}

/**
 * @param {Element} table
 * @param {string} format
 * @param {boolean} scroll
 * @returns {Reading}
 */
function tableReading(table, format, scroll) {
  const claimed = Number(table.ariaRowCount);
  // A canvas's copy is scrolled through by its rows' numbers.
  if (scroll && (!canvasAround(table) || hasUndrawnRows(table))) {
    const scroller = new Scroller(table);
    const list = new ListWalk(scroller, new TableRows(scroller, format));
    const shortfall = () =>
      list.count < claimed
        ? `scrolling gave ${list.count} of the ${claimed} rows that it claims`
        : list.shortfall() || pagerNote([table]);
    return { pieces: list.pieces(), list, shortfall };
  }
  let count = 0;
  function* lines() {
    const write = rowWriter(format);
    for (const { cells } of wholeRowsOf(table)) {
      count++;
      yield write(cells);
    }
  }
  const shortfall = () =>
    pagerNote([table]) ||
    (count < claimed
      ? `only ${count} of its ${claimed} rows are rendered; scroll: true reads the rest`
      : undrawnNote([table]));
  return { pieces: lines(), shortfall };
}

/**
 * The only frame, where there is no table beside it.
 * @param {Element} root
 */
function frameForTable(root) {
  if (closest(root, (element) => element.matches(TABLES)) || tablesIn(root).length > 0) return null;
  const frames = queryAll(root, "iframe, frame, object, embed").filter(
    (frame) => isFrame(frame) && frame.clientHeight > 1 && isVisible(frame),
  );
  return frames.length === 1 ? frames[0] : null;
}

/**
 * The table that is all, or nearly all, of what scrolls.
 * @param {Scroller} scroller
 */
function tableFilling({ root, scroller, isPage }) {
  if (root.matches(TABLES)) return isDataTable(root) ? root : null;
  const around = closest(scroller, (element) => element.matches(TABLES) && isDataTable(element));
  if (around) return around;
  const tables = isPage ? [] : tablesIn(scroller).filter((table) => contains(root, table));
  return tables.length === 1 && (tables[0].textContent?.length ?? 0) > 0.9 * (scroller.textContent?.length ?? 0)
    ? tables[0]
    : null;
}

/** Menus, and the banner, footer and side panels of a page that marks its main content. */
function surroundingsOfContent() {
  const content = "main, [role=main], article";
  const marked = [...document.querySelectorAll(content)].some((main) => isVisible(main));
  const menus = "nav, [role=navigation], [role=search]";
  const frame = "header, footer, aside, [role=banner], [role=contentinfo], [role=complementary]";
  const parts = [...document.querySelectorAll(marked ? `${menus}, ${frame}` : menus)].filter((part) => {
    if (part.querySelector(`${content}, h1`) || !part.checkVisibility()) return false;
    return part.matches(menus) || !part.parentElement?.closest(`${content}, section, dialog, [role=dialog]`);
  });
  return new Set(parts);
}

/**
 * @param {number} id
 * @param {number} after how many steps the host has
 * @param {number} want characters
 */
export function next(id, after, want) {
  const reading = readings.get(id);
  if (!reading) throw new Failure("bad_argument", "this cursor has expired. Read again without it.");
  if (reading.last?.after !== after) reading.last = { after, step: step(reading, want) };
  return reading.last.step;
}

/**
 * @param {Reading} reading
 * @param {number} want
 * @returns {Promise<Step>}
 */
async function step(reading, want) {
  if (reading.list?.begun) await reading.list.scroller.takeAgain();
  const deadline = performance.now() + MS_PER_CALL;
  let text = "";
  while (text.length < want && performance.now() < deadline) {
    const { value, done } = await reading.pieces.next();
    if (done) {
      const shortfall = reading.shortfall?.() ?? "";
      await reading.list?.scroller.giveBack();
      return { text, done: true, settle: false, shortfall };
    }
    if (value === null) return { text, done: false, settle: true, shortfall: "" };
    text += value;
  }
  return { text, done: false, settle: false, shortfall: "" };
}

/**
 * Scrolls back to where the person was, until the next call.
 * @param {number} id
 */
export async function pause(id) {
  const reading = readings.get(id);
  await Promise.allSettled([reading?.last?.step]);
  await reading?.list?.scroller.giveBack();
}
