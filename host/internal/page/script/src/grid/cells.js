// The host's entry points for filling cells, and for reading a sheet.

import { Failure } from "../dom/failure.js";
import { quote } from "../dom/text.js";
import { mention } from "../snapshot/controls.js";
import { cellToEdit } from "../table/selection.js";
import { allSheets, areaOf, nameOfArea, sheetOn } from "../table/sheet.js";
import { cellNameOf, DrawnTable } from "../targets/cells.js";
import { elementOf, idOf } from "../track/identity.js";
import { blockOf } from "./block.js";
import { fillGrid } from "./fill-grid.js";
import { areaNamed, fillSheet } from "./fill-sheet.js";
import { Grid } from "./row.js";
import { readAll, readArea } from "./sheet.js";
import { shownBy } from "./values.js";
import { begin } from "./work.js";

/** @import { Described } from "../targets/search.js" */
/** @import { Ending, Work } from "./work.js" */

/** What one fill has done so far: the rows by the names that it gave them, and the edits of each field. */
let latest = newFill(0);

/** @param {number} action */
function newFill(action) {
  return {
    action,
    /** @type {Map<string, import("./row.js").Row>} */
    rows: new Map(),
    /** @type {import("./edit-cell.js").CellEdit[]} */
    edits: [],
  };
}

/**
 * Whether an element that was named as a cell is edited here, and not as an ordinary field.
 * @param {number} id
 * @param {string} value
 */
export function claims(id, value) {
  return cellToEdit(elementOf(id), value, true) !== null;
}

/**
 * The canvases of the sheets in which the target may be a cell.
 * @param {Described | null} target
 */
export function sheets(target) {
  if (target && !areaOf(target.name) && !cellNameOf(target)) return [];
  return allSheets().map(({ canvas }) => idOf(canvas));
}

/**
 * @param {number} id a cell, or a sheet's canvas
 * @param {Described | null} target
 * @param {string} value
 * @param {number} action
 */
export function fill(id, target, value, action) {
  if (latest.action !== action) latest = newFill(action);
  const element = elementOf(id);
  const sheet = element.localName === "canvas" && sheetOn(element);
  return begin(sheet && target ? inSheet(sheet, target, value) : inGrid(element, target, value));
}

/**
 * @param {import("../table/sheet.js").Sheet} sheet
 * @param {Described} target
 * @param {string} value
 * @returns {Work<Ending>}
 */
async function* inSheet(sheet, target, value) {
  const block = blockOf(value);
  if (block.length > 1 && !value.includes("\t") && !target.name.includes(":")) {
    throw new Failure(
      "bad_argument",
      'these lines may be one text or a column. For a column, name it as cell "B2:B9".',
    );
  }
  return yield* fillSheet(sheet, yield* areaNamed(sheet, target), block);
}

/**
 * @param {Element} cell
 * @param {Described | null} target
 * @param {string} value
 * @returns {Work<Ending>}
 */
async function* inGrid(cell, target, value) {
  const block = value.includes("\t") ? blockOf(value) : [[value]];
  const grid = new Grid(cell);
  let [row, column] = grid.placeOf(cell);
  const name = target && cellNameOf(target);
  if (name && !name.row.number) {
    // "The last row" stays one record, though an earlier field has sorted it away.
    const key = JSON.stringify([grid.ordinal, name.row]);
    row = latest.rows.get(key) ?? row;
    latest.rows.set(key, row);
  }
  const heading = new DrawnTable(grid.table).nameOfColumn(column);
  const place = name?.row.end ? `${name.row.end} row` : quote(name?.row.words[0] ?? row.texts.find(Boolean) ?? "", 40);
  let said = heading ? `cell ${quote(heading, 60)} in ${place}` : mention(cell);
  if (name?.row.number) said = `cell "${name.column}${name.row.number}"`;
  /** @type {import("./edit-cell.js").CellEdit[]} */
  const edits = [];
  const ending = yield* fillGrid(row, column, block, edits);
  const isRedone = (/** @type {(typeof edits)[0]} */ old) =>
    edits.some((edit) => edit.column === old.column && edit.row.line.place === old.row.line.place);
  latest.edits = [...latest.edits.filter((old) => !isRedone(old)), ...edits];
  return { ...ending, mention: said };
}

/** The cells of the last fill that are in view and no longer show their values. */
export function lost() {
  return latest.edits.flatMap((edit) => {
    edit.row.edited = edit.column;
    const cell = edit.row.cell(edit.column);
    return cell && !edit.isSet() ? `a cell shows ${quote(shownBy(cell), 60)}, not ${quote(edit.value, 60)}` : [];
  });
}

/**
 * @param {number} id a sheet's canvas
 * @param {Described | null} target none for the whole sheet
 */
export function read(id, target) {
  const sheet = sheetOn(elementOf(id));
  if (!sheet) throw new Failure("stale_ref", "the sheet has left the page. Read again.");
  return begin(reading(sheet, target));
}

/**
 * @param {import("../table/sheet.js").Sheet} sheet
 * @param {Described | null} target
 * @returns {Work<Ending>}
 */
async function* reading(sheet, target) {
  const area = target && (yield* areaNamed(sheet, target));
  const rows = yield* area ? readArea(sheet, area) : readAll(sheet);
  const from = area?.from ?? { row: 1, column: 1 };
  const to = { row: from.row + Math.max(rows.length, 1) - 1, column: from.column + (rows[0]?.length || 1) - 1 };
  return { rows, mention: nameOfArea(from, to) };
}
