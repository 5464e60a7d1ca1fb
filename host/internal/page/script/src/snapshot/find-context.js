// What a line belongs with, so that browser_find can show a match with its row.

import { clickability } from "../aria/clickable.js";
import { CONTROL_SELECTOR } from "../aria/roles.js";
import { HEADER, SAME_ITEM } from "../dom/markers.js";
import { isAlike, isSmall, parentOf } from "../dom/tree.js";

/** @typedef {import("./outline.js").Line} Line */

const ITEMS = "li,article,tr,[role=listitem],[role=article],[role=row]";
const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const ITEM_ELEMENTS = 60;
const MAX_CLIMB = 6;

export class Context {
  constructor() {
    /** @type {Element | null} */
    this.item = null;
    /** @type {WeakMap<Element, boolean>} */
    this.verdicts = new WeakMap();
  }

  /** @param {Line} line the one after the last that was marked */
  markOf(line) {
    const previous = this.item;
    if (line.text.startsWith("| ") && line.node instanceof Element && line.node.matches(CELLS)) {
      this.item = null;
      return isHeaderCell(line.node) && !line.node.parentElement?.querySelector("td,[role=cell],[role=gridcell]")
        ? HEADER
        : "";
    }
    this.item = this.itemOf(line.node);
    return this.item && this.item === previous ? SAME_ITEM : "";
  }

  /** @param {Node} node */
  itemOf(node) {
    let element = node instanceof Element ? node : parentOf(node);
    for (let climbed = 0; element && climbed < MAX_CLIMB; climbed++, element = parentOf(element)) {
      if (!this.verdicts.has(element)) this.verdicts.set(element, isItem(element));
      if (this.verdicts.get(element)) return element;
    }
    return null;
  }
}

/** @param {Node | null | undefined} node */
function isHeaderCell(node) {
  return node instanceof Element && (node.localName === "th" || node.role === "columnheader");
}

/**
 * A declared item, or one of several like boxes that each react to a click or have both text and controls.
 * @param {Element} element
 */
function isItem(element) {
  if (element.matches(ITEMS)) return isSmall(element, ITEM_ELEMENTS);
  const listed = isAlike(element, element.previousElementSibling) || isAlike(element, element.nextElementSibling);
  if (element.localName === "p" || !listed || !isSmall(element, ITEM_ELEMENTS)) return false;
  const pointer = (/** @type {Element | null} */ part) => part !== null && getComputedStyle(part).cursor === "pointer";
  if (clickability(element, pointer(element) && !pointer(element.parentElement)) === "area") return true;
  const controls = [...element.querySelectorAll(CONTROL_SELECTOR)];
  const length = (/** @type {Element} */ part) => part.textContent?.replace(/\s+/g, "").length ?? 0;
  return controls.length > 0 && length(element) > controls.reduce((sum, control) => sum + length(control), 0);
}
