// Tells the host what a person does in the document, as it happens. The host makes steps of that.
import { fieldBoxedBy, isDrawnSelect, widgetBox } from "../aria/field.js";
import { CONTROL_SELECTOR } from "../aria/roles.js";
import { shorten, tidy } from "../dom/text.js";
import { closest, contains, focusedElement, isSmall, parentOf, queryAll, rootsIn } from "../dom/tree.js";
import { isRendered, isVisible } from "../dom/visibility.js";
import { opensList } from "../form/plan.js";
import { editableAround } from "../input/editable.js";
import { speaksOfSuccess, tellsOfFailure } from "../snapshot/messages.js";
import { cellAround } from "../table/parts.js";
import { writeDown } from "../targets/written.js";
import { idOf } from "../track/identity.js";
import { mutationListeners, start } from "../track/mutations.js";
import { notePlace, standIn } from "../widgets/field.js";
import { shownUnder } from "../widgets/popup.js";
import { shownBy } from "./shown.js";
import { messagesIn } from "./sightings.js";

const BINDING = "ybmcpNote";
const EVENTS = ["pointerdown", "pointerup", "mousedown", "mouseup", "click", "dblclick", "keydown", "focus", "change"];
const OTHER_EVENTS = ["dragstart", "drop", "contextmenu", "pagehide", "beforeunload"];
const TOGGLES = "input[type=checkbox],input[type=radio],[role=checkbox],[role=switch],[role=radio]";
const FIELDS = "select,textarea,input:not([type=button],[type=submit],[type=reset],[type=image],[type=file])";
const EDITING_SHORTCUT = /^(Key[ACVXYZBIU]|Arrow|Home|End|Backspace|Delete|Insert)/;
const LEAST_DRAG = 30;
const LARGEST_WIDGET = 40;

/**
 * A field that the person has been in since their last action elsewhere.
 * @typedef {object} Field
 * @property {Element} element
 * @property {number} number
 * @property {ReturnType<typeof writeDown>} written as it was before its value changed
 * @property {string} told its value when the host last heard of it
 * @property {Set<Element>} before what was on show when the person went into it
 */

/** @type {{id: number, pointing: boolean} | undefined} */
let recording;
/** @type {Field[]} */
let fields = [];
/** @type {{note: {kind: string, blank?: boolean}, x: number, y: number, inField: boolean} | undefined} */
let pressed;
let fieldCount = 0;
// The latest thing that the person did is a press on blank space, and the page has not answered it.
let unanswered = false;

/** @param {object} note */
function tell(note) {
  Reflect.get(globalThis, BINDING)?.(JSON.stringify(note));
}

/** @param {Element} element */
function written(element) {
  return writeDown(idOf(element));
}

/**
 * Begins to record, unless it has.
 * @param {number} id
 * @param {boolean} pointing the first click only names its element
 * @param {boolean} isNew the document has come since the recording began
 */
export function begin(id, pointing, isNew) {
  if (recording?.id === id || !document.body) return;
  start();
  recording = { id, pointing };
  fields = [];
  for (const type of [...EVENTS, ...OTHER_EVENTS]) addEventListener(type, hear, true);
  for (const root of isNew ? rootsIn(document.body) : []) {
    for (const part of [root, ...root.querySelectorAll("[role=status],[role=alert]")]) tellMessages(part);
  }
  const focused = fieldOf(focusedElement());
  if (!focused || pointing) return;
  enter(focused);
  // A quick person types before we are in a new document.
  if (isNew && "defaultValue" in focused) fields[0].told = String(focused.defaultValue);
}

export function end() {
  if (recording) tellValues();
  recording = undefined;
  for (const type of [...EVENTS, ...OTHER_EVENTS]) removeEventListener(type, hear, true);
}

/** @param {Node} root */
function tellMessages(root) {
  for (const { tone, words } of messagesIn(
    root,
    (text) => speaksOfSuccess(text) || tellsOfFailure(text) || root !== document.body,
  )) {
    tell({ kind: "said", tone, text: words });
  }
}

function tellAnswer() {
  if (unanswered && pressed) pressed.note.blank = false;
  else if (unanswered) tell({ kind: "answer" });
  unanswered = false;
}

mutationListeners.add((mutations) => {
  if (!recording) return;
  if (mutations.some(({ background }) => !background)) tellAnswer();
  for (const node of new Set(
    mutations.filter(({ kind, background }) => kind !== "removed" && !background).map(({ node }) => node),
  )) {
    if (node.isConnected && (!(node instanceof Element) || isSmall(node, LARGEST_WIDGET))) tellMessages(node);
  }
});

/** @param {Element} element */
function floats(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position) || /^(listbox|menu)$/.test(element.role ?? "");
}

/**
 * The field that an element is, labels, or is a drawn part of.
 * @param {Element | null} element
 * @returns {Element | null}
 */
