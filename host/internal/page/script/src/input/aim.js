// Finds a point at which the mouse reaches an element.

import { isDrawnSelect, pressesWidget, widgetBox } from "../aria/field.js";
import { labelsOf } from "../aria/names.js";
import { CONTROL_SELECTOR, controlRole, isDisabled } from "../aria/roles.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { frameIdOf, ownerOf } from "../dom/frames.js";
import { frameMatrix, inViewport, mapPoint } from "../dom/geometry.js";
import { drawnBy } from "../dom/imagemaps.js";
import { closest, contains, elementAt, focusedElement, isFrame, parentOf } from "../dom/tree.js";
import { boxesOf, bringIntoView } from "../dom/viewport.js";
import { isEditorProxy, isPageBox, isRendered, isVisible, SHOWN, visibilityInPage } from "../dom/visibility.js";
import { controlAround, isStoodInFor, mention, repeatedChild } from "../snapshot/controls.js";
import { elementOf, idOf } from "../track/identity.js";
import { isStill } from "../track/motion.js";
import { disabledFailure } from "./disabled.js";
import { isTextField } from "./editable.js";

/** @typedef {import("../dom/geometry.js").Point} Point */

/** Where in a box to try, as shares of its width and height. The centre comes first. */
const SPOTS = [0.5, 0.25, 0.75, 0.08, 0.92].flatMap((y, _, all) => all.map((x) => [x, y]));
/** @type {ScrollLogicalPosition[]} The centre is clear of most sticky bars. */
const ALIGNMENTS = ["center", "end", "start"];
const ROWS = "tr,li,article,[role=row],[role=listitem]";
const LARGEST_MARK = 64;
const LARGEST_SCREENSHOT = 2000;

/**
 * @param {number} id
 * @param {{enabled?: boolean, scroll?: boolean}} needs scroll moves the element into view even if this frame shows it
 * @returns {Promise<{points: Point[], mention: string, scrolled: boolean, intoFrame: boolean, onCanvas: boolean}>}
 */
export async function aim(id, needs) {
  const element = elementOf(id);
  /** @param {string} why */
  const refusal = (why) => new Failure("not_actionable", `${mention(element)} ${why}`);
  const surfaces = surfacesOf(element);
  if (surfaces.length === 0) throw refusal("is not visible. Open or hover what shows it first.");
  if (needs.enabled && (isDisabled(element) || isDisabled(controlAround(element) ?? element))) {
    throw disabledFailure(element);
  }
  // A frame's own viewport says nothing of what covers it further out, so the host gets a choice.
  const wanted = window === window.top ? 1 : SPOTS.length;
  let found = needs.scroll ? null : reach(element, surfaces, wanted);
  const scrolled = !found?.points.length;
  for (const block of scrolled ? ALIGNMENTS : []) {
    bringIntoView(surfaces[0], block, "center");
    const attempt = reach(element, surfaces, wanted);
    if (attempt.points.length > 0 || !found?.cover) found = attempt;
    if (attempt.points.length > 0) break;
  }
  if (found?.points.length) {
    if (!(await isStill(drawnBy(surfaces[0]), scrolled))) throw refusal("keeps moving. Wait until it is at rest.");
    found = reach(elementOf(id), surfaces, wanted);
  }
  if (found?.points.length) {
    const intoFrame = found.points.some(isOnFrame);
    return {
      points: found.points,
      mention: mention(element),
      scrolled,
      intoFrame,
      onCanvas: isOnCanvas(found.points[0]),
    };
  }
  if (!found?.cover) throw refusal("is outside the viewport, and scrolling does not bring it in.");
  if (contains(found.cover, element))
    throw disabledFailure(element, "does not take the mouse: the page has made it inert");
  throw refusal(`is covered by ${mention(coverAround(found.cover, element))}. Close or move that first.`);
}

/**
 * The row that may show a control which is out of sight, once the mouse is over it, or else 0.
 * @param {number} id
 */
export function hoverHost(id) {
  const element = elementOf(id);
  /** @param {Element} box */
  const isParked = (box) => {
    const { right, bottom } = box.getBoundingClientRect();
    return box.checkVisibility() && (right + scrollX <= 0 || bottom + scrollY <= 0);
  };
  const unseen = surfacesOf(element).length === 0 || isParked(element);
  const row = unseen && closest(parentOf(element), (box) => box.matches(ROWS) && !isParked(box));
  return row && isVisible(row) ? idOf(row) : 0;
}

