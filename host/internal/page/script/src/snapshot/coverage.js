// An outline that remembers which parts of the page it covered, so that a later one can cover the same.
import { isForm, memberOf } from "../dom/clobbered-forms.js";
import { openModal } from "../dom/modal.js";
import { childrenOf, closest, isSmall, parentOf } from "../dom/tree.js";
import { Outline } from "./outline.js";

/** @typedef {import("../dom/traversal.js").Level<import("./outline.js").Place>} Level */
/** @typedef {import("./line-cache.js").LineCache} LineCache */
/** @typedef {{root?: Element, selectorOf?: (element: Element) => string, cache?: LineCache}} Options */

export const MODAL_END = "(end of the dialog; it covers the page that follows)";
const MANY_CHILDREN = 60;
const TRAILING_OVERLAYS = 8;

export class Coverage extends Outline {
  /** @param {Options} options */
  constructor(options = {}) {
    super(options);
    /** @type {Map<Element, Set<Node>>} The children that were walked, for each element that was not walked whole. */
    this.walked = new Map();
    this.done = false;
    /** @type {Set<Node>} The changed nodes and their ancestors. */
    this.dirty = new Set();
    const modal = options.root ? null : openModal();
    const page = options.root ?? document.documentElement;
    // A frame that is not displayed has no viewport.
    this.roots = page && innerWidth > 0 ? (modal ? [modal, page] : [page]) : [];
    this.modal = modal;
    this.cache = options.cache;
    this.cache?.refresh(modal);
    /** @type {{expiry: number, from: number, partials: number}[]} For the cache, beside each level of the stack. */
    this.blocks = [];
  }

  /**
   * Takes an element's lines from the cache, if they are there.
   * @override
   * @param {Element} element
   * @param {number} inherited
   * @param {import("./outline.js").Place} parent
   */
  open(element, inherited, parent) {
    const { cache } = this;
    if (!cache) {
      super.open(element, inherited, parent);
      return;
    }
    const depth = this.stack.length;
    const above = depth > 0 ? this.blocks[depth - 1].expiry : cache.expiryAround(element);
    const expiry = cache.expiryOf(element, above);
    const standsAlone = this.isBetweenLines() && !parent.row && !parent.muted && element !== this.omitted;
    const kept = standsAlone && !parent.marks && !this.hasChanged(element) ? cache.linesOf(element, expiry) : null;
    if (kept) {
      for (const line of kept) {
        this.lines.push(line.marks ? { ...line, marks: 0 } : line);
        this.characters += line.text.length + 1;
      }
      return;
    }
    if (!isForm(element)) cache.note(element);
    this.blocks[depth] = { expiry, from: standsAlone ? this.lines.length : -1, partials: this.walked.size };
    super.open(element, inherited, parent);
  }

  /**
   * @override
   * @param {Level} level
   */
  leave(level) {
    super.leave(level);
    const block = this.blocks[this.stack.length];
    if (block && block.from >= 0 && block.partials === this.walked.size && this.isBetweenLines())
      this.cache?.keep(level.element, this.lines.slice(block.from));
  }

  isBetweenLines() {
    return this.line === null && this.prefix === "" && this.awaitsCaption === null;
  }

  /**
   * Whether the element's lines must be written anew, to be given their marks.
   * @param {Element} element
   */
  hasChanged(element) {
    return this.marks !== null && this.dirty.has(element);
  }

  /** @param {Map<Node, number>} marks the nodes that have changed */
  mark(marks) {
    this.marks = marks;
    for (const node of marks.keys()) {
      for (let link = /** @type {Node | null} */ (node); link && !this.dirty.has(link); link = parentOf(link)) {
        this.dirty.add(link);
      }
    }
  }

  /**
   * Walks on until done or until enough says so. It stops between lines.
   * @param {() => boolean} enough
   */
  advance(enough) {
    const stop = () => this.line === null && enough();
    while (this.run(stop)) {
      this.endLine();
      const root = this.roots.shift();
      if (!root) {
        this.done = true;
        return;
      }
      if (this.modal && root !== this.modal) {
        this.lines.push({ text: MODAL_END, node: this.modal, controls: [MODAL_END], marks: 0 });
        this.omitted = this.modal;
      }
      this.begin(root);
    }
  }

  /** The walked children of each element that is not yet, or will not be, walked whole. */
  partial() {
    const partial = new Map(this.walked);
    for (const level of this.stack) {
      const seen = new Set();
      for (const child of level.list ?? childrenOf(level.element)) {
        if (child === level.next || child === this.longText) break;
        seen.add(child);
      }
      partial.set(level.element, seen);
    }
    for (const root of this.roots) partial.set(root, new Set());
    return partial;
  }

  /**
   * @param {Level} level
   * @param {Node[]} children
   */
  only(level, children) {
    this.walked.set(level.element, new Set(children));
    return children;
  }
}

/**
 * Whether an outline with that partial map covered the node.
 * @param {Map<Element, Set<Node>>} partial
 * @param {Node} node
 */
