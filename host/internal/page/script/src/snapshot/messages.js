// Tells the page's errors and confirmations from its other lines: by ARIA, by colour, and by their words.

import { CONTROL_SELECTOR, statedRole } from "../aria/roles.js";
import { tidy } from "../dom/text.js";
import { isSmall, parentOf } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { withoutDigits } from "../track/likeness.js";
import { plainOf } from "./diff.js";
import { areAlike, boxOf, isDialog } from "./line-boxes.js";

/** @typedef {"error" | "confirmation" | "notice"} Tone */

/**
 * @typedef {object} Message
 * @property {Tone} tone
 * @property {string} words
 * @property {Node} box
 * @property {boolean} [evident] both its words and its look tell of an outcome, so it is no part of the page's furniture
 */

const LONGEST_MESSAGE = 400;
const LONGEST_UNMARKED = 8;
const LARGEST_MESSAGE = 30;
const TALLEST_STACK = 4;
const MOST_RESULTS = 8;
const NARROWEST_BAR = 3;
const FIELDS = "input,select,textarea";
const FAILURE = `ошибк|не удал[ао]сь|невозможно|неверн|некорректн|недопустим|не (сохран|отправл|добавл|созда|удал)[её]?н|\
error\\b|failed|invalid|incorrect|cannot|can't|could not|couldn't|unable to|not (saved|sent)`;
const TELLS_OF_FAILURE = new RegExp(`(^|\\P{L})(${FAILURE})`, "iu");
const OPENS_WITH_FAILURE = new RegExp(`^\\P{L}*(${FAILURE})`, "iu");
const SUCCESS = `(сохран|добавл|обновл|измен|удал|отправл|перемещ|выполн|загруж|вставл)[её]н[аоы]?|(создан|принят)[аоы]?|готово|успешно|\
saved|added|inserted|updated|deleted|removed|sent|created|submitted|accepted|archived|done|success(ful(ly)?)?`;
const TELLS_OF_SUCCESS = new RegExp(`(^|\\P{L})(${SUCCESS})(\\P{L}|$)`, "iu");
const ENDS_WITH_SUCCESS = new RegExp(`(^|\\P{L})(${SUCCESS})[.!]?$`, "iu");

/** @param {string} text */
export function tellsOfProgress(text) {
  return /(…|\.\.\.)"?$/.test(text);
}

/**
 * Whether the line is worth asking messageIn about, although the page had it before.
 * @param {import("./diff.js").Line} line
 */
export function speaksOfOutcome(line) {
  const plain = plainOf(line);
  return plain.length < LONGEST_MESSAGE && (TELLS_OF_FAILURE.test(plain) || TELLS_OF_SUCCESS.test(plain));
}

/**
 * An action's message may come where the page often writes by itself, or where the last few actions' messages came late.
 * @param {import("./baseline.js").Change} change
 * @param {import("./diff.js").Line[]} lines
 */
export function bringsOutcome({ kind, line, index, replaces }, lines) {
  if (kind !== "added" || (replaces && withoutDigits(plainOf(replaces)) === withoutDigits(plainOf(line)))) return false;
  const message = messageIn(lines, index);
  return message !== null && (message.tone === "error" || message.evident === true);
}

/**
 * @param {import("./diff.js").Line[]} lines
 * @param {number} index
 * @returns {Message | null}
 */
export function messageIn(lines, index) {
  const line = lines[index];
  if ((line.controls?.length ?? 0) > 2 || line.text.length > 2 * LONGEST_MESSAGE || isDialog(line.node)) return null;
  const box = boxOf(lines, index);
  const prose = proseOf(box);
  return messageOf(line.controls || line.node instanceof Element ? wordsOf(prose) : plainOf(line), prose, box);
}

/** @param {string} text */
export function speaksOfSuccess(text) {
  return TELLS_OF_SUCCESS.test(text);
}

/** @param {string} text */
export function tellsOfFailure(text) {
  return TELLS_OF_FAILURE.test(text);
}

/**
 * @param {string} words
 * @param {Node[]} prose
 * @param {Node} box
 * @returns {Message | null}
 */
export function messageOf(words, prose, box) {
  if (!/\p{L}{2}/u.test(words) || isDataRow(box)) return null;

  const frames = framesOf(prose[0] ?? box, box);
  const listed = frames.some((frame) => isOneOfMany(frame) && !isInStack(frame));
  const role = frames.map(liveRoleOf).find(Boolean);
  const painted = colourOfText(prose, box) ?? (listed ? null : frames.map(colourOfBox).find(Boolean));
  const said = toneOfWords(words);
  const length = words.split(" ").length;
  if (!said && tellsOfProgress(words)) return role ? { tone: "notice", words, box } : null;
  // One coloured word is a badge, and an asterisk opens a form's legend.
  if (painted && (said || role || (length > 1 && !words.startsWith("*")))) {
    return { tone: painted, words, box, evident: said !== null };
  }
  if (role || (!listed && frames.some(isToast))) {
    return { tone: said ?? (role === "alert" ? "error" : "notice"), words, box, evident: said !== null };
  }
  if (listed && OPENS_WITH_FAILURE.test(words) && frames.some(isAmongResults))
    return { tone: "error", words, box, evident: true };
  if (listed || length > LONGEST_UNMARKED) return null;
  if (OPENS_WITH_FAILURE.test(words)) return { tone: "error", words, box };
  return said === "confirmation" && ENDS_WITH_SUCCESS.test(words) ? { tone: said, words, box } : null;
}

/**
 * The visible text in a box, but for that of its controls.
 * @param {Node} box
 */
