// Finds a table's cell by the heading of its column and the words of its row.

import { tablesIn } from "../content/find-table.js";
import { hasLaterPage } from "../content/page-numbers.js";
import { cellText, headingText } from "../content/prose.js";
import { hasUndrawnColumns, hasUndrawnRows, Survey } from "../content/virtual.js";
import { Failure } from "../dom/failure.js";
import { fold, quote, tidy } from "../dom/text.js";
import { contains, parentOf, rootsIn } from "../dom/tree.js";
import { Columns } from "../table/columns.js";
import { linesOf } from "../table/lines.js";
import { canvasAround, columnSpanOf } from "../table/parts.js";
import { allSheets } from "../table/sheet.js";
import { plainName } from "./roles-and-names.js";
import { narrow, patternFor } from "./scopes.js";

/** @import { TableLine } from "../table/lines.js" */

/**
 * A row: the one with all these words, the first or last, or the one that a sheet numbers so.
 * @typedef {{words: string[], end?: string, number?: string}} RowName
 */

/** @typedef {{column: string, row: RowName}} CellName */

/** @typedef {{line: TableLine, cells: (Element | undefined)[]}} PlacedLine */

const LISTED = 5;
const LONG_TABLE = 200;
const LEAST_SHEET_COLUMNS = 2;

/** A table as it is drawn at this moment. */
export class DrawnTable {
  /** @param {Element} table */
  constructor(table) {
    this.table = table;
    const columns = new Columns();
    /** @type {PlacedLine[]} */
    const all = [...linesOf(table)].map((line) => ({ line, cells: columns.place(line) }));
    const filled = all.filter(({ cells }) => cells.length > 0);
    const firstRecord = filled.findIndex(({ line }) => !line.isHead);
    const heads = firstRecord < 0 ? filled.length : firstRecord;
    this.head = filled.slice(0, Math.max(heads, 1));
    this.body = filled.slice(this.head.length).filter(({ line }) => !line.isHead);
  }

  /** For each column, what the cells above it say, from the top. */
  get headings() {
    /** @type {string[][]} */
    const headings = [];
    for (const { cells } of this.head) {
      cells.forEach((cell, at) => {
        const text = cell ? tidy(headingText(cell)) : "";
        for (let column = at; cell && column < at + columnSpanOf(cell); column++) {
          headings[column] = [...(headings[column] ?? []), text].filter(Boolean);
        }
      });
    }
    return Array.from(headings, (texts) => texts ?? []);
  }

  /**
   * The columns that have this heading, alone or after those above it.
   * @param {string} name
   */
  columnsNamed(name) {
    const plain = (/** @type {string} */ text) => plainName(fold(text).replace(/\s*[▲▼↑↓⇅↕]+\s*/g, ""));
    const all = this.headings;
    for (const same of [fold, plain]) {
      const found = all.flatMap((texts, at) => ([...texts, texts.join(" ")].map(same).includes(same(name)) ? at : []));
      if (found.length > 0) return found;
    }
    return [];
  }

  /**
   * A name that fits this column alone, or "".
   * @param {number} column
   */
  nameOfColumn(column) {
    const texts = this.headings[column] ?? [];
    const names = [plainName(texts.at(-1) ?? ""), texts.join(" ")];
    return names.find((name) => name && this.columnsNamed(name).length === 1) ?? "";
  }

  /** Whether its columns are lettered, as a spreadsheet's are. */
  get isLettered() {
    const names = this.headings.flatMap((texts) => texts.at(-1) ?? []);
    return names.length >= LEAST_SHEET_COLUMNS && names.every((name) => /^[A-Z]{1,3}$/.test(name));
  }

  /** The rows that hold records: no totals, no messages across the table, and no row that only adds another. */
  get records() {
    const widest = this.body.reduce((most, { line }) => Math.max(most, line.cells.length), 0);
    const wide = this.body.filter(
      ({ line }) => line.cells.length * 2 > widest && line.row.parentElement?.localName !== "tfoot" && !line.isPadding,
    );
    const groups = [...Map.groupBy(wide, ({ line }) => parentOf(line.row)).values()];
    const main = groups.reduce((a, b) => (b.length > a.length ? b : a), []);
    const records = main.length > 1 && !(this.table instanceof HTMLTableElement) ? main : wide;
    // Under rows of fields, one without any is their total.
    const hasField = (/** @type {PlacedLine} */ { line }) => line.row.querySelector("input,select,textarea") !== null;
    const fielded = records.filter(hasField);
    const isTotal =
      fielded.length === records.length - 1 && fielded.length > 0 && !hasField(records[records.length - 1]);
    return isTotal && this.table instanceof HTMLTableElement && hasTextFields(fielded) ? fielded : records;
  }

