// Pastes without the person's clipboard, and sees what a copy puts there without reading it.
import { nextFrame, nextTask } from "../dom/clock.js";
import { isSecretField } from "../dom/secrets.js";
import { gridCellAround } from "../table/selection.js";
import {
  catchesKeys,
  editableAround,
  focusedOrBody,
  isCanvasSheet,
  isCodeEditor,
  isProxy,
  isTextField,
} from "./editable.js";
import { admitsPaste } from "./keyboard.js";

// An editor may clean a paste up for a while before it shows.
const PASTE_FRAMES = 20;
const COPY_EVENTS = ["copy", "cut"];

/** @type {string | null} */
let copied = null;

/**
 * @param {string} text
 * @returns {boolean} whether the page took the text itself
 */
export function paste(text) {
  if (!admitsPaste()) return true;
  const element = focusedOrBody();
  if (isCanvasSheet(element) || catchesKeys(element) || gridCellAround(element) === element) {
    return pasteAsSheet(isCanvasSheet(element) ? asRange(text) : text);
  }
  if (sendClipboardEvent("paste", text).taken) return true;
  // An editor may move the focus to an unseen box, and read from there what the browser then pastes.
  const catcher = focusedOrBody() === element ? null : editableAround(focusedOrBody());
  return catcher !== null && isProxy(catcher) && document.execCommand("insertText", false, text);
}

/**
 * @param {"paste" | "copy"} type
 * @param {string} [text]
 */
function sendClipboardEvent(type, text) {
  const clipboardData = new DataTransfer();
  if (text !== undefined) clipboardData.setData("text/plain", text);
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return { taken: !focusedOrBody().dispatchEvent(event), clipboardData };
}

/**
 * Sheets wait for the shortcut before they believe the event. A real one would reach the person's own clipboard.
 * @param {"v" | "c"} key
 * @param {string} [text]
 */
function sendShortcut(key, text) {
  const letter = key.toUpperCase();
  const modifier = navigator.platform.startsWith("Mac") ? "metaKey" : "ctrlKey";
  const keyCode = letter.charCodeAt(0);
  const init = { key, code: `Key${letter}`, keyCode, which: keyCode, [modifier]: true };
  const send = (/** @type {string} */ type) =>
    focusedOrBody().dispatchEvent(
      new KeyboardEvent(type, { ...init, bubbles: true, cancelable: true, composed: true }),
    );
  const sent = send("keydown") ? sendClipboardEvent(key === "v" ? "paste" : "copy", text) : null;
  send("keyup");
  return sent;
}

/**
 * @param {string} text
 * @returns {boolean} whether the page took it
 */
export function pasteAsSheet(text) {
  return sendShortcut("v", text)?.taken ?? true;
}

/** What the page puts into the event of a copy, or null if it copies in another way. */
export function copyAsSheet() {
  const data = sendShortcut("c")?.clipboardData;
  return data?.types.length ? { text: data.getData("text/plain"), html: data.getData("text/html") } : null;
}

/**
 * An editor indents and completes what is typed, and Enter might send a message. Each of them takes a paste as it is.
 * @param {string} text
 * @returns {Promise<boolean>} whether the editor took it
 */
export async function pasteIntoEditor(text) {
  const editor = focusedOrBody();
  const before = editor.innerHTML;
  const selected = !getSelection()?.isCollapsed;
  const pasted = () =>
    focusedOrBody() !== editor || editor.innerHTML !== before || (selected && Boolean(getSelection()?.isCollapsed));
  if (!paste(text)) {
    if (!pasted()) return false;
    // It has set out a box to catch the browser's paste, and in a timer takes that away and may use the event's text.
    await nextTask();
    await nextFrame();
    return pasted();
  }
  // One that forbids pasting says the same as one that is about to paste.
  for (let frames = 0; frames < PASTE_FRAMES; frames++) {
    await nextFrame();
    const catching = focusedOrBody() !== editor && isProxy(focusedOrBody());
    if (isCodeEditor(editor) || (pasted() && !catching)) return true;
  }
  return pasted();
}

/**
 * Desktop spreadsheets end every row of a copied range with CRLF, and some sheets read no other form.
 * @param {string} text
 */
function asRange(text) {
  return /[\t\n]/.test(text) && !text.includes('"') ? text.replace(/\n?$/, "\n").replaceAll("\n", "\r\n") : text;
}

export function watchCopy() {
  copied = null;
  for (const type of COPY_EVENTS) addEventListener(type, followCopy, { capture: true, once: true });
}

/**
 * Any handler may stop the event, so its data is read after those of each node on its way.
 * @param {Event} event
 */
function followCopy(event) {
  const done = new AbortController();
  const read = () => {
    const { clipboardData, defaultPrevented } = /** @type {ClipboardEvent} */ (event);
    copied = defaultPrevented ? (clipboardData?.getData("text/plain") ?? "") : selectedText();
  };
  read();
  for (const node of event.composedPath()) node.addEventListener(event.type, read, { signal: done.signal });
  setTimeout(() => done.abort());
}

function selectedText() {
  const focused = focusedOrBody();
  if (isSecretField(focused)) return "";
  if (!isTextField(focused) || focused.selectionStart === null) return String(getSelection());
  return focused.value.slice(focused.selectionStart, focused.selectionEnd ?? undefined);
}

export function takeCopy() {
  for (const type of COPY_EVENTS) removeEventListener(type, followCopy, true);
  const text = copied;
  copied = null;
  return text?.toWellFormed() ?? "";
}

/** The host runs this function in the page's own world, the only place where navigator.clipboard can be seen at work. */
export function tapSource() {
  return String(tap);
}

/** Passes writes on and notes their text, for the length of one key press. It can use nothing of this module. */
function tap() {
  const clipboard = navigator.clipboard;
  if (!clipboard || Object.keys(clipboard).length > 0) return { finish: async () => "" };
  const { write, writeText } = clipboard;
  const written = Promise.withResolvers();
  clipboard.writeText = (text) => {
    written.resolve(String(text));
    return writeText.call(clipboard, text);
  };
  clipboard.write = (items) => {
    written.resolve(items[0]?.getType("text/plain").then((blob) => blob.text()));
    return write.call(clipboard, items);
  };
  const text = written.promise.catch(() => "");
  const restore = () => ["write", "writeText"].map((name) => Reflect.deleteProperty(clipboard, name));
  const expiry = setTimeout(restore, 3000);
  return {
    /** @param {number} ms how long a write may still take */
    async finish(ms) {
      const result = await Promise.race([text, new Promise((resolve) => setTimeout(resolve, ms))]);
      clearTimeout(expiry);
      restore();
      return result ?? "";
    },
  };
}
