// The host's entry points for reading a table page by page. Each page may be a new document, so
// nothing is kept here: the host holds places, by which the table and its control are found again.

import { Failure } from "../dom/failure.js";
import { closest, contains, isSmall, parentOf, queryAll } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { TABLES } from "../table/parts.js";
import { elementOf, refMark } from "../track/identity.js";
import { contentOf } from "../track/rows.js";
import { tableFor, tablesIn, wholeRowsOf } from "./find-table.js";
import { countNear, isPageNumber, linkAfter, PAGER_ELEMENTS, pagerAround, pagesOf } from "./page-numbers.js";
import { isSpent, labelOf } from "./pager.js";
import { fieldsOf, itemsOf, listIn, shapeOf } from "./records.js";
import { hasUndrawnColumns, hasUndrawnRows, Survey } from "./virtual.js";

/**
 * The one, counted from the end, of the visible elements that have this path and name. A list has its items' tag.
 * @typedef {{path: string, name: string, fromEnd: number, count: number, item?: string, numbers?: Place, numbered?: boolean}} Place
 * @typedef {{cells: string[], columns?: string[], links: string, element: number}} Row
 */

/** Less text than this near the control is not yet the list that it turns. */
const CONVINCING_LIST = 60;
const SWEEP_MS = 15_000;

/** @type {WeakMap<Element, number>} */
const serials = new WeakMap();
let lastSerial = 0;

/**
 * Unlike a ref, it does not pass to a row that only reads the same.
 * @param {Element} row
 */
function serialOf(row) {
  if (!serials.has(row)) serials.set(row, ++lastSerial);
  return serials.get(row) ?? 0;
}

/** @param {Element} element */
function pathOf(element) {
  let path = element.localName;
  for (let outer = parentOf(element); outer; outer = parentOf(outer)) path += ` ${outer.localName}`;
  return path;
}

/**
 * "Show 20 more" is the same control as "Show 7 more".
 * @param {Element} control
 */
function nameOfControl(control) {
  const label = labelOf(control);
  return /\p{L}/u.test(label) ? label.replace(/\d+/g, "#") : label;
}

/** @param {Element} rows */
function nameOfRows(rows) {
  return rows.matches(TABLES) ? "" : shapeOf(rows);
}

/**
 * @param {{path: string, name: string}} place
 * @param {(element: Element) => string} nameOf
 */
function alike({ path, name }, nameOf) {
  return queryAll(document.documentElement, CSS.escape(path.split(" ")[0])).filter(
    (element) => pathOf(element) === path && nameOf(element) === name && isVisible(element),
  );
}

/**
 * @param {Element} element
 * @param {(element: Element) => string} nameOf
 * @returns {Place}
 */
function placeOf(element, nameOf) {
  const kind = { path: pathOf(element), name: nameOf(element) };
  const all = alike(kind, nameOf);
  return { ...kind, fromEnd: all.length - all.indexOf(element), count: all.length };
}

/**
 * With more or fewer of its kind, it is not certain which is meant.
 * @param {Place} place
 * @param {(element: Element) => string} nameOf
 */
function elementIn(place, nameOf) {
  const all = alike(place, nameOf);
  return (all.length === place.count && all[all.length - place.fromEnd]) || null;
}

/**
 * A page's number stands for its pager, since another number must be pressed each time.
 * @param {number} id
 * @returns {Place}
 */
export function placeOfControl(id) {
  const given = elementOf(id);
  const pager = pagerAround(given);
  const numbers = pager ? placeOf(pager, () => "") : undefined;
  return { ...placeOf(given, nameOfControl), numbers, numbered: isPageNumber(given) };
}

/**
 * @param {Place} place
 * @param {number} id the control, where the host has found it by its target
 * @param {number} page the number of the page that was read last, as far as the host knows
 * @returns {{mark: string, spent: boolean}} no mark if it is gone
 */
export function control(place, id, page) {
  const pager = pagerIn(place);
  let found = id ? elementOf(id) : elementIn(place, nameOfControl);
  if (place.numbered) found = pager && linkAfter(pager, pagesOf(pager).current || page);
  return { mark: found ? refMark(found) : "", spent: found ? isSpent(found) : false };
}

/**
 * Its path may be that of many boxes, of which only pagers have numbers.
 * @param {Place} place
 */
