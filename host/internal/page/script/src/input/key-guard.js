// Lets keys through only to the element that they were aimed at. The page may move the focus
// between two keys of a burst, and only the event itself can tell.
import { contains } from "../dom/tree.js";
import { typed } from "../track/edits.js";
import { idOf, liveElement } from "../track/identity.js";
import { mutationCount } from "../track/mutations.js";
import { contentOf, fieldValue, rowAround } from "../track/rows.js";
import { passesOn } from "./code-boxes.js";
import { editableAround, focusedOrBody, isPressedByKeys, isTextField, textIn } from "./editable.js";
import { hasStalled, STALLED_MS, witness } from "./witness.js";

/**
 * Why keys are held back. "stalled": the page stood still, as it does under a dialog.
 * @typedef {"" | "focus" | "redrawn" | "reused" | "navigation" | "stalled" | "closed"} Stop
 */

const KEY_EVENTS = ["keydown", "keypress", "keyup", "beforeinput"];
const MODIFIER = /^(Shift|Control|Alt|Meta)$/;
// If the host dies while keys are guarded, the person must get their keyboard back.
const LONGEST_PAUSE_MS = 10_000;

export class KeyGuard {
  /**
   * @param {Element | null} element null in a frame where no key belongs
   * @param {{typing?: boolean, roams?: boolean}} use with roams, the keys may move the focus, as Tab does
   */
  constructor(element, use) {
    this.element = element;
    this.use = use;
    /** What the field stood for when the typing began. */
    this.id = element && use.typing && !use.roams && isTextField(element) ? idOf(element) : 0;
    const row = element && this.id ? rowAround(element) : null;
    /** The other fields of its row, whose values a script can swap with no mutation. */
    this.beside = row ? contentOf(row).fields.filter((field) => field !== element) : [];
    /** How the page stood when the field was last seen to be itself. */
    this.checkedAt = this.stamp();
    /** The elements that have had the keys before this one. */
    this.boxes = /** @type {Element[]} */ ([]);
    /** How many keys and insertions went through. */
    this.entered = 0;
    this.stop = /** @type {Stop} */ ("");
    /** Where the focus was when keys were first held back. */
    this.strayed = /** @type {Element | null} */ (null);
    this.keyIsDown = false;
    /** Set once the page has shown that it stalls with no dialog. */
    this.patient = false;
    this.leaving = false;
    this.closedAt = Number.POSITIVE_INFINITY;
    this.listening = new AbortController();
    const { signal } = this.listening;
    for (const type of KEY_EVENTS) addEventListener(type, this, { capture: true, signal });
    window.navigation?.addEventListener("navigate", (event) => this.noteNavigation(event), { signal });
    this.expiry = setTimeout(() => this.close(), LONGEST_PAUSE_MS);
  }

  /** Keys that were sent before now, and are still in the queue, are held back when they come. */
  close() {
    this.closedAt = Math.min(this.closedAt, performance.now());
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.listening.abort(), STALLED_MS);
  }

  /** @param {NavigateEvent} event */
  noteNavigation(event) {
    this.leaving ||= !event.destination.sameDocument && event.downloadRequest === null;
  }

  /** @param {Event} event */
  handleEvent(event) {
    if (!event.isTrusted || event.timeStamp > this.closedAt) return;
    if (event instanceof KeyboardEvent && MODIFIER.test(event.key)) return;
    if (this.admits(event)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {Event} event */
  admits(event) {
    const wasDown = this.keyIsDown;
    if (event.type === "keyup") {
      this.keyIsDown = false;
      return wasDown || !this.stop;
    }
    const begins = event.type === "keydown" || (event.type === "beforeinput" && !wasDown);
    if (!begins) {
      // A key that is no text has done its work at keydown, wherever that takes the focus.
      if (!this.element || !this.use.typing || !wasDown) return this.element !== null && !this.stop;
      if (this.stop) return false;
      // The page's own keydown handler may have reused the field.
      if (this.isReused()) this.stop = "reused";
      else if (this.holdsFocus()) return true;
      this.entered--;
      return false;
    }
    this.stop ||= this.obstacle(event);
    if (this.stop || !this.holdsFocus()) return false;
    this.keyIsDown = event.type === "keydown";
    if (!this.use.typing) witness();
    this.entered++;
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.close(), LONGEST_PAUSE_MS);
    return true;
  }

  /**
   * @param {Event} event
   * @returns {Stop}
   */
  obstacle(event) {
    if (Number.isFinite(this.closedAt)) return "closed";
    if (this.leaving && this.entered > 0) return "navigation";
    if (this.isReused()) return "reused";
    return !this.patient && hasStalled(event) ? "stalled" : "";
  }

  isReused() {
    if (this.id === 0 || !this.element?.isConnected) return false;
    const stamp = this.stamp();
    if (stamp === this.checkedAt) return false;
    if (liveElement(this.id) === null) return true;
    this.checkedAt = stamp;
    return false;
  }

  /** It changes with all that could make the field another record's. Describing it anew at each key is slow. */
  stamp() {
    const value = this.element && fieldValue(this.element);
    const own = this.element && value !== typed.get(this.element) && value;
    return [mutationCount(), location.href, own, ...this.beside.map(fieldValue)].join("\n");
  }

  /** Stops the keys unless the focus is where they may go. */
  holdsFocus() {
    const focused = focusedOrBody();
    if (focused === this.element || this.follows(focused)) return true;
    this.stop = this.element && !this.element.isConnected ? "redrawn" : "focus";
    this.strayed = focused;
    return false;
  }

  /**
   * Takes up a move of the focus that belongs to the typing.
   * @param {Element} focused
   */
  follows(focused) {
    const { element, entered, use } = this;
    if (!element || entered === 0) return false;
    if (use.roams) return !use.typing || !isPressedByKeys(focused);
    if (passesOn(element, focused)) this.boxes.push(element);
    else if (!isRedrawnAs(element, focused) && !this.opensEditor(element, focused)) return false;
    [this.element, this.id] = [focused, 0];
    return true;
  }

  /**
   * A sheet answers the first key by opening the cell's editor, and a list keeps the focus among its items.
   * @param {Element} element
   * @param {Element} focused
   */
  opensEditor(element, focused) {
    if (editableAround(element)) return false;
    if (this.use.typing) return this.entered === 1 && editableAround(focused) !== null;
    return element !== document.body && contains(element, focused) && !editableAround(focused);
  }
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function isRedrawnAs(old, fresh) {
  return !old.isConnected && isTwin(old, fresh) && textIn(fresh) === textIn(old);
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
export function isTwin(old, fresh) {
  const same = (/** @type {string} */ name) => old.getAttribute(name) === fresh.getAttribute(name);
  return isTextField(old) && isTextField(fresh) && ["name", "type", "aria-label", "placeholder"].every(same);
}
