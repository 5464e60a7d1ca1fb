// Lets a press through only if it lands on the element that was checked. The page may move
// between the check and the press, and only the event itself can tell.

import { contains, elementAt } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { mention } from "../snapshot/controls.js";
import { cellAround } from "../table/parts.js";
import { elementOf, idOf, liveElement } from "../track/identity.js";
import { mutationListeners } from "../track/mutations.js";
import { reaches } from "./aim.js";
import { editableAround, focusedOrBody } from "./editable.js";
import { hasStalled, STALLED_MS, witness } from "./witness.js";

/**
 * "missed": the press was held back. "unseen": none came here. "torn": the element got the press, but not the release.
 * "pressed" and "covered": it answered the press by leaving, or by opening something over itself, so no click could follow.
 * "once": the first click of two left something else there. "stalled": the page stood still before the press.
 * "dropped": the browser kept the press, to fill in a saved password, as Chromium 150 does once.
 * @typedef {"landed" | "pressed" | "covered" | "once" | "missed" | "stalled" | "dropped" | "unseen" | "torn"} Outcome
 * @typedef {{outcome: Outcome, other: string, picker?: boolean}} Verdict
 */

const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const HAS_PICKER = "select:not([multiple],[size]),input[type=color]";
// If the host dies between arming and disarming, the person must get their mouse back.
const LONGEST_GUARD_MS = 10_000;

/** @type {Guard | null} */
let armed = null;
/** Set after a stall, since the host presses again only if no dialog was the cause. */
let patient = false;

class Guard {
  /**
   * @param {number} id the element, or 0 in a frame where no press belongs
   * @param {number} clicks
   */
  constructor(id, clicks) {
    this.id = id;
    this.element = id ? elementOf(id) : null;
    const cell = clicks > 1 ? cellAround(this.element) : null;
    this.cellLooks = cell && looksOf(cell);
    this.clicksLeft = clicks;
    this.clicks = clicks;
    this.presses = 0;
    this.releases = 0;
    this.blocked = false;
    this.clicked = false;
    this.stalled = false;
    this.closedAt = Number.POSITIVE_INFINITY;
    /** @type {Event | null} The press, or the focus that it gives the element. */
    this.handling = null;
    /** The element answered the press itself, by leaving, moving or opening something over itself. */
    this.reacted = false;
    /** @type {Element | null} */
    this.other = null;
    this.noteReaction = () => {
      if (!this.handling?.eventPhase || this.blocked || !this.element) return;
      this.reacted ||= !isRendered(this.element) || !reaches(this.element, elementAt(this.point.x, this.point.y));
    };
    this.point = { x: 0, y: 0 };
    mutationListeners.add(this.noteReaction);
    this.listening = new AbortController();
    const options = { capture: true, signal: this.listening.signal };
    for (const type of EVENTS) addEventListener(type, this, options);
    for (const type of ["focus", "focusin"]) addEventListener(type, (event) => this.noteFocus(event), options);
    this.expiry = setTimeout(() => this.close(), LONGEST_GUARD_MS);
  }

  /** Input that was sent before now, and is still in the queue, stays guarded. */
  close() {
    this.closedAt = Math.min(this.closedAt, performance.now());
    clearTimeout(this.expiry);
    mutationListeners.delete(this.noteReaction);
    this.expiry = setTimeout(() => this.listening.abort(), STALLED_MS);
  }

  /** @param {Event} event */
  noteFocus(event) {
    // A focus that the press's own handler gives is over before that handler's changes are seen.
    if (this.presses > this.releases && !this.handling?.eventPhase) this.handling = event;
  }

