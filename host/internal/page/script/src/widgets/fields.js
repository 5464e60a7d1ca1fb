// Works out how each field of browser_fill is set, and reads it again at the end.

import { controlRole, isDisabled, statedRole } from "../aria/roles.js";
import { drawnSelectFor, isDrawnSelect, isHiddenHelper, widgetBox } from "../aria/widgets.js";
import { Failure } from "../dom/failure.js";
import { isSecretField } from "../dom/secrets.js";
import { fold, quote } from "../dom/text.js";
import { closest, isFrame, isSmall, parentOf, queryAll } from "../dom/tree.js";
import { isRendered, SHOWN, visibilityInPage } from "../dom/visibility.js";
import { checkWritable, editableFor, isProxy, isTextField, mayUnlockOnFocus, textIn } from "../input/editable.js";
import { sameMeaning, visibleText } from "../input/meaning.js";
import { listedFields } from "../input/trail.js";
import { badValue, valueFor } from "../input/values.js";
import { mention } from "../snapshot/controls.js";
import { elementOf, idOf, watchedElement } from "../track/identity.js";
import { choose, shownChoices } from "./choose.js";
import { dateText, inputBehind, setDate, takeHalfRange } from "./date-field.js";
import { exists, formatIn, parseDay } from "./dates.js";
import { nativeText, optionsFor, setNative, wasListedBeside } from "./native.js";
import { handleOf, numberFor, slide, sliderValue, spin } from "./numbers.js";
import { keysFor, segmentsOf, segmentsText, setSegments } from "./segments.js";
import { begin } from "./steps.js";
import { becameTags, maySuggest, suggest } from "./suggest.js";
import { isToggle, stateOf, toggleFor } from "./toggles.js";

/** @typedef {"choose" | "suggest" | "date" | "segments" | "slide" | "spin"} Widget */
/** @typedef {"type" | "toggle" | "set" | Widget} How */

/**
 * @typedef {object} Plan
 * @property {How} how
 * @property {number} id
 * @property {string} mention
 * @property {string} value
 * @property {boolean} [unseen] a widget stands in for the field, so it cannot be pointed at
 */

const SET_TYPES = /^(date|time|datetime-local|month|week|range|color)$/;
const WIDGET_ELEMENTS = 3000;

/**
 * Checks a value and changes nothing.
 * @param {number} id
 * @param {string} value
 * @returns {Plan}
 */
export function plan(id, value) {
  const target = fieldFor(elementOf(id));
  try {
    const { field = target, ...rest } = wayFor(target, value);
    const named = rest.how === "segments" && field.closest("[role=group]:is([aria-label],[aria-labelledby])");
    return { id: idOf(field), mention: mention(named || field), value, ...rest };
  } catch (error) {
    if (error instanceof Failure && error.code === "bad_argument") {
      error.message = `${mention(target)}: ${error.message}`;
    }
    throw error;
  }
}

/**
 * The control that people use for a label, a wrapper, a hidden helper or a part of a drawn select.
 * @param {Element} target
 * @returns {Element}
 */
function fieldFor(target) {
  if (target instanceof HTMLLabelElement && target.control && !controlRole(target)) return fieldFor(target.control);
  if (isHiddenHelper(target)) return parentOf(target)?.querySelector(":scope > [role=combobox]") ?? target;
  if (controlRole(target) || !isSmall(target, WIDGET_ELEMENTS)) return target;
  const named = target.id ? document.querySelector(`[aria-labelledby~="${CSS.escape(target.id)}"]`) : null;
  if (named && !named.contains(target) && (controlRole(named) || statedRole(named) === "radiogroup"))
    return fieldFor(named);
  const inner = queryAll(
    target,
    "input:not([type=hidden]),select,[role=combobox],[role=radio],[role=switch],[role=checkbox]",
  );
  const drawn = inner.filter(isDrawnSelect);
  if (
    drawn.length === 1 &&
    inner.every((part) => drawn[0].contains(part) || !isRendered(part) || isHiddenHelper(part))
  ) {
    return drawn[0];
  }
  const alike = inner.length === 1 || (inner.length > 1 && inner.every((part) => controlRole(part) === "radio"));
  if (alike) return (editableFor(target) ?? inner[0]) === inner[0] && !opensList(target) ? inner[0] : target;
  return closest(target, isDrawnSelect) ?? target;
}

/**
 * @param {Element} field
 * @param {string} given
 * @returns {{how: How, field?: Element, value?: string, unseen?: boolean}}
 */
