// The part of the page that a line was written from, and the lines that belong with it.

import { statedRole } from "../aria/roles.js";
import { closest, contains, isSmall, parentOf } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { plainOf } from "./diff.js";

/** @typedef {import("./diff.js").Line} Line */

const LARGEST_BOX = 100;
const LONGEST_LABEL = 60;
const POPUP_ROLES = /^(dialog|alertdialog|menu|listbox|tooltip)$/;

/**
 * The largest node that holds that line and no other.
 * @param {Line[]} lines
 * @param {number} index
 */
export function boxOf(lines, index) {
  const neighbours = [lines[index - 1]?.node, lines[index + 1]?.node];
  let box = lines[index].node;
  for (let parent = parentOf(box); parent && !isPageBox(parent); parent = parentOf(parent)) {
    const outer = parent;
    if (neighbours.some((node) => node && contains(outer, node)) || !isSmall(outer, LARGEST_BOX)) break;
    box = outer;
  }
  return box;
}

/**
 * Whether two nodes are built as the items of one list are.
 * @param {Node | null} one
 * @param {Node | null} other
 */
export function areAlike(one, other) {
  if (!(one instanceof Element) || !(other instanceof Element) || one.localName !== other.localName) return false;
  return one.localName === "tr" || one.classList[0] === other.classList[0];
}

/**
 * Whether an unchanged line is needed to use the new one beside it: it is its label.
 * @param {Line[]} lines
 * @param {number} index
 * @param {number} beside the new line's index
 * @param {Line} earlier what the line was before
 */
export function accompanies(lines, index, beside, earlier) {
  const line = lines[index];
  if (line.controls || index > beside || plainOf(line).length > LONGEST_LABEL) return false;
  const [box, other] = [boxOf(lines, index), boxOf(lines, beside)];
  if (parentOf(box) !== parentOf(other)) return false;
  if (box.nodeName === "DT" || plainOf(line).endsWith(":")) return true;
  const isPair = parentOf(box)?.childElementCount === 2 && other instanceof Element && !other.firstElementChild;
  return line.node !== earlier.node && !lines[beside].controls && (isPair || !areAlike(box, other));
}

/** @param {Node} node */
export function isDialog(node) {
  return node instanceof Element && (node.localName === "dialog" || /dialog$/.test(statedRole(node)));
}

/**
 * The dialog, menu or list that holds the node, by its markup. A closed menu may carry that role on its trigger.
 * @param {Node} node
 */
export function popupAround(node) {
  return closest(
    node,
    (element) =>
      (POPUP_ROLES.test(statedRole(element)) && element.ariaExpanded !== "false") ||
      element.matches("dialog,:popover-open"),
  );
}

/**
 * Whether a line is one of a toolbar's buttons or a chart's labels, which are many and seldom the next step.
 * @param {Line} line
 */
export function isFurniture({ node }) {
  return parentOf(node)?.closest("[role=toolbar],svg") != null;
}

/**
 * The nearest box around the node that is laid over the page.
 * @param {Node} node
 */
export function overlayAround(node) {
  return closest(node, (element) => /fixed|absolute/.test(getComputedStyle(element).position));
}
