// Says once what a batch has done alike to several rows.

import { quote } from "../dom/text.js";
import { closest } from "../dom/tree.js";
import { currentMoment } from "../track/moment.js";
import { ownWordsOf } from "../track/row-names.js";
import { rowAround } from "../track/rows.js";
import { plainOf } from "./diff.js";

/** @typedef {import("./outcome.js").Change} Change */

const LONGEST_NAME = 60;
const LONGEST_LIST = 250;

/**
 * Rows whose one cell has come to say the same become one line: `Казань in "Иванов", "Петров"`. Each name works as a target's `in`.
 * @param {Change[]} changes
 */
export function joinAlikeRows(changes) {
  currentMoment();
  const rewritten = changes.flatMap((change) => rewrittenCell(change) ?? []);
  for (const [cell, rows] of Map.groupBy(rewritten, (row) => row.cell)) {
    if (rows.length < 2) continue;
    /** @type {Change | null} */
    let first = null;
    for (const { change, name } of rows) {
      if (first?.part && first.part.length < LONGEST_LIST) {
        first.part += `, ${name}`;
        change.implied = true;
      } else {
        change.part = `${cell} in ${name}`;
        first = change;
      }
    }
  }
}

/** @param {Change} change */
function rewrittenCell(change) {
  const { kind, line, replaces, message, implied } = change;
  if (kind !== "added" || message || implied || !replaces) return null;
  const [now, before] = [line, replaces].map((one) => plainOf(one).split(/ ?\| ?/));
  const changed = now.filter((cell, index) => cell !== before[index]);
  if (now.length < 2 || now.length !== before.length || changed.length !== 1 || !changed[0]) return null;
  const element = closest(line.node, () => true);
  const row = element && rowAround(element);
  const name = row && ownWordsOf(row).find((words) => words.length <= LONGEST_NAME && !changed[0].includes(words));
  return name ? { change, cell: changed[0], name: quote(name) } : null;
}
