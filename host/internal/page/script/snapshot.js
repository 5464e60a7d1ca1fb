// The host's entry points for snapshots and for each client's last look.
import { Context } from "./context.js";
import { Failure } from "./failure.js";
import { elementOf } from "./identity.js";
import { glance, Look } from "./look.js";
import { version } from "./mutations.js";
import { FOCUS_MARK } from "./outline.js";
import { NearbySurvey, Survey } from "./survey.js";

/**
 * @typedef {object} Walk
 * @property {Survey | null} survey null once it is done
 * @property {(line: import("./outline.js").Line) => string} write
 * @property {Step | null} last the latest step, in case its answer did not reach the host
 */

/** Lines, then the frame whose content follows them. @typedef {{text: string, frame?: string}} Piece */

/** @typedef {{walk: number, step: number, pieces: Piece[], done: boolean, title: string}} Step */

const KEPT_WALKS = 16;
// Bounds one call, so that the page stays responsive and a deadline can end a walk.
const NODES_PER_CALL = 40_000;
const NODES_PER_COMPARISON = 400_000;

/** @type {Map<number, Walk>} */
const walks = new Map();
/** @type {Map<number, Look>} By client. */
const looks = new Map();
/** @type {Map<number, ReturnType<Look["compare"]> & {version: number}>} Each client's latest. */
const comparisons = new Map();
let lastWalk = 0;

/**
 * Begins a walk and takes its first step.
 * @param {{root?: number, mode?: string, selectors?: boolean, client?: number}} options with a client, it is their new look
 * @param {number} want characters
 */
export function start({ root, mode, selectors, client }, want) {
  const options = { root: root ? elementOf(root) : undefined, selectors, margin: 0 };
  const survey = mode === "viewport" ? new NearbySurvey(options) : new Survey(options);
  // A narrowed or decorated walk has other lines than the comparison will.
  if (client) setLook(client, root || selectors || mode === "viewport" ? glance() : survey);
  walks.set(++lastWalk, { survey, write: writerFor(mode), last: null });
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
  const survey = walk?.survey;
  if (!survey) throw new Failure("bad_argument", "this cursor has expired. Read again without it.");
  survey.resume();
  const first = survey.lines.length;
  const lastNode = survey.visited + NODES_PER_CALL;
  const lastCharacter = survey.characters + want;
  survey.advance(() => survey.characters > lastCharacter || survey.visited > lastNode);
  if (survey.done) walk.survey = null;

  /** @type {Piece[]} */
  const pieces = [];
  let texts = [];
  for (const line of survey.lines.slice(first)) {
    const text = walk.write(line);
    if (text) texts.push(text.replace(FOCUS_MARK, " focused"));
    if (line.frame === undefined) continue;
    pieces.push({ text: texts.join("\n"), frame: line.frame || "unknown" });
    texts = [];
  }
  if (texts.length > 0) pieces.push({ text: texts.join("\n") });
  walk.last = { walk: id, step: after + 1, pieces, done: survey.done, title: document.title };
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

/**
 * @param {number} client
 * @param {Survey} survey
 */
function setLook(client, survey) {
  forget(client);
  looks.set(client, new Look(survey));
}

/**
 * Makes the document as it is now the client's last look, unless they have one and may keep it.
 * @param {number} client
 * @param {boolean} replace
 */
export function takeLook(client, replace) {
  if (replace || !looks.has(client)) setLook(client, glance());
}

/** @param {number} client */
export function forget(client) {
  looks.get(client)?.close();
  looks.delete(client);
  comparisons.delete(client);
}

/**
 * What differs from the client's last look. In a document that they have not seen, everything does.
 * @param {number} client
 * @param {number} root only changes in this element count; 0 for all
 */
export function changes(client, root) {
  if (!looks.has(client)) {
    const nothing = new Survey();
    nothing.roots = [];
    setLook(client, nothing);
  }
  const seen = version();
  const comparison = /** @type {Look} */ (looks.get(client)).compare(NODES_PER_COMPARISON, true);
  comparisons.set(client, { ...comparison, version: seen });
  const scope = root ? elementOf(root) : null;
  const lines = comparison.changes.map((change) =>
    !scope || (change.added && scope.contains(change.added.node)) ? change.text : "",
  );
  return { lines, version: seen };
}

/**
 * @param {number} client
 * @param {number} compared the version that changes returned
 * @param {number[]} indexes all of its lines that have reached the client so far
 */
export function delivered(client, compared, indexes) {
  const comparison = comparisons.get(client);
  if (comparison?.version !== compared) return;
  const told = new Set(indexes);
  const owed = comparison.changes.filter((change, index) => change.text !== "" && !told.has(index));
  looks.get(client)?.moveOn(comparison, owed);
}

/**
 * Keeps what an action reported from being reported again.
 * @param {number} client
 * @param {import("./look.js").Change[]} shown
 */
export function told(client, shown) {
  looks.get(client)?.learn(shown);
}
