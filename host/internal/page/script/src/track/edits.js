// What the client's own input has touched. A change that follows there is an edit, and not another record.
import { closest, parentOf } from "../dom/tree.js";
import { POPUP } from "./captions.js";
import { currentMoment } from "./moment.js";
import { acting } from "./mutations.js";
import { fieldValue, readRow, rowAround } from "./rows.js";

const EVENTS = ["pointerdown", "focusin", "keydown", "input", "change"];

/** @type {Set<Element>} With the boxes that were around them, since what is pressed may be replaced at once. */
export const touched = new Set();
/** @type {Set<Element>} */
export const touchedRows = new Set();
/** @type {Set<Element>} The forms that were typed into. */
export const touchedForms = new Set();
/** @type {Map<Element, string>} The value that input last gave each field. */
export const typed = new Map();
/** @type {Map<Element, Set<string>>} Every value that it gave, since a copy elsewhere in the page may lag behind. */
export const spelled = new Map();
/** @type {WeakRef<Element>[]} What the actions before touched. A menu or dialog goes on with that edit. */
let earlier = [];
let opener = "";

for (const type of EVENTS) addEventListener(type, note, true);

/** @param {Event} event */
function note(event) {
  const target = event.composedPath()[0];
  if (!acting.active || !(target instanceof Element)) return;
  if (event.type === "input" || (event.type === "focusin" && target.matches("input")))
    typed.set(target, fieldValue(target));
  if (event.type === "input") {
    spelled.set(target, (spelled.get(target) ?? new Set()).add(fieldValue(target).trim()));
    touchedForms.add(
      target.closest("form") ?? closest(target, (box) => box.querySelector("button") !== null) ?? target,
    );
  }
  // The page moves the focus too, so it is no touch. But a mask draws itself in the field that gets it.
  if (event.type === "focusin" || touched.has(target)) return;
  const row = touch(target);
  if (closest(target, (box) => box.matches(POPUP))) {
    for (const element of earlier.map((reference) => reference.deref())) if (element?.isConnected) touch(element);
  } else {
    earlier = [];
    opener = row ? readRow(row).key : "";
  }
  earlier.push(new WeakRef(target));
}

/** @param {Element} element */
function touch(element) {
  for (let box = /** @type {Element | null} */ (element); box; box = parentOf(box)) touched.add(box);
  currentMoment();
  const row = rowAround(element);
  if (row) touchedRows.add(row);
  return row;
}

/** The row that was touched last. A menu or dialog is about it, though it may not say so. */
export function lastTouchedRow() {
  return opener;
}

export function forgetTouches() {
  touched.clear();
  touchedRows.clear();
  touchedForms.clear();
  typed.clear();
  spelled.clear();
}
