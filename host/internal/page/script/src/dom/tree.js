// The flat tree: the DOM as it is rendered, through shadow roots and slots.

import { isClobbered, isForm, memberOf } from "./clobbered-forms.js";
import { frameIdOf } from "./frames.js";

const SHADOW_HOSTS = new Set(
  "article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span".split(" "),
);

// Only the extension's content-script world has this; elsewhere closed roots stay closed.
const openOrClosedRoot = /** @type {Partial<typeof chrome> | undefined} */ (globalThis.chrome)?.dom
  ?.openOrClosedShadowRoot;

/** @type {WeakMap<Element, ShadowRoot>} */
const knownRoots = new WeakMap();

/** @type {Set<(root: ShadowRoot) => void>} Told of each shadow root when it is first seen. */
export const shadowRootListeners = new Set();

/**
 * @param {Element} element
 * @returns {ShadowRoot | null}
 */
export function shadowOf(element) {
  const tag = element.localName;
  if (!SHADOW_HOSTS.has(tag) && (typeof tag !== "string" || !tag.includes("-"))) return null;
  const known = knownRoots.get(element);
  if (known) return known;
  const root =
    element.shadowRoot ?? (openOrClosedRoot && element instanceof HTMLElement ? openOrClosedRoot(element) : null);
  if (!root) return null;
  knownRoots.set(element, root);
  for (const listener of shadowRootListeners) listener(root);
  return root;
}

/**
 * @param {Node} node
 * @returns {Element | null}
 */
export function parentOf(node) {
  const parent = memberOf(node, "parentElement");
  if (!parent) {
    const holder = memberOf(node, "parentNode");
    return holder instanceof ShadowRoot ? holder.host : null;
  }
  if (isClobbered(parent)) return parentOf(parent);
  const root = knownRoots.get(parent) ?? parent.shadowRoot;
  if (!root) return parent;
  // assignedSlot is null under a closed root.
  const slotted = /** @type {Element | Text} */ (node);
  return (
    slotted.assignedSlot ??
    [...root.querySelectorAll("slot")].find((slot) => slot.assignedNodes().includes(node)) ??
    parent
  );
}

/**
 * @param {Element} element
 * @returns {Iterable<Node>}
 */
export function childrenOf(element) {
  if (element.localName === "slot" && element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  // An array costs far less than the live list that childNodes makes for each element.
  const children = [];
  const container = (!isForm(element) && shadowOf(element)) || element;
  for (let child = memberOf(container, "firstChild"); child; child = memberOf(child, "nextSibling"))
    children.push(child);
  return children;
}

/**
 * The node or its nearest ancestor that passes the test.
 * @param {Node | null} node
 * @param {(element: Element) => unknown} test
 */
export function closest(node, test) {
  let element = node instanceof Element ? node : node && parentOf(node);
  while (element && !test(element)) element = parentOf(element);
  return element;
}

/**
 * @param {Element} ancestor
 * @param {Node | null} node
 */
export function contains(ancestor, node) {
  return ancestor.contains(node) || closest(node, (element) => element === ancestor) !== null;
}

/**
 * The scope and every shadow root under it.
 * @param {Document | Element} scope
 */
export function rootsIn(scope) {
  /** @type {(Document | Element | ShadowRoot)[]} */
  const roots = [scope];
  const own = scope instanceof Element && shadowOf(scope);
  if (own) roots.push(own);
  for (const root of roots) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT);
    while (walker.nextNode()) {
      const shadow = shadowOf(/** @type {Element} */ (walker.currentNode));
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

/**
 * querySelectorAll through shadow roots.
 * @param {Document | Element} scope
 * @param {string} selector
 */
export function queryAll(scope, selector) {
  return rootsIn(scope).flatMap((root) => [...root.querySelectorAll(selector)]);
}

/** How many elements a page may have for each action to afford a look at all of it. */
export const SMALL_PAGE = 1500;

/**
 * Whether the element has at most that many descendants, found without counting further.
 * @param {Element} element
 * @param {number} limit
 */
export function isSmall(element, limit) {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT);
  for (let count = 0; count <= limit; count++) {
    if (!walker.nextNode()) return true;
  }
  return false;
}

/**
 * The innermost element at a viewport point.
 * @param {number} x
 * @param {number} y
 */
export function elementAt(x, y) {
  let element = document.elementFromPoint(x, y);
  while (element) {
    const inner = shadowOf(element)?.elementFromPoint(x, y);
    if (!inner || inner === element || !contains(element, inner)) break;
    element = inner;
  }
  return element;
}

/** The innermost focused element. */
export function focusedElement() {
  let element = document.activeElement;
  while (element) {
    const inner = shadowOf(element)?.activeElement;
    if (!inner) break;
    element = inner;
  }
  return element;
}

/**
 * An object or embed is a frame if it holds a document. The one that the browser makes to show a PDF does not count.
 * @param {Element} element
 */
export function isFrame(element) {
  const tag = element.localName;
  if (tag !== "object" && tag !== "embed") return tag === "iframe" || tag === "frame";
  const holdsDocument = frameIdOf(element) || (element instanceof HTMLObjectElement && element.contentWindow);
  return Boolean(holdsDocument) && document.contentType !== "application/pdf";
}

/** @param {Element} element */
export function rootOf(element) {
  return /** @type {Document | ShadowRoot} */ (element.getRootNode());
}

/**
 * Whether two elements are of one kind, as the items of a list are.
 * @param {Element} element
 * @param {Element | null} other
 */
export function isAlike(element, other) {
  return other?.localName === element.localName && other.classList[0] === element.classList[0];
}
