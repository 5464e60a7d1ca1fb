// What someone has seen of this document, and how the document differs from that now.

import { isKnownByListener } from "../aria/clickable.js";
import { memberOf } from "../dom/clobbered-forms.js";
import { isSmall, SMALL_PAGE } from "../dom/tree.js";
import { mutationListeners, version } from "../track/mutations.js";
import { Coverage, covers, MODAL_END, NearbyCoverage, RepeatCoverage } from "./coverage.js";
import { keyOf, matchLines, numbersIn, outOfOrder, plainOf, readsAsRewritten, UNMATCHED } from "./diff.js";
import { accompanies, boxOf, isDialog } from "./line-boxes.js";

/** @typedef {import("./diff.js").Line} Line */
/** @typedef {import("../track/mutations.js").Mutation} Mutation */
/** @typedef {import("./line-cache.js").LineCache} LineCache */

/**
 * @typedef {object} Change
 * @property {"added" | "removed" | "moved"} kind a line that was rewritten is added
 * @property {Line} line
 * @property {number} index its place among the present lines, or the earlier ones if it was removed
 * @property {Line} [replaces] what the line was before
 * @property {boolean} [implied] it goes without saying
 * @property {string} [part] all of the line that needs to be reported
 */

/**
 * @typedef {object} Comparison
 * @property {Change[]} changes
 * @property {Coverage} coverage
 * @property {Line[]} carried the earlier lines that may still be there, beyond the coverage
 * @property {Int32Array} partners for each present line, the index of the earlier one that it is
 * @property {Mutation[]} mutations those that it took into account
 */

const CHANGED = 1;
const BACKGROUND = 2;
const MOST_EXAMINED = 300;
const MOST_COMPANIONS = 3;
const LONGEST_UNSEEN_TEXT = 2_000_000;
const DISTINCT_TEXT = 20;
const NOWHERE = new Text();

/**
 * Covers a small page whole, and of a large one the part around the viewport.
 * @param {LineCache} [cache]
 */
export function outlineInView(cache) {
  const whole = !document.documentElement || isSmall(document.documentElement, SMALL_PAGE);
  const coverage = whole ? new Coverage({ cache }) : new NearbyCoverage({ margin: innerHeight / 2, cache });
  coverage.advance(() => coverage.visited > SMALL_PAGE * 6 || coverage.characters > 100_000);
  return coverage;
}

/** Beside this baseline, all of the document is new. */
export function blankBaseline() {
  const nothing = new Coverage();
  nothing.roots = [];
  return new Baseline(nothing);
}

export class Baseline {
  /** @param {Coverage} coverage it may still be walking */
  constructor(coverage) {
    this.coverage = coverage;
    /** @type {Line[]} */
    this.lines = coverage.lines;
    /** @type {Map<Node, Mutation>} */
    this.mutated = new Map();
    /** The text of what was removed without having been walked, by which it is known when it is drawn again. */
    this.unseenText = "";
    this.sweepAt = 5000;
    this.lostListeners = false;
    /** One that outlasts an action must not keep the page's old views alive. */
    this.lasting = false;
    /** @param {Mutation[]} mutations */
    this.listener = (mutations) => this.record(mutations);
    version();
    mutationListeners.add(this.listener);
  }

  close() {
    mutationListeners.delete(this.listener);
  }

