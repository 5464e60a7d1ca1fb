// Fills a cell, or a block from it, in a grid whose cells are elements.

import { quote } from "../dom/text.js";
import { pasteAsSheet } from "../input/clipboard.js";
import { isSelected } from "../table/selection.js";
import { DrawnTable } from "../targets/cells.js";
import { until } from "../widgets/steps.js";
import { textOfRows } from "./block.js";
import { CellEdit } from "./edit-cell.js";
import { focusedField } from "./editor.js";
import { shownBy, textRemark, tickIn } from "./values.js";
import { progress, QUIET, refusal } from "./work.js";

/** @import { Row } from "./row.js" */
/** @import { Ending, Work } from "./work.js" */

const PASTE_MS = 1000;

/**
 * @param {Row} row
 * @param {number} column
 * @param {string[][]} block
 * @param {CellEdit[]} edits gets each cell's edit
 * @returns {Work<Ending>}
 */
export async function* fillGrid(row, column, block, edits) {
  const { grid } = row;
  const { headings } = new DrawnTable(grid.table);
  const width = Math.max(Number(grid.table.ariaColCount) || 0, row.line.cells.length);
  if (column + block[0].length > width) {
    throw refusal(`the lines have ${block[0].length} cells, and the grid has ${width - column} from that one on.`);
  }
  const neighbours = grid.lines().flatMap((line) => (line.line.isHead ? [] : [line.cells.map((c) => c && shownBy(c))]));
  const rows = await rowsFrom(row, block.length);
  const plainTexts = block[0].map(() => new Set());
  for (const [at, values] of block.entries()) {
    edits.push(...values.map((value, right) => new CellEdit(rows[at], column + right, value, plainTexts[right])));
  }
  if (edits.length > 1) yield* paste(edits, block);
  for (const [done, edit] of edits.entries()) {
    if (edits.length > 1) {
      const heading = quote(headings[edit.column]?.at(-1) ?? "", 40);
      progress.note = `${done} of ${edits.length} cells are set, up to line ${rows.indexOf(edit.row) + 1}, column ${heading}`;
    }
    yield* edit.run();
  }
  // A server may refuse a value after the grid has shown it.
  yield QUIET;
  let remark = "";
  for (const edit of edits) {
    if (edits.length > 1) progress.note = `all was entered, but line ${rows.indexOf(edit.row) + 1} has changed since`;
    const cell = await edit.row.reach(edit.column);
    if (!cell) edit.row.edited = edit.column;
    edit.check();
    const others = neighbours.map((texts) => texts[edit.column] ?? "");
    remark ||= edit.leftOpen ? "(its field stays open)" : textRemark(shownBy(edit.cell), others);
  }
  if (edits.length > 1) return { shows: `and on: ${rows.length} × ${block[0].length} cells, all read back`, remark };
  const tick = tickIn(edits[0].cell);
  return { shows: tick === null ? `= ${quote(shownBy(edits[0].cell), 200)}` : tick ? "checked" : "unchecked", remark };
}

/**
 * All are known before the first is changed, which may sort them anew.
 * @param {Row} first
 * @param {number} count
 */
async function rowsFrom(first, count) {
  const rows = [first];
  while (rows.length < count) {
    const next = await rows[rows.length - 1].below();
    if (!next)
      throw refusal(`there are ${count} lines, and the grid has ${rows.length} from that row on. Add rows first.`);
    rows.push(next);
  }
  return rows;
}

/**
 * Only a grid that selects ranges of cells is given a paste: others add rows for it. What it leaves out is then entered.
 * @param {CellEdit[]} edits
 * @param {string[][]} block
 * @returns {Work}
 */
async function* paste(edits, block) {
  const [first] = edits;
  if (first.row.grid.table.ariaMultiSelectable !== "true") return;
  const cell = await first.row.reach(first.column);
  if (!cell || tickIn(cell) !== null || (first.canvas && cell.ariaSelected === null)) return;
  yield* first.select();
  if (first.cell.ariaSelected !== "true" || !isSelected(first.cell) || focusedField()) return;
  for (const { row, column, value } of edits) row.wanted[column] = value;
  const texts = () => first.row.grid.table.textContent;
  const [text, before] = [textOfRows(block), texts()];
  yield { input: "lend", text };
  if (!isSelected(first.cell)) return;
  pasteAsSheet(text);
  await until(() => texts() !== before, PASTE_MS);
  yield QUIET;
}
