// Finds what a description, a text= or a CSS target names in this document.

import { captionedBy } from "../aria/caption.js";
import { drawnSelectFor, FIELDS, isHiddenHelper } from "../aria/field.js";
import { contentText, nameOf } from "../aria/names.js";
import { controlRole, NAMED_BY_CONTENT } from "../aria/roles.js";
import { nextFrame } from "../dom/clock.js";
import { ownerOf } from "../dom/frames.js";
import { openModal } from "../dom/modal.js";
import { select } from "../dom/selectors.js";
import { fold, quote } from "../dom/text.js";
import { closest, contains, elementAt, parentOf, rootsIn } from "../dom/tree.js";
import { CLIPPED, isRendered, isVisible, SHOWN, visibilityInPage } from "../dom/visibility.js";
import { controlAround, isStoodInFor, mention, mentionWithHint } from "../snapshot/controls.js";
import { canvasAround } from "../table/parts.js";
import { isCopied } from "../table/split.js";
import { POPUP } from "../track/captions.js";
import { besideOf, elementOf, idOf } from "../track/identity.js";
import { currentMoment } from "../track/moment.js";
import { nextChange, version } from "../track/mutations.js";
import { cellNameOf, cellsNamed, hasColumn, partsOfRows, whyNoCell } from "./cells.js";
import { closedListAdvice, isAtRest, nearestTo } from "./nearest.js";
import { hasCaption, hasName, withRole } from "./roles-and-names.js";
import { boxesWith, isSaid, narrow } from "./scopes.js";
import { pendingSearches } from "./seek.js";

const LISTED = 5;
const CHECKED = 200;
const NAMED_BY_ATTRIBUTE = "[aria-label],[aria-labelledby],[title],[placeholder],[alt],input";

/**
 * @typedef {object} Described
 * @property {string} role
 * @property {string} name
 * @property {string[] | null} in
 * @property {string} [selector] stands for the role and name
 * @property {string} [cell] the column of the cell that it is in
 * @property {string} [row] "first" or "last"
 */

/**
 * @param {string | Described} target
 * @param {boolean} hiddenFiles a hidden file input counts
 */
export function search(target, hiddenFiles) {
  currentMoment();
  const text = typeof target === "string" ? /^text=(.*)/s.exec(target)?.[1] : target.name;
  let candidates;
  if (typeof target !== "string") candidates = described(target, rootsIn(document));
  else candidates = text === undefined ? select(target) : withText(text);
  const cellName = typeof target === "string" ? null : cellNameOf(target);
  const { matches, rank } = best(candidates, text, hiddenFiles);
  const unsure = typeof target !== "string" && (cellName !== null || matches.length === 0 || Boolean(target.row));
  const missing = matches.length === 0;
  const sought = typeof target === "string" ? { name: text ?? "", role: "" } : target;
  const noCell = cellName && missing && cellsNamed(cellName).length === 0 ? whyNoCell(cellName) : "";
  const advice = missing ? closedListAdvice(candidates, /^(option)?$/.test(sought.role) ? sought.name : "") : "";
  return {
    rank,
    undrawn: unsure && pendingSearches(target).length > 0,
    why: noCell || advice || (missing && typeof target !== "string" && !cellName ? absentPlace(target) : ""),
    nearest: missing && !advice ? nearestTo(sought).slice(0, LISTED).map(mentionWithHint) : [],
    misnamed: advice !== "",
    atRest: missing && isAtRest(),
    count: matches.length,
    hidden: matches.length === 0 ? candidates.length : 0,
    matches: matches.slice(0, LISTED).map((element) => ({
      id: idOf(element),
      mention: (matches.length > 1 ? mentionWithHint(element) : mention(element)) + besideOf(element),
    })),
  };
}

/**
 * @param {Described} target
 * @param {import("./scopes.js").Root[]} roots
 * @returns {Element[]}
 */
export function described(target, roots) {
  const { role, name, selector, cell, row } = target;
  const wanted = fold(name);
  const scopes = [...(target.in ?? [])];
  const cellName = cellNameOf(target);
  /** @type {Element[] | null} */
  let boxes = cellName && cellsNamed(cellName);
  // Where no column has that heading, a cell is named by its own text.
  if (cellName && !cell && (boxes?.length || row || hasColumn(cellName))) return boxes ?? [];
  if (!cell) boxes = row ? partsOfRows({ words: scopes, end: row }) : null;
  const inScope = (/** @type {Element[]} */ found) =>
    cell || row
      ? found.filter((element) => boxes?.some((box) => contains(box, element)))
      : scopes.reduceRight((left, words) => narrow(left, words, roots), found);
  if (selector) return inScope(select(selector));
  if (!role && !name && (cell || row)) return boxes ?? [];
  if (!role && !name) return inScope(boxesWith(scopes.shift() ?? "", roots));
  if (!role) {
    const saying = wanted ? namedOrSaying(wanted, roots).filter((one) => isCalled(one, wanted)) : [];
    // A field's label may end in a colon or an asterisk.
    const fields = roots.flatMap((root) => [...root.querySelectorAll(FIELDS)]);
    const named = [...new Set([...saying, ...fields.filter((one) => hasName(one, controlRole(one), wanted))])];
    return inScope(named.length > 0 ? named : fields.filter((one) => isRendered(one) && hasCaption(one, wanted)));
  }
  const all = roots.flatMap((root) => withRole(role, root));
  const named = inScope(all.filter((one) => !name || hasName(one, role, wanted)));
  if (!name || named.some(isVisible)) return named;
  const captioned = inScope(all.filter((one) => isRendered(one) && hasCaption(one, wanted)));
  if (!NAMED_BY_CONTENT.has(role) || captioned.length > 0) return [...new Set([...named, ...captioned])];
  // A person, and a row in a snapshot, call a control by the words on it and not by its label for screen readers.
  const shows = (/** @type {Element} */ one) =>
    one.hasAttribute("aria-label")
      ? fold(contentText(one)) === wanted
      : squeeze(fold(one.textContent)) === squeeze(wanted) && fold(shownText(one)) !== "";
  return [...new Set([...named, ...inScope(all.filter(shows))])];
}

