// A grid's own selection, which is where its keys go, wherever the focus is.

import { closest, contains, focusedElement, parentOf, queryAll } from "../dom/tree.js";
import { isPageBox, isRendered } from "../dom/visibility.js";
import { CELLS, cellAround, isHeadCell, tableAround } from "./parts.js";

const SELECTED = ":is(td,[role=gridcell])[aria-selected=true]";
const INNER_FIELDS =
  "input:not([type=hidden]),select,textarea,[contenteditable]:not([contenteditable=false]),[role=combobox],[role=checkbox],[role=switch],[role=textbox],[role=spinbutton]";
const LEAST_BOX = 10;

/**
 * The cell of an interactive grid that an element is, or is in.
 * @param {Element} element
 */
export function gridCellAround(element) {
  const cell = cellAround(element);
  const inGrid = cell && (cell.role === "gridcell" || /grid$/.test(tableAround(cell)?.role ?? ""));
  return inGrid && !isHeadCell(cell) ? cell : null;
}

/**
 * The cells that the grid around this one marks as selected.
 * @param {Element} cell
 */
export function selectedBeside(cell) {
  return [...(tableAround(cell)?.querySelectorAll(SELECTED) ?? [])];
}

/**
 * Whether it alone is marked as selected. In a grid that marks none, the focus must do.
 * @param {Element} cell
 */
export function isSelected(cell) {
  const marked = selectedBeside(cell);
  if (marked.length > 0) return marked.length === 1 && marked[0] === cell;
  const focused = focusedElement();
  return cell.ariaSelected !== "false" && (contains(cell, focused) || focused?.ariaActiveDescendantElement === cell);
}

/**
 * Whether an unseen field takes the keys for a grid's selection. An editor's own lies within that editor's box.
 * @param {Element} unseen
 */
export function catchesKeysOfGrid(unseen) {
  const box = closest(parentOf(unseen), (outer) => isPageBox(outer) || outer.clientHeight > LEAST_BOX);
  return Boolean(box?.querySelector(SELECTED));
}

/** @param {Element} box */
export function fieldsInCell(box) {
  // A slot shows what stands elsewhere in the markup.
  const slotted = [...box.querySelectorAll("slot")].flatMap((slot) => slot.assignedElements());
  const all = [box, ...slotted].flatMap((part) => queryAll(part, INNER_FIELDS));
  return [...slotted.filter((part) => part.matches(INNER_FIELDS)), ...all].filter(isRendered);
}

/**
 * Whether a cell's field is there only while the cell is edited: it has the focus, and is the grid's only such field.
 * @param {Element} cell
 */
function isBeingEdited(cell) {
  const table = gridCellAround(cell) && tableAround(cell);
  const isText = (/** @type {Element} */ field) => !field.matches("[type=checkbox],[type=radio],[role=checkbox]");
  if (!table || !fieldsInCell(cell).some((field) => isText(field) && contains(field, focusedElement()))) return false;
  return fieldsInCell(table).every((field) => contains(cell, field) || !isText(field) || !gridCellAround(field));
}

/**
 * The cell that a fill must edit as a person does, or null where the target is, or has, an ordinary field.
 * @param {Element} target
 * @param {string} value
 * @param {boolean} named whether the target was named as a cell
 */
export function cellToEdit(target, value, named) {
  const cell = named && target.matches(CELLS) ? target : gridCellAround(target);
  if (!cell) return null;
  if (cell === target && value.includes("\t")) return cell;
  const bare = fieldsInCell(cell).length === 0 && (cell === target || !target.matches("button,[role],[tabindex]"));
  return bare || isBeingEdited(cell) ? cell : null;
}
