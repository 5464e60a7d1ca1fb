// Gives one cell of a grid its value, as a person does.

import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { quote } from "../dom/text.js";
import { contains } from "../dom/tree.js";
import { editableAround, focusedOrBody } from "../input/editable.js";
import { mention } from "../snapshot/controls.js";
import { canvasAround } from "../table/parts.js";
import { fieldsInCell, gridCellAround, isSelected, selectedBeside } from "../table/selection.js";
import { truthOf } from "../value/value.js";
import { editing, shownUnder } from "../widgets/popup.js";
import { leave, until } from "../widgets/steps.js";
import { editorAt, enter, focusedField } from "./editor.js";
import { holds, means, shownBy, tickIn } from "./values.js";
import { on, press, QUIET, refusal } from "./work.js";

/** @import { Row } from "./row.js" */
/** @import { Work } from "./work.js" */
/** @typedef {"click" | "double" | "enter" | "type"} Gesture */

const GLANCE_MS = 120;
const OPEN_MS = 600;
// A canvas's accessible copy follows the picture late.
const SHOW_MS = 1500;

/** @type {WeakMap<Element, Gesture>} What last opened an editor in each grid. */
const habits = new WeakMap();

const isForValue = (/** @type {Element} */ field) => !field.matches("[type=checkbox],[role=checkbox]");

export class CellEdit {
  /**
   * @param {Row} row
   * @param {number} column
   * @param {string} value
   * @param {Set<string>} plainTexts shared by the cells of a block's column
   */
  constructor(row, column, value, plainTexts) {
    this.row = row;
    this.column = column;
    this.value = value;
    this.plainTexts = plainTexts;
    this.before = row.texts[column] ?? "";
    this.canvas = canvasAround(row.grid.table);
    /** Whether a click has changed how the cell looks, which is all that some grids show of their selection. */
    this.marked = false;
    this.leftOpen = false;
    /** @type {Set<Element> | null} */
    this.shownBefore = null;
  }

  get cell() {
    const cell = this.row.cell(this.column);
    if (cell) return cell;
    throw refusal("the cell's row has moved out of view or changed, so nothing more was sent. Look at it again.");
  }

  editor() {
    const place = this.canvas ?? this.row.cell(this.column);
    return place && editorAt(place);
  }

  isSet() {
    const cell = this.row.cell(this.column);
    if (!cell) return false;
    return holds(cell, this.value) || (shownBy(cell) !== this.before && means(shownBy(cell), this.value));
  }

  isSelected() {
    const { cell } = this;
    return isSelected(cell) || (this.marked && selectedBeside(cell).length === 0 && !gridCellAround(focusedOrBody()));
  }

  selectedInstead() {
    const cell = this.row.cell(this.column);
    const [sole, second] = cell ? selectedBeside(cell) : [];
    return sole && !second && sole !== cell;
  }

  /** @returns {Work} */
  async *run() {
    const { row, column, value } = this;
    row.wanted[column] = value;
    await row.reach(column);
    row.edited = column;
    const { cell } = this;
    this.before = shownBy(cell);
    if (tickIn(cell) !== null && truthOf(value) === null) {
      throw new Failure("bad_argument", `the cell is a tick, and ${quote(value, 60)} is neither true nor false.`);
    }
    const [field] = fieldsInCell(cell);
    const isOpen = !this.canvas && focusedField() !== null && focusedField() === this.editor() && gridCellAround(cell);
    if (isOpen) yield* this.commit();
    else if (holds(cell, value)) this.before = "";
    else if (field) {
      yield on("set", field, { text: value });
      await leave();
    } else {
      try {
        this.shownBefore = shownUnder(document.documentElement);
        editing.plainTexts = this.plainTexts;
        yield* this.edit();
      } finally {
        editing.before = editing.plainTexts = this.shownBefore = null;
      }
    }
    if (!(await until(() => this.isSet(), row.find() ? SHOW_MS : 0))) {
      yield QUIET;
      await row.reach(column);
    }
    this.check();
    row.learn();
    row.edited = -1;
  }

  check() {
    if (this.isSet()) return;
    const cell = this.row.cell(this.column);
    if (!cell)
      throw refusal("the value was entered, but the row has gone from view and cannot be read back. Look for it.");
    throw refusal(
      `the cell shows ${quote(shownBy(cell), 100)}, not ${quote(this.value, 100)}. See whether the page says why.`,
    );
  }

  /**
   * A click that is cut short has done its work if the editor has opened under it.
   * @param {number} times
   * @returns {Work}
   */
  async *click(times) {
    try {
      yield on("click", this.cell, { times });
    } catch (error) {
      if (!this.editor()) throw error;
    }
  }

