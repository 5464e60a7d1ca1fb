// What is on the screen now.

import { parentOf } from "../dom/tree.js";
import { overlaps, viewInside, viewOf } from "../dom/viewport.js";
import { NearbyCoverage } from "../snapshot/coverage.js";

const FEW_CHILDREN = 60;

/** Leaves out what lies outside the viewport, or outside a scrolling area or another box that clips it. */
export class ScreenCoverage extends NearbyCoverage {
  /** @param {{root?: Element, selectorOf?: (element: Element) => string}} options */
  constructor(options) {
    super({ ...options, margin: 0 });
    /** @type {WeakMap<Element, import("../dom/viewport.js").Edges>} Where each element's content can show. */
    this.views = new WeakMap();
  }

  /**
   * @override
   * @type {NearbyCoverage["enter"]}
   */
  enter(element, style, display, sight, parent) {
    // A row is shown whole or not at all.
    if (!parent.row) {
      const inFlow = !/absolute|fixed/.test(style.position);
      const view = (inFlow && this.views.get(parentOf(element) ?? element)) || viewOf(element);
      const { left, top, right, bottom } = element.getBoundingClientRect();
      const spills = style.overflow === "visible";
      const reach = {
        left,
        top,
        right: Math.max(right, spills ? left + element.scrollWidth : right),
        bottom: Math.max(bottom, spills ? top + element.scrollHeight : bottom),
      };
      if (right > left && bottom > top && !overlaps(reach, view) && !holdsPinned(element)) return null;
      this.views.set(element, viewInside(view, element, style));
    }
    return super.enter(element, style, display, sight, parent);
  }

  /**
   * @override
   * @type {NearbyCoverage["choose"]}
   */
  choose(level) {
    return level.element.childElementCount > FEW_CHILDREN ? super.choose(level) : null;
  }
}

/**
 * A header that has scrolled away may hold a bar that has not.
 * @param {Element} element
 */
function holdsPinned(element) {
  return (
    element.childElementCount <= 3 &&
    [...element.children].some((child) => getComputedStyle(child).position === "fixed")
  );
}
