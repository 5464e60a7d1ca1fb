// Finds the area that a scroll is meant for, and tells where it ended.
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { frameIdOf } from "../dom/frames.js";
import { inViewport } from "../dom/geometry.js";
import { drawnBy } from "../dom/imagemaps.js";
import { openModal } from "../dom/modal.js";
import { closest, contains, elementAt, isFrame, isSmall, queryAll } from "../dom/tree.js";
import { boxesOf, bringIntoView, isInViewport } from "../dom/viewport.js";
import { isPageBox, isRendered } from "../dom/visibility.js";
import { mention, surfaceOf } from "../snapshot/controls.js";
import { elementOf } from "../track/identity.js";

/** @typedef {import("../dom/geometry.js").Point} Point */

const SHARES = [0.5, 0.3, 0.7, 0.1, 0.9, 0.01, 0.97];
// A wheel over these does something else, or happens in another document.
const TAKES_WHEEL = "iframe,frame,embed,object,canvas,select,input[type=number]";
// A wheel over these may change their value.
const STEPS_ON_WHEEL = "select,input[type=number],input[type=range],[role=slider],[role=spinbutton]";
const SMALLEST_SHEET_PX = 150;
const FRAMES_TO_START = 4;
const FRAMES_TO_END = 60;

/** @type {{area: Element, delta: Point, from: Point, wheel: Event | null} | null} */
let current = null;

/** @type {(() => string) | null} */
let account = null;

function page() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * @param {Element} element
 * @param {Point} delta
 */
function scrollsAlong(element, delta) {
  const room = roomIn(element);
  if (!((delta.x && room.x > 1) || (delta.y && room.y > 1))) return false;
  const style = getComputedStyle(element);
  const overflow = delta.y && room.y > 1 ? style.overflowY : style.overflowX;
  if (element !== page()) return /auto|scroll/.test(overflow) && (!isPageBox(element) || rootOverflow() !== "visible");
  const source = rootOverflow() === "visible" && document.body ? getComputedStyle(document.body) : style;
  return !/hidden|clip/.test(delta.y ? source.overflowY : source.overflowX);
}

/** While this is "visible", the body's overflow is the viewport's. */
function rootOverflow() {
  return getComputedStyle(document.documentElement).overflow;
}

/** @param {Element} area */
function roomIn(area) {
  return { x: area.scrollWidth - area.clientWidth, y: area.scrollHeight - area.clientHeight };
}

/** @param {Element} area */
function positionOf(area) {
  return { x: area.scrollLeft, y: area.scrollTop };
}

/**
 * @param {Element | null} element
 * @param {Point} delta
 */
function areaAround(element, delta) {
  return closest(element, (part) => scrollsAlong(part, delta)) ?? page();
}

/**
 * Points of the element's part of the viewport, the centre first, with what is at each.
 * @param {Element} element
 */
function samples(element) {
  const box = isPageBox(element) ? new DOMRect(0, 0, innerWidth, innerHeight) : element.getBoundingClientRect();
  const left = Math.max(box.left, 0);
  const top = Math.max(box.top, 0);
  const width = Math.min(box.right, innerWidth) - left;
  const height = Math.min(box.bottom, innerHeight) - top;
  return SHARES.flatMap((down) => SHARES.map((across) => ({ x: left + width * across, y: top + height * down })))
    .filter((point) => width > 0 && height > 0 && inViewport(point))
    .map((point) => ({ point, hit: elementAt(point.x, point.y) ?? page() }));
}

/**
 * With no place given: the page, or where that does not scroll, whatever fills most of it.
 * @param {Point} delta
 */
function mainArea(delta) {
  const modal = openModal();
  if (!modal && scrollsAlong(page(), delta)) return page();
  const areas = samples(modal ?? page())
    .map(({ hit }) => (isFrame(hit) ? hit : areaAround(hit, delta)))
    .filter((area) => area !== page());
  const [most] = [...Map.groupBy(areas, (area) => area).values()].sort((a, b) => b.length - a.length);
  return most?.[0] ?? page();
}

/**
 * A panel's ref often names the box around the part that scrolls.
 * @param {Element} target
 * @param {Point} delta
 */
function areaOf(target, delta) {
  if (isFrame(target) || scrollsAlong(target, delta)) return target;
  const inner = isSmall(target, 5000) ? queryAll(target, "*").filter((part) => scrollsAlong(part, delta)) : [];
  const filling = inner.find(
    (part) => part.clientHeight > target.clientHeight / 2 && part.clientWidth > target.clientWidth / 2,
  );
  return filling ?? areaAround(target, delta);
}

/**
 * Chooses the area, and returns the points at which a wheel would turn it, or the frame to ask instead.
 * @param {number} id the target or what is at the agent's point, or 0
 * @param {boolean} byPoint
 * @param {Point} delta
 * @param {boolean} readOnly
 * @returns {{frame?: string, points?: Point[], noWheel?: boolean}}
 */
