// Text that has its place on the page and still cannot be read: it has no ink, has its ground's, or is indented away.

import { alphaOf, isIndistinct } from "./colours.js";
import { childrenOf, closest, parentOf } from "./tree.js";
import { FAINTEST, isPageBox } from "./visibility.js";

const UNKNOWN = "unknown";
const FAR_INDENT = 100;
const SIBLINGS_CHECKED = 60;
const PICTURES = "img,canvas,video,svg,iframe,object,embed";
const LIGATURE = /^\s*[a-z][a-z\d_]{1,40}\s*$/;
const ICON_FONT = /^[^,]*(\bicon|icons\b|symbols\b)/i;

/**
 * The colour that a box lays under its content, or "" if it lays none.
 * @param {CSSStyleDeclaration} style
 */
export function ownGround({ backgroundColor: colour }) {
  if (colour === "rgba(0, 0, 0, 0)") return "";
  const alpha = alphaOf(colour);
  return alpha < FAINTEST ? "" : alpha > 1 - FAINTEST ? colour : UNKNOWN;
}

/** @param {Element | null} element */
function holderOfGround(element) {
  return closest(element, (box) => ownGround(getComputedStyle(box)));
}

/** @param {Element | null} element */
export function groundOf(element) {
  const holder = holderOfGround(element);
  if (holder) return ownGround(getComputedStyle(holder));
  // A frame lets the page around it show through.
  const isWhite = window === window.top && !getComputedStyle(document.documentElement).colorScheme.includes("dark");
  return isWhite && !document.querySelector("meta[name=color-scheme]") ? "rgb(255, 255, 255)" : UNKNOWN;
}

/**
 * Two reads of the style clear nearly all text. In doubt, text is legible.
 * @param {Text} node
 * @param {Element} element its parent
 * @param {CSSStyleDeclaration} style
 * @param {string} [ground]
 */
export function isIllegible(node, element, style, ground = groundOf(element)) {
  const indent = style.textIndent;
  if (indent !== "0px" && Math.abs(Number.parseFloat(indent)) >= FAR_INDENT && isPushedOut(node, element)) return true;
  const ink = style.webkitTextFillColor;
  if (!isIndistinct(ink, ground) || element instanceof SVGElement) return false;
  if (style.textShadow !== "none" || style.webkitTextStrokeWidth !== "0px") return false;
  if (closest(element, (box) => getComputedStyle(box).backgroundClip.includes("text") || changesColour(box)))
    return false;
  // A scan or a drawn document carries its words as a clear layer over the picture.
  if (alphaOf(ink) < FAINTEST) return !hasNeighbour(boxOf(node), element, null, (other) => other.matches(PICTURES));
  return isIndistinct(ink, groundOf(element)) && liesOnBareGround(boxOf(node), element);
}

/** @param {Text} node */
function boxOf(node) {
  const range = document.createRange();
  range.selectNodeContents(node);
  return range.getBoundingClientRect();
}

/**
 * @param {DOMRect} one
 * @param {DOMRect} other
 */
function overlap(one, other) {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

/**
 * @param {Text} node
 * @param {Element} element
 */
function isPushedOut(node, element) {
  const box = boxOf(node);
  const clipper = closest(element, (outer) => getComputedStyle(outer).overflowX !== "visible");
  if (!clipper || isPageBox(clipper)) return box.right + scrollX <= 0;
  const { left, right } = clipper.getBoundingClientRect();
  return (
    box.right + clipper.scrollLeft <= left ||
    (box.left >= right && /hidden|clip/.test(getComputedStyle(clipper).overflowX))
  );
}

/** @param {Element} element */
function changesColour(element) {
  return element
    .getAnimations()
    .some(
      ({ playState, effect }) =>
        playState === "running" &&
        effect instanceof KeyframeEffect &&
        effect.getKeyframes().some((frame) => Object.keys(frame).some((name) => /color/i.test(name))),
    );
}

/**
 * Whether nothing is painted between a text and the box that gives it its ground.
 * @param {DOMRect} box the text's
 * @param {Element} element
 */
function liesOnBareGround(box, element) {
  const holder = holderOfGround(element) ?? document.documentElement;
  const spillsOver = !isPageBox(holder) && !overlap(box, holder.getBoundingClientRect());
  if (spillsOver && getComputedStyle(holder).overflow === "visible") return false;
  const decorated = closest(element, (outer) => outer === holder || isDecorated(outer));
  if (decorated && isDecorated(decorated)) return false;
  const paints = (/** @type {Element} */ other) =>
    other.matches(PICTURES) || ownGround(getComputedStyle(other)) !== "" || isDecorated(other);
  return !hasNeighbour(box, element, holder, paints);
}

/**
 * Whether a box paints more than a plain colour.
 * @param {Element} element
 */
function isDecorated(element) {
  const { backgroundImage, boxShadow, mixBlendMode, filter, backdropFilter, borderImageSource } =
    getComputedStyle(element);
  if ([backgroundImage, filter, backdropFilter, borderImageSource].some((value) => value !== "none")) return true;
  if (boxShadow.includes("inset") || mixBlendMode !== "normal") return true;
  return ["::before", "::after"].some((pseudo) => {
    const { content, position } = getComputedStyle(element, pseudo);
    return content !== "none" && /absolute|fixed/.test(position);
  });
}

/**
 * Whether something that passes the test shares the text's place, among what stands beside the element and its ancestors.
 * @param {DOMRect} box the text's
 * @param {Element} element
 * @param {Element | null} outermost
 * @param {(other: Element) => boolean} test
 */
function hasNeighbour(box, element, outermost, test) {
  /** @type {(other: Node | null) => boolean} */
  const isThere = (other) => {
    if (!(other instanceof Element) || getComputedStyle(other).display === "none") return false;
    const own = other.getBoundingClientRect();
    // A wrapper of positioned things has no size of its own.
    if (own.width > 0 && own.height > 0)
      return overlap(box, own) && (test(other) || partsOf(other, null).some(isThere));
    return partsOf(other, null).some(isThere);
  };
  /** @type {Element | null} */
  let inner = null;
  for (let outer = /** @type {Element | null} */ (element); outer; inner = outer, outer = parentOf(outer)) {
    if (partsOf(outer, inner).some((other) => other !== inner && isThere(other))) return true;
    if (outer === outermost) break;
  }
  return false;
}

/**
 * Of a long list, only the ends and what is next to one child.
 * @param {Element} parent
 * @param {Element | null} child
 * @returns {(Node | null)[]}
 */
function partsOf(parent, child) {
  if (parent.childElementCount <= SIBLINGS_CHECKED) return [...childrenOf(parent)];
  const beside = child ? [child.previousElementSibling, child.nextElementSibling] : [];
  return [parent.firstElementChild, parent.lastElementChild, ...beside];
}

/**
 * Whether a word is the name of a picture, which an icon font draws in its place.
 * @param {string} text
 * @param {Element} element
 * @param {string} [pseudo]
 */
export function isLigature(text, element, pseudo) {
  return LIGATURE.test(text) && ICON_FONT.test(getComputedStyle(element, pseudo).fontFamily);
}
