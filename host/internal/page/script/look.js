// What someone has seen of this document, and how the document differs from that now.
import { memberOf } from "./forms.js";
import { mutationListeners, version } from "./mutations.js";
import { FOCUS_MARK } from "./outline.js";
import { covers, MODAL_END, NearbySurvey, RepeatSurvey, Survey } from "./survey.js";
import { shorten } from "./text.js";
import { isSmall, SMALL_PAGE } from "./tree.js";

/** @typedef {import("./outline.js").Line & {unplaced?: boolean}} Line */

/**
 * @typedef {object} Change
 * @property {string} text as it is reported, or "" for one that another change stands for
 * @property {Line} [added]
 * @property {Line} [removed]
 */

const CHANGED = 1;
const BACKGROUND = 2;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these enclose a ref
const REF_MARKS = / ?\x01\d+\x02/g;

/** Surveys a small page whole, and of a large one the part around the viewport. */
export function glance() {
  const whole = !document.documentElement || isSmall(document.documentElement, SMALL_PAGE);
  const survey = whole ? new Survey() : new NearbySurvey({ margin: innerHeight / 2 });
  survey.advance(() => survey.visited > SMALL_PAGE * 6 || survey.characters > 100_000);
  return survey;
}

export class Look {
  /** @param {Survey} survey it may still be walking */
  constructor(survey) {
    this.survey = survey;
    /** @type {Line[]} */
    this.lines = survey.lines;
    /** @type {Map<Node, import("./mutations.js").Mutation>} */
    this.mutated = new Map();
    this.sweepAt = 5000;
    /** @param {import("./mutations.js").Mutation[]} mutations */
    this.listener = (mutations) => this.record(mutations);
    version();
    mutationListeners.add(this.listener);
  }

  close() {
    mutationListeners.delete(this.listener);
  }

  /** @param {import("./mutations.js").Mutation[]} mutations */
  record(mutations) {
    for (const mutation of mutations) {
      const earlier = this.mutated.get(mutation.node);
      const weaker = earlier?.kind === "added" && mutation.kind === "attribute";
      if (!weaker && !(earlier && !earlier.background && mutation.background))
        this.mutated.set(mutation.node, mutation);
    }
    if (this.mutated.size < this.sweepAt) return;
    for (const node of this.mutated.keys()) {
      if (!node.isConnected) this.mutated.delete(node);
    }
    this.sweepAt = Math.max(5000, this.mutated.size * 2);
  }

