// Checkboxes, switches and groups of radio buttons.

import { nameOf } from "../aria/names.js";
import { controlRole } from "../aria/roles.js";
import { isInnerToggle } from "../aria/widgets.js";
import { fold, quote } from "../dom/text.js";
import { closest, queryAll, rootOf } from "../dom/tree.js";
import { badValue } from "../input/values.js";
import { checkedState } from "../snapshot/controls.js";
import { plain } from "./options.js";

const TOGGLE_ROLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const YES = /^(true|yes|on|да|вкл)$/;
const NO = /^(false|no|off|нет|выкл)$/;

/** @param {Element} element */
export function isToggle(element) {
  return TOGGLE_ROLES.test(controlRole(element)) || element.ariaPressed !== null;
}

/** @param {Element} toggle */
export function stateOf(toggle) {
  return checkedState(toggle) ?? toggle.ariaPressed ?? "false";
}

/**
 * The control to click for a value, and the state that it must end in. Any radio stands for its group.
 * @param {Element} field
 * @param {string} given
 */
export function toggleFor(field, given) {
  const word = fold(given);
  const isRadio = controlRole(field).endsWith("radio");
  // "Да" and "Нет" are likelier the names of a group's buttons than states of one.
  if (isRadio && word !== "true" && word !== "false") return { toggle: radioNamed(field, given), state: "true" };
  if (!YES.test(word) && !NO.test(word)) throw badValue(given, 'is neither "true" nor "false".');
  if (isRadio && word === "false" && stateOf(field) === "true") {
    throw badValue(given, 'cannot clear a radio button. Set another of its group to "true".');
  }
  return { toggle: field, state: String(YES.test(word)) };
}

/** @param {Element} member */
function groupOf(member) {
  if (member instanceof HTMLInputElement && member.name) {
    return [...rootOf(member).querySelectorAll("input")].filter(
      (input) => input.type === "radio" && input.name === member.name && input.form === member.form,
    );
  }
  /** @param {Element} around */
  const radiosIn = (around) =>
    queryAll(around, "input,[role]").filter((part) => controlRole(part).endsWith("radio") && !isInnerToggle(part));
  const group = closest(member, (around) => around.matches("[role=radiogroup]") || radiosIn(around).length > 1);
  return group ? radiosIn(group) : [member];
}

/**
 * @param {Element} member any button of the group
 * @param {string} given
 */
function radioNamed(member, given) {
  const group = groupOf(member);
  const byLabel = group.filter((radio) => plain(nameOf(radio, "radio")) === plain(given));
  const named = byLabel.length > 0 ? byLabel : group.filter((radio) => radio.getAttribute("value") === given);
  if (named.length === 1) return named[0];
  const labels = group.slice(0, 30).map((radio) => quote(nameOf(radio, "radio"), 40));
  throw badValue(given, `is neither "true" nor the name of one button of its group: ${labels.join(", ")}.`);
}
