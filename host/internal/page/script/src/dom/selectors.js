// CSS selectors for controls. " >>> " steps from a shadow host into its root.

import { isClobbered, memberOf } from "./clobbered-forms.js";
import { Failure } from "./failure.js";
import { queryAll, rootOf, shadowOf } from "./tree.js";

/** @type {Map<Node, {positions: Map<Element, number>, tags: Map<string, number>}>} By parent; valid until the running script returns. */
const families = new Map();

/**
 * A selector that matches this element alone in its document.
 * @param {Element} element
 * @returns {string}
 */
export function selectorOf(element) {
  const root = rootOf(element);
  const steps = [];
  for (let step = /** @type {Element | null} */ (element); step; step = memberOf(step, "parentElement")) {
    const own = (isClobbered(step) ? [] : ownSelectors(step)).find(
      (selector) => root.querySelectorAll(selector).length === 1,
    );
    steps.unshift(own ?? positionOf(step));
    if (own) break;
    if (step.parentNode instanceof ShadowRoot) steps.unshift(":host");
  }
  const path = steps.join(">");
  return root instanceof ShadowRoot ? `${selectorOf(root.host)} >>> ${path}` : path;
}

/** @param {Element} element */
function ownSelectors(element) {
  const id = element.getAttribute("id");
  const name = element.getAttribute("name");
  const selectors = id ? [`#${CSS.escape(id)}`] : [];
  if (name) selectors.push(`${CSS.escape(element.localName)}[name=${CSS.escape(name)}]`);
  if (element === document.body) selectors.push(element.matches(":read-write") ? "body:read-write" : "body");
  return selectors;
}

/** @param {Element} element */
function positionOf(element) {
  const tag = CSS.escape(memberOf(element, "localName"));
  const parent = /** @type {ParentNode} */ (memberOf(element, "parentNode"));
  let family = families.get(parent);
  if (!family) {
    if (families.size === 0) queueMicrotask(() => families.clear());
    family = { positions: new Map(), tags: new Map() };
    for (let child = memberOf(parent, "firstElementChild"); child; child = memberOf(child, "nextElementSibling")) {
      family.positions.set(child, family.positions.size + 1);
      const kind = memberOf(child, "localName");
      family.tags.set(kind, (family.tags.get(kind) ?? 0) + 1);
    }
    families.set(parent, family);
  }
  return family.tags.get(memberOf(element, "localName")) === 1
    ? tag
    : `${tag}:nth-child(${family.positions.get(element)})`;
}

/**
 * All elements that match, in any shadow root.
 * @param {string} selector
 */
export function select(selector) {
  const [first, ...inner] = selector.split(" >>> ");
  try {
    let found = queryAll(document, first);
    for (const step of inner) found = found.flatMap((host) => [...(shadowOf(host)?.querySelectorAll(step) ?? [])]);
    return found;
  } catch {
    throw new Failure(
      "bad_argument",
      `${JSON.stringify(selector)} is not a ref, text=… or a valid CSS selector. To go by visible text, write text=Save.`,
    );
  }
}
