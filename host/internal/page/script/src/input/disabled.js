// Why a control cannot be used, where a popup is the likely reason.

import { Failure } from "../dom/failure.js";
import { openModal } from "../dom/modal.js";
import { closest, contains, parentOf } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { mention } from "../snapshot/controls.js";
import { DIALOG } from "../track/captions.js";

const BUTTONS_CHECKED = 30;

/**
 * @param {Element} control
 * @param {string} [state]
 */
export function disabledFailure(control, state = "is disabled") {
  const popup = popupBeside(control);
  const advice = popup
    ? `, and ${mention(popup)} is open. Answer or close that first.`
    : ". Do what the page needs first.";
  return new Failure("not_actionable", `${mention(control)} ${state}${advice}`);
}

/**
 * A dialog, or a box with a button that floats over the control's form.
 * @param {Element} control
 */
function popupBeside(control) {
  const declared = openModal() ?? [...document.querySelectorAll(DIALOG)].findLast(isVisible);
  if (declared) return contains(declared, control) ? null : declared;
  const form = (control.closest("form") ?? parentOf(parentOf(control) ?? control) ?? control).getBoundingClientRect();
  const buttons = [...document.querySelectorAll("button:enabled,[role=button],input[type=button]:enabled")];
  for (const button of buttons.slice(-BUTTONS_CHECKED).reverse()) {
    const layer = closest(parentOf(button), (box) => /absolute|fixed/.test(getComputedStyle(box).position));
    if (!layer || contains(layer, control) || !isVisible(button) || layer.closest("header,nav,footer,aside")) continue;
    const { left, right, top, bottom } = layer.getBoundingClientRect();
    const asks = layer.textContent?.trim() !== button.textContent?.trim();
    if (asks && left < form.right && form.left < right && top < form.bottom && form.top < bottom) return layer;
  }
  return null;
}
