// Checkboxes, switches and groups of radio buttons.

import { isInnerToggle } from "../aria/field.js";
import { nameOf } from "../aria/names.js";
import { controlRole } from "../aria/roles.js";
import { Failure } from "../dom/failure.js";
import { fold, quote } from "../dom/text.js";
import { closest, queryAll, rootOf } from "../dom/tree.js";
import { badValue } from "../input/values.js";
import { checkedState, mention } from "../snapshot/controls.js";
import { truthOf } from "../value/value.js";
import { labelsIn, plain } from "./options.js";
import { click, eventually, SHOWING_MS } from "./steps.js";

const TOGGLE_ROLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;

/** @param {Element} element */
export function isToggle(element) {
  return TOGGLE_ROLES.test(controlRole(element)) || element.ariaPressed !== null;
}

/** @param {Element} element */
export function isRadio(element) {
  return controlRole(element).endsWith("radio");
}

/** @param {Element} toggle */
function labelOf(toggle) {
  return nameOf(toggle, "checkbox");
}

/** @param {Element[]} toggles */
function listed(toggles) {
  return toggles
    .slice(0, 30)
    .map((one) => quote(labelOf(one), 40))
    .join(", ");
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
  // "Да" and "Нет" are likelier the names of a group's buttons than states of one.
  if (isRadio(field) && word !== "true" && word !== "false") return { toggle: radioNamed(field, given), state: "true" };
  if (truthOf(given) === null) throw badValue(given, 'is neither "true" nor "false".');
  if (isRadio(field) && word === "false" && stateOf(field) === "true") {
    throw badValue(given, 'cannot clear a radio button. Set another of its group to "true".');
  }
  return { toggle: field, state: String(truthOf(given)) };
}

/** @param {Element} member */
function groupOf(member) {
  if (member instanceof HTMLInputElement && member.name) {
    return [...rootOf(member).querySelectorAll("input")].filter(
      (input) => input.type === "radio" && input.name === member.name && input.form === member.form,
    );
  }
  /** @param {Element} around */
  const radiosIn = (around) => queryAll(around, "input,[role]").filter((part) => isRadio(part) && !isInnerToggle(part));
  const group = closest(member, (around) => around.matches("[role=radiogroup]") || radiosIn(around).length > 1);
  return group ? radiosIn(group) : [member];
}

/**
 * @param {Element} member any button of the group
 * @param {string} given
 */
function radioNamed(member, given) {
  const group = groupOf(member);
  const byLabel = group.filter((radio) => plain(labelOf(radio)) === plain(given));
  const named = byLabel.length > 0 ? byLabel : group.filter((radio) => radio.getAttribute("value") === given);
  if (named.length === 1) return named[0];
  throw badValue(given, `is neither "true" nor the name of one button of its group: ${listed(group)}.`);
}

/**
 * The checkboxes or switches that a list of labels is about, and which of them it names; or null for one's own state.
 * @param {Element} target a group, or any one of it
 * @param {string} given
 */
export function ticksFor(target, given) {
  if (isToggle(target) && (truthOf(given) !== null || isRadio(target))) return null;
  /** @param {Element} box */
  const ticksIn = (box) =>
    queryAll(box, "input,[role],[aria-pressed]").filter(
      (part) => isToggle(part) && !isRadio(part) && !isInnerToggle(part) && labelOf(part),
    );
  const group = isToggle(target) ? closest(target, (box) => ticksIn(box).length > 1) : target;
  const members = group && !controlRole(group) ? ticksIn(group) : [];
  const called = (/** @type {string} */ name) => members.filter((one) => plain(labelOf(one)) === plain(name));
  const names = labelsIn(given, (name) => called(name).length > 0);
  const unknown = names.find((name) => called(name).length !== 1);
  if (members.length < 2 || (unknown && unknown === names[0] && isToggle(target))) return null;
  if (unknown) throw badValue(unknown, `is not the label of one of its boxes: ${listed(members)}.`);
  return { group: /** @type {Element} */ (group), members, wanted: names.flatMap(called) };
}

/** @param {Element} group */
export function ticksText(group) {
  return (ticksFor(group, "")?.members ?? [])
    .filter((one) => stateOf(one) === "true")
    .map(labelOf)
    .join(", ");
}

/**
 * Ticks first, since buttons of which one is always down let go of the last by themselves.
 * @param {Element} group
 * @param {string} given
 * @returns {import("./steps.js").Work<import("./steps.js").Ending>}
 */
export async function* tick(group, given) {
  const wrong = () => {
    const { members = [], wanted = [] } = ticksFor(group, given) ?? {};
    return [...wanted, ...members].filter((one) => stateOf(one) !== String(wanted.includes(one)));
  };
  for (const clicked = new Set(); wrong().length > 0; ) {
    const [next] = wrong();
    const label = labelOf(next);
    if (clicked.has(label)) {
      throw new Failure("not_actionable", `${mention(next)} did not take its click. See whether the page says why.`);
    }
    clicked.add(label);
    yield click(next);
    yield* eventually(() => !wrong().some((one) => labelOf(one) === label), SHOWING_MS);
  }
  return { reading: ticksText(group) };
}
