// Finds what a text= or CSS target names in this document.
import { nextFrame } from "./clock.js";
import { controlAround, isStoodInFor, mention } from "./controls.js";
import { ownerOf } from "./frames.js";
import { elementOf, idOf } from "./identity.js";
import { openModal } from "./modal.js";
import { nextChange, version } from "./mutations.js";
import { nameOf } from "./names.js";
import { controlRole, NAMED_BY_CONTENT } from "./roles.js";
import { printAround } from "./rows.js";
import { select } from "./selectors.js";
import { CLIPPED, isRendered, isVisible, SHOWN, sightInPage } from "./sight.js";
import { fold, quote, tidy } from "./text.js";
import { closest, contains, parentOf, rootsIn } from "./tree.js";

const LISTED = 5;
const CHECKED = 200;
const NAMED_BY_ATTRIBUTE = "[aria-label],[aria-labelledby],[title],[placeholder],[alt],input";

/**
 * @param {string} target
 * @param {boolean} hiddenFiles a hidden file input counts
 */
export function search(target, hiddenFiles) {
  const seen = version();
  const byText = target.startsWith("text=");
  const candidates = byText ? withText(target.slice("text=".length)) : select(target);
  /** @type {Element[]} */
  let matches = [];
  for (const element of candidates) {
    if (isVisible(element) || isStoodInFor(element) || (hiddenFiles && element.matches("input[type=file]"))) {
      matches.push(element);
    }
    if (matches.length === CHECKED) break;
  }
  if (matches.length > 1) matches = distinct(matches, byText);
  return {
    version: seen,
    count: matches.length,
    hidden: matches.length === 0 ? candidates.length : 0,
    matches: matches
      .slice(0, LISTED)
      .map((element) => ({ id: idOf(element), mention: mention(element) + rowOf(element) })),
  };
}

/**
 * What tells one row's Delete from another's.
 * @param {Element} element
 */
function rowOf(element) {
  const own = tidy(element.textContent);
  const others = printAround(element)?.texts.filter((text) => !own.includes(tidy(text))) ?? [];
  return others.length > 0 ? ` beside ${quote(tidy(others.join(" ")), 80)}` : "";
}

/**
 * A label and its field count as one, and so do a wrapper and what it wraps. What a modal
 * covers gives way to what is in it.
 * @param {Element[]} matches
 * @param {boolean} byText
 */
function distinct(matches, byText) {
  const modal = byText ? openModal() : null;
  const inModal = modal ? matches.filter((element) => contains(modal, element)) : [];
  const open = inModal.length > 0 ? inModal : matches;
  return open.filter((element) => {
    if (controlRole(element)) return true;
    const control = controlAround(element);
    if (control && open.includes(control)) return false;
    return !byText || !open.some((other) => other !== element && contains(element, other));
  });
}

/** @param {string} text */
function withText(text) {
  const wanted = fold(text);
  const found = namedOrSaying(wanted);
  const unquoted = /^(["']).+\1$/.test(wanted) ? wanted.slice(1, -1) : "";
  return found.length === 0 && unquoted ? namedOrSaying(unquoted) : found;
}

/** @param {string} wanted */
function namedOrSaying(wanted) {
  const squeezed = squeeze(wanted);
  const start = startPattern(squeezed);
  /** @type {Set<Element>} */
  const found = new Set();
  for (const root of rootsIn(document)) {
    for (const element of root.querySelectorAll(NAMED_BY_ATTRIBUTE)) {
      const texts = [nameOf(element, controlRole(element)), element.getAttribute("placeholder")];
      if (texts.some((name) => name && squeeze(fold(name)) === squeezed)) found.add(partOfControl(element));
    }
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = /** @type {Text} */ (walker.currentNode);
      if (node.length > wanted.length + 500 || !start.test(node.data)) continue;
      const own = squeeze(fold(node.data));
      const speaker = own && squeezed.startsWith(own) ? elementSaying(node, own, squeezed) : null;
      if (speaker) found.add(partOfControl(speaker));
    }
  }
  return [...found];
}

/** @param {string} text */
function squeeze(text) {
  return text.replaceAll(" ", "");
}

/**
 * A quick test that spares most text nodes the folding.
 * @param {string} squeezed
 */
function startPattern(squeezed) {
  const first = [...squeezed][0] ?? "";
  if (!/[\p{L}\p{N}]/u.test(first)) return /\S/;
  const forms = new Set([first, first.normalize("NFD")[0], first === "е" ? "ё" : first]);
  return new RegExp(`^[^\\p{L}\\p{N}]*[${[...forms].join("")}]`, "iu");
}

/**
 * The innermost element whose whole text, beginning with this node, is the one wanted.
 * @param {Text} node
 * @param {string} own the node's text
 * @param {string} squeezed
 */
function elementSaying(node, own, squeezed) {
  const parent = parentOf(node);
  if (!parent || /^(script|style|title|option|textarea)$/.test(parent.localName)) return null;
  let speaker = own === squeezed && isWholeLabel(node) ? parent : null;
  for (let element = /** @type {Element | null} */ (parent); element && !speaker; element = parentOf(element)) {
    const role = controlRole(element);
    const text = squeeze(fold(NAMED_BY_CONTENT.has(role) ? nameOf(element, role) : shownText(element)));
    if (text === squeezed || (role && squeeze(fold(shownText(element))) === squeezed)) speaker = element;
    else if (text.length >= squeezed.length) return null;
  }
  if (!speaker || !isRendered(speaker)) return speaker && partOfControl(speaker) === speaker ? speaker : null;
  // Screen-reader text names its control, but is nothing to click by itself.
  const sight = sightInPage(speaker);
  return sight === SHOWN || (sight < CLIPPED && controlAround(speaker)) ? speaker : null;
}

/**
 * Whether the node is all of its element's own text, with at most a badge, an icon or a field beside it.
 * @param {Text} node
 */
function isWholeLabel(node) {
  return [...(node.parentNode?.childNodes ?? [])].every(
    (sibling) => sibling === node || !(sibling instanceof Text) || !sibling.data.trim(),
  );
}

/** @param {Element} element */
function shownText(element) {
  return element instanceof HTMLElement ? element.innerText : element.textContent;
}

/**
 * The control whose name or label the element is, else the element.
 * @param {Element} element
 */
function partOfControl(element) {
  const control = controlAround(element);
  if (!control) return element;
  const label = closest(element, (ancestor) => ancestor instanceof HTMLLabelElement);
  if (label && !control.contains(element)) return isRendered(control) || isStoodInFor(control) ? control : element;
  return NAMED_BY_CONTENT.has(controlRole(control)) ? control : element;
}

/** @param {string} frameId */
export function showsFrame(frameId) {
  const owner = ownerOf(frameId);
  return owner !== null && isVisible(owner);
}

/** @param {number} id */
export function describe(id) {
  const element = elementOf(id);
  return { mention: mention(element), visible: isVisible(element) || isStoodInFor(element), version: version() };
}

/**
 * Resolves a frame after the next change, or after that long.
 * @param {number} ms
 */
export async function awaitChange(ms) {
  await nextChange(version(), ms);
  await nextFrame();
}
