// A code or a card's number that is split over a row of small boxes, each of which passes the focus to the next.
import { parentOf, queryAll } from "../dom/tree.js";
import { isTextField } from "./editable.js";

const LONGEST_PART = 6;
const WIDEST_BOX = 72;
const MAX_CLIMB = 4;

/**
 * @param {Element | null | undefined} element
 * @returns {element is HTMLInputElement}
 */
function isBox(element) {
  if (!(element instanceof HTMLInputElement) || !isTextField(element)) return false;
  return (element.maxLength > 0 && element.maxLength <= LONGEST_PART) || element.offsetWidth <= WIDEST_BOX;
}

/**
 * The box that follows one on its line, if both are boxes.
 * @param {Element} box
 */
export function nextBox(box) {
  if (!isBox(box)) return null;
  let row = parentOf(box);
  for (let climbed = 0; row && climbed < MAX_CLIMB; climbed++, row = parentOf(row)) {
    const fields = queryAll(row, "input:not([type=hidden]),textarea");
    const next = fields[fields.indexOf(box) + 1];
    if (!next) continue;
    const [own, other] = [box, next].map((field) => field.getBoundingClientRect());
    return isBox(next) && other.top < own.bottom && own.top < other.bottom ? next : null;
  }
  return null;
}

/**
 * Whether a box that is full has passed the focus on to the next.
 * @param {Element} box
 * @param {Element} focused
 */
export function passesOn(box, focused) {
  if (!isBox(box) || nextBox(box) !== focused) return false;
  return (
    box.value.length === box.maxLength ||
    (box.value.length === 1 && !(box.maxLength > 1 && box.offsetWidth > WIDEST_BOX))
  );
}
