// Puts the focus and the caret where keys should go, and says what became of them.

import { CONTROL_SELECTOR, controlRole, isDisabled } from "../aria/roles.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { frameIdOf } from "../dom/frames.js";
import { isSecretField } from "../dom/secrets.js";
import { closest, contains, isFrame, queryAll } from "../dom/tree.js";
import { isPageBox, isRendered } from "../dom/visibility.js";
import { mention } from "../snapshot/controls.js";
import { fieldsInCell, gridCellAround, isSelected, selectedBeside } from "../table/selection.js";
import { elementOf, idOf, watchedElement } from "../track/identity.js";
import { stopListeners } from "../track/mutations.js";
import { spellings } from "../value/meaning.js";
import { aim } from "./aim.js";
import { nextBox } from "./code-boxes.js";
import { disabledFailure } from "./disabled.js";
import {
  catchesKeys,
  checkWritable,
  editableAround,
  editableFor,
  focusedOrBody,
  isCanvasSheet,
  isCodeEditor,
  isPressedByKeys,
  isProxy,
  isTextField,
  mayUnlockOnFocus,
  takesCaretByClick,
  textIn,
} from "./editable.js";
import { isTwin, KeyGuard } from "./key-guard.js";
import { compare, showsText } from "./read-back.js";
import { noteReadBack } from "./trail.js";
import { valueFor } from "./values.js";

/** @typedef {"start" | "end" | "all" | "caret"} Caret */

const FOCUSABLE = "a[href],button,input,select,textarea,summary,video,audio,[tabindex]";
// A page may format a value a moment after the key.
const SELECTING_MS = 600;
const LATE_FRAMES = 3;

/** @type {KeyGuard | null} */
let guard = null;
/** @type {import("./read-back.js").Around} */
let around = null;
/** @type {{id: number, fields: WeakRef<Element>[], typed: string} | null} The last text that was read back, and where. */
let lastText = null;

// Each key that a guard lets through prolongs it, so that of a host that died would stay for as long as anyone types.
stopListeners.add(() => replaceGuard(null));

/** @type {Element | null} The grid's cell that the next keys are for. */
let aimedCell = null;

/**
 * Says how keys can reach a target, and changes nothing.
 * @param {number} id 0 for the document's body
 * @param {boolean} typing
 * @returns {{id?: number, frame?: string, click?: boolean}}
 */
export function route(id, typing) {
  const target = id ? elementOf(id) : (document.body ?? document.documentElement);
  if (isFrame(target)) return { frame: frameIdOf(target) };
  const cell = gridCellAround(target);
  aimedCell = cell && !controlRole(target).replace("gridcell", "") && fieldsInCell(cell).length === 0 ? cell : null;
  // A grid's keys go to its selection, which only the mouse is sure to move.
  if (aimedCell && !isSelected(aimedCell) && !aimedCell.querySelector(CONTROL_SELECTOR)) return { click: true };
  if (!typing && (target.matches(FOCUSABLE) || target === document.body)) return { id: idOf(target) };
  const editable = editableFor(target);
  if (editable && typing && !mayUnlockOnFocus(editable)) checkWritable(editable);
  if (editable) return { id: idOf(editable) };
  if (typing && isPressedByKeys(target)) throw notForText(target);
  if (target.matches(FOCUSABLE)) return { id: idOf(target) };
  const parts = queryAll(target, FOCUSABLE).filter((part) => isRendered(part) && !isDisabled(part));
  if (parts.length === 1 && !(typing && isPressedByKeys(parts[0]))) return { id: idOf(parts[0]) };
  const frames = target.querySelectorAll("iframe");
  if (frames.length === 1 && id) return { frame: frameIdOf(frames[0]) };
  if (takesCaretByClick(target)) return { click: true };
  const outer = typing ? null : closest(target, (element) => element.matches(FOCUSABLE));
  if (outer) return { id: idOf(outer) };
  throw new Failure(
    "not_actionable",
    `${mention(target)} does not take keys. Target a field, or click it and call again without a target.`,
  );
}

/**
 * Checks that a person could reach a target, and says how keys can.
 * @param {number} id
 * @param {{typing: boolean} & Parameters<typeof aim>[1]} needs
 */
export async function aimKeys(id, needs) {
  return { ...(await aim(id, needs)), route: route(id, needs.typing) };
}

/** @param {Element} element */
function notForText(element) {
  const next = /^(button|link)$/.test(controlRole(element)) ? "Target a field" : "Set it with browser_fill";
  return new Failure("not_actionable", `${mention(element)} does not take text. ${next}.`);
}

