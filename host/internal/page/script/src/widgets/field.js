// What stands for a field after the page has swapped it: for an editor on focus, or for its value as text on blur.

import { FIELDS, isHiddenHelper } from "../aria/field.js";
import { fold, tidy } from "../dom/text.js";
import { closest, isSmall, parentOf } from "../dom/tree.js";
import { isPageBox, isRendered } from "../dom/visibility.js";
import { isTextField } from "../input/editable.js";
import { idOf, watchedElement } from "../track/identity.js";
import { fieldLabel } from "../track/rows.js";

const SLOT_ELEMENTS = 200;
const SLOT_PADDING = 48;

/** @type {WeakMap<Element, {id: number, slots: {box: Element, bare: boolean}[]}>} A bare box has no words but the field's. */
const places = new WeakMap();

/**
 * The fields in a box that a person could use.
 * @param {Element} box
 */
export function fieldsIn(box) {
  return [...box.querySelectorAll(FIELDS)].filter((field) => isRendered(field) && !isHiddenHelper(field));
}

/**
 * Notes the boxes that hold this field alone, before any input.
 * @param {Element} field
 */
export function notePlace(field) {
  const tallest = field.getBoundingClientRect().height + SLOT_PADDING;
  const slots = [];
  for (let box = parentOf(field); box && !isPageBox(box) && isSmall(box, SLOT_ELEMENTS); box = parentOf(box)) {
    if (box.clientHeight > tallest || fieldsIn(box).some((other) => !field.contains(other))) break;
    slots.push({ box, bare: tidy(box.textContent) === tidy(field.textContent) });
  }
  places.set(field, { id: idOf(field), slots });
}

/**
 * The field while it is on show, or else the field or the text in its place. With neither, it is the field still.
 * @param {Element} field
 */
export function standIn(field) {
  const place = places.get(field);
  if (!place || isRendered(field)) return field;
  const heir = watchedElement(place.id);
  if (heir && isRendered(heir)) return heir;
  const slots = place.slots.filter(({ box }) => isRendered(box));
  const [other, second] = slots.length > 0 ? fieldsIn(slots[slots.length - 1].box) : [];
  // The next step of a wizard has another field in the same place.
  const labels = new Set([field, other ?? field].map(fieldLabel).filter(Boolean));
  if (other) return !second && (labels.size < 2 || field.isConnected) ? other : field;
  return slots.find(({ box, bare }) => bare && box instanceof HTMLElement && tidy(box.innerText))?.box ?? field;
}

/**
 * A field for recipients or keywords empties itself on blur, and shows the text beside it.
 * @param {Element} field
 * @param {string} text
 */
export function becameTags(field, text) {
  if (!isTextField(field) || field.value !== "") return false;
  const around = closest(field, (part) => tidy(part.textContent) !== "" && part !== field);
  if (!around || !isSmall(around, 100) || around.querySelectorAll("input:not([type=hidden])").length > 1) return false;
  const shown = fold(
    around.textContent + [...around.querySelectorAll("[title]")].map((part) => part.getAttribute("title")).join(),
  );
  const before = [...around.children].some(
    (part) => part.compareDocumentPosition(field) === Node.DOCUMENT_POSITION_FOLLOWING && !part.matches("label"),
  );
  return before && text.split(/[,;]/).every((piece) => shown.includes(fold(/<(.+)>/.exec(piece)?.[1] ?? piece)));
}
