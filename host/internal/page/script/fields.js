// Works out how each field of browser_fill is set, and sets those that take no keys or clicks.
import { checkedState, mention } from "./controls.js";
import { checkWritable, editableFor, mayUnlockOnFocus } from "./editable.js";
import { Failure } from "./failure.js";
import { elementOf, idOf } from "./identity.js";
import { nameOf } from "./names.js";
import { controlRole, isDisabled } from "./roles.js";
import { isPassword } from "./secrets.js";
import { SHOWN, sightInPage } from "./sight.js";
import { fold, quote, tidy } from "./text.js";
import { isFrame, queryAll, rootOf } from "./tree.js";
import { badValue, valueFor } from "./values.js";

/**
 * @typedef {object} Plan
 * @property {"type" | "toggle" | "set"} how
 * @property {number} id
 * @property {string} mention
 * @property {string} value
 * @property {string} outcome how the result shows the value
 * @property {boolean} [unseen] a widget stands in for the field, so it cannot be pointed at
 */

const SET_TYPES = /^(date|time|datetime-local|month|week|range|color)$/;
const TOGGLE_ROLES = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;
const OPTIONS_LISTED = 30;

/**
 * Checks a value and changes nothing.
 * @param {number} id
 * @param {string} value
 * @returns {Plan}
 */
export function plan(id, value) {
  const field = fieldFor(elementOf(id));
  try {
    return planFor(field, value);
  } catch (error) {
    if (error instanceof Failure && error.code === "bad_argument")
      error.message = `${mention(field)}: ${error.message}`;
    throw error;
  }
}

/** @param {Element} target */
function fieldFor(target) {
  if (target instanceof HTMLLabelElement && target.control) return target.control;
  const inner = controlRole(target) ? [] : queryAll(target, "input:not([type=hidden]),select");
  const alike = inner.length === 1 || (inner.length > 1 && inner.every((part) => controlRole(part) === "radio"));
  return alike && !editableFor(target) ? inner[0] : target;
}

/**
 * @param {Element} field
 * @param {string} given
 * @returns {Plan}
 */
function planFor(field, given) {
  const about = { id: idOf(field), mention: mention(field) };
  if (field instanceof HTMLSelectElement) {
    const options = optionsFor(field, given);
    const outcome = `= ${quote(options.map(({ label }) => tidy(label)).join(", "), 100)}`;
    return { ...about, how: "set", value: given, outcome, unseen: sightInPage(field) !== SHOWN };
  }
  if (TOGGLE_ROLES.test(controlRole(field))) return planToggle(field, given);
  const input = field instanceof HTMLInputElement ? field : null;
  if (input && SET_TYPES.test(input.type)) {
    const value = valueFor(input, given);
    checkWritable(input);
    return { ...about, how: "set", value, outcome: `= ${quote(value)}` };
  }
  const editable = editableFor(field);
  if (!editable && !isFrame(field) && !field.querySelector("iframe")) {
    const next =
      input?.type === "file" ? "Use browser_upload" : "If it is a list drawn by the page, click it and then its option";
    throw new Failure("bad_argument", `this is not a field that takes a value. ${next}.`);
  }
  if (editable && !mayUnlockOnFocus(editable)) checkWritable(editable);
  const value = input?.type === "number" ? valueFor(input, given) : given;
  return {
    ...about,
    how: "type",
    value,
    outcome: editable && isPassword(editable) ? "password, filled" : `= ${quote(value, 60)}`,
  };
}

/**
 * @param {Element} field
 * @param {string} given
 * @returns {Plan}
 */
function planToggle(field, given) {
  const value = fold(given);
  const isRadio = controlRole(field).endsWith("radio");
  if (value !== "true" && value !== "false") {
    const chosen = isRadio ? radioNamed(field, given) : null;
    if (chosen) return planToggle(chosen, "true");
    throw badValue(given, 'is neither "true" nor "false".');
  }
  if (isRadio && value === "false" && checkedState(field) === "true") {
    throw badValue(given, 'cannot clear a radio button. Set another of its group to "true".');
  }
  return {
    how: "toggle",
    id: idOf(field),
    mention: mention(field),
    value,
    outcome: value === "true" ? "checked" : "unchecked",
  };
}

/**
 * @param {Element} member any button of the group
 * @param {string} given
 */
function radioNamed(member, given) {
  if (!(member instanceof HTMLInputElement)) return null;
  const root = rootOf(member);
  const group = [...root.querySelectorAll("input")].filter(
    (input) => input.type === "radio" && input.name === member.name && input.form === member.form,
  );
  const named = group.filter((input) => fold(nameOf(input, "radio")) === fold(given) || input.value === given);
  return named.length === 1 ? named[0] : null;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} given one option or, where several may be chosen, a list with commas
 */
function optionsFor(select, given) {
  if (isDisabled(select)) throw new Failure("not_actionable", `${mention(select)} is disabled.`);
  const listed = select.multiple && !matching(select, given).length;
  const names = listed ? given.split(/[,\n]/).filter((name) => name.trim()) : [given];
  return names.map((name) => {
    const [option, twin] = matching(select, name);
    if (twin && twin.value !== option.value) {
      const values = `${quote(option.value, 40)} or ${quote(twin.value, 40)}`;
      throw new Failure(
        "ambiguous",
        `${mention(select)} has several options ${quote(name, 60)}. Give a value: ${values}.`,
      );
    }
    if (option) return option;
    const labels = choosable(select).map(({ label }) => quote(tidy(label), 40));
    const more = labels.length > OPTIONS_LISTED ? ` and ${labels.length - OPTIONS_LISTED} more` : "";
    const problem = `has no option ${quote(name, 60)} to choose. It has: ${labels.slice(0, OPTIONS_LISTED).join(", ")}${more}.`;
    // A list with only its placeholder is still waiting for its options.
    if (labels.length <= 1) throw new Failure("not_found", `${mention(select)} ${problem}`);
    throw new Failure("bad_argument", `it ${problem}`);
  });
}

/** @param {HTMLSelectElement} select */
function choosable(select) {
  return [...select.options].filter((option) => !option.matches(":disabled"));
}

/**
 * The label wins over the value, since it is what the agent has seen.
 * @param {HTMLSelectElement} select
 * @param {string} name
 */
function matching(select, name) {
  const options = choosable(select);
  const byKind = [
    options.filter(({ label }) => tidy(label) === tidy(name)),
    options.filter(({ value }) => value === name),
    options.filter(({ label }) => fold(label) === fold(name)),
  ];
  return byKind.find((found) => found.length > 0) ?? [];
}

/**
 * Sets a select or a picker, whose own popup lies outside the page.
 * @param {number} id
 * @param {string} value
 * @returns {string} what the field holds if that is something else
 */
export function set(id, value) {
  const field = /** @type {HTMLInputElement | HTMLSelectElement} */ (elementOf(id));
  const state = () =>
    field instanceof HTMLSelectElement
      ? [...field.selectedOptions].map(({ label }) => tidy(label)).join(", ")
      : field.value;
  const before = [state(), field.value].join();
  if (sightInPage(field) === SHOWN) field.focus({ preventScroll: true });
  let wanted = value;
  if (field instanceof HTMLSelectElement) {
    const chosen = optionsFor(field, value);
    field.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
    wanted = state();
  } else {
    field.value = value;
  }
  if ([state(), field.value].join() !== before) {
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
  return state() === wanted ? "" : quote(state(), 100);
}

/** @param {number} id */
export function checked(id) {
  return checkedState(elementOf(id)) ?? "false";
}
