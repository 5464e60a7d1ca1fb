// Maps points between a frame's viewport and that of the document that holds it.
import { parentOf } from "./tree.js";

/** @typedef {{x: number, y: number}} Point */

/**
 * The matrix from a frame's viewport to this document's. It is exact for any 2D transform: the
 * ancestors give the rotation, skew and scale, and the bounding box gives the offset.
 * @param {Element} owner
 */
export function frameMatrix(owner) {
  let linear = new DOMMatrix().scale(owner.currentCSSZoom ?? 1);
  for (let element = /** @type {Element | null} */ (owner); element; element = parentOf(element)) {
    linear = linearPart(getComputedStyle(element)).multiply(linear);
  }
  const { offsetWidth: width, offsetHeight: height } = /** @type {HTMLElement} */ (owner);
  const corners = [
    { x: 0, y: 0 },
    { x: width, y: 0 },
    { x: 0, y: height },
    { x: width, y: height },
  ].map((corner) => linear.transformPoint(corner));
  const box = owner.getBoundingClientRect();
  const style = getComputedStyle(owner);
  return new DOMMatrix()
    .translate(box.left - Math.min(...corners.map(({ x }) => x)), box.top - Math.min(...corners.map(({ y }) => y)))
    .multiply(linear)
    .translate(
      owner.clientLeft + Number.parseFloat(style.paddingLeft),
      owner.clientTop + Number.parseFloat(style.paddingTop),
    );
}

/** @param {CSSStyleDeclaration} style */
function linearPart(style) {
  const parts = [];
  if (/^[\d.-]+deg$/.test(style.rotate)) parts.push(`rotate(${style.rotate})`);
  if (style.scale !== "none") parts.push(`scale(${style.scale.split(" ").slice(0, 2).join(",")})`);
  if (style.transform !== "none") parts.push(style.transform);
  const { a, b, c, d } = new DOMMatrix(parts.join(" "));
  return new DOMMatrix([a, b, c, d, 0, 0]);
}

/**
 * @param {DOMMatrix} matrix
 * @param {Point} point
 * @returns {Point}
 */
export function mapPoint(matrix, point) {
  const { x, y } = matrix.transformPoint(point);
  return { x, y };
}

/** @param {Point} point */
export function inViewport({ x, y }) {
  return x >= 0 && y >= 0 && x < innerWidth && y < innerHeight;
}
