// Compares what a field or an editor shows with what was typed into it.
import { isSecretField } from "../dom/secrets.js";
import { quote } from "../dom/text.js";
import { parentOf } from "../dom/tree.js";
import { sameMeaning, visibleText } from "../value/meaning.js";
import { isCodeEditor, isProxy, isTextField, textIn } from "./editable.js";

/**
 * What surrounded the selection that the text replaced, or null where the page does not say.
 * @typedef {[string, string] | null} Around
 */

/**
 * `holds` is set if the field has anything but the very text, and `wrong` if that is more than formatting.
 * @typedef {{holds?: string, wrong?: boolean}} Comparison
 */

const QUOTED = 300;
const EDITOR_SIDE = 30;

/**
 * @param {Element[]} fields the one field, or the boxes of a code
 * @param {Around} around
 * @param {string} typed
 * @returns {Comparison}
 */
export function compare(fields, around, typed) {
  const [field] = fields;
  if (isCodeEditor(field)) return compareCode(field, typed);
  if (isProxy(field)) return {};
  const held = fields.map(withoutCompletion).join("");
  if (!isTextField(field)) return showsText(held, around, typed) ? {} : { holds: quote(held, QUOTED), wrong: true };
  const wanted = around ? around.join(typed) : typed;
  if (around ? visibleText(held) === visibleText(wanted) : held.includes(typed)) return {};
  if (isSecretField(field)) return { holds: `a password of ${[...held].length} characters`, wrong: true };
  // A mask's blanks give way to the text.
  const meant = around ? around.map((part) => part.replaceAll("_", "")).join(typed) : typed;
  return { holds: quote(visibleText(held), QUOTED), wrong: !sameMeaning(held, meant) };
}

/**
 * A suggestion box may add the rest of a word, selected so that the next key replaces it.
 * @param {Element} field
 */
function withoutCompletion(field) {
  const text = textIn(field);
  if (!isTextField(field) || !/inline|both/.test(field.ariaAutoComplete ?? "")) return text;
  return field.selectionStart && field.selectionEnd === text.length ? text.slice(0, field.selectionStart) : text;
}

/**
 * A rich editor has its own idea of the room between paragraphs, and may set typographic quotes and dashes.
 * @param {string} held
 * @param {Around} around
 * @param {string} typed
 */
export function showsText(held, around, typed) {
  const [has, wants] = [held, typed].map((text) =>
    visibleText(text)
      .replace(/[«»“”„‘’]/g, (mark) => (/[‘’]/.test(mark) ? "'" : '"'))
      .replace(/—|--/g, "-")
      .replaceAll("…", "...")
      .replace(/[^\S\n]/g, "")
      .replace(/\n+/g, "\n")
      .trim()
      .toLowerCase(),
  );
  return around?.join("") === "" ? has === wants : has.includes(wants);
}

/**
 * A code editor draws only the lines in view, which are those up to the caret, and in any order.
 * @param {Element} field
 * @param {string} typed
 * @returns {Comparison}
 */
function compareCode(field, typed) {
  const text = visibleText(editorBox(field)?.innerText ?? "");
  // One that draws on a canvas cannot be read.
  if (text === "") return {};
  const wanted = visibleText(typed)
    .split("\n")
    .filter((line) => line.trim());
  const squash = (/** @type {string} */ part) => part.replace(/\s/g, "");
  const arrived = squash(text).includes(squash(wanted.at(-1) ?? "").slice(-QUOTED));
  // The first line goes on from the caret, and tabs are drawn as spaces.
  const indented = wanted.slice(1).filter((line) => !line.includes("\t"));
  const shown = text.split("\n").map((line) => line.trimEnd());
  const shifted = indented.some(
    (line) =>
      !shown.includes(line.trimEnd()) && shown.some((row) => row.trim() === line.trim()) && isOnce(line, wanted),
  );
  return arrived && !shifted ? {} : { holds: quote(text, QUOTED), wrong: true };
}

/**
 * @param {string} line
 * @param {string[]} lines
 */
function isOnce(line, lines) {
  return lines.filter((other) => other.trim() === line.trim()).length === 1;
}

/** @param {Element} field */
function editorBox(field) {
  /** @type {Element | null} */
  let box = field;
  while (box && (box.clientWidth < EDITOR_SIDE || box.clientHeight < EDITOR_SIDE || isTextField(box)))
    box = parentOf(box);
  return box instanceof HTMLElement && box !== document.body ? box : null;
}