  /** The last row of one page is another record than the one that has just been added. */
  checkEnd() {
    const reached = this.body.at(-1)?.line.index ?? 0;
    const goesOn = reached > 0 && !canvasAround(this.table) && reached < Number(this.table.ariaRowCount);
    if (!goesOn && !hasLaterPage(this.table)) return;
    throw new Failure(
      "not_found",
      "the table goes on beyond this page, so its last row is not here. Turn to its last page.",
    );
  }

  /** @param {Element} element */
  placedLineOf(element) {
    return this.body.find(({ line }) => line.parts.some((part) => contains(part, element)));
  }

  /**
   * The cell of a row in a column. Where the two do not count alike, it is the one that stands under the heading.
   * @param {PlacedLine} placed
   * @param {number} column
   */
  cellAt({ line, cells }, column) {
    const heading = this.head.findLast((head) => head.cells[column])?.cells[column];
    const above = heading?.getBoundingClientRect();
    const isUnder = (/** @type {Element} */ cell) => {
      const { left, right } = cell.getBoundingClientRect();
      return above !== undefined && above.left < (left + right) / 2 && (left + right) / 2 < above.right;
    };
    const counted = cells[column];
    if (counted && (counted.ariaColIndex || isUnder(counted) || line.width === this.head[0].line.width)) return counted;
    return line.cells.find((cell) => columnSpanOf(cell) === 1 && isUnder(cell)) ?? counted;
  }
}

/** @param {PlacedLine[]} rows */
function hasTextFields(rows) {
  return rows.every(({ line }) =>
    line.row.querySelector("input:not([type=checkbox],[type=hidden]),select")?.checkVisibility(),
  );
}

/**
 * 2 if a row's cells say all the words and nothing else, 1 if they have them among others, and else 0.
 * @param {RowName} name
 * @param {string[]} elsewhere words that the table's surroundings have
 * @returns {(texts: string[]) => number}
 */
export function fitTo({ words, number }, elsewhere) {
  const wanted = words.map((text) => ({
    text: fold(text),
    pattern: patternFor(text),
    around: elsewhere.includes(text),
  }));
  return (texts) => {
    if (number) return texts[0] === number ? 2 : 0;
    const said = texts.map(fold);
    const fits = wanted.map(({ text, pattern, around }) =>
      around || said.includes(text) ? 2 : Number(pattern.test(said.join(" "))),
    );
    return Math.min(...fits);
  };
}

/**
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => number} fit
 */
export function fittest(rows, fit) {
  const fits = rows.map(fit);
  const best = fits.reduce((a, b) => Math.max(a, b), 1);
  return rows.filter((_, at) => fits[at] === best);
}

/** The search for a row, and perhaps a column, in one table. */
export class RowSearch {
  /**
   * @param {Element} table
   * @param {RowName} row
   * @param {string} [column]
   */
  constructor(table, row, column = "") {
    this.table = table;
    this.row = row;
    this.column = column;
    this.key = JSON.stringify(row);
    this.virtual = hasUndrawnRows(table) || hasUndrawnColumns(table);
    // The first words are the row's own, unless it is named by its place.
    const outer = row.words.slice(row.end ? 0 : 1);
    this.elsewhere = outer.filter((words) => narrow([table], words, rootsIn(document)).length > 0);
    this.fit = fitTo(row, this.elsewhere);
  }

  /** The rows that fit, of all that have been seen. */
  hits(survey = Survey.of(this.table)) {
    return fittest([...survey.rows], ([, { texts, head }]) => (head ? 0 : this.fit(texts)));
  }

  /**
   * The drawn rows that are meant, or null if the grid must be scrolled to tell.
   * @param {DrawnTable} drawn
   * @returns {PlacedLine[] | null}
   */
  rows(drawn) {
    const { end, words } = this.row;
    if (end) {
      if (this.elsewhere.length < words.length) return [];
      if (this.virtual && !this.isAt(end)) return null;
      if (end === "last") drawn.checkEnd();
      return drawn.records.slice(...(end === "last" ? [-1] : [0, 1]));
    }
    if (!this.virtual) return fittest(this.likely(drawn.body), ({ line }) => this.fit(line.cells.map(cellText)));
    const survey = Survey.of(this.table);
    const hits = this.hits(survey);
    if (hits.length > 1) {
      const listed = hits.slice(0, LISTED).map(([, { texts }]) => quote(texts.filter(Boolean).join(" | "), 120));
      throw new Failure(
        "ambiguous",
        `${hits.length} rows have those words. Name one by words of its own:\n${listed.join("\n")}`,
      );
    }
    if (!survey.covers(this.key)) return null;
    if (hits.length === 0) return [];
    const placed = drawn.body.find(({ line }) => line.row === survey.lineAt(hits[0][0])?.row);
    return placed ? [placed] : null;
  }

