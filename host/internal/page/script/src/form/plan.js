// Works out which control a target stands for, and how it takes a value. Nothing here changes the page.

import { captionedBy } from "../aria/caption.js";
import { drawnSelectFor, FIELDS, isDrawnSelect, isHiddenHelper, widgetBox } from "../aria/field.js";
import { controlRole, isDisabled, statedRole } from "../aria/roles.js";
import { hasFrame } from "../aria/unmarked-selects.js";
import { endOf, inputBehind, takesDigits } from "../dates/date-field.js";
import { keysFor, segmentsFor, segmentsOf } from "../dates/segments.js";
import { Failure } from "../dom/failure.js";
import { isSecretField } from "../dom/secrets.js";
import { tidy } from "../dom/text.js";
import { closest, isFrame, isSmall, parentOf, queryAll } from "../dom/tree.js";
import { isRendered, SHOWN, visibilityInPage } from "../dom/visibility.js";
import { disabledFailure } from "../input/disabled.js";
import { checkWritable, editableAround, editableFor, isTextField, mayUnlockOnFocus } from "../input/editable.js";
import { badValue, valueFor } from "../input/values.js";
import { formatIn, isImpossibleDay, parseDay, parseRange } from "../value/dates.js";
import { ARROW } from "../value/words.js";
import { openListOf } from "../widgets/choose.js";
import { fieldsIn } from "../widgets/field.js";
import { isWritable } from "../widgets/list.js";
import { optionsFor } from "../widgets/native.js";
import { handleOf, numberFor } from "../widgets/numbers.js";
import { editing, namesPopup } from "../widgets/popup.js";
import { isRadio, isToggle, ticksFor, toggleFor } from "../widgets/toggles.js";

/** @typedef {"choose" | "suggest" | "date" | "segments" | "slide" | "spin" | "tick"} Widget */
/** @typedef {"type" | "toggle" | "set" | "cell" | Widget} How */

const SET_TYPES = /^(date|time|datetime-local|month|week|range|color)$/;
const UNSEEN_SELECT = "input[readonly]:is([role=combobox],[aria-haspopup=listbox])";
const WIDGET_ELEMENTS = 3000;
const TALLEST_SELECT = 64;
/** A column that has taken this many texts in a row as they were typed is not waited on for suggestions. */
const PLAIN_COLUMN = 3;

/**
 * The control that people use for a label, a wrapper, a hidden helper or a part of a drawn select.
 * @param {Element} target
 * @returns {Element}
 */
export function fieldFor(target) {
  const control = controlFor(target);
  return drawnAround(control) ?? control;
}

/**
 * @param {Element} target
 * @returns {Element}
 */
function controlFor(target) {
  if (target instanceof HTMLLabelElement && target.control && !controlRole(target)) return fieldFor(target.control);
  if (segmentsOf(target).length > 0) return target;
  if (isHiddenHelper(target)) {
    return target.localName === "select"
      ? target
      : (parentOf(target)?.querySelector(":scope > [role=combobox]") ?? target);
  }
  if (controlRole(target) || !isSmall(target, WIDGET_ELEMENTS)) return target;
  const named = target.id ? document.querySelector(`[aria-labelledby~="${CSS.escape(target.id)}"]`) : null;
  if (named && !named.contains(target) && (controlRole(named) || /group$/.test(statedRole(named))))
    return fieldFor(named);
  const inner = queryAll(target, `${FIELDS},[role=radio],[role=switch],[role=checkbox],button[aria-expanded]`);
  const usable = inner.filter((part) => !isHiddenHelper(part) && (isRendered(part) || isToggle(part)));
  const outermost = usable.filter((part) => !usable.some((other) => other !== part && other.contains(part)));
  const [first] = outermost;
  const selects = outermost.filter(isDrawnSelect);
  if (selects.length === 1 && outermost.every((part) => liesOver(part, selects[0]))) return selects[0];
  if (opensList(target)) return target;
  const alike = outermost.length === 1 || outermost.every(isRadio) || (outermost.length === 2 && endOf(first));
  if (first && alike) return first.matches("textarea") ? (editableFor(target) ?? first) : first;
  if (first) return outermost.map((part) => segmentsOf(part)[0]?.element).find(Boolean) ?? target;
  if (inner.length === 1 && !inputBehind(target)) return inner[0];
  const around = closest(target, (part) => isDrawnSelect(part) || (!isSmall(part, 0) && looksLikeSelect(part)));
  const after =
    around || editableAround(target) || handleOf(target) || inputBehind(target) ? null : captionedBy(target);
  const field = after && fieldFor(after);
  return (
    around ??
    (field && (field !== after || controlRole(field) || opensList(field) || fieldsIn(field)[0] || handleOf(field))
      ? field
      : target)
  );
}