/**
 * Focuses an element and guards the keys that follow.
 * @param {number} id 0 to leave the focus where it is
 * @param {{typing?: boolean, roams?: boolean, caret: Caret}} use
 */
export async function open(id, use) {
  // A grid may move its selection some time after the click.
  const limit = performance.now() + SELECTING_MS;
  while (selectedInstead() && performance.now() < limit) await nextFrame();
  const { typing, caret } = use;
  replaceGuard(null);
  const wanted = id ? /** @type {HTMLElement} */ (elementOf(id)) : null;
  const wasEmpty = isTextField(wanted) && wanted.value === "";
  if (wanted) await focus(wanted);
  // The page may have answered the focus by reusing the field for another record.
  if (wanted?.isConnected) elementOf(id);
  const element = focusedOrBody();
  const editable = editableAround(element);
  checkSelection();
  if (typing && isPressedByKeys(element)) throw notForText(element);
  if (typing && editable) checkWritable(editable);
  // A selected cell is replaced by whatever is typed, and Control+A there would select the whole sheet.
  const atCell = catchesKeys(element) || (gridCellAround(element) === element && element.ariaSelected === "true");
  if (caret === "all" && !editable && !atCell) {
    throw new Failure(
      "not_actionable",
      `the focus is on ${mention(element)}, not in editable text, where replacing could wipe everything. Target a field.`,
    );
  }
  const proxy = editable !== null && isProxy(editable);
  // An input mask fills an empty field on focus, and puts the caret where typing must start.
  const placed = caret === "caret" || !editable || atCell || (!proxy && (wasEmpty || placeCaret(editable, caret)));
  replaceGuard(new KeyGuard(element, use));
  around = editable && !proxy ? aroundSelection(editable, placed && caret !== "all" ? "caret" : caret) : null;
  return {
    id: idOf(element),
    mention: element === document.body && !editable ? "the page" : mention(element),
    editable: editable !== null,
    rich: editable !== null && !proxy && !isTextField(editable),
    caretByKeys: !placed,
    empty: editable !== null && !proxy && textIn(editable) === "",
    password: isSecretField(element),
    singleLine: element instanceof HTMLInputElement && !proxy,
    code: editable !== null && isCodeEditor(editable),
    number: element instanceof HTMLInputElement && element.type === "number",
    // Boxes and sheets often pass the focus on in a timer, which a burst of keys would outrun.
    slow: Boolean(typing) && (!editable || nextBox(element) !== null),
  };
}

/** The cell that its grid has selected in place of the one that the keys are for. */
function selectedInstead() {
  const cell = aimedCell;
  const marked = cell?.isConnected ? selectedBeside(cell) : [];
  const other = marked.find((one) => one !== cell);
  // A calendar marks the chosen day, and a list all the cells of the chosen row.
  const isRow = cell && marked.includes(cell) && other?.parentNode === cell.parentNode;
  return isRow || cell?.querySelector("button") ? undefined : other;
}

function checkSelection() {
  const other = selectedInstead();
  aimedCell = null;
  if (!other) return;
  throw new Failure(
    "not_actionable",
    `the grid keeps ${mention(other)} selected, which would get the keys, so none was sent.`,
  );
}

/** Holds back every key, in a frame other than the one that they are for. */
export function bar() {
  replaceGuard(new KeyGuard(null, {}));
}

/** @param {KeyGuard | null} next */
function replaceGuard(next) {
  guard?.close();
  guard = next;
}

/** Whether text that comes by script, and so passes no guard, may go to the focused element. */
export function admitsPaste() {
  return guard !== null && !guard.stop && guard.holdsFocus();
}

/**
 * @param {Element} editable
 * @param {Caret} caret where keys are yet to put it, or "caret" if it is in place
 * @returns {import("./read-back.js").Around}
 */
function aroundSelection(editable, caret) {
  const text = textIn(editable);
  if (caret === "all" || text.trim() === "") return ["", ""];
  if (caret !== "caret") return caret === "end" ? [text, ""] : ["", text];
  if (!isTextField(editable) || editable.selectionStart === null) return null;
  return [text.slice(0, editable.selectionStart), text.slice(editable.selectionEnd ?? 0)];
}

/**
 * A number field drops a comma, and with it the place of the point.
 * @param {string} text
 */
export function spellNumber(text) {
  const field = focusedOrBody();
  return field instanceof HTMLInputElement && around?.join("") === "" ? valueFor(field, text) : text.replace(",", ".");
}

