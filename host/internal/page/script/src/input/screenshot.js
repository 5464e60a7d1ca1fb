// Where things are, for screenshots. Boxes are in CSS pixels of this document's viewport.

import { labelsOf } from "../aria/names.js";
import { controlRole } from "../aria/roles.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { ownerOf } from "../dom/frames.js";
import { frameMatrix, inViewport, mapPoint } from "../dom/geometry.js";
import { drawnBy } from "../dom/imagemaps.js";
import { REF_CLOSE, REF_OPEN } from "../dom/markers.js";
import { closest, contains, elementAt, parentOf } from "../dom/tree.js";
import { boxOfArea, bringIntoView } from "../dom/viewport.js";
import { isPageBox, isVisible, SHOWN, visibilityInPage } from "../dom/visibility.js";
import { mention, surfaceOf } from "../snapshot/controls.js";
import { NearbyCoverage } from "../snapshot/coverage.js";
import { elementOf, liveElement } from "../track/identity.js";
import { reaches } from "./aim.js";

/** @typedef {{x: number, y: number, width: number, height: number}} Box */

const NOWHERE = { x: 0, y: 0, width: 0, height: 0 };
const REF_MARK = new RegExp(`${REF_OPEN}(\\d+)${REF_CLOSE}`);

/** @type {Map<Element, ScrollToOptions>} */
const positions = new Map();

/** @param {boolean} fullPage */
export function view(fullPage) {
  const page = document.scrollingElement ?? document.documentElement;
  const width = Math.max(page?.scrollWidth ?? 0, 1);
  const height = Math.max(page?.scrollHeight ?? 0, 1);
  const fits = width <= innerWidth && height <= innerHeight;
  const middle = fullPage && fits ? elementAt(innerWidth / 2, innerHeight / 2) : null;
  return {
    viewport: viewport(),
    page: fits ? viewport() : { x: -scrollX, y: -scrollY, width, height },
    density: devicePixelRatio,
    scrollsInside: closest(middle, (area) => clips(area) && area.scrollHeight > area.clientHeight + 4) !== null,
  };
}

function viewport() {
  return { x: 0, y: 0, width: innerWidth, height: innerHeight };
}

/** @param {Element} element */
function clips(element) {
  if (isPageBox(element)) return false;
  const style = getComputedStyle(element);
  return style.overflowY !== "visible" && style.display !== "inline" && style.display !== "contents";
}

/**
 * @param {Box} a
 * @param {Box} b
 * @returns {Box}
 */
function overlap(a, b) {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : NOWHERE;
}

/**
 * @param {Element} element
 * @returns {Box}
 */
function boxOf(element) {
  let box = boxOfArea(element) ?? element.getBoundingClientRect();
  if (box.width === 0 || box.height === 0) {
    const range = document.createRange();
    range.selectNodeContents(element);
    box = range.getBoundingClientRect();
  }
  return { x: box.x, y: box.y, width: box.width, height: box.height };
}

/**
 * The part of a box that the areas around the element do not cut off. In doubt it is not cut.
 * @param {Box} box
 * @param {Element} element
 */
function unclipped(box, element) {
  let shown = box;
  const drawn = drawnBy(element);
  let position = getComputedStyle(drawn).position;
  for (let area = parentOf(drawn); area && position !== "fixed"; area = parentOf(area)) {
    const own = getComputedStyle(area).position;
    if (position === "absolute" && own === "static") continue;
    position = own;
    if (clips(area) && !area.matches(":popover-open")) shown = overlap(shown, boxOf(area));
  }
  return shown;
}

/** @param {Element} element */
function rememberAround(element) {
  for (let area = parentOf(element); area; area = parentOf(area)) {
    positions.set(area, { top: area.scrollTop, left: area.scrollLeft, behavior: "instant" });
  }
}

/** @param {string} frameId */
export function rememberAroundFrame(frameId) {
  const owner = ownerOf(frameId);
  if (owner) rememberAround(owner);
}