/**
 * What to point at for the element, the best first. A label only focuses a field, but does all that a checkbox does.
 * @param {Element} element
 * @returns {Element[]}
 */
function surfacesOf(element) {
  const labels = standInsOf(element).filter(isVisible);
  if (isStoodInFor(element)) return labels;
  if (!isVisible(element)) return [];
  const shown = visibilityInPage(element) === SHOWN;
  let surfaces = [repeatedChild(element) ?? element, element];
  if (isDrawnSelect(element)) surfaces = shown ? [element, widgetBox(element)] : [widgetBox(element), element];
  else if (element.matches("input[type=checkbox],input[type=radio],input[type=file]") || isEditorProxy(element)) {
    surfaces = shown ? [element, ...labels] : [...labels, element];
  } else if (!shown) surfaces.push(...labels);
  return [...new Set(surfaces)].filter((surface) => boxesOf(surface).length > 0);
}

/**
 * @param {Element} element
 * @returns {Element[]}
 */
function standInsOf(element) {
  const editor = isEditorProxy(element) ? element.parentElement?.parentElement : null;
  return editor ? [editor] : labelsOf(element);
}

/**
 * @param {Element} element
 * @param {Element[]} surfaces
 * @param {number} wanted how many points
 */
function reach(element, surfaces, wanted) {
  /** @type {Point[]} */
  const points = [];
  /** @type {Element | null} */
  let cover = null;
  /** @type {Point[]} A frame inside the element takes the press for itself, so it is the last choice. */
  const onFrames = [];
  for (const box of surfaces.flatMap(boxesOf)) {
    const left = Math.max(box.left, 0);
    const top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left;
    const height = Math.min(box.bottom, innerHeight) - top;
    if (width <= 0 || height <= 0) continue;
    for (const [across, down] of SPOTS) {
      const point = { x: left + width * across, y: top + height * down };
      const hit = elementAt(point.x, point.y);
      if (!reaches(element, hit)) cover ??= hit;
      else if (hit && isFrame(hit)) onFrames.push(point);
      else if (points.push(point) === wanted) return { points, cover };
    }
  }
  return { points: points.length > 0 ? points : onFrames, cover };
}

/** @param {Point} point */
function isOnFrame({ x, y }) {
  const hit = elementAt(x, y);
  return hit !== null && isFrame(hit);
}

/**
 * Whether a press on hit is a press on the element, and on nothing else within it.
 * @param {Element} element
 * @param {Element | null} hit
 */
export function reaches(element, hit) {
  if (!hit) return false;
  if (isDrawnSelect(element) && contains(widgetBox(element), hit)) return pressesWidget(element, hit);
  const surface = [element, ...standInsOf(element)].find((candidate) => contains(candidate, hit));
  // Text that a slot shows counts as its host's to the mouse.
  if (!surface && [...hit.childNodes].some((node) => node instanceof Text && contains(element, node))) return true;
  if (!surface) return isDecoration(element, hit) || isPaneOver(element, hit);
  // The middle of a row may be its Delete button.
  const inner = closest(hit, (part) => part === surface || controlRole(part));
  return (
    inner === surface ||
    inner === element ||
    (inner !== null && (inner === repeatedChild(surface) || onlyWraps(surface, inner)))
  );
}

/**
 * A canvas often takes the mouse through an empty, clear pane that lies over it.
 * @param {Element} canvas
 * @param {Element} hit
 */
function isPaneOver(canvas, hit) {
  if (canvas.localName !== "canvas" || controlRole(hit) || isFrame(hit) || hit.textContent?.trim()) return false;
  const near = contains(parentOf(parentOf(canvas) ?? canvas) ?? canvas, hit) && !contains(hit, canvas);
  return near && getComputedStyle(hit).backgroundColor === "rgba(0, 0, 0, 0)";
}

/** @param {Point} point */
function isOnCanvas({ x, y }) {
  const [top, ...under] = document.elementsFromPoint(x, y);
  return top?.localName === "canvas" || under.some((one) => one.localName === "canvas" && !top.textContent?.trim());
}

/**
 * @param {Element} wrapper
 * @param {Element} control
 */
function onlyWraps(wrapper, control) {
  if (controlRole(control) === "textbox" || (wrapper instanceof HTMLLabelElement && wrapper.control === control)) {
    return true;
  }
  const controls = [...wrapper.querySelectorAll(CONTROL_SELECTOR)].filter(isRendered);
  return controls.length <= 1 && (wrapper.textContent ?? "").trim() === (control.textContent ?? "").trim();
}

