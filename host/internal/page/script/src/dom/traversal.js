import { isClobbered, isForm, memberOf } from "./clobbered-forms.js";
import { Failure } from "./failure.js";
import { groundOf, isIllegible, isLigature, ownGround } from "./legibility.js";
import { MarkupKind } from "./markup-kinds.js";
import { isHighSurrogate } from "./text.js";
import { parentOf, shadowOf } from "./tree.js";
import { GONE, hidesText, isRendered, SHOWN, visibilityInPage, visibilityOf } from "./visibility.js";

/**
 * One open element of a traversal.
 * @template State
 * @typedef {object} Level
 * @property {Element} element
 * @property {CSSStyleDeclaration} style
 * @property {string} display
 * @property {number} sight
 * @property {State} state what the subclass keeps for this element
 * @property {Node} container the node whose children are walked
 * @property {Node[] | null} list the children to walk, where they are not simply the container's
 * @property {number} index
 * @property {Node | null} last
 * @property {Node | null} next
 * @property {MarkupKind} kind
 * @property {string} ground the colour behind its text, once that is needed
 */

const NEVER_RENDERED = new Set("script style noscript template head title desc defs metadata symbol area".split(" "));
const OPAQUE = new Set("iframe frame canvas video audio select textarea object embed img progress meter".split(" "));
const TEXT_SLICE = 4000;

/**
 * Walks the rendered part of the flat tree in order. It keeps its own stack, so it can stop
 * anywhere, go on in a later call, and survive any depth.
 * @template State
 */
export class Traversal {
  /** @param {State} rootState the parent state of each root */
  constructor(rootState) {
    this.rootState = rootState;
    /** @type {Level<State>[]} */
    this.stack = [];
    /** @type {Text | null} A text node too long for one step. */
    this.longText = null;
    this.textOffset = 0;
    this.visited = 0;
    this.rootKind = new MarkupKind();
  }

  /**
   * Called for each rendered element. Returns its state, or null to skip its content.
   * @param {Element} _element
   * @param {CSSStyleDeclaration} _style
   * @param {string} _display
   * @param {number} _sight
   * @param {State} parent
   * @returns {State | null}
   */
  enter(_element, _style, _display, _sight, parent) {
    return parent;
  }

  /**
   * Called for legible text and for white space, with the node's data or a slice of it.
   * @param {string} _data
   * @param {Text} _node
   * @param {Level<State>} _level
   */
  text(_data, _node, _level) {}

  /**
   * Called after the content of each element for which enter returned a state.
   * @param {Level<State>} _level
   */
  leave(_level) {}

  /**
   * Called for an element that is not rendered.
   * @param {Element} _element
   */
  hidden(_element) {}

  /**
   * Lets a subclass walk only some of an element's children.
   * @param {Level<State>} _level
   * @returns {Node[] | null}
   */
  choose(_level) {
    return null;
  }

  /** @param {Element} root */
  begin(root) {
    const parent = parentOf(root);
    this.open(root, parent ? visibilityInPage(parent) : SHOWN, this.rootState);
  }

  /**
   * Walks until the root is done (true) or until stop says so (false).
   * @param {() => boolean} stop
   */
  run(stop) {
    const stack = this.stack;
    while (stack.length > 0) {
      if (stop()) return false;
      const level = stack[stack.length - 1];
      if (this.longText) {
        this.sliceText(this.longText, level);
        continue;
      }
      const node = level.next;
      if (!node) {
        stack.pop();
        this.leave(level);
        continue;
      }
      level.last = node;
      const form = isForm(node);
      if (level.list) level.next = level.list[++level.index] ?? null;
      else level.next = form ? memberOf(node, "nextSibling") : node.nextSibling;
      this.visited++;
      const type = form ? Node.ELEMENT_NODE : node.nodeType;
      if (type === Node.ELEMENT_NODE) this.open(/** @type {Element} */ (node), level.sight, level.state);
      else if (type === Node.TEXT_NODE) this.openText(/** @type {Text} */ (node), level);
    }
    return true;
  }

  /** Finds the place again after the page has had a chance to change, or fails. */
  resume() {
    for (const level of this.stack) {
      if (!level.container.isConnected) throw lostPlace();
      if (level.list || !level.last || memberOf(level.last, "nextSibling") === level.next) continue;
      const nextRemains = level.next?.parentNode === level.container;
      if (level.last.parentNode !== level.container) {
        if (level.next && !nextRemains) throw lostPlace();
        continue;
      }
      const reordered =
        nextRemains && level.next && level.last.compareDocumentPosition(level.next) & Node.DOCUMENT_POSITION_PRECEDING;
      if (reordered) throw lostPlace();
      level.next = memberOf(level.last, "nextSibling");
    }
    if (this.longText && !this.longText.isConnected) throw lostPlace();
  }