  /** @param {Event} event */
  handleEvent(event) {
    if (!event.isTrusted || !(event instanceof MouseEvent) || event.timeStamp > this.closedAt) return;
    const ends = event.type === "click" || event.type === "auxclick";
    // A label passes a click on to its field, and a key can make one too.
    if (ends && (event.detail === 0 || this.clicked)) return;
    if (event.type === "pointerdown") this.clicked = false;
    this.stalled ||= this.presses === 0 && !patient && hasStalled(event);
    if (!this.blocked && !this.stalled && (this.clicksLeft === 0 || this.lands(event))) {
      if (event.type.endsWith("down")) [this.handling, this.point] = [event, { x: event.clientX, y: event.clientY }];
      if (event.type === "pointerdown" && this.presses++ === 0) witness();
      if (event.type === "pointerup") this.releases++;
      if (ends || event.type === "contextmenu") {
        if (this.clicksLeft === this.clicks) witness();
        this.clicked = true;
        this.clicksLeft = Math.max(0, this.clicksLeft - 1);
      }
      return;
    }
    this.other ??= elementAt(event.clientX, event.clientY);
    this.blocked = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  /** @param {MouseEvent} event */
  lands(event) {
    const hit = elementAt(event.clientX, event.clientY);
    if (!this.element || !hit) return false;
    // The first click of two may have drawn the same thing anew.
    if (event.type === "pointerdown" && this.presses > 0) this.followCell(hit);
    const live = liveElement(this.id);
    if (live && event.type === "pointerdown" && this.presses > 0) this.element = live;
    if (live !== this.element || !reaches(live, hit)) return false;
    // A closed shadow root or pointer capture makes the target an ancestor of what was hit.
    const target = event.composedPath()[0];
    return target instanceof Element && (contains(target, hit) || reaches(this.element, target));
  }

  /**
   * A grid may answer a click by drawing all its cells anew, which leaves no row to know this one by.
   * @param {Element} hit
   */
  followCell(hit) {
    const cell = this.element?.isConnected ? null : cellAround(hit);
    if (cell && looksOf(cell) === this.cellLooks) this.id = idOf(cell);
  }

  /** @returns {Verdict} */
  verdict() {
    const other = this.other ? mention(this.other) : "";
    return { outcome: this.outcome(), other, picker: this.presses > 0 && this.element?.matches(HAS_PICKER) };
  }

  /** @returns {Outcome} */
  outcome() {
    if (this.stalled) return "stalled";
    if (this.presses === 0 && this.releases > 0 && !this.blocked && this.element?.matches(":autofill"))
      return "dropped";
    if (this.presses === 0 || !this.element) return this.blocked ? "missed" : "unseen";
    // An element that acts on the release may be gone before its click.
    if (this.releases >= this.clicks)
      return this.clicksLeft < this.clicks || this.hasDoneItsWork(this.element) ? "landed" : "pressed";
    if (this.clicksLeft < this.clicks) return this.blocked && this.presses < this.clicks ? "once" : "landed";
    if (!this.element.isConnected) return this.reacted ? "pressed" : "torn";
    if (!this.blocked || this.hasDoneItsWork(this.element)) return "landed";
    return this.reacted ? "covered" : "torn";
  }

  /**
   * A field needs no more of a click than the focus, and a list's button no more than to be open.
   * @param {Element} element
   */
  hasDoneItsWork(element) {
    const focused = focusedOrBody();
    if (contains(element, focused) && (editableAround(focused) || focused.ariaExpanded === "true")) return true;
    return this.reacted && element.ariaExpanded === "true";
  }
}

/** @param {Element} cell */
function looksOf(cell) {
  const { x, y } = cell.getBoundingClientRect();
  return [Math.round(x), Math.round(y), cell.textContent, cell.parentElement?.textContent].join();
}

/**
 * @param {number} id
 * @param {number} clicks
 */
export function arm(id, clicks) {
  armed?.close();
  armed = null;
  armed = new Guard(id, clicks);
}

export function disarm() {
  const verdict = armed?.verdict() ?? null;
  if (verdict) patient = verdict.outcome === "stalled";
  armed?.close();
  armed = null;
  return verdict;
}
