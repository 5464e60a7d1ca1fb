// Tells when a page's view has been replaced, and which of its lines are then its main part.

import { closest, contains } from "../dom/tree.js";
import { MODAL_END } from "./coverage.js";

/** @typedef {import("./diff.js").Line} Line */

const MAIN = "main,[role=main]";
const AROUND = "nav,aside,header,footer,[role=navigation],[role=complementary],[role=banner],[role=contentinfo]";
const FEWEST_LINES = 3;

/**
 * The indexes of the lines that make up a new view, or null if most of the page's main part is as it was.
 * @param {Line[]} lines
 * @param {(index: number) => boolean} isNew
 */
export function newViewIn(lines, isNew) {
  const indexes = [...lines.keys()].filter((index) => lines[index].text !== MODAL_END);
  const fresh = indexes.filter(isNew);
  if (fresh.length < FEWEST_LINES) return null;
  const middle = lines[fresh[fresh.length >> 1]].node;
  const main = closest(middle, (box) => box.matches(MAIN));
  const [first, last] = [fresh[0], fresh[fresh.length - 1]];
  /** @param {number} index */
  const belongs = (index) => {
    const { node, controls } = lines[index];
    if (main ? !contains(main, node) : closest(node, (box) => box.matches(AROUND))) return false;
    // Without landmarks, a menu is known by being only links, and a footer by coming after all that is new.
    if (!controls) return main !== null || (index > first && index < last);
    return !controls.every((control) => control.startsWith("link "));
  };
  const view = indexes.filter((index) => isNew(index) || belongs(index));
  return fresh.length * 2 >= view.length ? view : null;
}
