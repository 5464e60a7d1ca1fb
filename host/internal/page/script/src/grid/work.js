// Work on a grid is a generator that asks the host for one input at a time. It has a runner apart from the widgets',
// since a cell's editor is set by theirs in the middle of it.

import { Failure } from "../dom/failure.js";
import { focusedOrBody } from "../input/editable.js";
import { idOf } from "../track/identity.js";

/**
 * @typedef {object} Step
 * @property {"click" | "press" | "type" | "replace" | "set" | "quiet" | "lend" | "taken"} input "set" fills a field of any kind.
 *   "lend" gives the page a clipboard that holds the text, and "taken" answers with what the page has put on that.
 * @property {number} [id]
 * @property {string} [text] or the key
 * @property {number} [times]
 * @property {number} [shift] how far to the right of the element's middle to click
 */

/** @typedef {{text: string, html: string}} Copy */

/**
 * @template [T=void]
 * @typedef {AsyncGenerator<Step, T, Copy | undefined>} Work
 */

/** @typedef {{mention?: string, shows?: string, remark?: string, rows?: string[][]}} Ending */

/** @type {Step} */
export const QUIET = { input: "quiet" };

/** How far a long work has come, for when it is cut short. */
export const progress = { note: "" };

/** @type {Work<Ending> | null} */
let running = null;

/** @param {Work<Ending>} work */
export function begin(work) {
  [running, progress.note] = [work, ""];
  return next(null, null);
}

/**
 * @param {Copy | null} answer
 * @param {{code: string, message: string} | null} refusal why the last step was not delivered
 */
export async function next(answer, refusal) {
  const work = /** @type {Work<Ending>} */ (running);
  const step = await (refusal
    ? work.throw(new Failure(refusal.code, refusal.message))
    : work.next(answer ?? undefined));
  return step.done ? { ending: step.value } : { ...step.value, progress: progress.note };
}

/**
 * @param {Step["input"]} input
 * @param {Element} element
 * @param {Omit<Step, "input">} more
 * @returns {Step}
 */
export function on(input, element, more = {}) {
  return { input, id: idOf(element), ...more };
}

/**
 * @param {string} key
 * @returns {Step}
 */
export function press(key, times = 1) {
  return { input: "press", id: idOf(focusedOrBody()), text: key, times };
}

/** @param {string} message */
export function refusal(message) {
  return new Failure("not_actionable", message, { final: true });
}
