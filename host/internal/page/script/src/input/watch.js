// Follows one action in this document, until what it set off is over.
import { memberOf } from "../dom/clobbered-forms.js";
import { nextFrame, within } from "../dom/clock.js";
import { closest, contains } from "../dom/tree.js";
import { Baseline, outlineInView } from "../snapshot/baseline.js";
import { plainOf } from "../snapshot/diff.js";
import { popupAround } from "../snapshot/line-boxes.js";
import { LineCache } from "../snapshot/line-cache.js";
import { bringsOutcome, tellsOfProgress } from "../snapshot/messages.js";
import { outcomeOf } from "../snapshot/outcome.js";
import { endEdits } from "../track/identity.js";
import { finiteAnimations, rest, subjectOf } from "../track/motion.js";
import { acting, mutationListeners, nextChange, version } from "../track/mutations.js";
import { Trail } from "./trail.js";

/** @typedef {import("../snapshot/outcome.js").Change} Change */

/**
 * @typedef {object} Settling
 * @property {number} ms how long to wait at most
 * @property {boolean} always wait a frame even if nothing has changed yet
 * @property {"" | "type" | "fill" | "hover"} input the kind of action, where that matters
 * @property {boolean} askedServer
 * @property {number} batch the first action of the batch that this one is a step of, or 0
 * @property {number[] | null} before the fingerprints of the frame's document when the action began
 */

const INPUT_EVENTS =
  "pointerover pointerdown mousedown pointerup mouseup click dblclick keydown keyup input change submit".split(" ");
// What has been recurring for this long is an animation, and will not end with the action.
const ENDLESS_MS = 600;
// Suggestions and submenus come after a pause, and the answer is due within 700 ms.
const FOLLOW_UP_MS = 650;
const NODES_PER_REPORT = 12_000;
const ADDRESS_LENGTH = 500;

const cache = new LineCache();
/** @type {import("../snapshot/coverage.js").Coverage | null} How the last action left the page. */
let lastSeen = null;

/**
 * How the document differs from the baseline of an action or a batch.
 * @param {Baseline} baseline
 */
export function compareWith(baseline) {
  const comparison = baseline.compare(NODES_PER_REPORT, cache, bringsOutcome);
  lastSeen = comparison.coverage.done && comparison.carried.length === 0 ? comparison.coverage : null;
  return comparison;
}

function outlineNow() {
  // Partial coverage is of the part that was in view, which may have scrolled.
  if (lastSeen && cache.isFresh() && (lastSeen.walked.size === 0 || !cache.scrolled)) return lastSeen;
  cache.scrolled = false;
  lastSeen = null;
  return outlineInView(cache);
}

/** The page as the last action left it, if all that was asked for was walked. */
export function baselineAfter() {
  return lastSeen && new Baseline(lastSeen);
}

export class Watch {
  /**
   * @param {number} action
   * @param {Baseline | null} since where the step before it ended
   */
  constructor(action, since) {
    this.action = action;
    const isOfThisView = since && (since.coverage.walked.size === 0 || !cache.scrolled);
    if (!isOfThisView) since?.close();
    this.baseline = isOfThisView ? since : new Baseline(outlineNow());
    this.trail = new Trail();
    this.earlierAnimations = new Set(document.getAnimations());
    this.activity = 0;
    /** @type {{drawn: Promise<void>, activity: number} | null} The frame after the last input, which may pass before the host asks. */
    this.frame = null;
    /** @param {Event} event */
    this.noteEvent = (event) => {
      acting.event = event;
      if (event.type === "pointerover") cache.hovered = /** @type {Node} */ (event.composedPath()[0]);
      const last = event.type === "click" || event.type === "keyup";
      this.frame = last ? { drawn: nextFrame(), activity: this.activity } : null;
    };
    /** @param {import("../track/mutations.js").Mutation[]} mutations */
    this.listener = (mutations) => {
      if (!mutations.some(({ background, repeatingFor }) => !background && repeatingFor < ENDLESS_MS)) return;
      this.activity++;
      // What the input's own handlers do comes before that frame.
      if (this.frame && acting.event?.eventPhase) this.frame.activity = this.activity;
    };
    /** @type {string[]} The addresses of download links that were followed, of which the debugger hears only later. */
    this.downloads = [];
    /** @param {NavigateEvent} event */
    this.noteDownload = (event) => {
      if (event.downloadRequest !== null) this.downloads.push(event.destination.url.slice(0, ADDRESS_LENGTH));
    };
    window.navigation?.addEventListener("navigate", this.noteDownload);
    mutationListeners.add(this.listener);
    for (const type of INPUT_EVENTS) addEventListener(type, this.noteEvent, true);
    addEventListener("contextmenu", keepMenuClosed);
    acting.active = true;
  }

