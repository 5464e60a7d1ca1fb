// State that a page conveys only by its look, where that tells like things apart.

import { alphaOf, colourName } from "../dom/colours.js";
import { memoized } from "../dom/memo.js";
import { isAlike, isSmall } from "../dom/tree.js";
import { holderOfCells } from "./row-layout.js";

const CHOSEN_CLASS =
  /(?:^|[\s_-])(?<!(?:not|non|no|un|in)[_-])(active|current|selected|checked|chosen)(?:_\w+)?(?=\s|$)/i;
const LOOK = ["fontWeight", "color", "backgroundColor", "borderBottom", "borderLeft", "outline", "boxShadow"];
const SWATCH_LOOK = ["border", "outline", "boxShadow", "transform"];
const LARGEST_GROUP = 40;
const LARGEST_SWATCH = 64;
const ROWS_COMPARED = 30;
const CELLS_COMPARED = 6;
const CELL_ELEMENTS = 40;
const LONG_LIST = 100;
const BOLD = 600;

/**
 * "current" or "selected" if the element's class says so and that of one like it does not, or
 * "highlighted" if it alone looks different. The mark may be on a wrapper, as on a menu's item.
 * @param {Element} element
 */
export function chosenState(element) {
  const wrapper = element.parentElement;
  const wrapped =
    wrapper && (wrapper.childElementCount === 1 || (wrapper.localName === "li" && element.matches("a:first-child")));
  for (const item of wrapped ? [element, wrapper] : [element]) {
    if (!item.hasAttribute("class") && !item.hasAttribute("style")) continue;
    const state = item.matches("td,th") ? "" : stateInClass(item) || oddOneOut(item);
    if (state) return state;
  }
  return "";
}

/** @param {Element} item */
function oddOneOut(item) {
  const neighbours = [item.previousElementSibling, item.nextElementSibling].filter(
    (other) => other?.localName === item.localName,
  );
  if (neighbours.length === 0) return "";
  const own = dressOf(item);
  if (
    neighbours.some((other) => other && dressOf(other) === own) ||
    (item.parentElement?.childElementCount ?? 0) > LARGEST_GROUP
  )
    return "";
  const others = [...(item.parentElement?.children ?? [])].filter(
    (other) => other !== item && other.localName === item.localName && other.checkVisibility(),
  );
  const swatch = swatchColour(item) !== "";
  if (others.length < 2 || (!swatch && others.some((other) => dressOf(other) !== dressOf(others[0])))) return "";
  // The mouse changes the look of what it rests on.
  const resting = others.filter((other) => !other.matches(":hover,:focus"));
  const looks = new Set(resting.map((other) => lookOf(other, swatch)));
  if (looks.size !== 1 || looks.has(lookOf(item, swatch))) return "";
  const onlyHovered = swatch && item.matches(":hover") && item.className === others[0].className;
  // A main or a disabled button stands out for another reason.
  return onlyHovered || item.matches(":disabled,[aria-disabled=true],[class*=primary],[class*=danger]")
    ? ""
    : "highlighted";
}

/**
 * "current" or "selected" if the element's class says so, unless those of all its siblings or cousins do too.
 * @param {Element} item
 */
export function stateInClass(item) {
  const wordOf = (/** @type {Element} */ each) => CHOSEN_CLASS.exec(each.getAttribute("class") ?? "")?.[1];
  const word = wordOf(item);
  const parent = item.parentElement;
  if (!word || !parent) return "";
  const lacks = (/** @type {Element | null} */ other) =>
    other?.localName === item.localName && !wordOf(other) && !other.matches(".disabled,:disabled,[aria-disabled=true]");
  const uncles = [parent.previousElementSibling, parent.nextElementSibling].filter(
    (uncle) => uncle?.localName === parent.localName && isAlike(item, uncle.firstElementChild),
  );
  const tellsApart =
    Array.prototype.some.call(parent.children, lacks) ||
    uncles.some((uncle) => lacks(uncle?.firstElementChild ?? null));
  return tellsApart ? (/active|current/i.test(word) ? "current" : "selected") : "";
}

/** @param {Element} element */
function dressOf(element) {
  return `${element.getAttribute("class")} ${element.getAttribute("style")}`;
}

/**
 * @param {Element} element
 * @param {boolean} swatch
 */
function lookOf(element, swatch) {
  const style = getComputedStyle(element);
  return (swatch ? SWATCH_LOOK : LOOK).map((property) => Reflect.get(style, property)).join();
}

/**
 * The colour of a small blank control that stands among others of other colours, or "".
 * @param {Element} element
 */
export function swatchColour(element) {
  if (element.childElementCount > 1 || element.textContent?.trim() || element.clientWidth > LARGEST_SWATCH) return "";
  const item =
    element.previousElementSibling || element.nextElementSibling ? element : (element.parentElement ?? element);
  const colour = fillOf(item);
  const differs = [item.previousElementSibling, item.nextElementSibling].some(
    (other) => other?.localName === item.localName && ![colour, ""].includes(fillOf(other)),
  );
  return colour && differs ? colourName(colour) : "";
}

/**
 * @param {Element} element
 * @returns {string}
 */
function fillOf(element) {
  const inner = element.childElementCount === 1 && element.firstElementChild ? fillOf(element.firstElementChild) : "";
  const colour = getComputedStyle(element).backgroundColor;
  return inner || (alphaOf(colour) > 0.5 && !element.querySelector("svg,img") ? colour : "");
}

/**
 * Whether a row is bold in a place where others of its list are not, as an unread letter is.
 * @param {Element} row
 */
export function isBoldRow(row) {
  const list = row.parentElement;
  if (!list || !(row.previousElementSibling || row.nextElementSibling)) return false;
  const { plain, verdicts, long } = weightsOfList(list);
  // In a long list, rows that are marked up alike are taken to look alike.
  const kind = long ? `${dressOf(row)} ${row.firstElementChild?.localName}` : row;
  if (!verdicts.has(kind))
    verdicts.set(
      kind,
      [...weightsOf(row)].some(([place, bold]) => bold && plain.has(place)),
    );
  return verdicts.get(kind);
}

const weightsOfList = memoized((/** @type {Element} */ list) => {
  /** @type {Set<string>} The places that are not bold in some row. */
  const plain = new Set();
  let compared = 0;
  for (let row = list.firstElementChild; row && compared < ROWS_COMPARED; row = row.nextElementSibling, compared++) {
    for (const [place, bold] of weightsOf(row)) if (!bold) plain.add(place);
  }
  const verdicts = /** @type {Map<Element | string, boolean>} */ (new Map());
  return { plain, verdicts, long: list.childElementCount > LONG_LIST };
});

/** Whether each of a row's first texts is bold, by a name for its place that other rows share. */
const weightsOf = memoized((/** @type {Element} */ row) => {
  /** @type {Map<string, boolean>} */
  const weights = new Map();
  const cells = [...holderOfCells(row).children].slice(0, CELLS_COMPARED);
  for (const [at, cell] of (cells.length > 0 ? cells : [row]).entries()) {
    if (cell.matches("th,[role=columnheader]") || !isSmall(cell, CELL_ELEMENTS)) continue;
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const { parentElement: holder, nodeValue } = walker.currentNode;
      if (!holder || !nodeValue?.trim()) continue;
      const styled = holder.closest(":not(b,strong)") ?? holder;
      const place = `${row.localName} ${at} ${styled.localName} ${styled.classList[0]}`;
      if (!weights.has(place)) weights.set(place, Number(getComputedStyle(holder).fontWeight) >= BOLD);
    }
  }
  return weights;
});
