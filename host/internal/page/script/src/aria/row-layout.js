// What is laid out as a row that fits one line: in a table, or in a list of plain boxes.

import { tidy } from "../dom/text.js";
import { isAlike, isSmall } from "../dom/tree.js";
import { isPageBox, isRendered } from "../dom/visibility.js";
import { CONTROL_SELECTOR, controlRole } from "./roles.js";

const TALLEST_ROW = 110;
const ROW_ELEMENTS = 120;
const ROW_TEXT = 500;
const LONGEST_SPAN = 30;
const SHORTEST_TITLE = 5;
const WRAPPERS = 3;

/**
 * Whether a block is one low item of a list, or a strip of cells that would be one if it had company.
 * @param {Element} element
 */
export function isListRow(element) {
  const holder = holderOfCells(element);
  if (holder.childElementCount < 2 || !(element instanceof HTMLElement) || isPageBox(element)) return false;
  if (element.offsetHeight > TALLEST_ROW || element.localName === "p" || !isSmall(element, ROW_ELEMENTS)) return false;
  // A table says itself what its rows are.
  if (holder.matches("table,:has(> tr,> [role=row],> [role=rowgroup])")) return false;
  const cells = [...holder.children].filter((cell) => cell.clientHeight > 0 || cell.getClientRects().length > 0);
  if (cells.length < 2 || cells.every((cell) => getComputedStyle(cell).display.startsWith("inline"))) return false;
  const twin = [element.previousElementSibling, element.nextElementSibling].find((other) => isAlike(element, other));
  const others = twin && twin.clientHeight <= TALLEST_ROW * 2 ? holderOfCells(twin).children : [];
  const builtAlike =
    twin &&
    !isBeside(element, twin) &&
    [0, 1].every((at) => holder.children[at].localName === others[at]?.localName) &&
    [0, 1].some((at) => isAlike(holder.children[at], others[at]));
  let fits;
  if (isBeside(cells[0], cells[1])) {
    fits =
      builtAlike ||
      element.matches("li,[role=listitem]") ||
      (cells.filter(hasPlainText).length >= 3 && !element.closest("header,nav,footer"));
  } else {
    // Stacked parts make a row unless they are a list themselves.
    fits =
      builtAlike &&
      element.classList[0] &&
      !isAlike(cells[0], cells[1]) &&
      [0, 1].every((at) => isAlike(holder.children[at], others[at]));
  }
  return Boolean(fits) && isBrief(element);
}

/**
 * The element, or the wrapper inside it that holds its cells.
 * @param {Element} row
 */
export function holderOfCells(row) {
  let holder = row;
  for (let depth = 0; depth < WRAPPERS && holder.childElementCount === 1; depth++) {
    const only = /** @type {Element} */ (holder.firstElementChild);
    if (controlRole(only) || only.matches("svg,form,table,tr,[role=row],ul,ol")) break;
    holder = only;
  }
  return holder;
}

/**
 * @param {Element} first
 * @param {Element} second
 */
function isBeside(first, second) {
  const [a, b] = [first.getBoundingClientRect(), second.getBoundingClientRect()];
  return a.top <= b.bottom - 1 && b.top <= a.bottom - 1 ? true : a.right <= b.left || b.right <= a.left;
}

/** @param {Element} cell */
function hasPlainText(cell) {
  return !controlRole(cell) && !cell.querySelector("a,button") && /\S/.test(cell.textContent ?? "");
}

/**
 * A form's labelled fields and a page's sections read better as lines of their own.
 * @param {HTMLElement} row
 */
function isBrief(row) {
  const parts = [...row.querySelectorAll("h1,h2,h3,table,iframe,pre,label,[role=row]")];
  const fits = (/** @type {Element} */ part) =>
    part instanceof HTMLLabelElement && (!part.control || part.control.matches("[type=checkbox]"));
  return parts.every(fits) && row.innerText.length <= ROW_TEXT;
}

/**
 * A row of data fits a line; one that lays out a page does not.
 * @param {Element} row
 */
export function isPlainRow(row) {
  const layout = "table,iframe,fieldset:has(legend),h1,h2,h3,[role=row]";
  return !row.querySelector(layout) || ![...row.querySelectorAll(layout)].some(isRendered);
}

/**
 * What opens a cell: an empty cell for each further column of the one before, so that columns line up, and its own notes.
 * @param {Element} cell
 */
export function cellEdge(cell) {
  const before = cell.previousElementSibling;
  const skipped = before instanceof HTMLTableCellElement ? Math.min(before.colSpan - 1, LONGEST_SPAN) : 0;
  const edge = skipped > 0 ? `${"| ".repeat(skipped)}|` : "|";
  if (!cell.hasAttributes()) return edge;
  if (cell instanceof HTMLTableCellElement && cell.rowSpan > 1) return `${edge} (${cell.rowSpan} rows)`;
  return /^(a|de)scending$/.test(cell.ariaSort ?? "") ? `${edge} (${cell.ariaSort})` : edge;
}

/**
 * A grid's cell that takes the focus can be selected or edited.
 * @param {Element} cell
 */
export function isCellControl(cell) {
  const parts = [cell, ...[...cell.querySelectorAll("slot")].flatMap((slot) => slot.assignedElements())];
  return (
    cell.hasAttribute("tabindex") &&
    !parts.some((part) => [...part.querySelectorAll(CONTROL_SELECTOR)].some(isRendered))
  );
}

/**
 * Whether a control's name quotes the text of its row's first link.
 * @param {string} name
 * @param {Element} row
 */
export function repeatsTitle(name, row) {
  const title = tidy(row.querySelector("a[href]")?.textContent);
  return title.length >= SHORTEST_TITLE && name.includes(title);
}
