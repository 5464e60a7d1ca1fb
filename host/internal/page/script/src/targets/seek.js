// Scrolls a virtual grid to the row and column that a target names.

import { hasUndrawnRows, Survey } from "../content/virtual.js";
import { allTables, cellNameOf, DrawnTable, RowSearch, searchesFor } from "./cells.js";

/** @typedef {import("./search.js").Described} Described */

// Once a row is found, the search for another with the same words goes on for this long.
const TWIN_MS = 8000;
const MOST_SCREENS_FOR_TWINS = 80;

/**
 * The searches that scrolling could help.
 * @param {Described} target
 */
export function pendingSearches(target) {
  const name = cellNameOf(target);
  if (name) return searchesFor(name).filter((search) => search.virtual && !search.cells());
  const words = target.in ?? [];
  if (!target.row && words.length === 0) return [];
  return allTables()
    .filter(hasUndrawnRows)
    .map((table) => new RowSearch(table, { words, end: target.row }))
    .filter((search) => !search.rows(new DrawnTable(search.table)));
}

/**
 * @param {Described} target
 * @param {number} ms
 */
export async function seek(target, ms) {
  const deadline = performance.now() + ms;
  for (const search of pendingSearches(target)) await bringIn(search, deadline);
}

/**
 * @param {RowSearch} search
 * @param {number} deadline
 */
export async function bringIn(search, deadline) {
  const survey = Survey.of(search.table);
  const { end } = search.row;
  if (end) {
    await survey.show({ top: end === "last" ? survey.extent : 0 }, () => search.isAt(end));
  } else {
    if (!survey.covers(search.key)) await sweep(search, survey, deadline);
    const hits = search.hits(survey);
    if (hits.length !== 1) return;
    const [[, { top, texts }]] = hits;
    // A grid that guesses its rows' heights places them anew after a jump, so the row is known by its words.
    const isDrawn = () => {
      const now = Survey.of(search.table);
      return search.hits(now).some(([key, row]) => search.fit(row.texts) === search.fit(texts) && now.lineAt(key));
    };
    if (!isDrawn()) await survey.show({ top: top - survey.scroller.height / 2 }, isDrawn);
    if (!isDrawn()) await Survey.of(search.table).sweep(() => isDrawn() || performance.now() > deadline, true);
    if (isDrawn()) Survey.of(search.table).sought.add(search.key);
  }
  if (search.column) await showColumn(search, Survey.of(search.table));
}

/**
 * @param {RowSearch} search
 * @param {Survey} survey
 * @param {number} deadline
 */
async function sweep(search, survey, deadline) {
  const began = performance.now();
  const long = survey.screens > MOST_SCREENS_FOR_TWINS;
  let checked = 0;
  let found = false;
  const enough = () => {
    const rows = [...survey.rows.values()];
    found ||= rows.slice(checked).some(({ texts, head }) => !head && search.fit(texts) === 2);
    checked = rows.length;
    return performance.now() > deadline || (found && (long || performance.now() > began + TWIN_MS));
  };
  if (!enough()) await survey.sweep(enough);
  survey.sought.add(search.key);
}

/**
 * @param {RowSearch} search
 * @param {Survey} survey
 */
async function showColumn(search, survey) {
  const area = survey.sideways();
  const isDrawn = () => new DrawnTable(search.table).columnsNamed(search.column).length > 0;
  if (!area || isDrawn()) return;
  const step = area.clientWidth / 2;
  for (let left = 0; left < area.scrollWidth - step && !isDrawn(); left += step) {
    await survey.show({ left }, () => survey.drawn.fillsView(area));
  }
  if (!isDrawn()) survey.lacking.add(search.column);
}