export function covers(partial, node) {
  if (partial.size === 0) return true;
  for (let child = node, parent = parentOf(node); parent; child = parent, parent = parentOf(parent)) {
    if (partial.get(parent)?.has(child) === false) return false;
  }
  return true;
}

/** Covers what lies within a margin of the viewport, at a cost that does not grow with the page. */
export class NearbyCoverage extends Coverage {
  /** @param {Options & {margin: number}} options */
  constructor(options) {
    super(options);
    this.top = -options.margin;
    this.bottom = innerHeight + options.margin;
  }

  /**
   * @override
   * @param {Level} level
   */
  choose(level) {
    const { element, container } = level;
    if (level.state.row || level.display === "inline") return null;
    const box = element.getBoundingClientRect();
    const within = box.top >= this.top && box.bottom <= this.bottom;
    if (within && element.scrollHeight <= this.bottom - this.top && box.height > 0) return null;
    const children = /** @type {ParentNode} */ (container).querySelectorAll ? elementsOf(container) : [];
    const near = this.near(children);
    if (near.length === children.length) return null;
    return this.only(level, near.flatMap(withTextAround).filter(isFirstOccurrence()));
  }

  /** @param {ArrayLike<Element>} children */
  near(children) {
    /** @param {Element} child */
    const reaches = (child) => {
      const box = child.getBoundingClientRect();
      return box.height === 0 || (box.bottom > this.top && box.top < this.bottom);
    };
    if (children.length <= MANY_CHILDREN) return Array.from(children).filter(reaches);
    // Long runs of children are stacked, so a binary search finds the first.
    const flowEnd = children.length - TRAILING_OVERLAYS;
    let low = 0;
    for (let high = flowEnd; low < high; ) {
      const middle = (low + high) >> 1;
      if ((boxFrom(children, middle)?.bottom ?? this.bottom) > this.top) high = middle;
      else low = middle + 1;
    }
    const near = [];
    for (let index = 0; index < children.length; index++) {
      if (index === TRAILING_OVERLAYS) index = Math.max(index, low);
      const child = children[index];
      if (reaches(child)) near.push(child);
      else if (index >= low && index < flowEnd && child.getBoundingClientRect().top >= this.bottom) index = flowEnd - 1;
    }
    return near;
  }
}

/** @param {Node} container */
function elementsOf(container) {
  // A form's children property can be shadowed by a field of that name.
  const children = /** @type {ParentNode} */ (container).children;
  return children instanceof HTMLCollection
    ? children
    : [.../** @type {ParentNode} */ (container).querySelectorAll(":scope > *")];
}

/**
 * The box of the first child from that index on that has one.
 * @param {ArrayLike<Element>} children
 * @param {number} from
 */
function boxFrom(children, from) {
  for (let index = from; index < children.length; index++) {
    const box = children[index].getBoundingClientRect();
    if (box.height > 0) return box;
  }
  return null;
}

/**
 * @param {Element} element
 * @returns {Node[]}
 */
function withTextAround(element) {
  return [element.previousSibling, element, element.nextSibling].flatMap((node) =>
    node && (node === element || node instanceof Text) ? [node] : [],
  );
}

function isFirstOccurrence() {
  const seen = new Set();
  return (/** @type {Node} */ node) => !seen.has(node) && seen.add(node);
}

/** Covers what an earlier outline did, and whatever has changed elsewhere. */
export class RepeatCoverage extends Coverage {
  /**
   * @param {Map<Element, Set<Node>>} before the earlier coverage's partial map
   * @param {Map<Node, number>} marks the nodes that have changed since
   * @param {LineCache} [cache]
   */
  constructor(before, marks, cache) {
    super({ cache });
    this.before = before;
    this.mark(marks);
    /** @type {Set<Element>} Those that may have other children to walk, or in another order. */
    this.rearranged = new Set();
    if (before.size === 0) return;
    for (const link of this.dirty) {
      const parent = parentOf(link);
      if (parent && (marks.has(link) || !before.get(parent)?.has(link))) this.rearranged.add(parent);
    }
  }

  /**
   * @override
   * @param {Level} level
   */
  choose(level) {
    const element = level.element;
    let seen = this.before.get(element);
    if (!seen) {
      if (this.before.size === 0) return null;
      // On the way to a change in a part that was not covered, a small element is walked whole, for context.
      const onTheWay = this.dirty.has(element) && !closest(element, (link) => this.marks?.has(link));
      if (!onTheWay || level.state.row || covers(this.before, element) || isSmall(element, 40)) return null;
      seen = new Set();
    }
    if (!this.rearranged.has(element)) {
      return this.only(
        level,
        [...seen].filter((child) => memberOf(child, "parentNode") === level.container),
      );
    }
    const children = [];
    for (
      let child = level.container.firstChild;
      child;
      child = /** @type {ChildNode | null} */ (memberOf(child, "nextSibling"))
    ) {
      if (seen.has(child) || this.dirty.has(child)) children.push(child);
    }
    return this.only(level, children);
  }
}