  /** @param {Mutation[]} mutations */
  record(mutations) {
    /** @type {Map<Element, Set<Node>> | undefined} */
    let partial;
    for (const mutation of mutations) {
      const earlier = this.mutated.get(mutation.node);
      if (mutation.kind === "removed" && earlier?.kind !== "added" && mutation.node instanceof Element) {
        partial ??= this.coverage.partial();
        if (!wasWalkedWhole(partial, mutation) && this.unseenText.length < LONGEST_UNSEEN_TEXT)
          this.unseenText += memberOf(mutation.node, "textContent");
      }
      if (mutation.kind === "removed" && mutation.node instanceof Element && !this.lostListeners)
        this.lostListeners = [mutation.node, ...Element.prototype.querySelectorAll.call(mutation.node, "*")].some(
          isKnownByListener,
        );
      const weaker = earlier?.kind === "added" && mutation.kind === "attribute";
      if (!weaker && !(earlier && !earlier.background && mutation.background))
        this.mutated.set(mutation.node, mutation);
    }
    const lostElements =
      this.lasting && mutations.some(({ kind, node }) => kind === "removed" && node instanceof Element);
    if (this.mutated.size < this.sweepAt && !lostElements) return;
    for (const node of this.mutated.keys()) {
      if (!node.isConnected) this.mutated.delete(node);
    }
    this.sweepAt = Math.max(5000, this.mutated.size * 2);
  }

  /** Whether the host should look for listeners, as the page has drawn again what had some. It says so once. */
  needsListeners() {
    const needs = this.lostListeners;
    this.lostListeners = false;
    return needs;
  }

  /**
   * @param {number} maxNodes how far to walk
   * @param {LineCache} [cache] given for an action, which is not told what the page does by itself
   * @param {(change: Change, lines: Line[]) => boolean} [matters] picks what it is told of all the same
   * @returns {Comparison}
   */
  compare(maxNodes, cache, matters) {
    version();
    const before = this.coverage.partial();
    // A large region that was drawn again is as good as a new page, of which an action sees what is in view.
    const coverage =
      cache && this.unseenText && this.coverage.walked.size > 0
        ? new NearbyCoverage({ margin: innerHeight / 2, cache })
        : new RepeatCoverage(before, this.marks(), cache);
    if (!coverage.marks) coverage.mark(this.marks());
    coverage.advance(() => coverage.visited > maxNodes || coverage.characters > maxNodes * 50);
    const { lines } = coverage;
    const { partners, taken } = matchLines(this.lines, lines);

    const after = coverage.partial();
    /** @type {Change[]} */
    let added = [];
    lines.forEach((line, index) => {
      if (partners[index] === UNMATCHED && (line.marks || covers(before, line.node)))
        added.push({ kind: "added", line, index });
    });
    /** @type {Change[]} */
    const missing = [];
    this.lines.forEach((line, index) => {
      if (!taken[index]) missing.push({ kind: "removed", line, index });
    });
    let removed = missing.filter(({ line }) => !line.node.isConnected || covers(after, line.node));
    const rewritten = pairRewrites(added, removed, partners);
    removed = removed.filter(({ line }) => !rewritten.has(line));
    if (this.unseenText) {
      added = added.filter(isNotIn(this.unseenText, lines));
      if (after.size > 0) removed = removed.filter(isNotIn(document.body?.textContent ?? "", this.lines));
    }
    const gone = new Set(removed);
    const carried = missing
      .filter((change) => !gone.has(change) && !rewritten.has(change.line))
      .map(({ line }) => line);

    let present = [...added, ...this.moves(lines, partners)];
    if (cache) {
      present = present.filter((change) => change.line.marks !== BACKGROUND || matters?.(change, lines));
      removed = removed.filter(({ line }) => !this.leftByItself(line));
    }
    const changes = [...this.withCompanions(present, lines, partners), ...removed];
    markImplied(changes);
    return { changes, coverage, carried, partners, mutations: this.lasting ? [...this.mutated.values()] : [] };
  }

  /**
   * @param {Line[]} lines
   * @param {Int32Array} partners
   * @returns {Change[]}
   */
  moves(lines, partners) {
    const placed = [...lines.keys()].filter((index) => partners[index] >= 0 && !this.lines[partners[index]].unplaced);
    const moved = outOfOrder(placed.map((index) => partners[index])).map((position) => placed[position]);
    if (moved.length === 0) return [];
    const twins = Map.groupBy(lines, plainOf);
    return moved
      .filter((index) => twins.get(plainOf(lines[index]))?.length === 1)
      .map((index) => ({ kind: "moved", line: lines[index], index, replaces: this.lines[partners[index]] }));
  }