/**
 * The box of a select whose input is clipped away, for screen readers alone.
 * @param {Element} input
 */
function drawnAround(input) {
  if (!input.matches(UNSEEN_SELECT) || visibilityInPage(input) === SHOWN) return null;
  const box = parentOf(input)?.parentElement;
  return box && (parentOf(input)?.clientWidth ?? 0) <= 1 && hasFrame(getComputedStyle(box)) ? box : null;
}

/**
 * A select's filter may stand beside it in the markup, and over it on the screen.
 * @param {Element} part
 * @param {Element} select
 */
function liesOver(part, select) {
  const [a, b] = [part, select].map((element) => element.getBoundingClientRect());
  return a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
}

/**
 * @param {Element} field
 * @param {string} given
 * @returns {{how: How, field?: Element, value?: string, unseen?: boolean}}
 */
export function wayFor(field, given) {
  if (field instanceof HTMLSelectElement) return wayForSelect(field, given);
  const ticks = isToggle(field) || !controlRole(field) ? ticksFor(field, given) : null;
  if (ticks) return { how: "tick", field: ticks.group, unseen: true };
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
  const segments = segmentsFor(field, given);
  const oneSegment = segments.some(({ element }) => element === field) && /^\d{1,4}$/.test(given);
  if (segments.length > 0 && !oneSegment) {
    keysFor(segments, given);
    return { how: "segments", field: segments[0].element };
  }
  const handle = oneSegment || (field instanceof HTMLElement && field.isContentEditable) ? null : handleOf(field);
  if (handle) {
    numberFor(handle, given);
    if (handle.localName !== "input") checkWritable(handle);
    return { how: "slide", field: handle };
  }
  const [inner, second] = parseDay(given) && isDrawnSelect(field) ? fieldsIn(field).filter(isWritable) : [];
  if (inner && !second && widgetFor(inner, given) === "date") return { how: "date", field: inner };
  const behind = parseDay(given) && inputBehind(field);
  if (behind && widgetFor(behind, given) === "date") return { how: "date", field: behind, unseen: true };
  const widget = widgetFor(field, given);
  if (widget && isDisabled(field)) throw disabledFailure(field);
  // A list that is open may cover its own field.
  return widget
    ? { how: widget, unseen: widget === "choose" && field.ariaExpanded === "true" }
    : wayForText(field, given);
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
  if (!input && editableAround(field))
    return field.localName === "textarea" && wrapperOpensList(field) ? "choose" : null;
  const locked = Boolean(input?.readOnly && (editing.before || !mayUnlockOnFocus(input)));
  const lists = opensList(field) || Boolean(locked ? editing.before || invitesClick(field) : openListOf(field));
  if (input && !input.readOnly && isSearch(input)) return null;
  const date = parseDay(given) ?? parseRange(given);
  const listsOnly = /^(listbox|tree|menu)$/.test(field.ariaHasPopup ?? "") || field.ariaAutoComplete === "list";
  if (
    (input ? input.type === "text" || input.type === "tel" : lists || field.ariaHasPopup || takesDigits(field)) &&
    !listsOnly
  ) {
    if (date) return "date";
    if (isImpossibleDay(given) && (lists || locked || formatIn(input?.placeholder ?? "")))
      throw badValue(given, "is not a possible date.");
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
export function opensList(field) {
  if (
    isDrawnSelect(field) ||
    [statedRole(field), field.ariaHasPopup].some((kind) => /^(listbox|tree)$/.test(kind ?? ""))
  )
    return true;
  if (field instanceof HTMLInputElement)
    return /list|both/.test(field.ariaAutoComplete ?? "") || wrapperOpensList(field);
  if (namesPopup(field) && (field.ariaExpanded || statedRole(field) === "textbox")) return true;
  if (
    looksLikeSelect(field) ||
    [...field.querySelectorAll(UNSEEN_SELECT)].some((input) => drawnAround(input) === field)
  )
    return true;
  // A dropdown with no role keeps its value in a hidden input, beside its hidden list.
  const keeps = !controlRole(field) && field.querySelector(":scope > input[type=hidden]") !== null;
  return (
    keeps && invitesClick(field) && [...field.children].some((part) => part.childElementCount > 1 && !isRendered(part))
  );
}

/** @param {Element} input */
function wrapperOpensList(input) {
  const box = parentOf(widgetBox(input));
  const says = (/** @type {Element} */ part) => part.ariaHasPopup === "listbox" || namesPopup(part);
  return closest(input, isDrawnSelect) !== null || closest(input, (part) => part === box || says(part)) !== box;
}

/**
 * A framed line of words that invites a click, and ends in an arrow.
 * @param {Element} box
 */
function looksLikeSelect(box) {
  if (!(box instanceof HTMLElement) || box.offsetHeight > TALLEST_SELECT || box.matches("a[href],[type=submit]"))
    return false;
  const style = getComputedStyle(box);
  if (style.cursor !== "pointer" || !hasFrame(style) || fieldsIn(box).length > 0) return false;
  const icons = [...box.querySelectorAll(":is(svg,i,span):last-child:not(:has(span))")].filter(
    (icon) => !tidy(icon.textContent),
  );
  return /[^\p{L}\d]$/u.test(tidy(box.innerText))
    ? ARROW.test(tidy(box.innerText).slice(-1))
    : icons.some((icon) => ARROW.test(icon.getAttribute("class") ?? ""));
}

/** @param {Element} field */
function invitesClick(field) {
  return [field, widgetBox(field)].some((part) => getComputedStyle(part).cursor === "pointer");
}

/**
 * A click on a search box's suggestion would run the search.
 * @param {HTMLInputElement} input
 */
export function isSearch(input) {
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
  // A text box with no input gives way to one on focus.
  if (!editable && !takesDigits(field) && !isFrame(field) && !field.querySelector("iframe")) {
    const next = input?.type === "file" ? "Use browser_upload" : "If it opens a menu, click it and then its item";
    throw new Failure("bad_argument", `this is not a field that takes a value. ${next}.`);
  }
  if (editable && !mayUnlockOnFocus(editable)) checkWritable(editable);
  return { how: "type", value: input?.type === "number" ? valueFor(input, given) : given };
}

/**
 * A page that suggests turns the browser's own suggestions off, or keeps an empty list beside the field.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
function maySuggest(input, text) {
  if (input.type !== "text" || input.list || !/\p{L}/u.test(text)) return false;
  if ((editing.plainTexts?.size ?? 0) >= PLAIN_COLUMN) return false;
  if (/^(off|new-password|nope|no|none)$/.test(input.getAttribute("autocomplete") ?? "")) return true;
  return [input.nextElementSibling, input.parentElement?.nextElementSibling].some((next) => {
    if (!next?.matches("ul,ol,div") || (isRendered(next) && next.clientHeight > 2)) return false;
    return next.matches("ul,ol,[role=listbox]") || getComputedStyle(next).position === "absolute";
  });
}
