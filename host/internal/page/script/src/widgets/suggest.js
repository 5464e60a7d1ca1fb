// Text fields with no role that may still offer suggestions, and want one of them chosen.

import { Failure } from "../dom/failure.js";
import { fold, quote, tidy } from "../dom/text.js";
import { closest, isSmall } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { isTextField } from "../input/editable.js";
import { sameMeaning } from "../input/meaning.js";
import { mention } from "../snapshot/controls.js";
import { BLUR_MS } from "./choose.js";
import { List } from "./list.js";
import { exactly, leavesPage, plain, shortens } from "./options.js";
import { eventually, until, write } from "./steps.js";

/** Every such field pays this wait, so it is shorter than that for a declared list. */
const DEBOUNCE_MS = 550;

/**
 * A page that suggests turns the browser's own suggestions off, or keeps an empty list beside the field.
 * @param {HTMLInputElement} input
 * @param {string} text
 */
export function maySuggest(input, text) {
  if (input.type !== "text" || input.list || !/\p{L}/u.test(text)) return false;
  if (/^(off|new-password|nope|no|none)$/.test(input.getAttribute("autocomplete") ?? "")) return true;
  return [input.nextElementSibling, input.parentElement?.nextElementSibling].some((next) => {
    if (!next?.matches("ul,ol,div") || (isRendered(next) && next.clientHeight > 2)) return false;
    return next.matches("ul,ol,[role=listbox]") || getComputedStyle(next).position === "absolute";
  });
}

/**
 * @param {HTMLInputElement} input
 * @param {string} text
 * @returns {import("./steps.js").Work<import("./steps.js").Ending>}
 */
export async function* suggest(input, text) {
  const list = new List(input);
  const old = input.value;
  const query = list.queryFor(text);
  yield write("enter", input, query);
  const opened = yield* eventually(() => list.popup.isOpen(), DEBOUNCE_MS);
  if (!opened && query === text) return { reading: null };
  const option = yield* list.awaitOption(() => exactly(list.options(), text), DEBOUNCE_MS);
  const chosen = option && leavesPage(option) ? null : option;
  if (chosen) yield* list.take(chosen);
  else if (query !== text) yield write("enter", input, text);
  yield* list.popup.close();
  if (becameTags(input, text)) return { reading: null };
  const fits = () =>
    sameMeaning(input.value, text) ||
    chosen?.lines.some((line) => plain(input.value).includes(plain(line))) ||
    (chosen && input.value !== query && shortens(input.value, chosen));
  if (chosen ? yield* eventually(fits, BLUR_MS) : !(await until(() => !fits(), BLUR_MS))) {
    const lost = query === text ? "" : "as text: it is no longer suggested";
    return { reading: input.value, remark: option ? "" : list.remarkOn(text) || lost };
  }
  const held = quote(input.value, 100);
  if (chosen) throw new Failure("not_actionable", `${mention(input)} holds ${held} after its suggestion was chosen.`);
  if (input.value !== old) {
    yield write("type", input, old);
    const former = old && (yield* list.awaitOption(() => exactly(list.options(), old), DEBOUNCE_MS));
    if (former) yield* list.take(former);
    yield* list.popup.close();
  }
  throw list.lacks(text);
}

/**
 * A field for recipients or keywords empties itself on blur, and shows the text beside it.
 * @param {Element} field
 * @param {string} text
 */
export function becameTags(field, text) {
  if (!isTextField(field) || field.value !== "") return false;
  const around = closest(field, (part) => tidy(part.textContent) !== "" && part !== field);
  if (!around || !isSmall(around, 100) || around.querySelectorAll("input:not([type=hidden])").length > 1) return false;
  const shown = fold(
    around.textContent + [...around.querySelectorAll("[title]")].map((part) => part.getAttribute("title")).join(),
  );
  const before = [...around.children].some(
    (part) => part.compareDocumentPosition(field) === Node.DOCUMENT_POSITION_FOLLOWING && !part.matches("label"),
  );
  return before && text.split(/[,;]/).every((piece) => shown.includes(fold(/<(.+)>/.exec(piece)?.[1] ?? piece)));
}