export function aim(id, byPoint, delta, readOnly) {
  account = null;
  const target = id ? elementOf(id) : null;
  const area = !target ? mainArea(delta) : byPoint ? areaAround(target, delta) : areaOf(target, delta);
  if (isFrame(area)) return { frame: frameIdOf(area) };
  // A map or a sheet on a canvas has no scrolling of its own to find.
  const drawn = target !== null && (area === page() || target.localName === "canvas");
  const subject = drawn ? target : area;
  if (!byPoint && samples(subject).length === 0) subject.scrollIntoView({ block: "nearest", behavior: "instant" });
  current = { area, delta, from: positionOf(area), wheel: null };
  addEventListener("wheel", noteWheel, { capture: true, passive: true, once: true });
  /** @param {Element} hit */
  const mayWheel = (hit) =>
    !closest(hit, (part) => part.matches(STEPS_ON_WHEEL)) && (!readOnly || movesOnlyByWheel(hit, subject, area, delta));
  const points = samples(subject)
    .filter(({ hit }) => mayWheel(hit))
    .filter(({ hit }) => areaAround(hit, delta) === area && (!drawn || contains(subject, hit)))
    .filter(
      ({ hit }) => !hit.matches(TAKES_WHEEL) || (hit.localName === "canvas" && (drawn || !scrollsAlong(area, delta))),
    )
    .map(({ point }) => point);
  // At its end an area passes the wheel on to the page.
  const atEnd = area !== page() && !drawn && !canMove(area, delta);
  return { points, noWheel: atEnd || (byPoint && target !== null && !mayWheel(target)) };
}

/**
 * A page may take a wheel for a change of a value, so read-only mode turns one only over a sheet or a map.
 * @param {Element} hit
 * @param {Element} subject
 * @param {Element} area
 * @param {Point} delta
 */
function movesOnlyByWheel(hit, subject, area, delta) {
  const isCanvas = hit.localName === "canvas";
  const large = (isCanvas ? hit : subject).getBoundingClientRect().height >= SMALLEST_SHEET_PX;
  return large && (isCanvas || (!scrollsAlong(area, delta) && !subject.querySelector(`input,${STEPS_ON_WHEEL}`)));
}

/** @param {Event} event */
function noteWheel(event) {
  if (current) current.wheel = event;
}

/**
 * @param {Element} area
 * @param {Point} delta
 */
function canMove(area, delta) {
  const { x, y } = progressOf(area);
  const room = roomIn(area);
  /** @type {(by: number, at: number, limit: number) => boolean} */
  const along = (by, at, limit) => (by > 0 && at < limit - 1) || (by < 0 && at > 0);
  return along(delta.x, x, room.x) || along(delta.y, y, room.y);
}

/**
 * The distance from the top and the left. A chat that grows upwards and right-to-left text count from the other side.
 * @param {Element} area
 */
function progressOf(area) {
  const { direction, flexDirection, display } = getComputedStyle(area);
  const room = roomIn(area);
  const upwards = area !== page() && display.endsWith("flex") && flexDirection === "column-reverse";
  return { x: area.scrollLeft + (direction === "rtl" ? room.x : 0), y: area.scrollTop + (upwards ? room.y : 0) };
}

/**
 * Waits for the area to stop, moving it by script if no wheel has, and says where it is.
 * @param {boolean} wheeled
 */
export async function finish(wheeled) {
  if (!current) return "";
  const scroll = current;
  const { area, delta, from } = scroll;
  /** @param {Point} since */
  const moved = (since) => area.scrollLeft !== since.x || area.scrollTop !== since.y;
  const taken = () => scroll.wheel?.defaultPrevented;
  for (let frame = 0; wheeled && frame < FRAMES_TO_START && !moved(from) && !taken(); frame++) await nextFrame();
  if (!moved(from) && !taken() && scrollsAlong(area, delta))
    area.scrollBy({ left: delta.x, top: delta.y, behavior: "instant" });
  for (let frame = 0, last = from; frame < FRAMES_TO_END && moved(last); frame++) {
    last = positionOf(area);
    await nextFrame();
  }
  removeEventListener("wheel", noteWheel, true);
  current = null;
  if (!moved(from) && taken()) return "turned the wheel, which the page handled itself";
  if (!moved(from) && !scrollsAlong(area, delta))
    return `${wheeled ? "turned the wheel, but" : "did not move:"} nothing there scrolls that way`;
  const verb = moved(from) ? "scrolled" : "did not move";
  account = () => (area.isConnected ? `${verb} ${whereIs(area, delta)}` : "");
  return account();
}

/** What finish said, with the position as it is now, or "". */
export function retell() {
  const text = account?.() ?? "";
  account = null;
  return text;
}

/**
 * @param {Element} area
 * @param {Point} delta
 */
function whereIs(area, delta) {
  const at = progressOf(area);
  const room = roomIn(area);
  const axes = /** @type {const} */ (["x", "y"]).filter((axis) => delta[axis] !== 0);
  const places = axes.map((axis) => {
    const edge = at[axis] >= room[axis] - 1 ? " (the end)" : at[axis] < 1 ? " (the start)" : "";
    return `${axis}=${Math.round(at[axis])} of ${room[axis]}${edge}`;
  });
  const name = area !== page() ? mention(area) : window === window.top ? "the page" : "the frame";
  return `${name}: ${places.join(", ")}`;
}

/** @param {number} id */
export function reveal(id) {
  account = null;
  const element = elementOf(id);
  const shown = surfaceOf(element);
  const tall = (boxesOf(shown)[0]?.height ?? 0) > innerHeight;
  bringIntoView(shown, tall ? "start" : "center", "nearest");
  if (!isRendered(shown) || !isInViewport(shown)) {
    const why = "is hidden, or where scrolling does not bring it in. Open or hover what shows it first.";
    throw new Failure("not_actionable", `${mention(element)} ${why}`);
  }
  const vertical = { x: 0, y: 1 };
  return `scrolled to ${mention(element)}; ${whereIs(areaAround(drawnBy(shown).parentElement, vertical), vertical)}`;
}