  /**
   * New content comes with its labels, and a dialog with all that it holds, even if the page had the same words.
   * @param {Change[]} changes
   * @param {Line[]} lines
   * @param {Int32Array} partners
   */
  withCompanions(changes, lines, partners) {
    const byIndex = new Map(changes.map((change) => [change.index, change]));
    const earlier = (/** @type {number} */ index) => this.lines[partners[index]];
    const isNew = (/** @type {number} */ index) => byIndex.get(index)?.kind === "added";
    const include = (/** @type {number} */ index) =>
      byIndex.set(index, { kind: "added", line: lines[index], index, replaces: earlier(index) });
    for (const { kind, line, index, replaces } of changes.slice(0, MOST_EXAMINED)) {
      if (kind !== "added") continue;
      for (let next = index + 1; isDialog(line.node) && line.node.contains(lines[next]?.node ?? null); next++) {
        if (earlier(next) && (!replaces || earlier(next).node !== lines[next].node)) include(next);
      }
      for (const step of [-1, 1]) {
        for (let near = index + step; Math.abs(near - index) <= MOST_COMPANIONS; near += step) {
          if (!earlier(near) || isNew(near)) break;
          // Words that were drawn again far from where they were are new in their place.
          const strayed = byIndex.has(near) && earlier(near).node !== lines[near].node && !lines[near].controls;
          if (!strayed && !accompanies(lines, near, index, earlier(near))) break;
          include(near);
          if (!strayed) break;
        }
      }
    }
    // A control with a new ref is another one, though it is called as one before it was.
    for (const [index, line] of lines.entries()) {
      if (line.controls && earlier(index) && keyOf(line) !== keyOf(earlier(index)) && line.marks !== BACKGROUND)
        include(index);
    }
    const inPlace = [...byIndex.values()].sort((a, b) => a.index - b.index);
    return [...inPlace.filter(({ kind }) => kind === "added"), ...inPlace.filter(({ kind }) => kind === "moved")];
  }

  marks() {
    /** @type {Map<Node, number>} */
    const marks = new Map();
    for (const [node, { kind, background }] of this.mutated) {
      // A class on a large wrapper says nothing about any one line in it.
      if (!node.isConnected || (kind === "attribute" && !isSmall(/** @type {Element} */ (node), 300))) continue;
      marks.set(node, background ? BACKGROUND : CHANGED);
    }
    return marks;
  }

  /** @param {Line} line */
  leftByItself(line) {
    for (let node = /** @type {Node | null} */ (line.node); node; node = memberOf(node, "parentNode")) {
      const mutation = this.mutated.get(node);
      if (mutation && (mutation.kind !== "attribute" || node === line.node.parentNode)) return mutation.background;
    }
    return false;
  }

  /**
   * Moves the baseline on to a comparison's coverage, but for the changes that were not delivered.
   * @param {Pick<Comparison, "coverage" | "carried"> & Partial<Comparison>} comparison
   * @param {Change[]} owed
   */
  moveOn({ coverage, carried, mutations = [] }, owed) {
    const unseen = new Map(owed.filter(({ kind }) => kind === "added").map(({ line, replaces }) => [line, replaces]));
    const remembered = [...carried, ...owed.filter(({ kind }) => kind === "removed").map(({ line }) => line)];
    const seen = coverage.lines.flatMap((line) => (unseen.has(line) ? (unseen.get(line) ?? []) : line));
    this.lines = [...seen, ...remembered.map(unplaced)];
    this.coverage = coverage;
    if (!coverage.done) return;
    // The page may have changed again while the host delivered.
    for (const mutation of mutations) {
      if (this.mutated.get(mutation.node) === mutation) this.mutated.delete(mutation.node);
    }
    this.unseenText = "";
  }