function pagerIn({ numbers }) {
  const boxes = numbers ? alike(numbers, () => "") : [];
  const exact = boxes.length === numbers?.count ? boxes[boxes.length - numbers.fromEnd] : null;
  return exact ?? boxes.findLast((box) => isSmall(box, PAGER_ELEMENTS) && pagesOf(box).current > 0) ?? null;
}

/**
 * Finds the table or list in the root, or else the one nearest to the control.
 * @param {number} rootId
 * @param {number} controlId
 * @returns {Place}
 */
export function placeOfRows(rootId, controlId) {
  const turner = controlId ? elementOf(controlId) : null;
  const root = rootId ? elementOf(rootId) : null;
  if (root && (root.matches(TABLES) || tablesIn(root).length > 0)) return placeOf(tableFor(root), nameOfRows);
  let list = root && listIn(root, turner);
  for (let scope = root ? null : turner; scope && (list?.weight ?? 0) < CONVINCING_LIST; scope = parentOf(scope)) {
    const tables = tablesIn(scope).filter((table) => !turner || !contains(table, turner) || table.querySelector("th"));
    const before = tables.findLast(
      (table) => turner && table.compareDocumentPosition(turner) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    if (tables.length > 0) return placeOf(before ?? tables[0], nameOfRows);
    list = listIn(scope, turner);
  }
  if (list) return { ...placeOf(list.list, nameOfRows), item: list.tag };
  if (root && closest(root, (element) => element.matches(TABLES))) return placeOf(tableFor(root), nameOfRows);
  throw new Failure("not_found", "there is no table or list of like items to collect. Pass it as target.");
}

/**
 * Whether two controls are one pager's, shown above and below the same rows.
 * @param {number} firstId
 * @param {number} secondId
 */
export function areTwins(firstId, secondId) {
  const [first, second] = [firstId, secondId].map((id) => {
    const twin = elementOf(id);
    return JSON.stringify([labelOf(twin), twin.closest("a")?.href, placeOfRows(0, id)]);
  });
  return first === second;
}

/**
 * Rows that read the same may still lead to different records.
 * @param {Element} row
 */
function linksOf(row) {
  const links = [row, ...row.querySelectorAll("a[href]")].filter((link) => link instanceof HTMLAnchorElement);
  const keys = contentOf(row).facts.filter(({ kind }) => kind === "key");
  return [...links.map((link) => link.href), ...keys.map(({ text }) => text)].join(" ");
}

/**
 * @param {Place} place
 * @param {Place} controlPlace
 */
export async function rows(place, controlPlace) {
  const source = elementIn(place, nameOfRows);
  if (!source) return { found: false };
  const turner = elementIn(controlPlace, nameOfControl);
  const busy = closest(source, (element) => element.ariaBusy === "true") !== null;
  const numbers = pagerIn(controlPlace);
  const near = numbers?.firstElementChild ?? turner;
  const pager = { ...(numbers && pagesOf(numbers)), ...(near && countNear(near, source)) };
  if (place.item) {
    const records = itemsOf(source, place.item, turner).map((item) => {
      const fields = fieldsOf(item);
      return {
        cells: [...fields.values()],
        columns: [...fields.keys()],
        links: linksOf(item),
        element: serialOf(item),
      };
    });
    return { found: true, busy, pager, rows: records.filter((record) => record.cells.length > 0) };
  }
  /** @type {{head: string[][], rows: Row[], foot: string[][]}} */
  const parts = { head: [], rows: [], foot: [] };
  if (hasUndrawnRows(source) || hasUndrawnColumns(source)) {
    const survey = Survey.of(source);
    const deadline = performance.now() + SWEEP_MS;
    if (!survey.whole) await survey.sweep(() => performance.now() > deadline);
    for (const [key, { texts, head }] of survey.inOrder()) {
      if (head) parts.head.push(texts);
      else if (texts.some(Boolean)) parts.rows.push({ cells: texts, links: "", element: -Math.abs(key) });
    }
    return { found: true, busy, pager, partial: !survey.whole, ...parts };
  }
  for (const { line, cells } of wholeRowsOf(source)) {
    const { row } = line;
    if (!cells.some(Boolean) || (turner && contains(row, turner))) continue;
    if (row.parentElement?.localName === "tfoot") parts.foot.push(cells);
    else if (parts.rows.length === 0 && line.isHead) parts.head.push(cells);
    else parts.rows.push({ cells, links: linksOf(row), element: serialOf(row) });
  }
  return { found: true, busy, pager, ...parts };
}
