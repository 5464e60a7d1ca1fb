// What to call a row by.

import { tidy } from "../dom/text.js";
import { readRow, wordsOf } from "./rows.js";

/**
 * The words that tell a row from its neighbours, the best first. A bare number may be its position.
 * @param {Element} row
 */
export function ownWordsOf(row) {
  const shared = new Set(readRow(row).neighbours.flatMap((facts) => facts.map(({ text }) => tidy(text))));
  const own = wordsOf(row).filter((text) => !shared.has(text));
  return [...own.filter((text) => /\p{L}/u.test(text)), ...own.filter((text) => /^\d{4,}$/.test(text))];
}
