// Follows one action in this document, until what it set off is over.
import { nextFrame, within } from "./clock.js";
import { arm, disarm } from "./guard.js";
import { glance, Look } from "./look.js";
import { finiteAnimations, rest, subjectOf } from "./motion.js";
import { acting, mutationListeners, version } from "./mutations.js";
import { FOCUS_MARK } from "./outline.js";
import { takeLook, told } from "./snapshot.js";

const INPUT_EVENTS =
  "pointerover pointerdown mousedown pointerup mouseup click dblclick keydown keyup input change submit".split(" ");
// What has been recurring for this long is an animation, and will not end with the action.
const ENDLESS_MS = 600;
const NODES_PER_REPORT = 12_000;
const REPORTED_LINES = 100;
const ADDRESS_LENGTH = 500;
const WHOLE_PAGE_CHARACTERS = 800;

/** @type {Watch | null} */
let current = null;
/** @type {{survey: import("./survey.js").Survey, state: string} | null} How the last action left the page. */
let lastSeen = null;

/** Differs whenever a new look might. A script can set a field without any event, so the fields are in it. */
function pageState() {
  const fields = /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("input,textarea,select"));
  const moving = document.getAnimations().length > 0 && finiteAnimations(true).length > 0 ? performance.now() : 0;
  return [
    version(),
    moving,
    innerWidth,
    innerHeight,
    ...Array.from(fields, (field) => field.value + field.checked),
  ].join();
}

class Watch {
  /** @param {number} action */
  constructor(action) {
    this.action = action;
    this.look = new Look(lastSeen !== null && lastSeen.state === pageState() ? lastSeen.survey : glance());
    this.earlierAnimations = new Set(document.getAnimations());
    this.activity = 0;
    /** @type {{drawn: Promise<void>, activity: number} | null} The frame after the last input, which may pass before the host asks. */
    this.frame = null;
    /** @param {Event} event */
    this.noteEvent = (event) => {
      acting.event = event;
      const last = event.type === "click" || event.type === "keyup";
      this.frame = last ? { drawn: nextFrame(), activity: this.activity } : null;
    };
    /** @type {import("./look.js").Change[]} */
    this.changes = [];
    /** @param {import("./mutations.js").Mutation[]} mutations */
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
    this.look.close();
    mutationListeners.delete(this.listener);
    window.navigation?.removeEventListener("navigate", this.noteDownload);
    for (const type of INPUT_EVENTS) removeEventListener(type, this.noteEvent, true);
    removeEventListener("contextmenu", keepMenuClosed);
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
        (node) => node && this.look.mutated.get(node)?.background === false,
      );
    });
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

/**
 * Begins to follow an action, unless that has begun, and guards its next press if it has one.
 * @param {number} action
 * @param {{id: number, clicks: number} | null} press
 */
export function begin(action, press) {
  if (current?.action !== action) {
    current?.close();
    current = new Watch(action);
  }
  if (press) arm(press.id, press.clicks);
}

/**
 * Waits for the document to come to rest, and returns what changed. A document that has loaded
 * since the action began gives its gist.
 * @param {number} action
 * @param {number} ms how long to wait at most
 * @param {boolean} always wait a frame even if nothing has changed yet
 */
export async function settle(action, ms, always) {
  const watch = current;
  if (watch?.action !== action) return { lines: gist(), calm: true };
  version();
  const resting = always || watch.activity > 0 ? watch.quiet(ms) : null;
  const compare = () => watch.look.compare(NODES_PER_REPORT, false);
  // Mostly nothing more happens, so a small page is compared while its frame is awaited.
  const early = resting && watch.look.survey.walked.size === 0 ? { comparison: compare(), state: pageState() } : null;
  const calm = (await resting) ?? true;
  const { changes, survey } = early && early.state === pageState() ? early.comparison : compare();
  watch.changes = changes;
  // A survey of a part is of the part that was in view before the action, which may have scrolled.
  lastSeen = survey.done && survey.walked.size === 0 ? { survey, state: pageState() } : null;
  const lines = watch.changes.slice(0, REPORTED_LINES).map(({ text }) => text);
  return { lines, total: watch.changes.length, calm, downloads: watch.downloads };
}

/** All of a small page, and of any other what tells where we are and how it went. */
function gist() {
  const survey = glance();
  let lines = survey.lines.map(({ text }) => text.replace(FOCUS_MARK, ""));
  if (survey.characters > WHOLE_PAGE_CHARACTERS) {
    const heading = lines.find((line) => line.startsWith("#"));
    lines = lines.filter((line) => line === heading || /^(status|alert|dialog) | invalid( "|$)/.test(line));
  }
  return lines.map((line) => `+ ${line}`);
}

/**
 * @param {number} action
 * @param {number} client
 * @param {number} shown how many of the lines from settle the client was given
 */
export function end(action, client, shown) {
  disarm();
  if (current?.action === action) {
    told(client, current.changes.slice(0, shown));
    current.close();
    current = null;
  } else if (shown > 0 && glance().lines.length === shown) {
    takeLook(client, false);
  }
}
