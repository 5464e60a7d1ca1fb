// A scrolling area that is wound from end to end and then put back.
import { nextFrame } from "../dom/clock.js";
import { closest, isFrame, isSmall, parentOf, queryAll } from "../dom/tree.js";
import { canvasAround } from "../table/parts.js";

const SLACK = 2;
const CANVAS_WRAPPERS = 5;

/**
 * @param {Element} element
 * @param {"x" | "y"} axis
 */
function overflows(element, axis) {
  if (!isSmall(element, 0) && element !== document.documentElement) {
    const excess =
      axis === "y" ? element.scrollHeight - element.clientHeight : element.scrollWidth - element.clientWidth;
    if (excess <= SLACK || element.clientHeight === 0) return false;
    const style = getComputedStyle(element);
    const overflow = axis === "y" ? style.overflowY : style.overflowX;
    // A page that draws its own scroll bars hides the overflow, and still scrolls.
    return overflow === "auto" || overflow === "scroll" || (overflow === "hidden" && excess > 2 * element.clientHeight);
  }
  return false;
}

/** @param {Element} element */
function areaOf(element) {
  return element.clientWidth * element.clientHeight;
}

/** @param {Element} element */
function isScroller(element) {
  // The body's overflow belongs to the viewport, unless the root element has its own.
  if (element === document.body && getComputedStyle(document.documentElement).overflowY === "visible") return false;
  return overflows(element, "y");
}

function pageScroller() {
  return document.scrollingElement ?? document.documentElement;
}

/**
 * The area that scrolls most of root's content: one inside it, or else the one around it.
 * @param {Element} root
 */
function scrollerFor(root) {
  if (isScroller(root)) return root;
  const canvas = canvasAround(root);
  if (canvas) return scrollerOver(canvas) ?? pageScroller();
  const around = closest(root, isScroller) ?? pageScroller();
  const inner = queryAll(root, "*")
    .filter(isScroller)
    .sort((a, b) => areaOf(b) * b.scrollHeight - areaOf(a) * a.scrollHeight)[0];
  if (!inner) return around;
  const fits = root.getBoundingClientRect().height <= around.clientHeight + inner.clientHeight;
  return fits || inner.scrollHeight > root.scrollHeight ? inner : around;
}

/**
 * A grid on a canvas lays an empty area over it, and draws by where that is scrolled to.
 * @param {Element} canvas
 */
function scrollerOver(canvas) {
  const picture = canvas.getBoundingClientRect();
  const covers = (/** @type {Element} */ area) => {
    const box = area.getBoundingClientRect();
    return (
      Math.abs(box.top - picture.top) < picture.height / 4 && Math.abs(box.left - picture.left) < picture.width / 4
    );
  };
  for (let box = parentOf(canvas), level = 0; box && level < CANVAS_WRAPPERS; box = parentOf(box), level++) {
    const found = [box, ...box.querySelectorAll("div")].find((area) => isScroller(area) && covers(area));
    if (found) return found;
  }
  return null;
}

/**
 * The frame that fills a page which has nothing of its own to scroll.
 * @param {Element} root
 */
export function scrollingFrameOf(root) {
  if (isFrame(root)) return root;
  const page = pageScroller();
  if (scrollerFor(root) !== page || page.scrollHeight > 1.5 * page.clientHeight) return null;
  return queryAll(root, "iframe, frame").find((frame) => areaOf(frame) > areaOf(page) / 3) ?? null;
}

export class Scroller {
  /** @param {Element} root */
  constructor(root) {
    this.root = root;
    this.scroller = scrollerFor(root);
    this.isPage = this.scroller === pageScroller();
    /** @type {Element | null} What scrolls sideways, once it is needed. */
    this.sideways = null;
    /** @type {Map<Element, ScrollToOptions>} Where the person had each area. */
    this.saved = new Map();
    this.position = { top: 0, left: 0 };
    /** The least scrollTop, which is negative in a list that grows upwards. */
    this.origin = 0;
    this.movedAt = 0;
  }

  get height() {
    return this.scroller.clientHeight;
  }

  /** Where the visible part starts, in the viewport. */
  get top() {
    return this.isPage ? 0 : this.scroller.getBoundingClientRect().top + this.scroller.clientTop;
  }

  /** What to add to a viewport y to get one that scrolling does not change. */
  get offset() {
    return this.scroller.scrollTop - this.top;
  }

  get surrounds() {
    return (
      !canvasAround(this.root) &&
      this.root !== document.body &&
      this.root !== this.scroller &&
      !closest(this.scroller, (e) => e === this.root)
    );
  }

  /** Where the content ends, measured like scrollTop. */
  get end() {
    const whole = this.origin + this.scroller.scrollHeight;
    return this.surrounds ? Math.min(whole, this.root.getBoundingClientRect().bottom + this.offset) : whole;
  }

  get atEnd() {
    return this.scroller.scrollTop + this.height >= this.end - SLACK;
  }

  /** @param {import("./lists.js").Row} row */
  shows(row) {
    const top = this.scroller.scrollTop;
    return row.moves && row.top + row.height > top && row.top < top + this.height;
  }

  /** Takes the area from the person, and returns the scrollTop at which the content starts. */
  rewind() {
    this.borrow();
    this.scroller.scrollTo({ top: -this.scroller.scrollHeight, behavior: "instant" });
    this.origin = this.scroller.scrollTop;
    return this.surrounds ? this.root.getBoundingClientRect().top + this.offset : this.origin;
  }

  borrow() {
    if (this.saved.size > 0) return;
    for (let area = /** @type {Element | null} */ (this.scroller); area; area = parentOf(area)) this.save(area);
    if (this.sideways) this.save(this.sideways);
    // Lists that load on sight do so only while they are on the screen.
    if (!this.isPage) this.scroller.scrollIntoView({ block: "nearest", behavior: "instant" });
  }

  /** @param {Element} area */
  save(area) {
    if (!this.saved.has(area))
      this.saved.set(area, { top: area.scrollTop, left: area.scrollLeft, behavior: "instant" });
  }

  /**
   * Finds the area that moves a row sideways.
   * @param {Element} row
   */
  findSideways(row) {
    this.sideways ??= closest(row, (area) => overflows(area, "x"));
    if (this.sideways) this.save(this.sideways);
    return this.sideways;
  }

  /** @param {{top?: number, left?: number}} position */
  async moveTo(position) {
    this.borrow();
    Object.assign(this.position, position);
    this.movedAt = performance.now();
    this.scroller.scrollTo({ top: this.position.top, behavior: "instant" });
    this.sideways?.scrollTo({ left: this.position.left, behavior: "instant" });
    await nextFrame();
  }

  /** Goes back to where the reading was, after giveBack. */
  async takeAgain() {
    if (this.saved.size > 0) return;
    await this.moveTo({});
    await nextFrame();
  }

  async giveBack() {
    if (this.saved.size === 0) return;
    for (const [area, position] of this.saved) area.scrollTo(position);
    this.saved.clear();
    await nextFrame();
  }
}