/** @param {Described} target */
function absentPlace(target) {
  const words = target.in?.find((place) => !isSaid(place, rootsIn(document)));
  return words && window === window.top && window.length === 0
    ? `the page does not show ${quote(words, 80)}. It may be on another page of the list.`
    : "";
}

/**
 * The visible candidates that win. Their rank lets the host compare frames.
 * @param {Element[]} candidates
 * @param {string | undefined} text what they were found by; a selector has none, and no favourites
 * @param {boolean} hiddenFiles
 */
export function best(candidates, text, hiddenFiles) {
  /** @type {Element[]} */
  let matches = [];
  for (const element of candidates) {
    if (isCopied(element)) continue;
    if (
      isVisible(element) ||
      isPaintedCell(element) ||
      isStoodInFor(element) ||
      (hiddenFiles && element.matches("input[type=file]"))
    ) {
      matches.push(element);
    }
    // A popup is drawn last, after however long a list.
    if (matches.length === CHECKED) {
      matches.push(...candidates.slice(-LISTED * 4).filter((last) => !matches.includes(last) && isVisible(last)));
      break;
    }
  }
  if (matches.length > 1 && !matches.every(isHiddenHelper)) matches = matches.filter((one) => !isHiddenHelper(one));
  if (text === undefined || matches.length === 0) return { matches: distinct(matches, false), rank: 0 };
  const modal = matches.length > 1 || window.length > 0 ? openModal() : null;
  const wanted = fold(text);
  /** @param {Element} element */
  const rankOf = (element) => {
    const inModal = modal !== null && contains(modal, element);
    return (isInOpenPopup(element, modal) ? 4 : 0) + (inModal ? 2 : 0);
  };
  const ranks = matches.map(rankOf);
  const front = Math.max(...ranks);
  matches = distinct(
    matches.filter((_, index) => ranks[index] === front),
    true,
  );
  const exact = matches.filter((element) => isCalled(element, wanted));
  return exact.length > 0 ? { matches: exact, rank: front + 1 } : { matches, rank: front };
}

/**
 * A canvas's cell can be read and filled, though it has no box.
 * @param {Element} element
 */
function isPaintedCell(element) {
  const canvas = element.matches("td,[role=gridcell]") && canvasAround(element);
  return canvas ? isVisible(canvas) : false;
}

/**
 * Whether the element is in a menu, list or dialog that floats over the page, and over the modal if there is one.
 * @param {Element} element
 * @param {Element | null} modal
 */
function isInOpenPopup(element, modal) {
  const popup = closest(element, (box) => box.matches(POPUP));
  if (!popup || (modal && contains(popup, modal))) return false;
  // A side bar may be a fixed menu, so a popup that is not small covers nothing for certain.
  const floating = [popup, parentOf(popup), parentOf(parentOf(popup) ?? popup)].some(
    (box) =>
      box &&
      box !== modal &&
      /absolute|fixed/.test(getComputedStyle(box).position) &&
      box.clientHeight < innerHeight * 0.9,
  );
  const { x, y, width, height } = popup.getBoundingClientRect();
  return floating && contains(popup, elementAt(x + width / 2, y + height / 2));
}

/**
 * Whether that is all of the element's name or text, and not a part.
 * @param {Element} element
 * @param {string} wanted
 */
function isCalled(element, wanted) {
  const role = controlRole(element);
  const names = [nameOf(element, role), element.getAttribute("placeholder"), shownText(element)];
  // Text that stands beside a badge or a field is whole by itself.
  return !role || names.some((name) => squeeze(fold(name)) === squeeze(wanted));
}

/**
 * A label and its field count as one, and so do a wrapper and what it wraps.
 * @param {Element[]} matches
 * @param {boolean} byText
 */
function distinct(matches, byText) {
  return matches.filter((element) => {
    if (controlRole(element)) return !matches.some((other) => other === drawnSelectFor(element));
    const control = controlAround(element) ?? (byText && matches.length > 1 ? captionedBy(element) : null);
    if (control && matches.some((other) => other !== element && control.contains(other))) return false;
    return !byText || !matches.some((other) => other !== element && contains(element, other));
  });
}

/** @param {string} text */
function withText(text) {
  const wanted = fold(text);
  const found = namedOrSaying(wanted);
  const unquoted = /^(["']).+\1$/.test(wanted) ? wanted.slice(1, -1) : "";
  return found.length === 0 && unquoted ? namedOrSaying(unquoted) : found;
}

/**
 * @param {string} wanted
 * @param {import("./scopes.js").Root[]} [roots]
 */
function namedOrSaying(wanted, roots = rootsIn(document)) {
  const squeezed = squeeze(wanted);
  const start = startPattern(squeezed);
  /** @type {Set<Element>} */
  const found = new Set();
  for (const root of roots) {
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
  // A slot has no box to click.
  const parent = closest(node, (box) => box.localName !== "slot");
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
  const sight = visibilityInPage(speaker);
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
  if (label && !control.contains(element)) return isVisible(control) || isStoodInFor(control) ? control : element;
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