  close() {
    this.baseline.close();
    this.trail.close();
    mutationListeners.delete(this.listener);
    window.navigation?.removeEventListener("navigate", this.noteDownload);
    for (const type of INPUT_EVENTS) removeEventListener(type, this.noteEvent, true);
    removeEventListener("contextmenu", keepMenuClosed);
    endEdits();
    acting.active = false;
    acting.event = null;
  }

  /** Those that the action started on something that it changed. A hover effect is not worth a wait. */
  ownAnimations() {
    return finiteAnimations(true).filter((animation) => {
      const subject = subjectOf(animation);
      if (!subject || this.earlierAnimations.has(animation) || !(subject.textContent?.trim() || isLarge(subject))) {
        return false;
      }
      return [subject, subject.parentNode, subject.firstChild, subject.lastChild, document.body].some(
        (node) => node && this.baseline.mutated.get(node)?.background === false,
      );
    });
  }

  /** Waits for a frame, which spares the one at the action's end if nothing happens until then. */
  async awaitFrame() {
    version();
    this.frame = { drawn: nextFrame(), activity: this.activity };
    await this.frame.drawn;
  }

  /** @param {number} ms */
  async quiet(ms) {
    const end = performance.now() + ms;
    while (performance.now() < end) {
      version();
      const { drawn, activity: before } = this.frame ?? { drawn: nextFrame(), activity: this.activity };
      this.frame = null;
      await drawn;
      const animations = this.ownAnimations();
      if (animations.length > 0) {
        await within(Promise.allSettled(animations.map(({ finished }) => finished)), end - performance.now());
      } else if (this.activity === before) {
        rest.version = version();
        return true;
      }
    }
    return ms <= 0;
  }

  /** @param {Settling} settling */
  outcome({ input, askedServer }) {
    const { rows, refused, submitted } = this.trail;
    // A style rule can open a menu under the mouse in more ways than the cache can see.
    if (input === "hover") cache.clear();
    const comparison = compareWith(this.baseline);
    const outcome = outcomeOf(this.baseline, comparison, { rows, refused, submitted: submitted || askedServer });
    if (input === "type" || input === "fill") this.trail.markEntries(outcome.changes);
    return outcome;
  }

  /**
   * Waits for the document to come to rest, and for suggestions or a submenu where they are to be expected.
   * @param {Settling} settling
   */
  async settle(settling) {
    const { ms, always, input } = settling;
    const end = performance.now() + ms;
    version();
    this.trail.finishEntry();
    const resting = always || this.activity > 0 ? this.quiet(ms) : null;
    // Mostly nothing more happens, so the page is compared while its frame is awaited.
    const early = resting ? this.outcome(settling) : null;
    let calm = (await resting) ?? true;
    let outcome = early && cache.isFresh() ? early : this.outcome(settling);

    const opener = input === "type" || input === "hover" ? this.trail.opener(input === "type") : null;
    const due = Math.min(end, this.trail.lastAt + FOLLOW_UP_MS);
    while (opener && performance.now() < due && !outcome.changes.some((change) => answers(change, opener))) {
      const seen = version();
      await nextChange(seen, due - performance.now());
      if (version() === seen) break;
      calm = await this.quiet(end - performance.now());
      outcome = this.outcome(settling);
    }
    return { outcome, calm };
  }

  /** Whether the page looks different in a way that its lines may not tell, or has acted on the input. */
  isStirred() {
    if (this.trail.stirred) return true;
    const own = [...this.baseline.mutated.values()].filter(({ background }) => !background);
    const { attribute, added = [], removed = [] } = Object.groupBy(own, ({ kind }) => kind);
    return attribute !== undefined || markupOf(added) !== markupOf(removed);
  }
}

/**
 * Whether a change is what typing or hovering was to bring, and not a spinner or a button that clears the field.
 * @param {Change} change
 * @param {Element} opener
 */
function answers({ line, implied }, opener) {
  const { node } = line;
  if (implied || tellsOfProgress(plainOf(line)) || node === opener) return false;
  if (node instanceof Element && node.role === "listbox" && !node.firstElementChild) return false;
  const frame = opener.parentElement;
  if (!frame || !contains(frame, node) || !node.isConnected) return true;
  const { top, bottom } = opener.getBoundingClientRect();
  const box = closest(node, () => true)?.getBoundingClientRect();
  const isLevelWithField = box !== undefined && box.top < bottom && box.bottom > top && box.height < 2 * (bottom - top);
  return !isLevelWithField || popupAround(node) !== null;
}

/** @param {import("../track/mutations.js").Mutation[]} mutations */
function markupOf(mutations) {
  return mutations.map(({ node }) => (node instanceof Element ? memberOf(node, "outerHTML") : node.nodeValue)).join("");
}

/** @param {Element} element */
function isLarge(element) {
  return element.clientWidth >= innerWidth / 2 && element.clientHeight >= innerHeight / 2;
}

/**
 * The browser's own menu would take the person's keyboard, and the agent could neither see nor close it.
 * @param {Event} event
 */
function keepMenuClosed(event) {
  event.preventDefault();
}
