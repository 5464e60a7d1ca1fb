// The browser's own selects and pickers, whose popups lie outside the page.

import { isDisabled } from "../aria/roles.js";
import { Failure } from "../dom/failure.js";
import { fold, quote, tidy } from "../dom/text.js";
import { SHOWN, visibilityInPage } from "../dom/visibility.js";
import { disabledFailure } from "../input/disabled.js";
import { mention } from "../snapshot/controls.js";
import { nearest } from "./options.js";

const OPTIONS_LISTED = 30;

/** @type {WeakMap<Element, number>} For a select that was set, how often the page showed that label before. */
const timesShownBefore = new WeakMap();

/**
 * @param {HTMLSelectElement} select
 * @param {string} given one option or, where several may be chosen, a list with commas
 */
export function optionsFor(select, given) {
  if (isDisabled(select)) throw disabledFailure(select);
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
    const labels = choosable(select).map(({ label }) => tidy(label));
    const others =
      labels.length > OPTIONS_LISTED
        ? `The nearest of ${labels.length}: ${nearest(labels, name)}`
        : `It has: ${labels.map((label) => quote(label, 40)).join(", ")}`;
    const problem = `has no option ${quote(name, 60)} to choose. ${others}.`;
    // A list with only its placeholder is still waiting for its options.
    if (labels.length <= 1) throw new Failure("not_found", `${mention(select)} ${problem}`, { noOption: true });
    throw new Failure("bad_argument", `it ${problem}`, { noOption: true });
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

/** @param {HTMLInputElement | HTMLSelectElement} field */
export function nativeText(field) {
  if (field instanceof HTMLInputElement) return field.value;
  return [...field.selectedOptions].map(({ label }) => tidy(label)).join(", ");
}

/**
 * A select for adding a filter or a member goes blank again, and lists what was chosen beside itself.
 * @param {Element} field
 * @param {string} label
 */
export function wasListedBeside(field, label) {
  const before = timesShownBefore.get(field);
  const isBlank = field instanceof HTMLSelectElement && field.value === "";
  return isBlank && before !== undefined && timesShownAround(field, label) > before;
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} label
 */
function timesShownAround(select, label) {
  const texts = document.createTreeWalker(select.form ?? select.getRootNode(), NodeFilter.SHOW_TEXT);
  let times = 0;
  while (texts.nextNode()) {
    const { data, parentElement: holder } = /** @type {Text} */ (texts.currentNode);
    if (data.trim() === label && holder?.checkVisibility() && !holder.closest("select,[role=alert]")) times++;
  }
  return times;
}

/**
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 * @returns {string} what the field should now show
 */
export function setNative(field, value) {
  const state = () => [nativeText(field), field.value].join();
  const before = state();
  if (visibilityInPage(field) === SHOWN) field.focus({ preventScroll: true });
  let wanted = value;
  if (field instanceof HTMLSelectElement) {
    const chosen = optionsFor(field, value);
    const wasBlank = field.value === "";
    field.selectedIndex = -1;
    for (const option of chosen) option.selected = true;
    wanted = nativeText(field);
    if (wasBlank) timesShownBefore.set(field, timesShownAround(field, wanted));
    else timesShownBefore.delete(field);
  } else {
    field.value = value;
    // A slider writes 15.0 as 15.
    if (field.type === "range" && field.valueAsNumber === Number(value)) wanted = field.value;
  }
  if (state() !== before) {
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    field.dispatchEvent(new Event("change", { bubbles: true }));
  }
  return wanted;
}
