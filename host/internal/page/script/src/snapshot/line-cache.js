// Keeps the lines of each block from one action to the next, so that only what may have changed is walked again.

import { listenerNews } from "../aria/clickable.js";
import { matching } from "../dom/matches.js";
import { closest, focusedElement, isSmall, parentOf, rootOf } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { finiteAnimations, subjectOf } from "../track/motion.js";
import { eventListeners, mutationListeners, observation, version } from "../track/mutations.js";

/** @typedef {{lines: import("./outline.js").Line[], time: number}} Span */

// Style rules and the likeness of items make a line depend on what stands near it.
const NEIGHBOURHOOD = { levels: 3, elements: 120 };
const MOST_TOUCHED = 200;
const MOST_ELEMENTS = 4000;
const REFERENCES = ["aria-labelledby", "aria-describedby", "aria-errormessage"];
const VISIBILITY = { visibilityProperty: true, opacityProperty: true };

export class LineCache {
  constructor() {
    /** @type {WeakMap<Element, Span>} */
    this.spans = new WeakMap();
    /** @type {WeakMap<Element, number>} When all that was known of an element's content went out of date. */
    this.expired = new WeakMap();
    /** @type {Map<Element, string | boolean>} Of each element that was walked, what can change with no mutation. */
    this.states = new Map();
    /** @type {Set<Node>} */
    this.touched = new Set();
    /** @type {Set<Node>} Those that lost a child. */
    this.thinned = new Set();
    /** @type {(Node | null | undefined)[]} What had the focus or the mouse, or was moving. */
    this.restless = [];
    /** @type {Node | null} */
    this.hovered = null;
    /** @type {unknown[]} */
    this.setting = [];
    this.time = 0;
    /** The page's version at the last refresh. */
    this.version = -1;
    this.wasMoving = false;
    /** Whether anything has scrolled since this was last unset. */
    this.scrolled = false;
    mutationListeners.add((mutations) => {
      for (const { node, kind, place } of mutations) {
        if (kind !== "removed") this.touch(node);
        else if (this.thinned.size <= MOST_TOUCHED) this.thinned.add(place);
      }
      if (mutations.some(({ kind, node }) => kind === "removed" && node instanceof Element)) this.release();
    });
    eventListeners.add((event) => {
      if (event.type === "scroll") this.scrolled = true;
      else if (event.target instanceof Node) this.touch(event.target);
    });
  }

  /** @param {Node} node it may look different */
  touch(node) {
    if (this.touched.size <= MOST_TOUCHED) this.touched.add(node);
  }

  /** Lets go of what has left the page. */
  release() {
    for (const nodes of [this.touched, this.thinned]) {
      // A full set stands for more nodes than it holds.
      if (nodes.size > MOST_TOUCHED) this.clear();
      for (const node of nodes) if (!node.isConnected) nodes.delete(node);
    }
  }

  clear() {
    this.spans = new WeakMap();
    this.states.clear();
  }

  /** Whether the last walk still holds, as far as can be told without looking at styles. */
  isFresh() {
    if (version() !== this.version || differ(settingOfPage(), this.setting.slice(1))) return false;
    // An animation that a script started ends without any event.
    if (this.wasMoving || finiteAnimations(true).length > 0) return false;
    for (const [element, state] of this.states) {
      if (typeof state === "string" && stateOf(element) !== state) return false;
    }
    return true;
  }

  /**
   * Drops what is out of date. It comes before each walk.
   * @param {Element | null} modal
   */
  refresh(modal) {
    this.version = version();
    this.time++;
    const setting = [modal, ...settingOfPage()];
    const moving = finiteAnimations(true).map(subjectOf);
    this.wasMoving = moving.length > 0;
    const restless = [this.hovered, focusedElement() === document.body ? null : focusedElement(), ...moving];
    for (const node of [...this.restless, ...restless]) if (node) this.touch(node);
    for (const [element, state] of this.states) {
      if (!element.isConnected) this.states.delete(element);
      else if (stateOf(element) !== state) this.touch(element);
    }
    const tooMany = Math.max(this.touched.size, this.thinned.size) > MOST_TOUCHED || this.states.size > MOST_ELEMENTS;
    if (tooMany || differ(setting, this.setting)) {
      this.clear();
    } else {
      for (const node of this.thinned) this.expire(node, false);
      for (const node of this.touched) this.expire(node, true);
    }
    this.touched.clear();
    this.thinned.clear();
    this.setting = setting;
    this.restless = restless;
  }

  /**
   * @param {Node} node
   * @param {boolean} whole its content has to be walked again, however large it is
   */
  expire(node, whole) {
    const element = closest(node instanceof ShadowRoot ? node.host : node, () => true);
    if (!element?.isConnected) return;
    if (element.matches("style,link")) this.clear();
    if (whole && element === node) this.expired.set(element, this.time);
    let level = 0;
    for (let link = /** @type {Element | null} */ (element); link; link = parentOf(link), level++) {
      this.spans.delete(link);
      if (level > NEIGHBOURHOOD.levels) continue;
      if (isPageBox(link) || !isSmall(link, NEIGHBOURHOOD.elements)) {
        level = NEIGHBOURHOOD.levels;
        continue;
      }
      this.expired.set(link, this.time);
      for (const control of controlsNamedBy(link)) this.touched.add(control);
    }
  }

  /**
   * @param {Element} element
   * @param {number} inherited when the content of its ancestors expired
   */
  expiryOf(element, inherited) {
    return Math.max(inherited, this.expired.get(element) ?? 0);
  }

  /** @param {Element} root where a walk begins */
  expiryAround(root) {
    let expiry = 0;
    for (let link = parentOf(root); link; link = parentOf(link)) expiry = this.expiryOf(link, expiry);
    return expiry;
  }

  /**
   * @param {Element} element
   * @param {number} expiry
   */
  linesOf(element, expiry) {
    const span = this.spans.get(element);
    return span && span.time >= expiry ? span.lines : null;
  }

  /** @param {Element} element it is about to be walked */
  note(element) {
    this.spans.delete(element);
    this.states.set(element, stateOf(element));
  }

  /**
   * @param {Element} element
   * @param {import("./outline.js").Line[]} lines
   */
  keep(element, lines) {
    this.spans.set(element, { lines, time: this.time });
  }
}

/** What any line may depend on. */
function settingOfPage() {
  return [observation.count, listenerNews.count, location.href, innerWidth, innerHeight, document.styleSheets.length];
}

/**
 * @param {unknown[]} one
 * @param {unknown[]} other
 */
function differ(one, other) {
  return one.some((part, index) => part !== other[index]);
}

/**
 * A style rule can show or hide an element anywhere, and a script can set a field.
 * @param {Element} element
 */
function stateOf(element) {
  const visible = element.checkVisibility(VISIBILITY);
  const tag = element.localName;
  if (tag !== "input" && tag !== "textarea" && tag !== "select") return visible;
  const field = /** @type {HTMLInputElement} */ (element);
  const complaint = field.validationMessage && field.validationMessage + field.matches(":user-invalid");
  const chosen = element instanceof HTMLSelectElement ? [...element.selectedOptions].map(({ index }) => index) : "";
  return [visible, field.value, field.checked, field.indeterminate, chosen, complaint].join();
}

/** @param {Element} element */
function controlsNamedBy(element) {
  if (element instanceof HTMLLabelElement && element.control) return [element.control];
  if (!element.id || typeof element.id !== "string") return [];
  return matching(rootOf(element), REFERENCES.map((name) => `[${name}]`).join()).filter((control) =>
    REFERENCES.some((name) => control.getAttribute(name)?.split(" ").includes(element.id)),
  );
}