function wayFor(field, given) {
  if (field instanceof HTMLSelectElement) return wayForSelect(field, given);
  if (isToggle(field)) {
    const { toggle, state } = toggleFor(field, given);
    return { how: "toggle", field: toggle, value: state };
  }
  const input = field instanceof HTMLInputElement ? field : null;
  if (input && SET_TYPES.test(input.type)) {
    const value = valueFor(input, given);
    checkWritable(input);
    return { how: "set", value, unseen: input.type === "range" && visibilityInPage(input) !== SHOWN };
  }
  const segments = segmentsOf(field);
  const oneSegment = segments.some(({ element }) => element === field) && /^\d{1,4}$/.test(given);
  if (segments.length > 0 && !oneSegment) {
    keysFor(segments, given);
    return { how: "segments", field: segments[0].element };
  }
  const handle = oneSegment || (field instanceof HTMLElement && field.isContentEditable) ? null : handleOf(field);
  if (handle) {
    numberFor(handle, given);
    checkWritable(handle);
    return { how: "slide", field: handle };
  }
  const behind = parseDay(given) && inputBehind(field);
  if (behind && widgetFor(behind, given) === "date") return { how: "date", field: behind, unseen: true };
  const widget = widgetFor(field, given);
  if (widget && isDisabled(field)) throw new Failure("not_actionable", `${mention(field)} is disabled.`);
  return widget ? { how: widget } : wayForText(field, given);
}

/**
 * @param {HTMLSelectElement} select
 * @param {string} given
 * @returns {{how: How, field?: Element, unseen?: boolean}}
 */
function wayForSelect(select, given) {
  try {
    optionsFor(select, given);
  } catch (error) {
    // The widget that stands for it may fetch options that the select does not have yet.
    const drawn = drawnSelectFor(select);
    if (drawn && !isDisabled(select)) return { how: "choose", field: drawn };
    throw error;
  }
  return { how: "set", unseen: visibilityInPage(select) !== SHOWN };
}

/**
 * @param {Element} field
 * @param {string} given
 * @returns {Widget | null}
 */
function widgetFor(field, given) {
  const input = field instanceof HTMLInputElement && isTextField(field) ? field : null;
  if (input && (input.type === "number" || input.type === "password")) return null;
  if (input && statedRole(input) === "spinbutton" && given.trim()) {
    numberFor(input, given);
    checkWritable(input);
    return "spin";
  }
  if (!input && (isTextField(field) || (field instanceof HTMLElement && field.isContentEditable))) return null;
  const locked = Boolean(input?.readOnly && !mayUnlockOnFocus(input));
  const lists = opensList(field) || (locked && invitesClick(field));
  if (input && !input.readOnly && isSearch(input)) return null;
  const date = parseDay(given);
  const listsOnly = /^(listbox|tree|menu)$/.test(field.ariaHasPopup ?? "") || field.ariaAutoComplete === "list";
  if (date && (input ? input.type === "text" || input.type === "tel" : lists || field.ariaHasPopup) && !listsOnly) {
    if (exists(date)) return "date";
    if (lists || locked || formatIn(input?.placeholder ?? "")) throw badValue(given, "is not a possible date.");
  }
  if (/^\d\d?\/\d\d?\/\d{2,4}$/.test(given.trim()) && input && (lists || locked) && !listsOnly) {
    // It is written as the field writes its dates.
    if (!locked && [input.placeholder, input.value].some((hint) => formatIn(hint).includes("/"))) return null;
    throw badValue(given, "may have the day or the month first. Write it as 2027-04-03.");
  }
  if (lists) return "choose";
  return input && !locked && !isSecretField(input) && maySuggest(input, given) ? "suggest" : null;
}

/**
 * Whether the element says that it has a list. Nothing else is clicked to see, since it might be a Delete button.
 * @param {Element} field
 */
function opensList(field) {
  if (
    isDrawnSelect(field) ||
    [statedRole(field), field.ariaHasPopup].some((kind) => /^(listbox|tree)$/.test(kind ?? ""))
  )
    return true;
  if (field instanceof HTMLInputElement) {
    return /list|both/.test(field.ariaAutoComplete ?? "") || closest(field, isDrawnSelect) !== null;
  }
  // A dropdown with no role keeps its value in a hidden input, beside its hidden list.
  const keeps = !controlRole(field) && field.querySelector(":scope > input[type=hidden]") !== null;
  return (
    keeps && invitesClick(field) && [...field.children].some((part) => part.childElementCount > 1 && !isRendered(part))
  );
}

/** @param {Element} field */
function invitesClick(field) {
  return [field, widgetBox(field)].some((part) => getComputedStyle(part).cursor === "pointer");
}

