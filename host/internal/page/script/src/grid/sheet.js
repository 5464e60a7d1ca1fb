// Moves about a sheet on a canvas by its own means, and reads it by copying.

import { nextFrame } from "../dom/clock.js";
import { quote } from "../dom/text.js";
import { elementAt, parentOf } from "../dom/tree.js";
import { bringIntoView } from "../dom/viewport.js";
import { copyAsSheet } from "../input/clipboard.js";
import { editableAround, focusedOrBody, isProxy } from "../input/editable.js";
import { areaOf, nameOfArea, shownIn } from "../table/sheet.js";
import { until } from "../widgets/steps.js";
import { rowsOfCopy } from "./block.js";
import { editorAt } from "./editor.js";
import { on, press, refusal } from "./work.js";

/** @import { Address, Area, Sheet } from "../table/sheet.js" */
/** @import { Work } from "./work.js" */

const MOVE_MS = 500;
const COPY_MS = 2000;
// Hidden and merged cells make a key go further than was counted.
const ROUNDS = 5;
const ROW_NUMBERS = 12;
const LEAST_PANE = 100;

/** Whether the keys go to something that draws its own text. */
function sheetHasKeys() {
  const focused = focusedOrBody();
  const editable = editableAround(focused);
  if (editable) return isProxy(editable);
  // The keys may go to the canvas, to a box around it, or to a pane over it.
  const isLarge = focused !== document.body && focused.clientHeight > LEAST_PANE;
  return isLarge && Boolean(parentOf(focused)?.querySelector("canvas"));
}

/**
 * Clicks where the rows' numbers are, since a click on a cell may tick it.
 * @param {Sheet} sheet
 * @returns {Work}
 */
async function* clickInto({ canvas }) {
  bringIntoView(canvas, "nearest", "nearest");
  await nextFrame();
  const middleOf = (/** @type {Element} */ element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const x = (Math.max(left, 0) + Math.min(right, innerWidth)) / 2;
    return { x, y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2 };
  };
  const x = Math.max(canvas.getBoundingClientRect().left, 0) + ROW_NUMBERS;
  const surface = elementAt(x, middleOf(canvas).y);
  if (!surface || /\p{L}/u.test(surface.textContent ?? ""))
    throw refusal("something covers the sheet. Close that first.");
  yield on("click", surface, { shift: x - middleOf(surface).x });
  await until(sheetHasKeys, MOVE_MS);
}

/**
 * Leaves one cell selected, and proves that the name box follows the keys.
 * @param {Sheet} sheet
 * @returns {Work}
 */
async function* takeSelection(sheet) {
  const { canvas, nameBox } = sheet;
  if (editorAt(canvas)) throw refusal("a cell of the sheet is being edited. Press Enter or Escape first.");
  for (const clicks of sheetHasKeys() && areaOf(shownIn(nameBox)) ? [false, true] : [true]) {
    if (clicks) yield* clickInto(sheet);
    const keys = /\D1$/.test(shownIn(nameBox)) ? ["ArrowDown"] : ["ArrowUp", "ArrowDown"];
    for (const key of sheetHasKeys() ? keys : []) {
      const before = shownIn(nameBox);
      yield press(key);
      if (await until(() => shownIn(nameBox) !== before && /^[A-Z]+\d+$/.test(shownIn(nameBox)), MOVE_MS)) return;
    }
  }
  throw refusal("the sheet does not show where its selection is, so no cell can be reached for sure.");
}

/**
 * @param {Address} from
 * @param {Address} to
 * @returns {Work}
 */
async function* arrows(from, to, held = "") {
  const [down, right] = [to.row - from.row, to.column - from.column];
  if (right) yield press(held + (right > 0 ? "ArrowRight" : "ArrowLeft"), Math.abs(right));
  if (down) yield press(held + (down > 0 ? "ArrowDown" : "ArrowUp"), Math.abs(down));
}

