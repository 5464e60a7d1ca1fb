// Fills a cell or a block of a sheet on a canvas, and finds a cell there by its column and row.

import { Failure } from "../dom/failure.js";
import { fold, quote } from "../dom/text.js";
import { pasteAsSheet } from "../input/clipboard.js";
import { focusedOrBody } from "../input/editable.js";
import { areaOf, nameOfArea } from "../table/sheet.js";
import { cellNameOf, fitTo, fittest } from "../targets/cells.js";
import { until } from "../widgets/steps.js";
import { textOfRows } from "./block.js";
import { editorAt, enter } from "./editor.js";
import { goTo, readAll, readArea } from "./sheet.js";
import { means, needsSpelling, spelledLike, textRemark } from "./values.js";
import { on, press, progress, QUIET, refusal } from "./work.js";

/** @import { Address, Area, Sheet } from "../table/sheet.js" */
/** @import { Ending, Work } from "./work.js" */

const OPEN_MS = 1000;
const SAMPLE_ROWS = 6;

/**
 * @param {Sheet} sheet
 * @param {import("../targets/search.js").Described} target
 * @returns {Work<Area>}
 */
export async function* areaNamed(sheet, target) {
  const name = target.row || target.in?.length ? cellNameOf(target) : null;
  if (!name) return /** @type {Area} */ (areaOf(target.name));
  const rows = yield* readAll(sheet);
  const isHeading = (/** @type {string} */ text) => fold(text) === fold(name.column);
  const head = rows.findIndex((cells) => cells.some(isHeading));
  if (head < 0) throw new Failure("not_found", `the sheet has no column ${quote(name.column, 60)}.`, { final: true });
  const below = rows.slice(head + 1);
  const ends = { first: below.slice(0, 1), last: below.slice(-1) };
  const hits = name.row.end ? ends[name.row.end === "last" ? "last" : "first"] : fittest(below, fitTo(name.row, []));
  if (hits.length === 0) throw new Failure("not_found", "no row of the sheet has those words.", { final: true });
  if (hits.length > 1 || rows[head].filter(isHeading).length > 1) {
    throw new Failure("ambiguous", 'several cells of the sheet fit. Read it, and name one as cell "B7".');
  }
  const cell = { row: rows.indexOf(hits[0]) + 1, column: rows[head].findIndex(isHeading) + 1 };
  // A copy may leave hidden rows and columns out, and then its lines are not the sheet's.
  const [line] = yield* readArea(sheet, { from: { ...cell, column: 1 }, to: { ...cell, column: hits[0].length } });
  if (hits[0].some((text, at) => text !== line[at])) {
    throw refusal('the sheet hides rows or columns, so that cell cannot be told. Name it as cell "B7".');
  }
  return { from: cell, to: cell };
}

/**
 * @param {Sheet} sheet
 * @param {Area} area
 * @param {string[][]} given
 * @returns {Work<Ending>}
 */
export async function* fillSheet(sheet, area, given) {
  const { from } = area;
  const to = { row: from.row + given.length - 1, column: from.column + given[0].length - 1 };
  const [name, asked] = [nameOfArea(from, to), nameOfArea(from, area.to)];
  if (asked.includes(":") && asked !== name) throw new Failure("bad_argument", `the lines fill ${name}, not ${asked}.`);
  const sample = { from: { ...from, row: Math.max(1, from.row - SAMPLE_ROWS) }, to: { ...to, row: from.row } };
  const above = given.flat().some(needsSpelling) ? yield* readArea(sheet, sample) : [];
  const columnOf = (/** @type {number} */ at) => above.map((cells) => cells[at] ?? "");
  const block = given.map((values) => values.map((value, at) => spelledLike(value, columnOf(at))));
  if (name.includes(":")) {
    yield* goTo(sheet, from);
    const text = textOfRows(block);
    yield { input: "lend", text };
    pasteAsSheet(text);
  } else yield* typeInto(sheet, from, block[0][0]);
  progress.note = `${name} has had its input`;
  yield QUIET;
  const shown = yield* readArea(sheet, { from, to });
  const wrong = block.flatMap((values, down) =>
    values.flatMap((value, right) => {
      const text = shown[down]?.[right] ?? "";
      if (means(text, value) || (value.startsWith("=") && text !== "")) return [];
      const cell = nameOfArea({ row: from.row + down, column: from.column + right });
      return `${cell} shows ${quote(text, 60)}, not ${quote(value, 60)}`;
    }),
  );
  if (wrong.length > 0) {
    const more = wrong.length > 3 ? `, and ${wrong.length - 3} more differ` : "";
    throw refusal(`${wrong.slice(0, 3).join("; ")}${more}. See whether the page says why.`);
  }
  const remarks = shown.flatMap((texts) => texts.map((text, at) => textRemark(text, columnOf(at))));
  const unsure = shown.flat().find((text, at) => text === block.flat()[at] && /^-?\d[\d ]*,\d+$/.test(text));
  const proven = above.flat().some((text) => /^-?\d[\d\s]*,\d+$/.test(text));
  const doubt = unsure && !proven ? `(the sheet does not show whether ${quote(unsure, 40)} is a number or text)` : "";
  return {
    mention: `cell "${name}"`,
    shows: name.includes(":") ? "all read back" : `= ${quote(shown[0][0] ?? "", 200)}`,
    remark: remarks.find(Boolean) ?? doubt,
  };
}

/**
 * One value is typed, since a paste would pass by the cell's rules and take its format away.
 * @param {Sheet} sheet
 * @param {Address} cell
 * @param {string} value
 * @returns {Work}
 */
async function* typeInto(sheet, cell, value) {
  yield* goTo(sheet, cell);
  if (value === "") {
    yield press("Delete");
    return;
  }
  const editor = () => editorAt(sheet.canvas);
  yield on("type", focusedOrBody(), { text: [...value][0] });
  if (!(await until(editor, OPEN_MS))) {
    yield press("Escape");
    throw refusal(`${nameOfArea(cell)} opens no editor. It may be protected.`);
  }
  if (!(yield* enter(editor, value, () => false))) {
    throw refusal(
      `the editor of ${nameOfArea(cell)} stays open, so the value is not saved. See whether the page says why.`,
    );
  }
}
