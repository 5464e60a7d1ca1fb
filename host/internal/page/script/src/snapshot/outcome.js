// Ranks what an action changed, so that its outcome is reported first.

import { contains, isSmall, parentOf } from "../dom/tree.js";
import { refMark, watchedElement } from "../track/identity.js";
import { outlineInView } from "./baseline.js";
import { MODAL_END } from "./coverage.js";
import { keyOf, numbersIn, plainOf, UNMATCHED } from "./diff.js";
import { accompanies, isDialog, isFurniture, overlayAround, popupAround } from "./line-boxes.js";
import { messageIn, speaksOfOutcome } from "./messages.js";
import { newViewIn } from "./view.js";

/** @typedef {import("./diff.js").Line} Line */
/** @typedef {import("./baseline.js").Baseline} Baseline */
/** @typedef {import("./baseline.js").Change & {rank?: number, message?: import("./messages.js").Message | null}} Change */

/**
 * @typedef {object} Outcome
 * @property {Change[]} changes
 * @property {import("./coverage.js").Coverage} coverage
 * @property {Line[]} carried
 * @property {boolean} [arrived] the action led to this document
 * @property {boolean} [view] the changes are a new view, dialog or form, which is worth giving whole
 * @property {boolean} [partial] that view goes on beyond the coverage
 */

/**
 * What is known of the action, apart from its changes.
 * @typedef {object} Circumstances
 * @property {Element[]} rows those that held the elements acted on
 * @property {Set<Element>} refused the fields that kept a form from being sent
 * @property {boolean} submitted the page sent a form or called its server
 */

const RANK = { error: 5, confirmation: 4, notice: 3, opened: 2, acted: 1, other: 0 };
const MOST_EXAMINED = 150;
const WHOLE_PAGE_CHARACTERS = 800;
const LARGEST_MESSAGE = 30;
const KEPT_MESSAGES = 50;

/** @type {Set<string>} The lines that were reported as messages. When one is drawn again, it has been said again. */
const reportedMessages = new Set();

/**
 * @param {Baseline} baseline
 * @param {import("./baseline.js").Comparison} comparison
 * @param {Circumstances} circumstances
 * @returns {Outcome}
 */
export function outcomeOf(baseline, comparison, circumstances) {
  const { coverage, partners } = comparison;
  const { lines } = coverage;
  /** @type {Change[]} */
  const changes = comparison.changes.slice();
  const added = changes.filter(({ kind, implied }) => kind === "added" && !implied);
  findMessages(added, lines);
  changes.push(...saidAgain(baseline, comparison, circumstances));

  const inRow = (/** @type {Line | undefined} */ line) =>
    line !== undefined && circumstances.rows.some((row) => contains(row, line.node));
  const isNew = new Set(added.map(({ line }) => line));
  /** @type {Map<Element, boolean>} */
  const overlays = new Map();
  /** @param {Line} line */
  const hasOpened = (line) => {
    const popup = popupAround(line.node);
    const overlay = popup ?? overlayAround(line.node);
    if (!overlay) return false;
    if (!overlays.has(overlay)) {
      const held = (/** @type {Line} */ other) => other.text !== MODAL_END && overlay.contains(other.node);
      overlays.set(overlay, popup !== null || lines.every((other) => isNew.has(other) || !held(other)));
    }
    return overlays.get(overlay);
  };
  for (const [position, change] of added.entries()) {
    // A row that was drawn again in other words is known by its place.
    const above = partners[change.index - 1];
    const former = change.replaces ?? (above === UNMATCHED ? undefined : baseline.lines[(above ?? -1) + 1]);
    if (position < 10 * MOST_EXAMINED && hasOpened(change.line)) change.rank = RANK.opened;
    else if (inRow(change.line) || inRow(former)) change.rank = RANK.acted;
  }
  for (const change of changes) {
    if (change.kind === "moved" && (inRow(change.line) || inRow(change.replaces))) change.rank = RANK.acted;
    // That an old message has gone is no news.
    if (change.kind === "removed" && reportedMessages.has(plainOf(change.line)) && changes.length > 1)
      change.implied = true;
  }
  const opensDialog = added.some(({ line, replaces }) => !replaces && isDialog(line.node));
  const opensForm = added.some(({ line, replaces }) => !replaces && numbersIn(line).some(isField));
  const view = !opensDialog && completeView(changes, lines, (index) => baseline.lines[partners[index]]);
  const partial = view && coverage.partial().size > 0;
  return { ...comparison, changes: ranked(changes), view: view || opensDialog || opensForm, partial };
}

