// A spreadsheet that is drawn on a canvas, and the addresses of its cells.

import { closest, parentOf } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { CELLS } from "./parts.js";

/** @typedef {{row: number, column: number}} Address both from 1 */
/** @typedef {{from: Address, to: Address}} Area */
/** @typedef {{canvas: Element, nameBox: Element}} Sheet the name box shows the selection's address */

const LOOKS_LIKE_ADDRESS = /^[A-Z]{1,3}[1-9]\d*(:\w+)?$/;
const LEAST_SIZE = { width: 300, height: 100 };
const NAME_BOX_REACH = 120;
const WRAPPERS = 8;

/**
 * @param {string} text as B7 or A1:E61
 * @returns {Area | null}
 */
export function areaOf(text) {
  const [, ...parts] = /^([A-Z]{1,3})([1-9]\d{0,6})(?::([A-Z]{1,3})([1-9]\d{0,6}))?$/.exec(text.toUpperCase()) ?? [];
  if (parts.length === 0) return null;
  const numberOf = (/** @type {string} */ letters) => [...letters].reduce((n, c) => n * 26 + c.charCodeAt(0) - 64, 0);
  const columns = [parts[0], parts[2] ?? parts[0]].map(numberOf);
  const rows = [parts[1], parts[3] ?? parts[1]].map(Number);
  const [from, to] = [Math.min, Math.max].map((pick) => ({ row: pick(...rows), column: pick(...columns) }));
  return { from, to };
}

/**
 * @param {Address} from
 * @param {Address} to
 */
export function nameOfArea(from, to = from) {
  /** @type {(column: number) => string} */
  const letters = (column) =>
    column > 0 ? letters(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";
  return [...new Set([from, to].map(({ row, column }) => letters(column) + row))].join(":");
}

/** @param {Element} nameBox */
export function shownIn(nameBox) {
  return (nameBox instanceof HTMLInputElement ? nameBox.value : (nameBox.textContent ?? "")).trim();
}

/**
 * A chart under the caption "Q1" is no sheet, since nothing there takes keys.
 * @param {Element} canvas
 * @returns {Sheet | null}
 */
export function sheetOn(canvas) {
  const picture = canvas.getBoundingClientRect();
  if (picture.width < LEAST_SIZE.width || picture.height < LEAST_SIZE.height || !isVisible(canvas)) return null;
  const leftOf = (/** @type {Element} */ box) => box.getBoundingClientRect().left;
  const isNameBox = (/** @type {Element} */ box) => {
    if (box.firstElementChild || !LOOKS_LIKE_ADDRESS.test(shownIn(box))) return false;
    const gap = picture.top - box.getBoundingClientRect().bottom;
    return gap > -4 && gap < NAME_BOX_REACH && isVisible(box) && !closest(box, (outer) => outer.matches(CELLS));
  };
  for (let box = parentOf(canvas), level = 0; box && level < WRAPPERS; box = parentOf(box), level++) {
    const [nameBox] = [...box.querySelectorAll("*")].filter(isNameBox).sort((a, b) => leftOf(a) - leftOf(b));
    if (nameBox) return box.querySelector("[contenteditable],textarea,canvas[tabindex]") ? { canvas, nameBox } : null;
  }
  return null;
}

/** The document's sheets. One may be drawn on several canvases. */
export function allSheets() {
  const area = (/** @type {Element} */ canvas) => canvas.clientWidth * canvas.clientHeight;
  const sheets = [...document.querySelectorAll("canvas")]
    .sort((a, b) => area(a) - area(b))
    .flatMap((canvas) => sheetOn(canvas) ?? []);
  return [...new Map(sheets.map((sheet) => [sheet.nameBox, sheet])).values()];
}
