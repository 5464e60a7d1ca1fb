// Which table is meant. A grid with a fixed header is often two tables, which count as one here.

import { cellsOf, columnSpanOf, isDataTable, placedRowsOf, rowElementsOf, TABLES } from "../aria/tables.js";
import { Failure } from "../dom/failure.js";
import { quote } from "../dom/text.js";
import { closest, parentOf, queryAll } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { mention } from "../snapshot/controls.js";
import { cellText } from "./prose.js";

const TABLES_LISTED = 8;
const WRAPPERS = 4;

/** @param {Element} row */
export function isHeadRow(row) {
  if (row.parentElement?.localName === "thead") return true;
  const cells = cellsOf(row);
  return cells.length > 0 && cells.every((cell) => cell.localName === "th" || cell.role === "columnheader");
}

/** @param {Element} row */
function widthOf(row) {
  return cellsOf(row).reduce((sum, cell) => sum + columnSpanOf(cell), 0);
}

/**
 * @param {Element} head
 * @param {Element} body
 */
function belongTogether(head, body) {
  const [first] = rowElementsOf(body);
  let width = 0;
  for (const row of rowElementsOf(head)) {
    if (!isHeadRow(row)) return false;
    width ||= widthOf(row);
  }
  // The head may have one more cell, above the body's scroll bar.
  if (!first || isHeadRow(first) || ![0, 1].includes(width - widthOf(first))) return false;
  const [above, below] = [head.getBoundingClientRect(), (body.parentElement ?? body).getBoundingClientRect()];
  return above.left < below.right && below.left < above.right;
}

/**
 * The table that is next to this one in the page, before (-1) or after (1), if it is close by.
 * @param {Element} table
 * @param {number} side
 */
function neighbourOf(table, side) {
  for (let level = 0, box = parentOf(table); level < WRAPPERS && box; level++, box = parentOf(box)) {
    /** @type {Element[]} */
    const tables = [...box.querySelectorAll("table")].filter((other) => other === table || !table.contains(other));
    const neighbour = tables[tables.indexOf(table) + side];
    if (neighbour && table.localName === "table") return neighbour;
  }
  return null;
}

/**
 * The separate table that holds this one's header.
 * @param {Element} table
 */
export function headTableOf(table) {
  const before = neighbourOf(table, -1);
  return before && belongTogether(before, table) ? before : null;
}

/**
 * The table with the data, given either of a pair.
 * @param {Element} table
 */
function bodyTableOf(table) {
  const after = neighbourOf(table, 1);
  return after && belongTogether(table, after) ? after : table;
}

/**
 * The rows of a table, after those of its separate head.
 * @param {Element} table
 */
export function* wholeRowsOf(table) {
  const head = headTableOf(table);
  if (head) {
    const [first] = rowElementsOf(table);
    for (const { row, cells } of placedRowsOf(head, cellText)) {
      yield { row, cells: cells.at(-1) ? cells : cells.slice(0, widthOf(first)) };
    }
  }
  for (const placed of placedRowsOf(table, cellText)) {
    // A grid may keep a row that nobody sees, to measure its columns by.
    if (placed.cells.some(Boolean) || placed.row.ariaHidden !== "true") yield placed;
  }
}

/** @param {Element} scope */
export function tablesIn(scope) {
  const tables = queryAll(scope, TABLES).filter((table) => isDataTable(table) && isVisible(table));
  const all = new Set(tables);
  return [...new Set(tables.filter((table) => !closest(parentOf(table), (outer) => all.has(outer))).map(bodyTableOf))];
}

/**
 * The table that is the element, or the only one in it, or the one around it.
 * @param {Element} root
 */
export function tableFor(root) {
  if (root.matches(TABLES)) return bodyTableOf(root);
  const [table, ...others] = tablesIn(root);
  if (others.length > 0) {
    const listed = [table, ...others].slice(0, TABLES_LISTED).map((each) => {
      const [first] = wholeRowsOf(each);
      const heading = quote(first?.cells.join(", ") ?? "", 80);
      return `${mention(each).replace(/ ".*" /, " ")} ${[...rowElementsOf(each)].length} rows, starts ${heading}`;
    });
    throw new Failure("ambiguous", `there are ${others.length + 1} tables. Pass one as target:\n${listed.join("\n")}`);
  }
  const found = table ?? closest(root, (element) => element.matches(TABLES));
  if (found) return bodyTableOf(found);
  throw new Failure(
    "not_found",
    "there is no table or grid to write as CSV. Use format text or markdown, or another target; next also takes a list.",
  );
}