/** @param {number} id */
function isField(id) {
  return watchedElement(id)?.matches("input:not([type=checkbox],[type=radio]),select,textarea");
}

/**
 * Where one view has taken another's place, adds the lines that the two have in common.
 * @param {Change[]} changes
 * @param {Line[]} lines
 * @param {(index: number) => Line | undefined} earlier
 */
function completeView(changes, lines, earlier) {
  const present = new Map(changes.filter(({ kind }) => kind !== "removed").map((change) => [change.index, change]));
  const isNew = (/** @type {number} */ index) => present.has(index) && !earlier(index) && !present.get(index)?.replaces;
  const view = present.size < changes.length && newViewIn(lines, isNew);
  if (!view) return false;
  // What has stayed in the page all along is known, refs and all.
  for (const index of view.filter((at) => present.has(at) || earlier(at)?.node !== lines[at].node)) {
    const change = present.get(index) ?? { kind: "added", line: lines[index], index, replaces: earlier(index) };
    if (!present.has(index)) changes.push(change);
    change.kind = "added";
    if (change.rank === RANK.acted && (!change.replaces || earlier(index))) change.rank = RANK.other;
  }
  changes.sort((a, b) => a.index - b.index);
  return true;
}

/**
 * Numbers for the lines of a page that is about to be left, by which the next page can tell what is new on it.
 * @param {Line[]} lines
 */
export function fingerprintsOf(lines) {
  return lines.filter((line) => !reportedMessages.has(plainOf(line))).map(fingerprintOf);
}

/** @param {Line & {fingerprint?: number}} line */
function fingerprintOf(line) {
  if (line.fingerprint !== undefined) return line.fingerprint;
  const text = plainOf(line);
  let hash = 0;
  for (let index = 0; index < text.length; index++) hash = (Math.imul(hash, 31) + text.charCodeAt(index)) | 0;
  line.fingerprint = hash;
  return hash;
}

/**
 * The main part of a document that has just loaded, or only what is new if that is much as the one before it.
 * A very small page is given whole, for its refs.
 * @param {number[]} fingerprints of the document before
 * @returns {Outcome}
 */
export function arrival(fingerprints) {
  const coverage = outlineInView();
  const { lines } = coverage;
  const known = new Set(fingerprints);
  const isNew = lines.map((line, index) => {
    return !known.has(fingerprintOf(line)) || (speaksOfOutcome(line) && messageIn(lines, index)?.evident === true);
  });
  const headings = [...lines.keys()].filter((index) => parentOf(lines[index].node)?.closest("h1,h2,h3,[role=heading]"));
  // The first heading may be the site's name, which every page has.
  const heading = headings.find((index) => isNew[index]) ?? headings[0] ?? -1;
  const view = new Set(newViewIn(lines, (index) => isNew[index]));
  const isSmallPage = coverage.characters <= WHOLE_PAGE_CHARACTERS;
  /** @type {Change[]} */
  const changes = [];
  for (const [index, line] of lines.entries()) {
    const isLabel = () => isNew[index + 1] && !line.controls && accompanies(lines, index, index + 1, line);
    if (line.text === MODAL_END) continue;
    if (!isNew[index] && !view.has(index) && !isSmallPage && index !== heading && !isLabel()) continue;
    const opened = isNew[index] && popupAround(line.node) !== null;
    changes.push({
      kind: "added",
      line,
      index,
      rank: opened ? RANK.opened : index === heading ? RANK.acted : undefined,
    });
  }
  findMessages(
    changes.filter(({ index }) => isNew[index]),
    lines,
  );
  // What stands above the heading is mostly the site's menus.
  const { above = [], below = [] } = Object.groupBy(changes, ({ index }) => (index < heading ? "above" : "below"));
  const ordered = isSmallPage ? changes : [...below, ...above];
  const partial = view.size > 0 && coverage.partial().size > 0;
  return { changes: ranked(ordered), coverage, carried: [], arrived: true, view: view.size > 0, partial };
}

