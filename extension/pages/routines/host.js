// The page's line to the host, through the worker.
import { byId, showText, translate } from "../dom.js";

/**
 * @typedef {{text: string, enters: boolean, column: string, value: string, gap: boolean, fixed: boolean, remark: string, step: number}} Line
 * @typedef {{every: string, at: string, hours?: number, path?: string}} Schedule
 * @typedef {{undecided: string[] | null, unneeded: string[] | null}} Unused
 * @typedef {{lines: Line[], fileName: string, columns: string[], key: string, example: number[], checks: string[], unused: Unused}} Draft
 * @typedef {{settled: number, total: number, stopping: boolean, secondsLeft: number}} Running
 */

/**
 * @typedef {object} Chosen
 * @property {string} name
 * @property {string} problem
 * @property {string[] | null} sites
 * @property {Line[] | null} lines
 * @property {string[] | null} columns
 * @property {boolean} needsFile
 * @property {string} fileName
 * @property {Running | null} running
 * @property {string} ending
 * @property {string} trouble
 * @property {string[] | null} unneeded
 * @property {number} version
 * @property {Schedule | null} schedule
 * @property {number} next
 */

/**
 * @typedef {object} Office
 * @property {{name: string, running: boolean, scheduled: boolean, troubled: boolean}[]} routines
 * @property {{tabId: number, over: boolean, problem: string} | null} recording
 * @property {Draft | null} draft
 * @property {Chosen | null} chosen
 */

// A message to the host may have 64 MiB, and base64 takes a third more than the file.
const LARGEST_FILE = 45 << 20;

/** @type {Map<number, PromiseWithResolvers<any>>} */
const waiting = new Map();
/** @type {chrome.runtime.Port} */
let worker;
let lastId = 0;

/** @param {(view: import("../../worker/protocol.js").View | import("../../worker/protocol.js").StartFailure) => void} onNews */
export function connect(onNews) {
  worker = chrome.runtime.connect({ name: "routines" });
  worker.onMessage.addListener((message) => {
    if (!("id" in message)) return onNews(message);
    if (message.problem) waiting.get(message.id)?.reject(new Error(message.problem));
    else waiting.get(message.id)?.resolve(message.result);
    waiting.delete(message.id);
  });
  // Connecting again starts a worker that has stopped.
  worker.onDisconnect.addListener(() => {
    for (const { reject } of waiting.values()) reject(new Error(translate("disconnected")));
    waiting.clear();
    setTimeout(() => connect(onNews), 200);
  });
}

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
export async function ask(method, params = {}) {
  const answer = Promise.withResolvers();
  waiting.set(++lastId, answer);
  worker.postMessage({ id: lastId, method, params });
  return await answer.promise;
}

/** @param {unknown} error */
export function showProblem(error) {
  showText("problem", error instanceof Error ? error.message : String(error));
  byId("problem").scrollIntoView({ block: "nearest" });
}

/**
 * Does what the person asked for, or says why not.
 * @param {string} method
 * @param {object} params
 */
export async function order(method, params = {}) {
  showText("problem", "");
  try {
    await ask(method, params);
    return true;
  } catch (error) {
    showProblem(error);
    return false;
  } finally {
    dispatchEvent(new Event("ordered"));
  }
}

/**
 * @param {string} name a routine's, or "" for the job that has just been recorded
 * @param {File | undefined} file
 */
export function giveFile(name, file) {
  if (!file) return;
  if (file.size > LARGEST_FILE) return showProblem(translate("fileTooLarge"));
  const reader = new FileReader();
  reader.onload = () => order("file", { name, fileName: file.name, data: String(reader.result).replace(/^.*,/, "") });
  reader.onerror = () => showProblem(translate("fileUnreadable"));
  reader.readAsDataURL(file);
}

/**
 * Asks before what cannot be undone.
 * @param {string} question
 * @param {string} agreement the button's words
 */
export function confirmed(question, agreement) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("question"));
  showText("question-text", question);
  showText("agree", agreement);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue === "yes");
  });
}