export function proseOf(box) {
  const walker = document.createTreeWalker(box, NodeFilter.SHOW_TEXT);
  const texts = [];
  for (let node = box instanceof Text ? box : walker.nextNode(); node && texts.length < 12; node = walker.nextNode()) {
    const parent = parentOf(node);
    if (node.nodeValue?.trim() && parent?.checkVisibility() && !parent.closest(CONTROL_SELECTOR)) texts.push(node);
  }
  return texts;
}

/** @param {Node[]} texts */
export function wordsOf(texts) {
  return tidy(texts.map((text) => text.nodeValue).join(" "));
}

/** @param {Node} box */
export function isDataRow(box) {
  return (
    box instanceof Element && box.matches("tr,[role=row]") && box.childElementCount > 1 && !box.querySelector(FIELDS)
  );
}

/**
 * The elements around a text that may be a message's frame.
 * @param {Node} text
 * @param {Node} box
 */
function framesOf(text, box) {
  const frames = [];
  for (let frame = parentOf(text), beyond = 0; frame && !isPageBox(frame) && beyond < 3; frame = parentOf(frame)) {
    if (!box.contains(frame) && !isSmall(frame, LARGEST_MESSAGE)) break;
    if (!box.contains(frame)) beyond++;
    frames.push(frame);
  }
  return frames;
}

/**
 * A chat's bubbles and a list's cards have colours and words of their own.
 * @param {Element} element
 */
function isOneOfMany(element) {
  const isItem = element.classList.length > 0 || element.matches("li,tr,article");
  const siblings = [element.previousElementSibling, element.nextElementSibling];
  return isItem && siblings.some((sibling) => areAlike(element, sibling) && sibling?.textContent?.trim());
}

/** @param {string} words */
function toneOfWords(words) {
  return TELLS_OF_FAILURE.test(words) ? "error" : TELLS_OF_SUCCESS.test(words) ? "confirmation" : null;
}

/**
 * A few notices of one colour stand together, and one of them says what that colour does.
 * @param {Element} element
 */
function isInStack(element) {
  const tone = element.matches("li,tr,article") ? null : colourOfBox(element);
  const siblings = tone ? [...(element.parentElement?.children ?? [])] : [];
  const stack = siblings.filter((other) => other === element || areAlike(element, other));
  const isNotice = (/** @type {Element} */ one) => one.childElementCount === 0 && colourOfBox(one) === tone;
  return (
    stack.length <= TALLEST_STACK && stack.every(isNotice) && stack.some((one) => toneOfWords(one.textContent) === tone)
  );
}

/**
 * A short list of bare sentences, one of which confirms something, says how each part of a save went.
 * @param {Element} element
 */
function isAmongResults(element) {
  const items = [...(element.parentElement?.children ?? [])];
  return (
    items.length <= MOST_RESULTS &&
    items.every((item) => item.childElementCount <= 1 && !item.querySelector(FIELDS)) &&
    items.some((item) => item !== element && toneOfWords(wordsOf(proseOf(item))) === "confirmation")
  );
}

/** @param {Element} element */
function liveRoleOf(element) {
  const role = statedRole(element);
  if (role === "alert" || role === "status") return role;
  return role !== "log" && /polite|assertive/.test(element.ariaLive ?? "") ? "status" : "";
}

/** @param {Element} element */
function isToast(element) {
  if (getComputedStyle(element).position !== "fixed" || element.clientHeight > innerHeight / 4) return false;
  return (
    !statedRole(element) && element.querySelectorAll(CONTROL_SELECTOR).length <= 2 && !element.querySelector(FIELDS)
  );
}

/**
 * The tone of the colour that most of the text has, or any of it beside a field.
 * @param {Node[]} prose
 * @param {Node} box
 */
function colourOfText(prose, box) {
  const besideField =
    box instanceof Element && box.querySelector("textarea,select,input:not([type=checkbox])") !== null;
  const byTone = Map.groupBy(prose, (text) =>
    toneOf(getComputedStyle(/** @type {Element} */ (parentOf(text))).color, 40),
  );
  for (const [tone, texts] of byTone) {
    const length = wordsOf(texts).length;
    if (tone && length > 3 && (besideField || length * 2 > wordsOf(prose).length)) return tone;
  }
  return null;
}

/**
 * A notice is tinted, or has a bar at its side.
 * @param {Element} element
 */
function colourOfBox(element) {
  const { backgroundColor, borderLeftColor, borderLeftWidth } = getComputedStyle(element);
  const hasBar = Number.parseFloat(borderLeftWidth) >= NARROWEST_BAR;
  return toneOf(backgroundColor, 12) ?? (hasBar ? toneOf(borderLeftColor, 40) : null);
}

/**
 * Red is an error and green a confirmation.
 * @param {string} colour as computed
 * @param {number} faintest the least difference between its channels, of 255, that counts as a colour
 * @returns {Tone | null}
 */
function toneOf(colour, faintest) {
  const [first, second, third, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  if (alpha === 0) return null;
  if (colour.startsWith("oklch")) {
    if (second < faintest / 1000) return null;
    return third > 10 && third < 35 ? "error" : third > 130 && third < 170 ? "confirmation" : null;
  }
  const spread = Math.max(first, second, third) - Math.min(first, second, third);
  if (!colour.startsWith("rgb") || spread < faintest) return null;
  if (first > second && first > third) return Math.abs(second - third) <= spread / 3 ? "error" : null;
  return second > first && second > third && Math.abs(first - third) <= spread * 0.75 ? "confirmation" : null;
}
