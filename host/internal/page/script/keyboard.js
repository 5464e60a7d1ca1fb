// Puts the focus and the caret where keys should go, and holds back keys that would go elsewhere.
import { controlText, mention } from "./controls.js";
import {
  checkWritable,
  editableAround,
  editableFor,
  focusedOrBody,
  isPressedByKeys,
  isProxy,
  isTextField,
  mayUnlockOnFocus,
  takesCaretByClick,
  textIn,
} from "./editable.js";
import { Failure } from "./failure.js";
import { frameIdOf } from "./frames.js";
import { elementOf, idOf } from "./identity.js";
import { nameOf } from "./names.js";
import { controlRole } from "./roles.js";
import { isPassword } from "./secrets.js";
import { isPageBox } from "./sight.js";
import { fold, quote } from "./text.js";
import { closest, contains, isFrame } from "./tree.js";

/** @typedef {"start" | "end" | "all" | "caret"} Caret */

const KEY_EVENTS = ["keydown", "keypress", "keyup", "beforeinput"];
const FOCUSABLE = "a[href],button,input,select,textarea,summary,video,audio,[tabindex]";
// If the host dies while keys are guarded, the person must get their keyboard back.
const LONGEST_GUARD_MS = 10_000;

/** @type {Entry | null} */
let entry = null;

/** One run of keys into one element. */
class Entry {
  /**
   * @param {Element} element
   * @param {boolean} typing the keys are text
   * @param {Caret} caret
   */
  constructor(element, typing, caret) {
    this.element = element;
    this.typing = typing;
    this.caret = caret;
    this.inText = editableAround(element) !== null;
    this.begun = false;
    /** @type {Element | null} What the keys were kept from. */
    this.strayed = null;
    const field = isTextField(element) && element.selectionStart !== null ? element : null;
    this.around = field && [
      field.value.slice(0, field.selectionStart ?? 0),
      field.value.slice(field.selectionEnd ?? 0),
    ];
    for (const type of KEY_EVENTS) addEventListener(type, this, true);
    this.expiry = setTimeout(() => this.close(), LONGEST_GUARD_MS);
  }

  close() {
    clearTimeout(this.expiry);
    for (const type of KEY_EVENTS) removeEventListener(type, this, true);
  }

  /**
   * Text that misses a field would press buttons and set off the page's shortcuts.
   * @param {Element} focused
   */
  takesText(focused) {
    return this.inText ? editableAround(focused) !== null : !isPressedByKeys(focused);
  }