export function putBack() {
  for (const [area, position] of positions) area.scrollTo(position);
  positions.clear();
}

/** @param {number} id */
export async function reveal(id) {
  const element = elementOf(id);
  const surface = surfaceOf(element);
  if (!isVisible(surface))
    throw new Failure("not_actionable", `${mention(element)} is not visible. Open what shows it first.`);
  rememberAround(drawnBy(surface));
  const before = boxOf(surface);
  const fits = before.height <= innerHeight;
  if (window !== window.top || !isWhole(overlap(unclipped(before, surface), viewport()), before)) {
    // The middle of the viewport is clear of sticky bars.
    bringIntoView(surface, fits ? "center" : "start", "nearest");
    await nextFrame();
  }
  const whole = boxOf(surface);
  const box = window === window.top ? unclipped(whole, surface) : overlap(unclipped(whole, surface), viewport());
  return { box, mention: mention(element), clipped: !isWhole(box, whole) };
}

/**
 * @param {Box} part
 * @param {Box} whole
 */
function isWhole(part, whole) {
  return part.width > whole.width - 1 && part.height > whole.height - 1;
}

/**
 * The part of a frame's box that shows in this document.
 * @param {string} frameId
 * @param {Box} box
 */
export function fromFrame(frameId, box) {
  const owner = ownerOf(frameId);
  if (!owner) throw new Failure("not_actionable", "a frame left the page. Call again.");
  if (!isVisible(owner)) return NOWHERE;
  const matrix = frameMatrix(owner);
  const corners = [box.x, box.x + box.width].flatMap((x) =>
    [box.y, box.y + box.height].map((y) => mapPoint(matrix, { x, y })),
  );
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return unclipped(overlap({ x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y }, boxOf(owner)), owner);
}

/**
 * The same, once a scroll that began in another process has arrived and been drawn.
 * @param {string} frameId
 * @param {Box} box
 */
export async function settledFromFrame(frameId, box) {
  for (let frames = 0; frames < 3; frames++) await nextFrame();
  return fromFrame(frameId, box);
}

/**
 * @param {string} frameId
 * @param {{text: string, box: Box}[]} labels
 */
export function labelsFromFrame(frameId, labels) {
  return labels.map(({ text, box }) => ({ text, box: fromFrame(frameId, box) }));
}

/**
 * The controls and frames that show in an area, or in the viewport if it is empty.
 * @param {Box} asked
 * @param {number} limit
 */
export function markers(asked, limit) {
  const area = asked.width > 0 ? asked : viewport();
  const coverage = new NearbyCoverage({ margin: 0 });
  [coverage.top, coverage.bottom] = [area.y, area.y + area.height];
  coverage.advance(() => false);
  const found = [];
  for (const line of coverage.lines) {
    for (const text of line.controls ?? []) {
      const element = liveElement(Number(REF_MARK.exec(text)?.[1]));
      if (!element || /^(scrollable|dialog|grid|treegrid|table)\b/.test(text)) continue;
      const isStoodIn = controlRole(element) && visibilityInPage(element) !== SHOWN;
      const surface = (isStoodIn && labelsOf(element).find(isVisible)) || element;
      const box = overlap(unclipped(boxOf(surface), surface), area);
      if (box === NOWHERE || isCovered(element, box)) continue;
      if (found.push({ mention: mention(element), box, frame: line.frame }) === limit) return found;
    }
  }
  return found;
}

/**
 * @param {Element} element
 * @param {Box} box
 */
function isCovered(element, box) {
  return [0.5, 0.15, 0.85].every((share) => {
    const point = { x: box.x + box.width * share, y: box.y + box.height * share };
    if (!inViewport(point)) return false;
    const hit = elementAt(point.x, point.y);
    return !(contains(element, hit) || reaches(element, hit) || (hit && contains(hit, element)));
  });
}