function fieldOf(element) {
  if (!element || element.closest("[role=option]")) return null;
  const control = closest(element, (outer) => outer.matches(`a[href],${TOGGLES},${FIELDS},label`));
  const own = control instanceof HTMLLabelElement ? control.control : control;
  if (own?.matches(TOGGLES)) return own;
  for (
    let outer = /** @type {Element | null} */ (element);
    outer && isSmall(outer, LARGEST_WIDGET);
    outer = parentOf(outer)
  ) {
    const drawn =
      isDrawnSelect(outer) || (outer.localName === "button" && opensList(outer)) ? outer : fieldBoxedBy(outer);
    if (drawn) return drawn;
  }
  return own?.matches(FIELDS) ? own : editableAround(element);
}

/**
 * The list or calendar around an element, if that has opened since the person went into their latest field.
 * @param {Element} element
 */
function popupAround(element) {
  const field = fields.at(-1);
  // A picture is listed as a whole.
  if (!field || field.element.matches(TOGGLES) || field.before.has(element.closest("svg") ?? element)) return null;
  const popup = closest(
    element,
    (outer) => floats(outer) && !contains(outer, field.element) && !field.before.has(outer),
  );
  // A dialog with a form of its own is no part of the field.
  return popup && queryAll(popup, "input:not([type=checkbox],[type=radio]),textarea").filter(isVisible).length <= 1
    ? popup
    : null;
}

function hasOpenList() {
  const field = fields.at(-1);
  if (!field) return false;
  const isNew = (/** @type {Element} */ option) => isVisible(option) && !field.before.has(option);
  return field.element.ariaExpanded === "true" || queryAll(document, "[role=option]").some(isNew);
}

/** @param {Element} element */
function enter(element) {
  if (fields.at(-1)?.element === element) return;
  tellValues();
  // A field that gives way to an editor on focus is named as it was before that.
  const earlier = fields.find((field) => standIn(field.element) === element);
  notePlace(element);
  fields = fields.filter((field) => field !== earlier);
  const told = shownBy(element).text;
  // A field may be transparent, and lie over its drawing.
  const before = shownUnder(document.documentElement, new Set(queryAll(document, FIELDS).filter(isRendered)));
  const known = earlier?.element === element ? earlier : earlier && { ...earlier, element, told };
  fields.push({ element, number: ++fieldCount, written: written(element), told, ...known, before });
}

/** A list may settle on its choice after the person has left it, but what else changes by then is the page's doing. */
function tellValues() {
  for (const field of fields) {
    const isLatest = field === fields.at(-1);
    if (!isLatest && !(field.element.isConnected && field.element.matches("[role=combobox]"))) continue;
    const { text, secret, toggle } = shownBy(field.element);
    if (text === field.told || (!isLatest && text === "")) continue;
    field.told = text;
    const hidden = secret || field.written.secret;
    tell({
      kind: hidden ? "secret" : "field",
      field: field.number,
      ...field.written,
      text: hidden ? "" : text,
      toggle,
      mark: decimalMarkOf(field.element),
    });
  }
}

/**
 * The decimal mark that the page leads one to expect in a field, or "".
 * @param {Element} field
 */
function decimalMarkOf(field) {
  if (field.matches("input[type=number]")) return ".";
  const sample = /^\D*\d+([.,])\d\d?\D*$/.exec(field.getAttribute("placeholder") ?? "");
  if (sample) return sample[1];
  const language = closest(field, (outer) => outer.hasAttribute("lang"))?.getAttribute("lang");
  // A template's lang="en" often stays on a page in another language.
  if (!language || (/^en/i.test(language) && /\p{Script=Cyrillic}/u.test(document.title))) return "";
  try {
    return /[.,]/.exec((1.5).toLocaleString(Intl.NumberFormat.supportedLocalesOf(language)[0] ?? ""))?.[0] ?? "";
  } catch {
    return "";
  }
}

/** After an action, a field that changes is being cleared or redrawn by the page. */
function leaveFields() {
  tellValues();
  fields = [];
}

/** @param {Event} event */
function hear(event) {
  const target = event.composedPath().find((node) => node instanceof Element);
  if (!event.isTrusted) return;
  if (recording?.pointing) return point(event, target);
  if (event.type === "pagehide" || event.type === "beforeunload") {
    tellAnswer();
    return tellValues();
  }
  if (event.type === "keydown") unanswered = false;
  if (!target) return;
  if (event instanceof KeyboardEvent) return hearKey(event, target);
  if (event instanceof MouseEvent) return hearMouse(event, target);
  if (event.type === "change" && target instanceof HTMLInputElement && target.type === "file") {
    leaveFields();
    return tell({ kind: "upload", ...written(target), files: [...(target.files ?? [])].map(({ name }) => name) });
  }
  const field = popupAround(target) ? null : fieldOf(target);
  if (event.type === "focus" && field) enter(field);
  if (event.type === "change" && field === fields.at(-1)?.element) tellValues();
}

/**
 * @param {MouseEvent} event
 * @param {Element} target
 */