  /** @param {Event} event */
  handleEvent(event) {
    if (!event.isTrusted) return;
    if (event.type !== "keyup") {
      // Once typing has begun the page may pass the focus on, as the boxes of a code do, but not out of text.
      const focused = focusedOrBody();
      const astray = this.begun ? this.typing && !this.takesText(focused) : focused !== this.element;
      if (astray) this.strayed ??= focused;
      else this.begun = true;
    }
    if (!this.strayed) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/**
 * Says how keys can reach a target, and changes nothing.
 * @param {number} id 0 for the document's body
 * @param {boolean} typing
 * @returns {{id?: number, frame?: string, click?: boolean}}
 */
export function route(id, typing) {
  const target = id ? elementOf(id) : (document.body ?? document.documentElement);
  if (isFrame(target)) return { frame: frameIdOf(target) };
  if (!typing && (target.matches(FOCUSABLE) || target === document.body)) return { id: idOf(target) };
  const editable = editableFor(target);
  if (editable && typing && !mayUnlockOnFocus(editable)) checkWritable(editable);
  if (editable) return { id: idOf(editable) };
  if (typing && isPressedByKeys(target)) throw notForText(target);
  if (target.matches(FOCUSABLE)) return { id: idOf(target) };
  const frames = target.querySelectorAll("iframe");
  if (frames.length === 1 && id) return { frame: frameIdOf(frames[0]) };
  if (takesCaretByClick(target)) return { click: true };
  const around = typing ? null : closest(target, (element) => element.matches(FOCUSABLE));
  if (around) return { id: idOf(around) };
  throw new Failure(
    "not_actionable",
    `${mention(target)} does not take keys. Target a field, or click it and call again without a target.`,
  );
}

/** @param {Element} element */
function notForText(element) {
  const next = /^(button|link)$/.test(controlRole(element)) ? "Target a field" : "Set it with browser_fill";
  return new Failure("not_actionable", `${mention(element)} does not take text. ${next}.`);
}

/**
 * Focuses an element and guards the keys that follow.
 * @param {number} id 0 to leave the focus where it is
 * @param {boolean} typing
 * @param {Caret} caret
 */
export async function open(id, typing, caret) {
  entry?.close();
  entry = null;
  const wanted = id ? /** @type {HTMLElement} */ (elementOf(id)) : null;
  const wasEmpty = isTextField(wanted) && wanted.value === "";
  if (wanted) await focus(wanted);
  const element = focusedOrBody();
  const editable = editableAround(element);
  if (typing && isPressedByKeys(element)) throw notForText(element);
  if (typing && editable) checkWritable(editable);
  if (caret === "all" && !editable) {
    throw new Failure(
      "not_actionable",
      `the focus is on ${mention(element)}, not in editable text, where replacing could wipe everything. Target a field.`,
    );
  }
  const proxy = editable !== null && isProxy(editable);
  // An input mask fills an empty field on focus, and puts the caret where typing must start.
  const placed = caret === "caret" || !editable || (!proxy && (wasEmpty || placeCaret(editable, caret)));
  entry = new Entry(element, typing, placed ? "caret" : caret);
  return {
    mention: element === document.body && !editable ? "the page" : mention(element),
    editable: editable !== null,
    rich: editable !== null && !isTextField(editable),
    caretByKeys: !placed,
    empty: editable !== null && !proxy && textIn(editable) === "",
    password: isPassword(element),
    singleLine: element instanceof HTMLInputElement && !proxy,
    // Such boxes often pass the focus on in a timer, which a burst of keys would outrun.
    slow: isTextField(element) && element.maxLength > 0 && element.maxLength <= 4,
  };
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
  const focused = focusedOrBody();
  // A placeholder field may give way to the real one, which was not there before.
  const handedOver = !element.isConnected && editableAround(focused);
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
 * Ends the guard, and compares what the element holds with what was typed.
 * @param {string | null} typed null for keys that are not text
 * @returns {{strayed?: string, begun?: boolean, movedTo?: string, line?: string, holds?: string, lacking?: boolean}}
 */
export function close(typed) {
  if (!entry) return {};
  const { element, strayed, begun } = entry;
  const expectation = entry;
  entry.close();
  entry = null;
  if (strayed) return { strayed: isPageBox(strayed) ? "the page" : mention(strayed), begun };
  const focused = focusedOrBody();
  if (focused !== element) return focused === document.body ? {} : { movedTo: mention(focused) };
  const editable = editableAround(element);
  if (typed === null || !editable || isProxy(editable)) return {};
  const held = textIn(editable);
  const role = controlRole(editable);
  // A field's complaint is news, and its value is not.
  const line = editable.matches(":invalid,[aria-invalid=true]")
    ? ""
    : controlText(editable, role, nameOf(editable, role));
  if (isAsTyped(expectation, held, typed)) return { line };
  const holds = isPassword(editable) ? `a password of ${[...held].length} characters` : quote(held, 300);
  return { line, holds, lacking: isTextField(editable) && !essence(held).includes(essence(typed)) };
}

/**
 * @param {Entry} expectation
 * @param {string} held
 * @param {string} typed
 */
function isAsTyped({ element, around, caret }, held, typed) {
  if (around) return held === around.join(typed);
  /** @param {string} text */
  const plain = (text) =>
    isTextField(element)
      ? text
      : text
          .replace(/[^\S\n]|\u200b/g, "")
          .replace(/\n+/g, "\n")
          .trim();
  return caret === "all" ? plain(held) === plain(typed) : plain(held).includes(plain(typed));
}

/**
 * What is left of a text when a mask's punctuation and case are set aside.
 * @param {string} text
 */
function essence(text) {
  return fold(text).replace(/[^\p{L}\p{N}]/gu, "");
}

/** A text field reports its change only when it loses the focus. */
export function commit() {
  const element = focusedOrBody();
  if (!isTextField(element)) return;
  element.blur();
  if (focusedOrBody() === document.body) element.focus({ preventScroll: true });
}
