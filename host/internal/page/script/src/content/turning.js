// The host's entry points for reading a table page by page. Each page may be a new document, so
// nothing is kept here: the host holds places, by which the table and its control are found again.

import { TABLES } from "../aria/tables.js";
import { Failure } from "../dom/failure.js";
import { closest, contains, parentOf, queryAll } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { elementOf, idOf, refMark } from "../track/identity.js";
import { isHeadRow, tableFor, tablesIn, wholeRowsOf } from "./find-table.js";
import { isSpent, labelOf } from "./pager.js";
import { fieldsOf, itemsOf, listIn, shapeOf } from "./records.js";

/**
 * The one, counted from the end, of the visible elements that have this path and name. A list has its items' tag.
 * @typedef {{path: string, name: string, fromEnd: number, count: number, item?: string}} Place
 * @typedef {{cells: string[], columns?: string[], links: string, element: number}} Row
 */

/** Less text than this near the control is not yet the list that it turns. */
const CONVINCING_LIST = 60;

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

/** @param {number} id */
export function placeOfControl(id) {
  return placeOf(elementOf(id), nameOfControl);
}

/**
 * @param {Place} place
 * @param {number} id the control, where the host has found it by its target
 * @returns {{mark: string, spent: boolean}} no mark if it is gone
 */
export function control(place, id) {
  const found = id ? elementOf(id) : elementIn(place, nameOfControl);
  return { mark: found ? refMark(found) : "", spent: found ? isSpent(found) : false };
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
  return links.map((link) => link.href).join(" ");
}

/**
 * @param {Place} place
 * @param {Place} controlPlace
 * @returns {{found: boolean, busy?: boolean, head?: string[][], rows?: Row[], foot?: string[][]}}
 */
export function rows(place, controlPlace) {
  const source = elementIn(place, nameOfRows);
  if (!source) return { found: false };
  const turner = elementIn(controlPlace, nameOfControl);
  const busy = closest(source, (element) => element.ariaBusy === "true") !== null;
  if (place.item) {
    const records = itemsOf(source, place.item, turner).map((item) => {
      const fields = fieldsOf(item);
      return { cells: [...fields.values()], columns: [...fields.keys()], links: linksOf(item), element: idOf(item) };
    });
    return { found: true, busy, rows: records.filter((record) => record.cells.length > 0) };
  }
  /** @type {{head: string[][], rows: Row[], foot: string[][]}} */
  const parts = { head: [], rows: [], foot: [] };
  for (const { row, cells } of wholeRowsOf(source)) {
    if (!cells.some(Boolean) || (turner && contains(row, turner))) continue;
    if (row.parentElement?.localName === "tfoot") parts.foot.push(cells);
    else if (parts.rows.length === 0 && isHeadRow(row)) parts.head.push(cells);
    else parts.rows.push({ cells, links: linksOf(row), element: idOf(row) });
  }
  return { found: true, busy, ...parts };
}