  /**
   * @param {Element} element
   * @param {number} inherited
   * @param {State} parent
   */
  open(element, inherited, parent) {
    if (isClobbered(element)) {
      this.openStandIn(element, inherited, parent);
      return;
    }
    const tag = element.localName;
    if (NEVER_RENDERED.has(tag)) return;
    const style = getComputedStyle(element);
    const display = style.display;
    const kind = (this.stack.at(-1)?.kind ?? this.rootKind).meet(element);
    const sight = inherited === GONE ? GONE : visibilityOf(element, style, display, inherited, kind.isFamiliar());
    if (sight !== inherited) kind.suspect = true;
    if (sight === GONE) {
      this.hidden(element);
      return;
    }
    const state = this.enter(element, style, display, sight, parent);
    if (state === null) return;
    const container = shadowOf(element) ?? element;
    /** @type {Level<State>} */
    const level = {
      element,
      style,
      display,
      sight,
      state,
      container,
      list: null,
      index: 0,
      last: null,
      next: null,
      kind,
      ground: "",
    };
    level.list = fixedChildren(element, tag, style, display) ?? this.choose(level);
    level.next = level.list ? (level.list[0] ?? null) : container.firstChild;
    this.stack.push(level);
  }

  /**
   * Walks a form's content under a blank element.
   * @param {Element} form
   * @param {number} sight
   * @param {State} parent
   */
  openStandIn(form, sight, parent) {
    const style = getComputedStyle(form);
    const display = style.display;
    const element = document.createElement("form");
    const state = display === "none" ? null : this.enter(element, style, display, sight, parent);
    if (state === null) return;
    const list = [...memberOf(form, "childNodes")];
    this.stack.push({
      element,
      style,
      display,
      sight,
      state,
      container: form,
      list,
      index: 0,
      last: null,
      next: list[0] ?? null,
      kind: new MarkupKind(),
      ground: "",
    });
  }

  /**
   * @param {Text} node
   * @param {Level<State>} level
   */
  openText(node, level) {
    if (level.sight !== SHOWN) return;
    const data = node.length > TEXT_SLICE ? null : node.data;
    if (data?.trim() !== "") {
      const { element, style, kind } = level;
      if (hidesText(style) && !isScaledText(element)) return;
      if (!kind.isFamiliar() && isIllegible(node, element, style, this.ground())) {
        kind.suspect = true;
        return;
      }
      // An icon that stands alone may be all that a cell says.
      if (data && isLigature(data, element) && parentOf(element)?.textContent?.trim() !== data.trim()) return;
    }
    if (data !== null) {
      this.text(data, node, level);
      return;
    }
    this.longText = node;
    this.textOffset = 0;
  }

  /** The colour behind the innermost open element. */
  ground() {
    const stack = this.stack;
    let known = stack.length - 1;
    for (; known >= 0; known--) {
      stack[known].ground ||= ownGround(stack[known].style);
      if (stack[known].ground) break;
    }
    const ground = known < 0 ? groundOf(parentOf(stack[0].element)) : stack[known].ground;
    for (let depth = known + 1; depth < stack.length; depth++) stack[depth].ground = ground;
    return ground;
  }

  /**
   * @param {Text} node
   * @param {Level<State>} level
   */
  sliceText(node, level) {
    let data = node.substringData(Math.min(this.textOffset, node.length), TEXT_SLICE);
    if (this.textOffset + data.length >= node.length) {
      this.longText = null;
    } else {
      const wordEnd = Math.max(data.lastIndexOf(" "), data.lastIndexOf("\n")) + 1;
      if (wordEnd > 0) data = data.slice(0, wordEnd);
      else if (isHighSurrogate(data.charCodeAt(data.length - 1))) data = data.slice(0, -1);
    }
    this.textOffset += data.length;
    this.text(data, node, level);
  }
}

/**
 * The rendered children of the elements that do not simply render their own.
 * @param {Element} element
 * @param {string} tag
 * @param {CSSStyleDeclaration} style
 * @param {string} display
 * @returns {Node[] | null}
 */
function fixedChildren(element, tag, style, display) {
  if (OPAQUE.has(tag)) return [];
  if (tag === "slot" && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    return assigned.length > 0 ? assigned : null;
  }
  if (tag === "details" && !element.hasAttribute("open")) {
    return [...element.querySelectorAll(":scope > summary:first-of-type")];
  }
  return display === "block" && style.contentVisibility === "hidden" ? [] : null;
}

function lostPlace() {
  return new Failure(
    "stale_ref",
    "the page changed where this cursor points, so it cannot continue. Read again without the cursor.",
  );
}

/**
 * A drawing's text has its size in the drawing's own units.
 * @param {Element} element
 */
function isScaledText(element) {
  return element instanceof SVGElement && isRendered(element) && element.getBoundingClientRect().height >= 4;
}
