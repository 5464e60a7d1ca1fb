// A widget is set by a generator that looks at the page and asks the host for one trusted, guarded input at a time.

import { nextFrame } from "../dom/clock.js";
import { focusedElement } from "../dom/tree.js";
import { mention } from "../snapshot/controls.js";
import { idOf } from "../track/identity.js";
import { nextChange, version } from "../track/mutations.js";

/**
 * @typedef {object} Step
 * @property {"click" | "enter" | "type" | "press" | "quiet"} input "enter" is read back, as browser_type is
 * @property {number} [id]
 * @property {string} [mention]
 * @property {string} [text] or the key
 * @property {boolean} [replace]
 * @property {number} [times]
 * @property {boolean} [decides] it makes the choice, which the page may answer by leaving
 */

/**
 * @template [T=void]
 * @typedef {AsyncGenerator<Step, T, void>} Work
 */

/** @typedef {{reading: string | null, remark?: string}} Ending reading is null for a value that was taken as plain text */

/** How long a page may take to show what an input did, when it asks no server. */
export const SHOWING_MS = 400;
export const OPENING_MS = 1000;
// Styles and animations change what is seen without a mutation.
const RECHECK_MS = 40;

/** @type {Work<Ending> | null} */
let running = null;

/** Thrown into the work when the host could not deliver a step. The host keeps the reason. */
export class Undelivered extends Error {}

/** @param {Work<Ending>} work */
export function begin(work) {
  running = work;
  return nextStep(true);
}

/**
 * @param {boolean} delivered whether the last step was
 * @returns {Promise<Step | {ending: Ending} | {gaveUp: true}>}
 */
export async function nextStep(delivered) {
  const work = /** @type {Work<Ending>} */ (running);
  try {
    const next = await (delivered ? work.next() : work.throw(new Undelivered()));
    if (!next.done) return next.value;
    running = null;
    return { ending: next.value };
  } catch (error) {
    running = null;
    if (error instanceof Undelivered) return { gaveUp: true };
    throw error;
  }
}

/** @param {Element} element */
function on(element) {
  return { id: idOf(element), mention: mention(element) };
}

/**
 * @param {Element} element
 * @returns {Step}
 */
export function click(element) {
  return { input: "click", ...on(element) };
}

/**
 * @param {"enter" | "type"} input
 * @param {Element} field
 * @param {string} text
 * @returns {Step}
 */
export function write(input, field, text, replace = true) {
  return { input, ...on(field), text, replace };
}

/**
 * @param {Element} element
 * @param {string} key
 * @returns {Step}
 */
export function press(element, key, times = 1) {
  return { input: "press", ...on(element), text: key, times };
}

/** @type {Step} Waits for the requests and redraws that the fill has set off. */
export const QUIET = { input: "quiet" };

/**
 * Delivers a step that the work can do without.
 * @param {Step} step
 * @returns {Work<boolean>}
 */
export async function* attempt(step) {
  try {
    yield step;
    return true;
  } catch (error) {
    if (error instanceof Undelivered) return false;
    throw error;
  }
}

/**
 * The first truthy answer, or the last one. The limit is a timer, so that on a busy page it still comes after the
 * page's own shorter ones.
 * @template T
 * @param {() => T} look
 * @param {number} ms
 */
export async function until(look, ms) {
  let expired = false;
  const timer = setTimeout(() => {
    expired = true;
  }, ms);
  let answer = look();
  while (!answer && !expired) {
    await nextChange(version(), RECHECK_MS);
    await nextFrame();
    answer = look();
  }
  clearTimeout(timer);
  return answer;
}

/**
 * Like until, and then once more after the page's requests.
 * @template T
 * @param {() => T} look
 * @param {number} ms
 * @returns {Work<T>}
 */
export async function* eventually(look, ms) {
  const answer = await until(look, ms);
  if (answer) return answer;
  yield QUIET;
  return look();
}

/** Leaves the focused field, which is when most widgets decide what they keep. */
export async function leave() {
  const focused = focusedElement();
  if (focused instanceof HTMLElement) focused.blur();
  await nextFrame();
}

/**
 * Enter in a field that does not take it for itself would click its form's button and send the form.
 * @returns {() => void} lets forms be sent again
 */
export function holdForms() {
  const holding = new AbortController();
  const signal = AbortSignal.any([holding.signal, AbortSignal.timeout(5000)]);
  const hold = (/** @type {Event} */ event) => {
    const button = event.target instanceof Element && event.target.closest("button,input");
    if (event.type === "click" && !(button && "form" in button && button.form && event.isTrusted)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of ["click", "submit"]) addEventListener(type, hold, { capture: true, signal });
  return () => holding.abort();
}
