// Charts, maps and schemes in SVG, which are told apart by eye.

import { isSmall } from "../dom/tree.js";
import { listens } from "./clickable.js";
import { nameOf } from "./names.js";

const MANY_SHAPES = 12;
const SHAPES_CHECKED = 100;
const SMALLEST_DRAWING = { width: 100, height: 60 };

/**
 * A chart, a map or a scheme, as against an icon or a logo.
 * @param {Element} svg
 */
export function isLargeDrawing(svg) {
  const { width, height } = svg.getBoundingClientRect();
  return (
    width >= SMALLEST_DRAWING.width &&
    height >= SMALLEST_DRAWING.height &&
    svg.firstElementChild !== null &&
    !svg.parentElement?.closest("svg")
  );
}

/** @param {Element} svg */
export function hasClickableShapes(svg) {
  return [...svg.querySelectorAll("path,rect,circle,polygon,ellipse,g")]
    .slice(0, SHAPES_CHECKED)
    .some(isClickableShape);
}

/** @param {Element} shape */
function isClickableShape(shape) {
  return (
    shape instanceof SVGElement &&
    (listens(shape) || getComputedStyle(shape).cursor === "pointer") &&
    isOneOfManyShapes(shape)
  );
}

/** @param {SVGElement} shape */
export function isOneOfManyShapes(shape) {
  const drawing = shape.ownerSVGElement;
  return drawing !== null && !isSmall(drawing, MANY_SHAPES) && !nameOf(shape, "clickable");
}