/**
 * A click on a search box's suggestion would run the search.
 * @param {HTMLInputElement} input
 */
function isSearch(input) {
  if (input.closest("search,[role=search]") || /^(q|query|search)$/.test(input.name)) return true;
  return controlRole(input) === "searchbox" && !closest(input, isDrawnSelect);
}

/**
 * @param {Element} field
 * @param {string} given
 * @returns {{how: How, value: string}}
 */
function wayForText(field, given) {
  const input = field instanceof HTMLInputElement ? field : null;
  const editable = editableFor(field);
  if (!editable && !isFrame(field) && !field.querySelector("iframe")) {
    const next = input?.type === "file" ? "Use browser_upload" : "If it opens a menu, click it and then its item";
    throw new Failure("bad_argument", `this is not a field that takes a value. ${next}.`);
  }
  if (editable && !mayUnlockOnFocus(editable)) checkWritable(editable);
  return { how: "type", value: input?.type === "number" ? valueFor(input, given) : given };
}

/**
 * Sets a select or a picker of the browser's own.
 * @param {number} id
 * @param {string} value
 * @returns {string} what the field should now show
 */
export function set(id, value) {
  return setNative(/** @type {HTMLInputElement | HTMLSelectElement} */ (elementOf(id)), value);
}

/**
 * Starts to set a widget, and returns the first step.
 * @param {number} id
 * @param {Widget} how
 * @param {string} value
 */
export function start(id, how, value) {
  const field = elementOf(id);
  const works = {
    choose: () => choose(field, value),
    suggest: () => suggest(/** @type {HTMLInputElement} */ (field), value),
    date: () => setDate(field, /** @type {import("./dates.js").Day} */ (parseDay(value)), value),
    segments: () => setSegments(segmentsOf(field), value),
    slide: () => slide(field, value),
    spin: () => spin(field, value),
  };
  return begin(works[how]());
}

/**
 * What a field shows, in the form in which its kind is compared.
 * @param {Element} field
 * @param {How} how
 */
function readingOf(field, how) {
  switch (how) {
    case "toggle":
      return stateOf(field);
    case "set":
      return nativeText(/** @type {HTMLInputElement | HTMLSelectElement} */ (field));
    case "choose":
      return shownChoices(field).join(", ");
    case "date":
      return dateText(field);
    case "segments":
      return segmentsText(segmentsOf(field));
    case "slide":
      return String(sliderValue(field));
    default:
      return isProxy(field) ? "" : textIn(field);
  }
}

/**
 * @param {number} id
 * @param {How} how
 */
export function read(id, how) {
  return readingOf(watchedElement(id) ?? elementOf(id), how);
}

/**
 * Reads fields again. Each must show what it did once it was set, or else mean the value that was given.
 * @param {{id: number, how: How, value: string, reading: string | null}[]} fields
 * @returns {{gone?: boolean, lost?: boolean, differs?: boolean, shows?: string}[]} shows is left out for text that is just as given
 */
export function review(fields) {
  const unfinished = takeHalfRange();
  return fields.map(({ id, how, value, reading }) => {
    const field = watchedElement(id);
    if (!field) return { gone: true };
    if (field === unfinished) return { lost: true, shows: "begins a range, and needs its end in the same call" };
    listedFields.set(field, how === "choose" ? widgetBox(field) : field);
    if (how === "segments") for (const { element } of segmentsOf(field)) listedFields.set(element, element);
    const now = readingOf(field, how);
    if (how === "toggle") return { lost: now !== value, shows: { true: "checked", false: "unchecked" }[now] ?? now };
    if (how === "set" && reading && wasListedBeside(field, reading)) {
      return { differs: true, shows: `added ${quote(reading, 100)} beside itself` };
    }
    const typed = how === "type" || (reading === null && isTextField(field));
    const text = field instanceof HTMLInputElement ? value.replace(/[\r\n]+$/, "").replace(/\r\n?|\n/g, " ") : value;
    if (isSecretField(field)) {
      const lost = now !== reading && !sameMeaning(now, text);
      return { lost, shows: lost ? `password, with ${[...now].length} characters` : "password, filled" };
    }
    if (typed && (visibleText(now) === visibleText(text) || isProxy(field) || becameTags(field, text))) return {};
    if (how === "type" && now === reading && !isTextField(field)) return {};
    const lost = now !== reading && !((typed || how === "spin") && sameMeaning(now, text));
    return { lost, differs: fold(now) !== fold(text), shows: `= ${quote(visibleText(now), 100)}` };
  });
}