  /**
   * Spares a long table the reading of every cell.
   * @param {PlacedLine[]} rows
   */
  likely(rows) {
    const [word] = fold(this.row.words[0]).split(" ");
    if (rows.length <= LONG_TABLE) return rows;
    return rows.filter(({ line: { parts } }) =>
      parts.some((part) => fold(part.textContent).includes(word) || part.querySelector("input,textarea,slot")),
    );
  }

  /** @param {string} end */
  isAt(end) {
    const { scroller, drawn } = Survey.of(this.table);
    if (!hasUndrawnRows(this.table)) return true;
    const rows = drawn.rendered().filter((row) => row.moves);
    const reach = 2 * (rows[0]?.height ?? 0);
    return end === "last"
      ? scroller.atEnd && rows.some((row) => row.top + row.height + reach > scroller.end)
      : scroller.scroller.scrollTop === 0 && rows.some((row) => row.top < reach * 2);
  }

  /**
   * The cells that are meant, or null if the grid must be scrolled to tell.
   * @returns {Element[] | null}
   */
  cells() {
    const drawn = new DrawnTable(this.table);
    const columns = drawn.columnsNamed(this.column);
    if (this.row.number && !drawn.isLettered) return [];
    if (columns.length === 0) return this.virtual && this.mayHaveColumn() ? null : [];
    const rows = this.rows(drawn);
    const cells = rows?.flatMap((placed) => columns.flatMap((column) => drawn.cellAt(placed, column) ?? []));
    return rows?.length && !cells?.length && hasUndrawnColumns(this.table) ? null : (cells ?? null);
  }

  mayHaveColumn() {
    return hasUndrawnColumns(this.table) && !Survey.of(this.table).lacking.has(this.column);
  }
}

/**
 * The cell that a target names, by its column and row or by a spreadsheet's address, if it names one.
 * @param {import("./search.js").Described} target
 * @returns {CellName | null}
 */
export function cellNameOf({ role, name, cell, row, in: places }) {
  const column = cell || (role === "cell" ? name : "");
  const words = places ?? [];
  if (column && (row || words.length > 0)) return { column, row: { words, end: row } };
  const [, letters, number] = /^([A-Z]{1,3})([1-9]\d*)$/.exec(column.toUpperCase()) ?? [];
  return letters ? { column: letters, row: { words, number } } : null;
}

/** The document's tables, with those that stand in another's cells. */
export function allTables() {
  const tables = document.body ? tablesIn(document.body, { nested: true }) : [];
  // A sheet leaves its last copy in a box out of sight.
  return tables.filter((table) => table.closest("[contenteditable]")?.clientWidth !== 0);
}

/**
 * The drawn cells with that name, in any table.
 * @param {CellName} name
 */
export function cellsNamed(name) {
  return searchesFor(name).flatMap((search) => search.cells() ?? []);
}

/** @param {CellName} name */
export function searchesFor({ column, row }) {
  return allTables().map((table) => new RowSearch(table, row, column));
}

/** @param {CellName} name */
export function hasColumn({ column, row }) {
  return !row.number && allTables().some((table) => new DrawnTable(table).columnsNamed(column).length > 0);
}

/**
 * The elements of the drawn rows with that name, in any table.
 * @param {RowName} name
 */
export function partsOfRows(name) {
  return allTables()
    .flatMap((table) => new RowSearch(table, name).rows(new DrawnTable(table)) ?? [])
    .flatMap(({ line }) => line.parts);
}

/**
 * Why no cell has that name, or "" if there is no table to speak of.
 * @param {CellName} name
 */
export function whyNoCell({ column, row }) {
  const tables = allTables().map((table) => new DrawnTable(table));
  if (allSheets().length > 0)
    return "a sheet on a canvas has no elements for its cells. Only browser_fill and browser_read take them.";
  if (row.number || tables.length === 0) return "";
  const holder = tables.find((drawn) => drawn.columnsNamed(column).length > 0);
  if (!holder) {
    const names = tables.flatMap(({ headings }) => headings.flatMap((texts) => texts.slice(-1))).slice(0, 40);
    return `no table has the column ${quote(column, 60)}. There are: ${names.map((name) => quote(name, 40)).join(", ")}.`;
  }
  if (row.end) return `the table with the column ${quote(column, 60)} has no such row.`;
  const survey = hasUndrawnRows(holder.table) ? Survey.of(holder.table) : null;
  const searched = survey && !survey.whole ? `none of the ${survey.rows.size} rows that there was time for` : "no row";
  const next =
    survey && !survey.whole ? "Filter the grid, or scroll to the row" : "It may be on another page, or filtered out";
  return `${searched} has ${row.words.map((words) => quote(words, 60)).join(" and ")}. ${next}.`;
}
