// The words above an element that say what it is for: headings, a dialog's title, a lone card's first words.

import { widgetBox } from "../aria/field.js";
import { statedName } from "../aria/names.js";
import { controlRole, statedRole } from "../aria/roles.js";
import { isForm } from "../dom/clobbered-forms.js";
import { tidy } from "../dom/text.js";
import { childrenOf, isSmall, parentOf } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { forTheMoment } from "./moment.js";
import { isRowOf, isSilent } from "./rows.js";

/**
 * Where a box is in the page.
 * @typedef {object} Surroundings
 * @property {string[]} captions the nearest first
 * @property {string} path the kinds of box that lead to it
 * @property {"page" | "navigation" | "popup"} layer navigation stays while the page's subject changes
 */

export const HEADING = "h1,h2,h3,h4,h5,h6,legend,caption,[role=heading]";
export const DIALOG = "dialog,[role=dialog],[role=alertdialog],[aria-modal=true]";
export const POPUP = `${DIALOG},[role=menu],[role=listbox],[popover]`;
const NAVIGATION = "nav,search,[role=navigation],[role=search],[role=banner],[role=tablist],[role=menubar],[role=tree]";
const SIBLINGS_BACK = 8;
const HEADER_ELEMENTS = 30;
const CARD_ELEMENTS = 40;
const QUESTION_TEXTS = 4;
const CAPTION_LENGTH = 1000;

/** @type {Surroundings} */
const NOWHERE = { captions: [], path: "", layer: "page" };

/** @type {(box: Element) => Surroundings} */
export const surroundingsOf = forTheMoment((box) => {
  const parent = parentOf(box);
  if (!parent || isPageBox(box)) return NOWHERE;
  const outer = surroundingsOf(parent);
  // A dialog is about what it says, whatever lies behind it.
  const own = box.matches(DIALOG) ? dialogCaptions(box) : null;
  const caption = own ? "" : headingBefore(box, parent) || (isRowOf(parent, box) ? wordsBefore(parent, box) : "");
  const captions = own ?? (caption ? [caption, ...outer.captions] : outer.captions);
  const layer = box.matches(POPUP) ? "popup" : outer.layer === "page" && isNavigation(box) ? "navigation" : outer.layer;
  return { captions, path: `${outer.path}/${box.localName}.${box.classList[0] ?? ""}`, layer };
});

/** @param {Element} box */
function isNavigation(box) {
  if (box.matches(NAVIGATION)) return true;
  // A header that has the main heading is about the record, and so are its buttons.
  return box.localName === "header" && !box.closest("main,article,section,[role=main]") && !box.querySelector("h1");
}

/**
 * A dialog's title, and its question if it only asks one.
 * @param {Element} dialog
 */
function dialogCaptions(dialog) {
  const title = statedName(dialog) || captionText(dialog.querySelector(HEADING));
  const asks = !dialog.querySelector("input:not([type=checkbox],[type=hidden]),textarea,select,[role=tab],li,tr");
  const texts = plainTexts(dialog, null, asks ? QUESTION_TEXTS : Number(!title));
  return title ? [title, ...texts] : texts;
}

/**
 * The nearest heading among the boxes before this one, or else one that opens their parent.
 * @param {Element} box
 * @param {Element} parent
 */
function headingBefore(box, parent) {
  let sibling = box.previousElementSibling;
  for (let count = 0; sibling && !isForm(sibling) && count < SIBLINGS_BACK; count++) {
    const heading = headingIn(sibling);
    if (heading && (sibling.matches(HEADING) || !isLikeCard(sibling, box))) return heading;
    sibling = sibling.previousElementSibling;
  }
  return sibling ? openingHeading(parent) : "";
}

const openingHeading = forTheMoment((parent) => {
  let child = parent.firstElementChild;
  for (let count = 0; child && !isForm(child) && count < SIBLINGS_BACK; count++, child = child.nextElementSibling) {
    if (child.matches(HEADING) || (count === 0 && !isLikeCard(child, child.nextElementSibling))) {
      if (headingIn(child)) return headingIn(child);
    }
  }
  return "";
});

/**
 * Whether the sibling's heading is its own, as the box has one of its own too.
 * @param {Element} sibling
 * @param {Element | null} box
 */
function isLikeCard(sibling, box) {
  const alike = sibling.localName === box?.localName && sibling.classList[0] === box.classList[0];
  return alike && headingIn(box) !== "";
}

/** The text of a heading, or of the one in a small header. */
const headingIn = forTheMoment((box) => {
  if (box.matches(HEADING)) return captionText(box);
  if (!box.firstElementChild || box.matches(POPUP) || !isSmall(box, HEADER_ELEMENTS)) return "";
  const heading = box.querySelector(HEADING);
  return heading && !box.contains(heading.closest(POPUP)) && heading.checkVisibility() ? captionText(heading) : "";
});

/** @param {Element | null} heading */
function captionText(heading) {
  // An accordion's heading is its button.
  return heading ? tidy(plainTexts(heading, null, QUESTION_TEXTS).join(" ") || heading.textContent) : "";
}

/**
 * The first words of the small box around an element that is in no list, if they come before it.
 * @param {Element} element
 * @param {boolean} [known] it had a lead, and its box may have grown since
 */
export function leadOf(element, known) {
  // What a field's own box shows before its input is its value, or a hint that goes at the first key.
  const part = widgetBox(element);
  const isCard = known ? isGrownCard : isSmallCard;
  for (let box = parentOf(part); box && !isPageBox(box) && isCard(box); box = parentOf(box)) {
    // A bar that opens with a button is a toolbar, whose words are news such as "Saved".
    const words = plainNodes(box, part, 1, true)[0];
    if (words) return words;
  }
  return null;
}

const isSmallCard = forTheMoment((box) => isSmall(box, CARD_ELEMENTS));
const isGrownCard = forTheMoment((box) => isSmall(box, CARD_ELEMENTS * 4));

/**
 * @param {Element} box
 * @param {Element} part
 */
function wordsBefore(box, part) {
  return plainTexts(box, part, 1)[0] ?? "";
}

/**
 * @param {Element} box
 * @param {Element | null} end
 * @param {number} wanted
 */
function plainTexts(box, end, wanted) {
  return plainNodes(box, end, wanted).map((node) => tidy(node.substringData(0, CAPTION_LENGTH)));
}

/**
 * The first texts in a box that are no control's own, up to an element in it.
 * @param {Element} box
 * @param {Element | null} end
 * @param {number} wanted
 * @param {boolean} [beforeButtons]
 */
function plainNodes(box, end, wanted, beforeButtons) {
  /** @type {Text[]} */
  const texts = [];
  /**
   * @param {Element} parent
   * @returns {boolean} whether to go on
   */
  const visit = (parent) => {
    for (const node of childrenOf(parent)) {
      if (node === end || texts.length === wanted) return false;
      if (node instanceof Text) {
        if (/[\p{L}\p{N}]/u.test(node.data)) texts.push(node);
      } else if (node instanceof Element) {
        const role = isForm(node) ? "" : controlRole(node);
        if (beforeButtons && role === "button") return false;
        const skipped = !isForm(node) && ((role && role !== "link") || isSilent(node, statedRole(node)));
        if (skipped ? node.contains(end) : !visit(node)) return false;
      }
    }
    return true;
  };
  visit(box);
  return texts;
}