/** @param {Change[]} changes */
export function rememberMessages(changes) {
  for (const { line, message } of changes) {
    if (message) reportedMessages.add(plainOf(line));
  }
  for (const oldest of reportedMessages) {
    if (reportedMessages.size > KEPT_MESSAGES) reportedMessages.delete(oldest);
  }
}

/** @param {Change[]} changes */
function ranked(changes) {
  for (const change of changes) change.rank = change.message ? RANK[change.message.tone] : (change.rank ?? RANK.other);
  const furniture = new Set(changes.filter(({ kind, line }) => kind === "added" && isFurniture(line)));
  return changes.sort((a, b) => Number(b.rank) - Number(a.rank) || Number(furniture.has(a)) - Number(furniture.has(b)));
}

/**
 * Messages stand at the start of a page, or are added at its end.
 * @param {Change[]} added
 * @param {Line[]} lines
 */
function findMessages(added, lines) {
  for (const [position, change] of added.entries()) {
    const { line, index } = change;
    if (hasInvalidField(line)) change.message = complaintIn(line);
    else if (position < MOST_EXAMINED || position >= added.length - 10 || speaksOfOutcome(line))
      change.message = messageIn(lines, index);
  }
}

/** @param {Line} line */
function hasInvalidField(line) {
  return numbersIn(line).some((id) => watchedElement(id)?.matches(":user-invalid,[aria-invalid=true]"));
}

/**
 * @param {Line} line
 * @returns {import("./messages.js").Message}
 */
function complaintIn(line) {
  return { tone: "error", words: plainOf(line), box: line.node };
}

/**
 * The messages that the action made the page show again in the same words.
 * @param {Baseline} baseline
 * @param {import("./baseline.js").Comparison} comparison
 * @param {Circumstances} circumstances
 */
function saidAgain(baseline, { coverage: { lines }, partners, changes }, { refused, submitted }) {
  const listed = new Set(changes.map(({ line }) => line));
  const refusedMarks = [...refused].map(refMark);
  /** @type {Change[]} */
  const again = [];
  let examined = 0;
  for (const [index, line] of lines.entries()) {
    if (partners[index] === UNMATCHED || listed.has(line)) continue;
    let message = refusedMarks.some((mark) => keyOf(line).includes(mark)) ? complaintIn(line) : null;
    const reported = line.marks !== 0 && reportedMessages.has(plainOf(line));
    if (!message && line.marks !== 0 && (reported || speaksOfOutcome(line)) && examined++ < MOST_EXAMINED) {
      const found = messageIn(lines, index);
      // A page that draws everything again draws its old message too, so there it counts only as an answer.
      const counts = found && (wasShownByItself(baseline, found.box) || (submitted && (reported || found.evident)));
      if (counts) message = found;
    }
    if (message) again.push({ kind: "added", line, index, replaces: baseline.lines[partners[index]], message });
  }
  return again;
}

/**
 * Whether the action wrote or revealed the message itself, and not the page around it.
 * @param {Baseline} baseline
 * @param {Node} box
 */
function wasShownByItself({ mutated }, box) {
  const walker = document.createTreeWalker(box);
  for (let node = /** @type {Node | null} */ (box); node; node = walker.nextNode()) {
    const mutation = mutated.get(node);
    if (!mutation || mutation.background) continue;
    if (mutation.kind === "attribute" && node instanceof Element && node.matches("a,button,input")) continue;
    if (mutation.kind !== "added" || node !== box) return true;
    const siblings = mutation.place instanceof Element ? [...mutation.place.children] : [];
    const alone = !siblings.some((sibling) => sibling !== box && mutated.get(sibling)?.kind === "added");
    return alone && (!(box instanceof Element) || isSmall(box, LARGEST_MESSAGE));
  }
  return false;
}
