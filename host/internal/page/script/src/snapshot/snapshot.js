// The host's entry points for snapshots and for each client's last look.

import { Failure } from "../dom/failure.js";
import { elementOf } from "../track/identity.js";
import { Baseline, outlineInView } from "./baseline.js";
import { setBaseline } from "./client-baselines.js";
import { Coverage } from "./coverage.js";
import { Context } from "./find-context.js";
import { FOCUS_MARK, grids } from "./outline.js";
import { ScreenCoverage, selectionLine } from "./screen.js";

/**
 * @typedef {object} Walk
 * @property {Coverage | null} coverage null once it is done
 * @property {(line: import("./outline.js").Line) => string} write
 * @property {boolean} showsSelection
 * @property {Step | null} last the latest step, in case its answer did not reach the host
 */

/** Lines, then the frame whose content follows them. @typedef {{text: string, frame?: string}} Piece */

/** @typedef {{walk: number, step: number, pieces: Piece[], done: boolean, title: string, grids?: boolean}} Step */

const KEPT_WALKS = 16;
// Bounds one call, so that the page stays responsive and a deadline can end a walk.
const NODES_PER_CALL = 40_000;

/** @type {Map<number, Walk>} */
const walks = new Map();
let lastWalk = 0;

/**
 * Begins a walk and takes its first step.
 * @param {{root?: number, mode?: string, selectors?: boolean, client?: number}} options with a client, it is their new look
 * @param {number} want characters
 */
export function start({ root, mode, selectors, client }, want) {
  const options = { root: root ? elementOf(root) : undefined, selectors };
  const coverage = mode === "viewport" ? new ScreenCoverage(options) : new Coverage(options);
  // A narrowed or decorated walk has other lines than the comparison will.
  if (client) setBaseline(client, new Baseline(root || selectors || mode === "viewport" ? outlineInView() : coverage));
  const showsSelection = !root && mode !== "controls" && mode !== "find";
  walks.set(++lastWalk, { coverage, write: writerFor(mode), showsSelection, last: null });
  walks.delete(lastWalk - KEPT_WALKS);
  return next(lastWalk, 0, want);
}

/**
 * @param {string | undefined} mode
 * @returns {Walk["write"]}
 */
function writerFor(mode) {
  if (mode === "controls") return controlsOf;
  if (mode !== "find") return (line) => line.text;
  const context = new Context();
  return (line) => context.markOf(line) + line.text;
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
