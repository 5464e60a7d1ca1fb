// A pager's numbers, and how many rows it says that there are.

import { tidy } from "../dom/text.js";
import { closest, contains, isSmall, parentOf, queryAll } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { TABLES } from "../table/parts.js";
import { isSpent, PRESSABLE } from "./pager.js";

const WRAPPERS = 4;
export const PAGER_ELEMENTS = 150;
const CURRENT = /(?:^|[\s_-])(?:active|current|selected|this)(?:$|[\s_-])/i;
const COUNT = String.raw`(\d{1,3}(?:[ ,]\d{3})+|\d+)`;
const RANGE = new RegExp(`${COUNT} ?(?:[-–—]|to|до|по) ?${COUNT} ?(?:of|из|/) ?${COUNT}`, "i");
const TOTAL = new RegExp(
  String.raw`(?:total|всего|найдено)(?: (?:rows|items|records|записей|строк))?:? ${COUNT}(?![.,]\d)`,
  "i",
);

/** @param {Element} element */
function numberOn(element) {
  const text = tidy(element instanceof HTMLInputElement ? element.value : element.textContent);
  return /^[1-9]\d{0,5}$/.test(text) ? Number(text) : 0;
}

/**
 * The innermost visible elements in a box that show just a number.
 * @param {Element} box
 */
function numbersIn(box) {
  const all = queryAll(box, "*").filter((part) => numberOn(part) && !part.closest("select") && isVisible(part));
  return all.filter((part) => !all.some((other) => other !== part && contains(part, other)));
}

/**
 * The box of page numbers that a control is one of, or stands beside.
 * @param {Element} control
 */
export function pagerAround(control) {
  let box = parentOf(control);
  for (let level = 0; box && level < WRAPPERS && isSmall(box, PAGER_ELEMENTS); level++, box = parentOf(box)) {
    if (box.querySelector("table,[role=grid]")) break;
    const numbers = numbersIn(box).map(numberOn);
    if (numbers.length > 1 && (numberOn(control) || numbers.some((number, at) => numbers[at + 1] === number + 1)))
      return box;
  }
  return null;
}

/** @param {Element} control */
export function isPageNumber(control) {
  return numberOn(control) > 0 && pagerAround(control) !== null;
}

/**
 * Which page a pager shows as the present one, or 0, and the highest that it has.
 * @param {Element} pager
 */
export function pagesOf(pager) {
  const numbers = numbersIn(pager);
  /** @param {(part: Element) => boolean} test */
  const marked = (test) => numbers.filter((one) => closest(one, (part) => part === pager || test(part)) !== pager);
  const current = [
    marked((part) => (part.ariaCurrent ?? "false") !== "false"),
    marked((part) => CURRENT.test(part.getAttribute("class") ?? "")),
    numbers.filter((one) => isSpent(one) || !one.closest(PRESSABLE.replace(/^a,/, "a[href],"))),
  ].find((found) => found.length > 0)?.[0];
  const values = numbers.map(numberOn);
  // Numbers that start again are the sizes of a page.
  const restart = values.findIndex((value, at) => at > 0 && value <= values[at - 1]);
  return { current: current ? numberOn(current) : 0, highest: values.at(restart < 0 ? -1 : restart - 1) ?? 0 };
}

/**
 * What leads to the page after this one: its number, or else the dots that open the next run of numbers.
 * @param {Element} pager
 * @param {number} page
 */
export function linkAfter(pager, page) {
  const numbers = numbersIn(pager);
  const at = numbers.findIndex((one) => numberOn(one) === page);
  const link = numbers.slice(at + 1).find((one) => numberOn(one) === page + 1);
  const dots = queryAll(pager, PRESSABLE).find(
    (one) =>
      /^(…|\.\.\.)$/.test(tidy(one.textContent)) &&
      at >= 0 &&
      numbers[at].compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING,
  );
  const pressed = link && closest(link, (part) => part === pager || part.matches(PRESSABLE));
  return (pressed === pager ? link : pressed) ?? dots ?? null;
}

/**
 * What the text around a pager's control says of the rows: the first one's number, and how many there are.
 * @param {Element} control
 * @param {Element} rows are no part of that text
 */
export function countNear(control, rows) {
  let box = parentOf(control);
  for (let level = 0; box && level < 2 * WRAPPERS; level++, box = parentOf(box)) {
    const beside = contains(box, rows) ? [...box.children].filter((part) => !contains(part, rows)) : [box];
    const text = tidy(
      beside
        .map((part) => (part instanceof HTMLElement && isSmall(part, PAGER_ELEMENTS) ? part.innerText : ""))
        .join(" | ")
        .replaceAll("\n", " "),
    );
    const [from, , total] = (RANGE.exec(text) ?? []).slice(1).map(countOf);
    if (total) return { from, total };
    const stated = TOTAL.exec(text);
    if (stated) return { from: 0, total: countOf(stated[1]) };
    if (contains(box, rows)) break;
  }
  return { from: 0, total: 0 };
}

/** @param {string} text */
function countOf(text) {
  return Number(text.replace(/\D/g, ""));
}

/**
 * Whether the table's own pager shows that rows follow on another page.
 * @param {Element} table
 */
export function hasLaterPage(table) {
  let box = table;
  for (let level = 0, outer = parentOf(box); outer && level < WRAPPERS; level++, outer = parentOf(box)) {
    if ([...outer.querySelectorAll(TABLES)].some((other) => !contains(table, other))) break;
    box = outer;
  }
  const controls = [...box.querySelectorAll(PRESSABLE)].filter((control) => !contains(table, control));
  return controls.slice(-PAGER_ELEMENTS).some((control) => {
    const pager = numberOn(control) ? pagerAround(control) : null;
    const { current = 0, highest = 0 } = pager ? pagesOf(pager) : {};
    const [, , to = "", total = ""] = RANGE.exec(wordsBeside(control)) ?? [];
    return (current > 0 && current < highest) || countOf(to) < countOf(total);
  });
}

/** @param {Element} control */
function wordsBeside(control) {
  const bar = parentOf(control)?.parentElement;
  return bar && !bar.querySelector(TABLES) && isSmall(bar, PAGER_ELEMENTS) ? tidy(bar.innerText) : "";
}
