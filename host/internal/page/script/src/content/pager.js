// The controls that turn a table's pages.

import { isDisabled } from "../aria/roles.js";
import { tidy } from "../dom/text.js";
import { closest, parentOf } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";

export const PRESSABLE =
  "a, button, input[type=button], input[type=submit], [role=button], [role=link], [tabindex], [onclick]";
const FORWARD =
  /^(?:(?:go to )?next(?: page)?|(?:load|show) more.*|далее|дальше|впер[её]д|след(?:\.|ующ\S+)?(?: страница)?|(?:показать|загрузить) (?:ещ[её]|больше).*|)\s*[>›»→❯]*$/i;
const WRAPPERS = 8;
const MOST_CONTROLS = 300;

/**
 * What a pager's control says, in words or to a screen reader.
 * @param {Element} control
 */
export function labelOf(control) {
  const text = control instanceof HTMLInputElement ? control.value : control.textContent;
  return tidy(control.ariaLabel ?? "") || tidy(text ?? "") || tidy(control.getAttribute("title") ?? "");
}

/**
 * Pagers seldom use the disabled attribute: the last page's link loses its address, or is only styled so.
 * @param {Element} control
 */
export function isSpent(control) {
  const marked = (/** @type {Element | null} */ element) =>
    /(?:^|[\s_-])disabled(?:\s|$)/i.test(element?.getAttribute("class") ?? "");
  const pressed = closest(control, (element) => element.matches(PRESSABLE)) ?? control;
  return (
    isDisabled(pressed) ||
    getComputedStyle(pressed).pointerEvents === "none" ||
    marked(pressed) ||
    marked(pressed.parentElement)
  );
}

/**
 * Whether a control near the table leads to a further page.
 * @param {Element} table
 */
function hasPager(table) {
  let box = table;
  for (let level = 0; level < WRAPPERS; level++) {
    const outer = parentOf(box);
    if (!outer) break;
    box = outer;
  }
  // A control in a row belongs to the row's record, and one in a footer to the table.
  const controls = [...box.querySelectorAll(PRESSABLE)].filter(
    (control) => !table.contains(control) || control.closest("tfoot"),
  );
  const near = controls.slice(-MOST_CONTROLS);
  const forward = near.filter((control) => {
    const label = labelOf(control);
    return (label ? FORWARD.test(label) : false) || control.getAttribute("rel") === "next";
  });
  if (forward.length > 0) return forward.some((control) => isVisible(control) && !isSpent(control));
  return near.some((control) => {
    const numbers = labelOf(control) === "2" && (control.closest("li") ?? control).parentElement;
    return numbers && /(?:^|\D)1\s*2/.test(numbers.textContent ?? "") && isVisible(control);
  });
}

/**
 * What to say after a reading of these tables.
 * @param {Element[]} tables
 */
export function pagerNote(tables) {
  const last = tables.at(-1);
  return last && hasPager(last) ? "a pager suggests that there is more: pass its control as next to get all rows" : "";
}
