// The host's entry points for browser_read.
import { mention } from "./controls.js";
import { Failure } from "./failure.js";
import { elementOf } from "./identity.js";
import { blockRows, TableRows } from "./listrows.js";
import { ListWalk } from "./lists.js";
import { markupOf } from "./markup.js";
import { cellText, frameMark, proseOf, shortProseOf } from "./prose.js";
import { Reel, scrollingFrameOf } from "./reel.js";
import { isVisible } from "./sight.js";
import { isDataTable, rowElementsOf, rowsOf, rowWriter, TABLES } from "./tables.js";
import { quote } from "./text.js";
import { closest, contains, isFrame, parentOf, queryAll } from "./tree.js";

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
const TABLES_LISTED = 8;

/** @type {Map<number, Reading>} */
const readings = new Map();
let lastReading = 0;

/**
 * @param {{root?: number, format: string, scroll?: boolean}} options
 * @returns {{id: number, title: string, trimmed: boolean}} trimmed says that the page's surroundings are left out
 */
export function start({ root, format, scroll }) {
  const element = root ? elementOf(root) : (document.body ?? document.documentElement);
  const surroundings = root || format === "html" || format === "csv" ? new Set() : surroundingsOfContent();
  readings.set(
    ++lastReading,
    readingOf(element, format, scroll ?? false, (part) => surroundings.has(part)),
  );
  readings.delete(lastReading - KEPT_READINGS);
  return { id: lastReading, title: document.title, trimmed: surroundings.size > 0 };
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
  const frame = isFrame(root) ? root : format === "csv" ? frameForTable(root) : scroll && scrollingFrameOf(root);
  if (frame) return { pieces: [frameMark(frame, scroll)].values() };
  if (format === "csv") return tableReading(tableFor(root), format, scroll);
  if (!scroll) return { pieces: format === "html" ? markupOf(root) : proseOf(root, options) };

  const reel = new Reel(root);
  const table = format === "html" ? null : tableFilling(reel);
  if (table) return tableReading(table, format, true);
  const render = (/** @type {Element} */ row) =>
    format === "html" ? [...markupOf(row)].join("") : shortProseOf(row, options);
  const list = new ListWalk(reel, blockRows(reel, render, omit));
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
  if (scroll) {
    const reel = new Reel(table);
    const list = new ListWalk(reel, new TableRows(reel, format));
    const shortfall = () =>
      list.count < claimed ? `scrolling gave ${list.count} of the ${claimed} rows that it claims` : list.shortfall();
    return { pieces: list.pieces(), list, shortfall };
  }
  let count = 0;
  function* lines() {
    const write = rowWriter(format);
    for (const cells of rowsOf(table, cellText)) {
      count++;
      yield write(cells);
    }
  }
  const shortfall = () =>
    count < claimed ? `only ${count} of its ${claimed} rows are rendered; scroll: true reads the rest` : "";
  return { pieces: lines(), shortfall };
}

/** @param {Element} scope */
function tablesIn(scope) {
  const tables = queryAll(scope, TABLES).filter((table) => isDataTable(table) && isVisible(table));
  const all = new Set(tables);
  return tables.filter((table) => !closest(parentOf(table), (outer) => all.has(outer)));
}

/** @param {Element} root */
function tableFor(root) {
  if (root.matches(TABLES)) return root;
  const [table, ...others] = tablesIn(root);
  if (others.length > 0) {
    const listed = [table, ...others].slice(0, TABLES_LISTED).map((each) => {
      const [firstRow] = rowsOf(each, cellText);
      const heading = quote(firstRow?.join(", ") ?? "", 80);
      return `${mention(each).replace(/ ".*" /, " ")} ${[...rowElementsOf(each)].length} rows, starts ${heading}`;
    });
    throw new Failure("ambiguous", `there are ${others.length + 1} tables. Pass one as target:\n${listed.join("\n")}`);
  }
  const found = table ?? closest(root, (element) => element.matches(TABLES));
  if (found) return found;
  throw new Failure(
    "not_found",
    "there is no table or grid to write as CSV. Use format text or markdown, or another target.",
  );
}

/**
 * The only frame, where there is no table beside it.
 * @param {Element} root
 */
function frameForTable(root) {
  if (closest(root, (element) => element.matches(TABLES)) || tablesIn(root).length > 0) return null;
  const frames = queryAll(root, "iframe, frame").filter((frame) => frame.clientHeight > 1 && isVisible(frame));
  return frames.length === 1 ? frames[0] : null;
}

/**
 * The table that is all, or nearly all, of what scrolls.
 * @param {Reel} reel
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
  if (reading.list?.begun) await reading.list.reel.takeAgain();
  const deadline = performance.now() + MS_PER_CALL;
  let text = "";
  while (text.length < want && performance.now() < deadline) {
    const { value, done } = await reading.pieces.next();
    if (done) {
      const shortfall = reading.shortfall?.() ?? "";
      await reading.list?.reel.giveBack();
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
  await reading?.list?.reel.giveBack();
}
