// The host's entry points for snapshots and for each client's last look.

import { Failure } from "../dom/failure.js";
import { isSecretField } from "../dom/secrets.js";
import { quote, tidy } from "../dom/text.js";
import { focusedElement } from "../dom/tree.js";
import { elementOf } from "../track/identity.js";
import { Baseline, outlineInView } from "./baseline.js";
import { setBaseline } from "./client-baselines.js";
import { Coverage } from "./coverage.js";
import { FOCUS_MARK, grids } from "./outline.js";

/**
 * @typedef {object} Walk
 * @property {Coverage | null} coverage null once it is done
 * @property {(line: import("./outline.js").Line) => string} write
 * @property {boolean} showsSelection
 * @property {Step | null} last the latest step, in case its answer did not reach the host
 */

/** Lines, then the frame whose content follows them. @typedef {{text: string, frame?: string}} Piece */

/** @typedef {{walk: number, step: number, pieces: Piece[], done: boolean, title: string, grids?: boolean}} Step */

/** With a client, the walk is their new look. @typedef {{root?: number, mode?: string, selectors?: boolean, client?: number, piece?: string}} Options */

const SELECTION_SHOWN = 200;
const KEPT_WALKS = 16;
// Bounds one call, so that the page stays responsive and a deadline can end a walk.
const NODES_PER_CALL = 40_000;

/** @type {Map<number, Walk>} */
const walks = new Map();
let lastWalk = 0;

/**
 * Begins a walk and takes its first step.
 * @param {Options} options
 * @param {number} want characters
 */
export function start(options, want) {
  return begin(new Coverage({ root: options.root ? elementOf(options.root) : undefined }), options, want);
}

/**
 * @param {Coverage} coverage
 * @param {Options} options
 * @param {number} want characters
 * @param {Walk["write"]} [writer]
 */
export function begin(coverage, { root, mode, selectors, client }, want, writer) {
  // A narrowed or decorated walk has other lines than the comparison will.
  if (client) setBaseline(client, new Baseline(root || selectors || mode === "viewport" ? outlineInView() : coverage));
  const showsSelection = !root && mode !== "controls" && mode !== "find";
  const write = writer ?? (mode === "controls" ? controlsOf : (line) => line.text);
  walks.set(++lastWalk, { coverage, write, showsSelection, last: null });
  walks.delete(lastWalk - KEPT_WALKS);
  return next(lastWalk, 0, want);
}

/**
 * @param {number} id
 * @param {number} after the last step that the host has
 * @param {number} want characters
 * @returns {Step}
 */
export function next(id, after, want) {
  const walk = walks.get(id);
  if (walk?.last && walk.last.step > after) return walk.last;
  const coverage = walk?.coverage;
  if (!coverage) throw new Failure("bad_argument", "this cursor has expired. Read again without it.");
  coverage.resume();
  const first = coverage.lines.length;
  const lastNode = coverage.visited + NODES_PER_CALL;
  const lastCharacter = coverage.characters + want;
  coverage.advance(() => coverage.characters > lastCharacter || coverage.visited > lastNode);
  if (coverage.done) walk.coverage = null;

  /** @type {Piece[]} */
  const pieces = [];
  let texts = [];
  for (const line of coverage.lines.slice(first)) {
    const text = walk.write(line);
    if (text) texts.push(text.replace(FOCUS_MARK, " focused"));
    if (line.frame === undefined) continue;
    pieces.push({ text: texts.join("\n"), frame: line.frame || "unknown" });
    texts = [];
  }
  const selection = coverage.done && walk.showsSelection && selectionLine();
  if (selection) texts.push(selection);
  if (texts.length > 0) pieces.push({ text: texts.join("\n") });
  walk.last = { walk: id, step: after + 1, pieces, done: coverage.done, title: document.title, grids: grids.met };
  return walk.last;
}

/**
 * Headings and rows stay, since a bare "Delete" does not say what it deletes.
 * @param {import("./outline.js").Line} line
 */
function controlsOf(line) {
  if (/^#+ /.test(line.text) || (line.controls && line.text.startsWith("|"))) return line.text;
  return line.controls?.join("\n") ?? "";
}

/** A line for the text that is selected, in the page or in the focused field, or "". */
function selectionLine() {
  const focused = focusedElement();
  if (focused && isSecretField(focused)) return "";
  const text = tidy(String(getSelection() ?? "").slice(0, 4 * SELECTION_SHOWN));
  return text ? `(selected text: ${quote(text, SELECTION_SHOWN)})` : "";
}
