// The field that a grid opens for a cell: telling it from other fields, setting it and committing it.

import { FIELDS } from "../aria/field.js";
import { Failure } from "../dom/failure.js";
import { contains } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { editableAround, focusedOrBody, isProxy, textIn } from "../input/editable.js";
import { fieldsInCell, gridCellAround } from "../table/selection.js";
import { holdForms, leave, until } from "../widgets/steps.js";
import { on, press } from "./work.js";

/** @import { Work } from "./work.js" */

const CLOSE_MS = 700;

/** @param {Element} field */
function isOpen(field) {
  return isRendered(field) && !(editableAround(field) && isProxy(field));
}

/** The field that has the focus, if a person can see it. */
export function focusedField() {
  const focused = focusedOrBody();
  const field = editableAround(focused) ?? (focused.matches(FIELDS) ? focused : null);
  return field && isOpen(field) ? field : null;
}

/**
 * The field in a cell, or the focused one that lies over it.
 * @param {Element} place the cell, or the canvas that it is drawn on
 */
export function editorAt(place) {
  const field = focusedField();
  if (field && contains(place, field)) return field;
  if (field && !gridCellAround(field)) {
    const [a, b] = [field, place].map((element) => element.getBoundingClientRect());
    const across = Math.min(a.right, b.right) - Math.max(a.left, b.left);
    const down = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
    // A large editor covers the cells below and to the right too.
    const begins = a.top > b.top - b.height / 2 && a.left > b.left - b.width / 2;
    if (begins && across > Math.min(a.width, b.width) / 2 && down > Math.min(a.height, b.height) / 2) return field;
  }
  return fieldsInCell(place).find(isOpen) ?? null;
}

/**
 * Sets an editor and commits it. One that refuses the value is closed, so that half of it is not saved later.
 * @param {() => Element | null | undefined} editorNow
 * @param {string} value
 * @param {() => boolean} isTaken whether the cell shows the value
 * @param {boolean} [byTab] Enter would do more than commit
 * @returns {Work<boolean>} whether it has closed
 */
export async function* enter(editorNow, value, isTaken, byTab) {
  const first = editorNow();
  try {
    if (first) yield on("set", first, { text: value });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    // A list or a tick may commit by itself, and be gone before it is read back.
    if (!editorNow() && isTaken()) return true;
    if (editorNow()) yield press("Escape");
    throw error;
  }
  const closes = () => until(() => !editorNow(), CLOSE_MS);
  const editor = editorNow();
  if (!editor) return true;
  if (editor instanceof HTMLElement && !contains(editor, focusedOrBody())) editor.focus();
  // In a form, Enter is the last thing to try.
  const inForm = "form" in editor && editor.form;
  if (!byTab && !inForm && contains(editor, focusedOrBody()) && (yield* closesByEnter(editor, closes))) return true;
  const entered = editableAround(editor) ? textIn(editor) : null;
  if (contains(editor, focusedOrBody())) yield press("Tab");
  let closed = await closes();
  if (!closed) {
    await leave();
    closed = await closes();
  }
  const settles = () => until(() => isTaken() || !isRendered(editor) || textIn(editor) !== entered, CLOSE_MS);
  if (byTab || !inForm || entered === null || !(editor instanceof HTMLElement) || (await settles())) return closed;
  editor.focus();
  const release = holdForms();
  try {
    return yield* closesByEnter(editor, () => until(() => isTaken() || !isRendered(editor), CLOSE_MS));
  } finally {
    release();
  }
}

/**
 * @param {Element} editor
 * @param {() => Promise<boolean>} closes
 * @returns {Work<boolean>}
 */
async function* closesByEnter(editor, closes) {
  const before = editableAround(editor) ? textIn(editor) : null;
  yield press("Enter");
  if (await closes()) return true;
  if (before !== null && textIn(editor).length > before.length && textIn(editor).endsWith("\n"))
    yield press("Backspace");
  return false;
}