function hearMouse(event, target) {
  if (event.type === "pointerdown" && event.button === 0) {
    pressed = { ...press(target), x: event.clientX, y: event.clientY };
    unanswered = Boolean(pressed.note.blank);
  } else if (event.type === "pointerup" && pressed) {
    const dragged = Math.hypot(event.clientX - pressed.x, event.clientY - pressed.y) > LEAST_DRAG;
    if (!dragged) tell({ ...pressed.note, modifiers: modifiersOf(event) });
    else if (!pressed.inField && !getSelection()?.toString()) tell({ kind: "gap", text: "drag" });
    pressed = undefined;
  } else if (event.type === "dblclick" && !fieldOf(target)) {
    tell({ kind: "again" });
  } else if (event.type === "drop" || (event.type === "contextmenu" && !fieldOf(target))) {
    // The browser's own menu changes nothing.
    setTimeout(
      () =>
        (event.type === "drop" || event.defaultPrevented) &&
        tell({ kind: "gap", text: event.type === "drop" ? "drag" : "menu" }),
    );
  }
}

/**
 * What a press on the element is, told before the page answers it.
 * @param {Element} target
 */
function press(target) {
  const popup = popupAround(target);
  const field = popup ? null : fieldOf(target);
  if (field) enter(field);
  const latest = fields.at(-1);
  const inField = Boolean(popup || field || (latest && isBeside(target, latest.element)));
  if (inField) tellValues();
  else leaveFields();
  const control = field ?? controlOf(target);
  const text = shorten(tidy(control.textContent), 200);
  const place = control.localName === "canvas" ? null : written(control);
  const note = {
    kind: "click",
    ...place,
    text,
    field: inField ? latest?.number : 0,
    popup: popup ? idOf(popup) : 0,
    own: Boolean(field),
    blank: !inField && isBlank(control) && !place?.described?.name,
  };
  return { note: control.matches("input[type=file]") ? { kind: "" } : note, inField };
}

/**
 * Whether the element is a part of the field's own box, as its arrow or its calendar's icon is.
 * @param {Element} element
 * @param {Element} field
 */
function isBeside(element, field) {
  return isDrawnSelect(field) && contains(widgetBox(field), element);
}

/** @param {Element} element */
function isBlank(element) {
  const offered = element.matches(`${CONTROL_SELECTOR},canvas,[onclick]`) || element === cellAround(element);
  return !offered && /^(auto|default|text)$/.test(getComputedStyle(element).cursor);
}

/** @param {Element} target */
function controlOf(target) {
  const control = closest(target, (outer) => outer.matches(CONTROL_SELECTOR) || outer === cellAround(target));
  let clickable = target;
  // The pointer's shape is inherited, so the outermost small element that has it is what the page offers.
  for (
    let outer = parentOf(target);
    outer && isSmall(outer, LARGEST_WIDGET) && outer !== control;
    outer = parentOf(outer)
  ) {
    if (getComputedStyle(outer).cursor !== "pointer") break;
    clickable = outer;
  }
  return control && (isSmall(control, LARGEST_WIDGET) || clickable === target) ? control : clickable;
}

/** @param {MouseEvent | KeyboardEvent} event */
function modifiersOf({ ctrlKey, metaKey, altKey, shiftKey }) {
  return Object.entries({ Control: ctrlKey, Meta: metaKey, Alt: altKey, Shift: shiftKey }).flatMap(([name, held]) =>
    held ? name : [],
  );
}

/**
 * @param {KeyboardEvent} event
 * @param {Element} target
 */
function hearKey(event, target) {
  const { key, code } = event;
  if (event.isComposing || /^(Control|Meta|Alt|AltGraph|Shift|CapsLock|Process|Dead)$/.test(key)) return;
  const inPopup = popupAround(target) !== null;
  const field = inPopup ? fields.at(-1)?.element : fieldOf(target);
  if (field && !inPopup) enter(field);
  const isShortcut =
    ((event.ctrlKey !== event.altKey || event.metaKey) && !(field && EDITING_SHORTCUT.test(code))) ||
    /^F\d+$/.test(key);
  if (key === "Tab") return tellValues();
  if (!isShortcut && field) {
    const isLineBreak =
      key === "Enter" &&
      (field.localName === "textarea" || editableAround(field)?.localName !== "input") &&
      !field.matches(TOGGLES);
    if (!/^(Enter|Escape)$/.test(key) || isLineBreak || inPopup || hasOpenList()) return;
  }
  const control = field ? null : target.closest(CONTROL_SELECTOR);
  if (!isShortcut && !field && !/^(Enter|Escape|Delete| )$/.test(key)) {
    if (key.length === 1) tell({ kind: "gap", text: "keys" });
    return;
  }
  const place = fields.at(-1)?.element === field ? fields.at(-1)?.written : control ? written(control) : {};
  const number = field ? fields.at(-1)?.number : 0;
  leaveFields();
  if (!isShortcut && control && /^(Enter| )$/.test(key)) return tell({ kind: "click", ...place });
  const name = /^(Key|Digit)/.test(code) && isShortcut ? code.slice(-1) : key === " " ? "Space" : key;
  tell({ kind: "press", ...(isShortcut ? {} : place), field: number, text: [...modifiersOf(event), name].join("+") });
}

/**
 * @param {Event} event
 * @param {Element | undefined} target
 */
function point(event, target) {
  if (!(event instanceof MouseEvent) || !target) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (event.type === "click") tell({ kind: "point", element: idOf(fieldOf(target) ?? controlOf(target)) });
}
