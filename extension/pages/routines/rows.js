// The table of a routine's rows and their outcomes.
import { byId, element, inputById, showList, showText, translate } from "../dom.js";
import { whenNotPressed } from "../press.js";
import { ask, order } from "./host.js";
import { showUnused } from "./unused.js";

/**
 * @typedef {object} Rows
 * @property {string} problem
 * @property {string[] | null} header the row's number, the file's own columns, the outcome, the page's words, the readings
 * @property {number} columns how many are the file's own
 * @property {string[] | null} notes
 * @property {Record<string, number>} counts
 * @property {{kind: string, cells: string[]}[]} rows
 * @property {number} offset
 * @property {number} total
 * @property {boolean} proven the steps have entered a row
 * @property {import("./host.js").Unused} unused
 */

const PAGE = 100;
const KINDS = ["unknown", "held", "failed", "done", "due", "leftOut"];
/** @type {Record<string, string[] | undefined>} */
const DECISIONS = { unknown: ["mark", "enter"], held: ["mark", "enter", "leave"], leftOut: ["enter"] };
const SHORT_CELL = 28;
// Looking a large file up takes the host's time from the run.
const SHARE_OF_A_RUN = 10;
/** @type {Rows} */
const NO_ROWS = {
  problem: "",
  header: null,
  columns: 0,
  notes: null,
  counts: {},
  rows: [],
  offset: 0,
  total: 0,
  proven: false,
  unused: { undecided: null, unneeded: null },
};

/** @type {import("./host.js").Chosen} */
let routine;
let offset = 0;
let shown = "";
let loading = false;
let restUntil = 0;

byId("previous").onclick = () => turn(-PAGE);
byId("next").onclick = () => turn(PAGE);

/** @param {number} by */
function turn(by) {
  offset += by;
  restUntil = 0;
  showRows(routine);
}

/** @param {import("./host.js").Chosen} chosen */
export async function showRows(chosen) {
  const isAnother = chosen.name !== routine?.name;
  routine = chosen;
  if (isAnother) {
    offset = restUntil = 0;
    draw(NO_ROWS);
  }
  const { name, version, fileName, running, unneeded } = chosen;
  const wanted = JSON.stringify([name, version, fileName, Boolean(running), offset, unneeded]);
  if (loading || (wanted === shown && !isAnother) || (running && Date.now() < restUntil)) return;
  const began = Date.now();
  loading = true;
  const rows = await ask("rows", { name, offset }).catch((error) => ({ ...NO_ROWS, problem: error.message }));
  restUntil = Date.now() + (Date.now() - began) * SHARE_OF_A_RUN;
  loading = false;
  shown = wanted;
  if (name === routine.name) whenNotPressed(() => draw(rows));
  await showRows(routine);
}

/** @param {number} number */
function counted(number) {
  return number.toLocaleString(translate("language"));
}

/** @param {Rows} rows */
function draw({ problem, header, columns, notes, counts, rows, offset: first, total, unused, proven }) {
  const hadFocus = byId("rows").contains(document.activeElement);
  // The outcome comes first, since a wide file would push it out of sight.
  const arrange = (/** @type {string[]} */ cells) => [
    cells[0],
    ...cells.slice(columns + 1, columns + 3),
    ...cells.slice(1, columns + 1),
    ...cells.slice(columns + 3),
  ];
  const canRun = !routine.problem && !problem && !unused.undecided && (routine.needsFile ? counts.due > 0 : true);
  showText("rows-problem", problem);
  showUnused("unused", routine.name, unused);
  inputById("redo").disabled = Boolean(unused.undecided);
  showText("notes", notes?.join("\n") ?? "");
  showText("run", translate(counts.done > 0 && routine.needsFile ? "runRest" : "run"));
  inputById("run").disabled = inputById("try").disabled = !canRun;
  byId("try").classList.toggle("primary", !proven);
  byId("run").classList.toggle("primary", proven);
  inputById("report").disabled = total === 0;
  byId("redo").hidden = !counts.failed;
  const kinds = KINDS.filter((kind) => counts[kind]).map((kind) => ({ kind, count: counts[kind] }));
  showList("counts", kinds, ({ kind, count }) =>
    element("li", { className: `kind ${kind}` }, translate(`${kind}Rows`, counted(count))),
  );
  showList("rows-head", header ? arrange(header) : [], (text) => element("th", { scope: "col" }, text));
  const items = rows.map(({ kind, cells }) => ({
    kind,
    cells: arrange(cells),
    name: routine.name,
    busy: Boolean(routine.running),
  }));
  showList("rows-body", items, rowItem);
  byId("pager").hidden = total <= PAGE;
  inputById("previous").disabled = first === 0;
  inputById("next").disabled = first + PAGE >= total;
  showText("range", translate("range", [first + 1, first + rows.length, total].map(counted)));
  if (hadFocus && !byId("rows").contains(document.activeElement)) byId("counts").focus();
}

/** @param {{kind: string, cells: string[], name: string, busy: boolean}} row */
function rowItem({ kind, cells: [number, outcome, words, ...values], name, busy }) {
  const decision = (/** @type {string} */ mode) =>
    element(
      "button",
      {
        type: "button",
        className: mode,
        disabled: busy,
        onclick: () => order("run", { name, mode, row: Number(number) }),
      },
      translate(`${mode}Row`),
    );
  const modes = DECISIONS[kind];
  const decisions = modes ? [element("div", { className: "row" }, ...modes.map(decision))] : [];
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, number),
    element("td", {}, element("span", { className: `kind ${kind}` }, outcome)),
    element("td", { className: "words" }, words, ...decisions),
    ...values.map((text) => element("td", { className: text.length < SHORT_CELL ? "short" : "words" }, text)),
  );
}