/**
 * A control's icon that lets the mouse through to it, or the drawing that stands for a hidden field.
 * @param {Element} element
 * @param {Element} hit
 */
function isDecoration(element, hit) {
  if (!controlRole(element)) return controlAround(element) === hit;
  const wrapper = parentOf(element);
  if (!wrapper || !element.matches("input,textarea") || !contains(wrapper, hit) || controlRole(hit)) return false;
  if (wrapper.querySelectorAll(CONTROL_SELECTOR).length > 1) return false;
  const { width, height } = hit.getBoundingClientRect();
  if (visibilityInPage(element) !== SHOWN) return true;
  if (element.matches("[type=checkbox],[type=radio]")) {
    return !hit.textContent?.trim() && Math.max(width, height) <= LARGEST_MARK;
  }
  // A placeholder that the page draws itself lies over its field, and is hardly larger.
  const field = element.getBoundingClientRect();
  return isTextField(element) && hit !== wrapper && height <= field.height + LARGEST_MARK / 2;
}

/**
 * The banner or dialog that hit is a part of.
 * @param {Element} hit
 * @param {Element} covered
 */
function coverAround(hit, covered) {
  const layer = closest(hit, (part) => /fixed|absolute|sticky/.test(getComputedStyle(part).position));
  return layer && !contains(layer, covered) ? layer : hit;
}

/**
 * Maps a frame's points into this document.
 * @param {string} frameId
 * @param {Point[]} points
 */
function fromFrame(frameId, points) {
  const matrix = frameMatrix(shownOwner(frameId));
  return points.map((point) => mapPoint(matrix, point));
}

/**
 * Maps a frame's points into this document, keeping those at which the frame is on top.
 * @param {string} frameId
 * @param {Point[]} points
 * @param {boolean} scrolled
 */
export async function throughFrame(frameId, points, scrolled) {
  const owner = shownOwner(frameId);
  // The browser routes input to another process by the last frame drawn.
  if (scrolled) await nextFrame();
  if (!(await isStill(owner, scrolled))) throw new Failure("not_actionable", `${mention(owner)} keeps moving.`);
  const mapped = fromFrame(frameId, points).filter(inViewport);
  const clear = mapped.filter(({ x, y }) => elementAt(x, y) === owner);
  if (clear.length > 0) return clear;
  const cover = mapped.length > 0 ? elementAt(mapped[0].x, mapped[0].y) : null;
  const why = cover ? `is covered by ${mention(coverAround(cover, owner))}` : "is outside the viewport";
  throw new Failure("not_actionable", `the element's frame ${why}. Close or move what is in the way.`);
}

/** @param {string} frameId */
function shownOwner(frameId) {
  const owner = ownerOf(frameId);
  if (owner && isVisible(owner)) return owner;
  throw new Failure("not_actionable", "the element's frame is not visible. Open what shows it first.");
}

/**
 * The viewport point for a pixel of the screenshot, which shrinks when the viewport is very large.
 * @param {Point} pixel
 */
export function fromScreenshot(pixel) {
  const scale = Math.max(1, innerWidth / LARGEST_SCREENSHOT, innerHeight / LARGEST_SCREENSHOT);
  const point = { x: pixel.x * scale, y: pixel.y * scale };
  if (inViewport(point)) return point;
  const size = `${Math.round(innerWidth / scale)}×${Math.round(innerHeight / scale)}`;
  throw new Failure("bad_argument", `${pixel.x},${pixel.y} is outside the ${size} viewport. Scroll, or use a target.`);
}

/**
 * What is at a point, or the frame to ask next and the point in it.
 * @param {Point} point
 */
export function atPoint(point) {
  const hit = elementAt(point.x, point.y) ?? document.documentElement;
  if (!hit) throw new Failure("not_actionable", "the frame is still empty. Wait until it has loaded.");
  const element = controlAround(hit) ?? hit;
  const found = {
    id: idOf(element),
    mention: isPageBox(element) ? "the page" : mention(element),
    onCanvas: isOnCanvas(point),
  };
  if (!isFrame(hit)) return found;
  return { ...found, frame: frameIdOf(hit), point: mapPoint(frameMatrix(hit).inverse(), point) };
}

/** The id of the child frame that has the focus, or "". */
export function focusedFrame() {
  const focused = focusedElement();
  return focused && isFrame(focused) ? frameIdOf(focused) : "";
}