  /**
   * Takes in changes that were reported against another baseline.
   * @param {Change[]} changes
   */
  learn(changes) {
    if (changes.length === 0) return;
    const known = Map.groupBy(this.lines, plainOf);
    /** @type {Map<Line, Line[]>} */
    const edits = new Map();
    const additions = [];
    for (const { kind, line, replaces } of changes) {
      const former = kind === "removed" ? line : replaces;
      const twins = (former && known.get(plainOf(former))) ?? [];
      const sameNode = twins.findIndex(({ node }) => node === former?.node);
      const [own] = twins.splice(Math.max(sameNode, 0), 1);
      if (own) edits.set(own, kind === "removed" ? [] : [unplaced(line)]);
      else if (kind !== "removed") additions.push(unplaced(line));
    }
    const edited = [...this.lines.flatMap((line) => edits.get(line) ?? line), ...additions];
    // The array is shared with a coverage that a cursor may continue, so it is edited in place.
    this.lines.length = 0;
    for (const line of edited) this.lines.push(line.unplaced ? unplaced(line) : line);
  }
}

/** @param {Line} line */
function unplaced(line) {
  return { ...line, node: line.node.isConnected ? line.node : NOWHERE, unplaced: true };
}

/**
 * @param {Map<Element, Set<Node>>} partial
 * @param {Mutation} removal
 */
function wasWalkedWhole(partial, { node, place }) {
  if (partial.size === 0) return true;
  if (partial.get(/** @type {Element} */ (place))?.has(node) === false || !covers(partial, place)) return false;
  return ![...partial.keys()].some((element) => Node.prototype.contains.call(node, element));
}

/**
 * Keeps the changes whose line is not found in a text. They come in the text's order, mostly.
 * @param {string} text
 * @param {Line[]} lines
 */
function isNotIn(text, lines) {
  let from = 0;
  let misses = 0;
  return (/** @type {Change} */ { index, replaces }) => {
    if (replaces || misses > MOST_EXAMINED) return true;
    const own = memberOf(boxOf(lines, index), "textContent") ?? "";
    const at = text.indexOf(own, from);
    if (at >= 0) from = at + own.length;
    else misses++;
    return at < 0 && (own.length < DISTINCT_TEXT || !text.includes(own));
  };
}

/**
 * A line that was rewritten in its place is reported by its new text alone.
 * @param {Change[]} added each is given the line that it replaces
 * @param {Change[]} removed
 * @param {Int32Array} partners
 */
function pairRewrites(added, removed, partners) {
  /** @type {Set<Line>} */
  const paired = new Set();
  if (removed.length === 0) return paired;
  /** @param {Line} line */
  const likenesses = (line) => [line.node, ...numbersIn(line)];
  /** @type {Map<unknown, Line>} */
  const earlier = new Map();
  /** @type {Map<number, Line>} */
  const byPlace = new Map();
  for (const { line, index } of removed) {
    for (const likeness of likenesses(line)) earlier.set(likeness, line);
    byPlace.set(index, line);
  }
  let place = -1;
  for (const change of added) {
    const above = change.index === 0 ? -1 : partners[change.index - 1];
    place = (above === UNMATCHED && change.index > 0 ? place : above) + 1;
    const inPlace = byPlace.get(place);
    change.replaces = [
      ...likenesses(change.line).map((likeness) => earlier.get(likeness)),
      inPlace && readsAsRewritten(inPlace, change.line) ? inPlace : undefined,
    ].find((line) => line && !paired.has(line));
    if (change.replaces) paired.add(change.replaces);
  }
  return paired;
}

/**
 * A dialog that closes takes its content with it.
 * @param {Change[]} changes
 */
function markImplied(changes) {
  const closed = changes
    .filter(({ kind, line }) => kind === "removed" && line.text !== MODAL_END && isDialog(line.node))
    .map(({ line }) => line);
  for (const change of changes) {
    const { kind, line } = change;
    change.implied =
      line.text === MODAL_END ||
      (kind === "removed" && closed.some((dialog) => dialog !== line && dialog.node.contains(line.node)));
  }
}