  /** @returns {Work} */
  async *select() {
    if (!this.canvas) {
      const looks = this.cell.className;
      yield* this.click(1);
      this.marked ||= this.cell.className !== looks;
      // A double click or a key would open the editor of the cell that is still selected.
      if (await until(() => this.editor() || !this.selectedInstead(), OPEN_MS)) return;
      throw refusal("the grid keeps another cell selected, which would get the value, so nothing was entered.");
    }
    // Such a grid follows the focus in its accessible copy, as it does for a screen reader.
    // The first focus that it gets may select a cell of its own choice.
    for (let round = 0; round < 2 && !(this.cell.ariaSelected === "true" && this.cell === focusedOrBody()); round++) {
      if (this.cell === focusedOrBody()) await leave();
      const before = selectedBeside(this.cell)[0];
      /** @type {HTMLElement} */ (this.cell).focus({ preventScroll: true });
      await until(() => selectedBeside(this.cell)[0] !== before || this.cell.ariaSelected === "true", SHOW_MS);
    }
    this.marked = false;
  }

  /** @returns {Work} */
  async *edit() {
    const { table } = this.row.grid;
    if (this.cell.ariaReadOnly === "true") throw refusal("the cell is read-only.");
    /** @type {Gesture[]} */
    let gestures = this.canvas ? ["enter", "type"] : ["click", "double", "enter", "type"];
    if (habits.get(table) === "double" && !this.selectedInstead()) gestures = gestures.slice(1);
    const other = focusedField();
    const stranger = () => (focusedField() !== other && !this.editor() ? focusedField() : null);
    const answered = () => this.editor() || stranger() || shownBy(this.row.cell(this.column) ?? table) !== this.before;
    if (this.canvas) yield* this.select();
    for (const gesture of gestures) {
      const byKeys = gesture === "enter" || gesture === "type";
      if (byKeys && !this.canvas && !this.isSelected() && this.marked) yield* this.select();
      if (byKeys && !(this.isSelected() && (!this.canvas || this.cell.ariaSelected === "true"))) break;
      if (byKeys && focusedField()) break;
      if (gesture === "click") yield* this.select();
      else if (gesture === "double") yield* this.click(2);
      else if (gesture === "enter") yield press("Enter");
      else yield this.value ? on("type", focusedOrBody(), { text: [...this.value][0] }) : press("Delete");
      const sure = gesture !== "click" || habits.get(table) === gesture || tickIn(this.cell) !== null;
      if (!(await until(answered, this.canvas ? SHOW_MS : sure ? OPEN_MS : GLANCE_MS))) yield QUIET;
      if (!answered()) continue;
      const opened = stranger();
      if (opened)
        throw refusal(
          `the page answered with ${mention(opened)}, which is not in the cell. Fill that, if it is meant.`,
        );
      habits.set(table, gesture);
      // A cell may be emptied a moment before its editor comes.
      if (!this.isSet() && gesture !== "type") await until(() => this.editor(), OPEN_MS);
      if (this.editor()) yield* this.commit();
      else if (gesture === "type" && this.value) yield* this.typeOn();
      return;
    }
    throw refusal(
      "the cell opens no editor, and was not changed. It may be read-only, or be edited in its row's form.",
    );
  }

  /**
   * For a grid that writes the keys straight into its selected cell.
   * @returns {Work}
   */
  async *typeOn() {
    if (!this.isSelected()) throw refusal("the selection moved after the first key, and the rest was held back.");
    yield on("type", focusedOrBody(), { text: [...this.value].slice(1).join("") });
    yield press("Enter");
  }

  /** @returns {Work} */
  async *commit() {
    // An editor may become a list or a calendar a moment after it has come.
    await nextFrame();
    const field = this.editor();
    // One that takes no text has come with its list or calendar.
    if (field?.matches("input[readonly]")) editing.before = this.shownBefore;
    const opened = this.row.line.cells.filter((cell) => cell && fieldsInCell(cell).some(isForValue));
    // A plain table that opens the whole row is a form, where Enter may save the record or begin another.
    if (field && !gridCellAround(this.cell) && !this.canvas && opened.length > 1) {
      yield on("set", field, { text: this.value });
      await leave();
      return;
    }
    this.leftOpen = !(yield* enter(
      () => this.editor(),
      this.value,
      () => this.isSet(),
      // In the last row of a sheet, Enter adds another.
      !gridCellAround(this.cell) && !this.row.line.line.row.nextElementSibling && this.cell.nextElementSibling !== null,
    ));
    const editor = this.editor();
    if (this.leftOpen && editor && (!contains(this.cell, editor) || habits.has(this.row.grid.table))) {
      throw refusal(
        `the cell's editor, ${mention(editor)}, stays open, so the value is not saved. See whether the page says why.`,
      );
    }
    await nextFrame();
    // The key that commits may have opened the next cell's editor.
    const next = this.canvas || this.leftOpen ? null : focusedField();
    const cell = next && editableAround(next) && gridCellAround(next);
    if (cell && contains(this.row.grid.table, cell)) yield press("Escape");
  }
}
