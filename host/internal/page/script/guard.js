// Lets a press through only if it lands on the element that was checked. The page may move
// between the check and the press, and only the event itself can tell.
import { reaches } from "./aim.js";
import { mention } from "./controls.js";
import { elementOf, liveElement } from "./identity.js";
import { acting, mutationListeners } from "./mutations.js";
import { isRendered } from "./sight.js";
import { contains, elementAt } from "./tree.js";

/**
 * "missed": the press was held back. "unseen": none came here. "torn": the element got the press, but not the release.
 * "pressed": it answered the press by leaving, so no click could follow.
 * @typedef {{outcome: "landed" | "pressed" | "missed" | "unseen" | "torn", other: string, picker?: boolean}} Verdict
 */

const EVENTS = ["pointerdown", "mousedown", "pointerup", "mouseup", "click", "auxclick", "dblclick", "contextmenu"];
const HAS_PICKER = "select:not([multiple],[size]),input[type=color]";
// If the host dies between arming and disarming, the person must get their mouse back.
const LONGEST_GUARD_MS = 10_000;

/** @type {Guard | null} */
let armed = null;

class Guard {
  /**
   * @param {number} id the element, or 0 in a frame where no press belongs
   * @param {number} clicks
   */
  constructor(id, clicks) {
    this.id = id;
    this.element = id ? elementOf(id) : null;
    this.text = this.element?.textContent;
    this.clicksLeft = clicks;
    this.clicks = clicks;
    this.presses = 0;
    this.releases = 0;
    this.blocked = false;
    this.clicked = false;
    /** The element answered the press itself, by leaving, moving or opening something over itself. */
    this.reacted = false;
    /** @type {Element | null} */
    this.other = null;
    this.noteReaction = () => {
      const handling = acting.event?.eventPhase && /down$/.test(acting.event.type) && !this.blocked;
      if (!handling || !this.element) return;
      const { clientX, clientY } = /** @type {MouseEvent} */ (acting.event);
      this.reacted ||= !isRendered(this.element) || !reaches(this.element, elementAt(clientX, clientY));
    };
    mutationListeners.add(this.noteReaction);
    for (const type of EVENTS) addEventListener(type, this, true);
    this.expiry = setTimeout(() => this.close(), LONGEST_GUARD_MS);
  }

  close() {
    clearTimeout(this.expiry);
    mutationListeners.delete(this.noteReaction);
    for (const type of EVENTS) removeEventListener(type, this, true);
  }

  /** @param {Event} event */
  handleEvent(event) {
    if (!event.isTrusted || !(event instanceof MouseEvent)) return;
    const ends = event.type === "click" || event.type === "auxclick";
    // A label passes a click on to its field, and a key can make one too.
    if (ends && (event.detail === 0 || this.clicked)) return;
    if (event.type === "pointerdown") this.clicked = false;
    if (!this.blocked && (this.clicksLeft === 0 || this.lands(event))) {
      if (event.type === "pointerdown") this.presses++;
      if (event.type === "pointerup") this.releases++;
      if (ends || event.type === "contextmenu") {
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
    if (event.type === "pointerdown" && this.presses > 0 && !this.element.isConnected) {
      const twin = hit.closest(this.element.localName);
      if (twin && twin.textContent === this.text) [this.element, this.id] = [twin, 0];
    }
    if ((this.id && !liveElement(this.id)) || !reaches(this.element, hit)) return false;
    // A closed shadow root or pointer capture makes the target an ancestor of what was hit.
    const target = event.composedPath()[0];
    return target instanceof Element && (contains(target, hit) || reaches(this.element, target));
  }

  /** @returns {Verdict} */
  verdict() {
    const other = this.other ? mention(this.other) : "";
    if (this.presses === 0) return { outcome: this.blocked ? "missed" : "unseen", other };
    // An element that acts on the release may be gone before its click.
    const released = this.releases >= this.clicks;
    const whole = released || this.reacted || (!this.blocked && this.element?.isConnected);
    const landed = this.clicksLeft === this.clicks && !this.element?.isConnected && !released ? "pressed" : "landed";
    return { outcome: whole ? landed : "torn", other, picker: this.element?.matches(HAS_PICKER) };
  }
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
  armed?.close();
  armed = null;
  return verdict;
}
