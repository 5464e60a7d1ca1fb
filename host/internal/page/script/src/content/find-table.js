// Which table is meant.

import { Failure } from "../dom/failure.js";
import { quote } from "../dom/text.js";
import { closest, parentOf, queryAll } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { mention } from "../snapshot/controls.js";
import { Columns } from "../table/columns.js";
import { linesOf, wholeOf } from "../table/lines.js";
import { CELLS, canvasAround, isDataTable, rowElementsOf, TABLES } from "../table/parts.js";
import { cellText } from "./prose.js";

const TABLES_LISTED = 8;

/**
 * The rows of a table with their texts, after those of its separate head.
 * @param {Element} table
 */
export function* wholeRowsOf(table) {
  const columns = new Columns();
  for (const line of linesOf(table)) {
    const cells = columns.texts(line, cellText);
    // A grid may keep a row that nobody sees, to measure its columns by.
    if (cells.some(Boolean) || (cells.length > 0 && line.row.ariaHidden !== "true")) yield { line, cells };
  }
}

/**
 * @param {Element} scope
 * @param {{nested?: boolean}} options nested also gives the tables in other tables' cells
 */
export function tablesIn(scope, { nested = false } = {}) {
  const tables = queryAll(scope, TABLES).filter(
    (table) => isDataTable(table) && isVisible(canvasAround(table) ?? table),
  );
  const all = new Set(tables);
  /** @param {Element} table */
  const standsAlone = (table) => {
    const outer = closest(parentOf(table), (box) => all.has(box) || (nested && box.matches(CELLS)));
    return !outer || !all.has(outer);
  };
  return [...new Set(tables.filter(standsAlone).map(wholeOf))];
}

/**
 * The table that is the element, or the only one in it, or the one around it.
 * @param {Element} root
 */
export function tableFor(root) {
  if (root.matches(TABLES)) return wholeOf(root);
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
  if (found) return wholeOf(found);
  throw new Failure(
    "not_found",
    "there is no table or grid to write as CSV. Use format text or markdown, or another target; next also takes a list.",
  );
}
