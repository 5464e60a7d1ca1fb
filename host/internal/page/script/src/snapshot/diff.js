// Matches the lines of a page with those that it had before, by what they say and where they stand.

import { REF_CLOSE, REF_OPEN } from "../dom/markers.js";
import { FOCUS_MARK } from "./outline.js";

/**
 * An unplaced line is known to be on the page, but not where. The other two are kept for speed.
 * @typedef {import("./outline.js").Line & {unplaced?: boolean, key?: string, plain?: string}} Line
 */

export const UNMATCHED = -1;
const REF_MARKS = new RegExp(` ?${REF_OPEN}\\d+${REF_CLOSE}`, "g");

/**
 * The line as it is reported.
 * @param {Line} line
 */
export function keyOf(line) {
  line.key ??= line.text.replace(FOCUS_MARK, "");
  return line.key;
}

/**
 * The line without its refs.
 * @param {Line} line
 */
export function plainOf(line) {
  line.plain ??= line.controls ? keyOf(line).replace(REF_MARKS, "") : keyOf(line);
  return line.plain;
}

/**
 * The numbers of the line's elements.
 * @param {Line} line
 */
export function numbersIn(line) {
  return (line.text.match(REF_MARKS) ?? []).map((mark) => Number(mark.trim().slice(1, -1)));
}

/**
 * The line's controls that have one of these numbers, and what it says besides, without refs.
 * @param {Line} line
 * @param {Set<number>} numbers
 */
export function splitOff(line, numbers) {
  const controls = (line.controls ?? [])
    .map((control) => control.replace(FOCUS_MARK, ""))
    .filter((text) => numbersIn({ ...line, text }).some((number) => numbers.has(number)));
  const besides = controls.reduce((rest, control) => rest.replace(control, ""), keyOf(line));
  return { controls, rest: besides.replace(REF_MARKS, "") };
}

/**
 * Gives each present line the index of the earlier one that it is. Lines that only one other resembles are matched
 * first, and their neighbours by them, so that of equal lines the new one is the one in a new place.
 * @param {Line[]} before
 * @param {Line[]} after
 */
export function matchLines(before, after) {
  const partners = new Int32Array(after.length).fill(UNMATCHED);
  const taken = new Uint8Array(before.length);
  const join = (/** @type {number} */ now, /** @type {number} */ then) => {
    if (!after[now] || !before[then] || partners[now] !== UNMATCHED || taken[then]) return false;
    if (plainOf(after[now]) !== plainOf(before[then])) return false;
    partners[now] = then;
    taken[then] = 1;
    return true;
  };
  const freeBefore = () => [...before.keys()].filter((then) => !taken[then]);
  const freeAfter = () => [...after.keys()].filter((now) => partners[now] === UNMATCHED);
  /** @param {(line: Line) => unknown} likeness falsy for a line that cannot be matched this way */
  const joinBy = (likeness) => {
    const groups = Map.groupBy(freeBefore(), (then) => likeness(before[then]) || null);
    groups.delete(null);
    for (const now of freeAfter()) groups.get(likeness(after[now]) || null)?.some((then) => join(now, then));
  };

  let same = 0;
  while (same < after.length && after[same].node === before[same]?.node && join(same, same)) same++;
  if (same === after.length) return { partners, taken };
  joinBy((line) => line.node);
  joinBy((line) => line.controls && keyOf(line));
  const earlier = Map.groupBy(freeBefore(), (then) => plainOf(before[then]));
  for (const [plain, group] of Map.groupBy(freeAfter(), (now) => plainOf(after[now]))) {
    const twins = earlier.get(plain);
    if (group.length === 1 && twins?.length === 1) join(group[0], twins[0]);
  }
  for (let now = 1; now < after.length; now++) {
    if (partners[now - 1] !== UNMATCHED) join(now, partners[now - 1] + 1);
  }
  for (let now = after.length - 2; now >= 0; now--) {
    if (partners[now + 1] !== UNMATCHED) join(now, partners[now + 1] - 1);
  }
  for (let now = 0; join(now, now); ) now++;
  for (let back = 1; join(after.length - back, before.length - back); ) back++;
  const loose = Map.groupBy(
    freeBefore().filter((then) => before[then].unplaced),
    (then) => plainOf(before[then]),
  );
  for (const now of freeAfter()) loose.get(plainOf(after[now]))?.some((then) => join(now, then));
  return { partners, taken };
}

/**
 * The positions outside the longest run of indexes that has kept its order.
 * @param {number[]} indexes
 */
export function outOfOrder(indexes) {
  /** @type {number[]} For each length, the position where the best run of that length ends. */
  const ends = [];
  const previous = indexes.map((index, position) => {
    let low = 0;
    for (let high = ends.length; low < high; ) {
      const middle = (low + high) >> 1;
      if (indexes[ends[middle]] < index) low = middle + 1;
      else high = middle;
    }
    ends[low] = position;
    return ends[low - 1] ?? -1;
  });
  const inOrder = new Set();
  for (let position = ends.at(-1) ?? -1; position >= 0; position = previous[position]) inOrder.add(position);
  return [...indexes.keys()].filter((position) => !inOrder.has(position));
}

/**
 * Whether one line reads as the other in another state, or with another count.
 * @param {Line} one
 * @param {Line} other
 */
export function readsAsRewritten(one, other) {
  const counts = !one.controls && !other.controls && plainOf(one).length < 60;
  const [few, many] = [one, other]
    .map((line) => new Set(plainOf(line).match(counts ? /\p{L}+/gu : /[\p{L}\p{N}]+/gu)))
    .sort((a, b) => a.size - b.size);
  return few.size * 2 >= many.size && [...few].every((word) => many.has(word));
}