/** @param {HTMLElement} element */
async function focus(element) {
  const before = focusedOrBody();
  // Each frame remembers a focused element of its own, whether or not the frame has the focus.
  if (window !== window.top) window.focus();
  if (before === element) return;
  if (element === document.body && before instanceof HTMLElement) before.blur();
  element.focus({ preventScroll: true });
  await new Promise((resolve) => setTimeout(resolve));
  if (element.isConnected && isDisabled(element)) throw disabledFailure(element, "was disabled on getting the focus");
  const focused = focusedOrBody();
  // A placeholder field may give way to the real one, which was not there before.
  const handedOver = !isRendered(element) && editableAround(focused);
  if (contains(element, focused) || handedOver) return;
  throw new Failure(
    "not_actionable",
    `${mention(element)} passed the focus to ${mention(focused)}, so no key was sent. Target that, if it is the one meant.`,
  );
}

/**
 * Editors keep a selection of their own, so they get keys instead, and so do fields with no selection API.
 * @param {Element} editable
 * @param {Caret} caret
 */
function placeCaret(editable, caret) {
  if (!isTextField(editable) || editable.selectionStart === null) return false;
  const end = editable.value.length;
  editable.setSelectionRange(caret === "end" ? end : 0, caret === "start" ? 0 : end);
  return true;
}

/**
 * Says what became of the keys, and ends the guard.
 * @param {string | null} typed the text to compare the field with, if the keys were text
 * @param {boolean} resumes keep the guard if the page has stalled
 */
export async function finish(typed, resumes) {
  if (!guard) return {};
  const { id, element, boxes, stop, strayed, entered } = guard;
  const counted = { guarded: true, stop, entered };
  if (stop === "stalled" && resumes) [guard.stop, guard.patient] = ["", true];
  else replaceGuard(null);
  if (strayed) return { ...counted, strayed: isPageBox(strayed) ? "the page" : mention(strayed) };
  if (stop || !element) return counted;
  const focused = focusedOrBody();
  const movedTo = focused === element || focused === document.body ? "" : mention(focused);
  if (typed && catchesKeys(element) && textIn(element).includes(typed) && (await staysUnseen(element))) {
    throw new Failure(
      "not_actionable",
      `the keys went to ${mention(element)}, which nobody sees, and no cell's editor opened. Set the cell with browser_fill.`,
    );
  }
  let fields = [...boxes, element].flatMap((field) => editableAround(field) ?? []);
  // An editor with a field for each block makes new blocks of a paste, and moves on to the last.
  if (
    typed?.includes("\n") &&
    entered <= 1 &&
    focused !== element &&
    !isTextField(element) &&
    editableAround(focused) &&
    !isProxy(focused)
  ) {
    const editor = closest(focused, (box) => box !== focused && showsText(textIn(box) ?? "", null, typed));
    [fields, around] = [[editor ?? focused], null];
  }
  lastText =
    typed === null || fields.length === 0 ? null : { id, fields: fields.map((field) => new WeakRef(field)), typed };
  return {
    ...counted,
    id: idOf(isTwin(element, focused) && !element.isConnected ? focused : element),
    movedTo,
    ...(await readBack()),
  };
}

/** @param {Element} catcher */
async function staysUnseen(catcher) {
  for (let frames = 0; frames < LATE_FRAMES; frames++) await nextFrame();
  return focusedOrBody() === catcher && isProxy(catcher) && !isCanvasSheet(catcher);
}

/** Compares the last text with what its field holds now. */
export async function readBack() {
  noteReadBack(null);
  if (!lastText) return {};
  const { id, typed } = lastText;
  const fields = lastText.fields.flatMap((field) => field.deref() ?? []);
  const [field] = fields;
  if (!field?.isConnected) {
    if (fields.length !== 1) return {};
    // A field that is drawn anew need not get the focus back. One that has gone has taken the text with it.
    const fresh = [focusedOrBody(), watchedElement(id)].find((other) => other && isTwin(field, other));
    return fresh ? compare([fresh], around, typed) : {};
  }
  let comparison = compare(fields, around, typed);
  for (let frames = 0; comparison.wrong && frames < LATE_FRAMES; frames++) {
    await nextFrame();
    comparison = compare(fields, around, typed);
  }
  const replaced = field instanceof HTMLInputElement && fields.length === 1 && around?.join("") === "";
  if (comparison.wrong) return { ...comparison, spellings: replaced && !isSecretField(field) ? spellings(typed) : [] };
  if (fields.length === 1 && isTextField(field) && !isProxy(field)) noteReadBack(field);
  return comparison;
}