  /**
   * @param {number} maxNodes how far to walk
   * @param {boolean} withBackground whether to report what the page does by itself
   */
  compare(maxNodes, withBackground) {
    version();
    const before = this.survey.partial();
    const survey = new RepeatSurvey(before, this.marks());
    survey.advance(() => survey.visited > maxNodes || survey.characters > maxNodes * 50);
    const after = survey.partial();

    const unmatched = Map.groupBy(this.lines.keys(), (index) => keyOf(this.lines[index]));
    const repeated = new Set([...unmatched].filter(([, indexes]) => indexes.length > 1).map(([key]) => key));
    /** @type {Line[]} */
    const added = [];
    /** @type {{line: Line, index: number}[]} */
    const matched = [];
    const stayed = new Map(this.lines.map((line, index) => [line.node, index]));
    // Of equal lines, the one that is still in its place is not the new one.
    const displaced = survey.lines.filter((line) => {
      const indexes = unmatched.get(keyOf(line));
      const at = indexes && repeated.has(keyOf(line)) ? indexes.indexOf(stayed.get(line.node) ?? -1) : -1;
      if (at >= 0) indexes?.splice(at, 1);
      return at < 0;
    });
    for (const line of displaced) {
      const index = unmatched.get(keyOf(line))?.shift();
      if (index === undefined) {
        if (line.marks || covers(before, line.node)) added.push(line);
      } else if (!repeated.has(keyOf(line)) && !this.lines[index].unplaced) {
        matched.push({ line, index });
      }
    }
    const missing = [...unmatched.values()]
      .flat()
      .sort((a, b) => a - b)
      .map((index) => this.lines[index]);
    const isGone = (/** @type {Line} */ line) => !line.node.isConnected || covers(after, line.node);
    const carried = missing.filter((line) => !isGone(line));
    const wanted = (/** @type {Line} */ line) => withBackground || line.marks !== BACKGROUND;
    const removed = missing.filter((line) => isGone(line) && (withBackground || !this.leftByItself(line)));
    const changes = describe(added, removed, wanted);
    for (const line of outOfOrder(matched)) {
      if (wanted(line)) changes.push({ text: `~ moved: ${keyOf(line)}` });
    }
    return { changes, survey, carried };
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
   * Moves the look on to a comparison's survey, but for the changes that were not delivered.
   * @param {ReturnType<Look["compare"]>} comparison
   * @param {Change[]} owed
   */
  moveOn({ survey, carried }, owed) {
    const unseen = new Set(owed.map((change) => change.added));
    const remembered = [...carried, ...owed.flatMap((change) => change.removed ?? [])];
    this.lines = [...survey.lines.filter((line) => !unseen.has(line)), ...remembered.map(unplaced)];
    this.survey = survey;
    if (survey.done) this.mutated.clear();
  }

  /**
   * Takes in changes that were reported from another look.
   * @param {Change[]} changes
   */
  learn(changes) {
    for (const { added, removed, text } of changes) {
      const known = removed ? keyOf(removed) : text.replace(/^~ moved: /, "");
      const index = added && !removed ? -1 : this.lines.findIndex((line) => keyOf(line) === known);
      // The array is shared with a survey that a cursor may continue, so it is edited in place.
      if (index >= 0) this.lines.splice(index, 1, ...(removed ? [] : [unplaced(this.lines[index])]));
      if (added) this.lines.push(unplaced(added));
    }
  }
}

/** @param {Line} line */
function keyOf(line) {
  return line.text.replace(FOCUS_MARK, "");
}

/** @param {Line} line */
function unplaced(line) {
  return { ...line, unplaced: true };
}

/**
 * New lines first, since they are what the next step needs. A line that was rewritten in its
 * place is reported by its new text alone.
 * @param {Line[]} added
 * @param {Line[]} removed
 * @param {(line: Line) => boolean} wanted
 */
function describe(added, removed, wanted) {
  /** @param {Line} line */
  const likenesses = (line) => [line.node, line.text.match(REF_MARKS)?.[0].trim(), plain(line)];
  /** @type {Map<unknown, Line>} */
  const earlier = new Map();
  for (const line of removed) {
    for (const likeness of likenesses(line)) if (likeness) earlier.set(likeness, line);
  }
  const left = new Set(removed);
  /** @type {Change[]} */
  const changes = [];
  for (const line of added) {
    const replaced = likenesses(line)
      .map((likeness) => earlier.get(likeness))
      .find((candidate) => candidate && left.has(candidate));
    if (replaced) left.delete(replaced);
    if (wanted(line)) changes.push({ text: `+ ${keyOf(line)}`, added: line, removed: replaced });
  }
  const closed = [...left].filter((line) => /^dialog\b/.test(line.text) && line.node instanceof Element);
  for (const line of left) {
    const implied = closed.some((dialog) => dialog !== line && dialog.node.contains(line.node));
    changes.push({ text: implied ? "" : `- ${shorten(plain(line), 100)}`, removed: line });
  }
  return changes.map((change) =>
    (change.added ?? change.removed)?.text === MODAL_END ? { ...change, text: "" } : change,
  );
}

/** @param {Line} line */
function plain(line) {
  return keyOf(line).replace(REF_MARKS, "");
}

/**
 * The lines outside the longest run that has kept its order.
 * @param {{line: Line, index: number}[]} matched
 */
function outOfOrder(matched) {
  /** @type {number[]} For each length, the position where the best run of that length ends. */
  const ends = [];
  const previous = matched.map(({ index }, position) => {
    let low = 0;
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (matched[ends[middle]].index < index) low = middle + 1;
      else high = middle;
    }
    ends[low] = position;
    return ends[low - 1] ?? -1;
  });
  const inOrder = new Set();
  for (let position = ends.at(-1) ?? -1; position >= 0; position = previous[position]) inOrder.add(position);
  return matched.filter((_, position) => !inOrder.has(position)).map(({ line }) => line);
}