/**
 * @param {Sheet} sheet
 * @param {string} name
 * @returns {Work<boolean>} whether the name box took it
 */
async function* enterName({ nameBox }, name) {
  if (!(nameBox instanceof HTMLInputElement) || nameBox.readOnly || nameBox.disabled) return false;
  yield on("replace", nameBox, { text: name });
  yield press("Enter");
  return until(sheetHasKeys, MOVE_MS);
}

/**
 * Ends with the sheet showing that cell alone as selected.
 * @param {Sheet} sheet
 * @param {Address} cell
 * @returns {Work}
 */
export async function* goTo(sheet, cell) {
  const [name, shown] = [nameOfArea(cell), () => shownIn(sheet.nameBox)];
  // What we typed in the name box proves nothing, so the last step is always a key's.
  if (!editorAt(sheet.canvas)) yield* enterName(sheet, name);
  yield* takeSelection(sheet);
  for (let round = 0; round < ROUNDS && shown() !== name && sheetHasKeys(); round++) {
    const here = areaOf(shown());
    if (here) yield* arrows(here.from, cell);
    await until(() => shown() === name, MOVE_MS);
  }
  if (shown() !== name || !sheetHasKeys()) {
    throw refusal(`the selection stops at ${quote(shown(), 30)}: ${name} is hidden, merged or beyond the sheet's end.`);
  }
}

/** @returns {Work<string[][]>} */
async function* copy() {
  yield { input: "lend", text: "" };
  const byEvent = copyAsSheet();
  const copied = byEvent ?? (yield { input: "taken", times: COPY_MS });
  // A sheet may borrow the focus to copy.
  await nextFrame();
  await until(sheetHasKeys, MOVE_MS);
  if (!copied || (!byEvent && !copied.text && !copied.html))
    throw refusal("the sheet gives no copy of its cells, so they cannot be read. See them with browser_screenshot.");
  // Until then, Enter would paste the copy.
  if (sheetHasKeys()) yield press("Escape");
  return rowsOfCopy(copied);
}

/**
 * @param {Sheet} sheet
 * @param {Area} area
 * @returns {Work<string[][]>}
 */
export async function* readArea(sheet, { from, to }) {
  const name = nameOfArea(from, to);
  yield* goTo(sheet, from);
  if (name.includes(":") && !(yield* enterName(sheet, name))) yield* arrows(from, to, "Shift+");
  await until(() => shownIn(sheet.nameBox) === name, MOVE_MS);
  const reached = areaOf(shownIn(sheet.nameBox));
  const rows = yield* copy();
  // The selection stops at the sheet's end, and beyond that there is nothing.
  const end = reached && shownIn(sheet.nameBox).includes(":") ? reached.to : to;
  if (rows.length !== end.row - from.row + 1 || end.row > to.row || end.column > to.column) {
    throw refusal(
      `the copy of ${name} has ${rows.length} rows, so some are hidden or merged. Clear the filter, or name less.`,
    );
  }
  return rows;
}

/**
 * All that the sheet holds, from A1 to its last value.
 * @param {Sheet} sheet
 * @returns {Work<string[][]>}
 */
export async function* readAll(sheet) {
  yield* takeSelection(sheet);
  const before = shownIn(sheet.nameBox);
  // The first press may select only the table around the cell.
  yield press("Control+A", 2);
  await until(() => shownIn(sheet.nameBox) !== before, MOVE_MS);
  const selected = shownIn(sheet.nameBox);
  if (!/^(A1|A|1)(:|$)/.test(selected))
    throw refusal('the sheet does not select all. Name a range, as cell "A1:F100".');
  const rows = yield* copy();
  // One key in a sheet that is all selected could wipe it.
  yield* takeSelection(sheet);
  const width = rows.reduce((most, cells) => Math.max(most, cells.findLastIndex(Boolean) + 1), 0);
  return rows.slice(0, rows.findLastIndex((cells) => cells.some(Boolean)) + 1).map((cells) => cells.slice(0, width));
}
