// Selects that a page draws: the box that people see, and the value that it shows.

import { alphaOf, isFaded } from "../dom/colours.js";
import { matching } from "../dom/matches.js";
import { memoized } from "../dom/memo.js";
import { tidy } from "../dom/text.js";
import { childrenOf, closest, isSmall, parentOf } from "../dom/tree.js";
import { isPageBox, isRendered, SHOWN, visibilityInPage, visibilityOf } from "../dom/visibility.js";
import { CONTROL_SELECTOR, controlRole, isDisabled, statedRole } from "./roles.js";
import { hasFrame, isUnmarkedSelect, tagsBefore } from "./unmarked-selects.js";

export const FIELDS =
  "input:not([type=hidden]),select,textarea,[role=combobox],[role=textbox],[role=spinbutton],[role=slider]";
const TOGGLE_INPUT = "input:is([type=checkbox],[type=radio])";
const SILENT = ":is(label,[aria-hidden=true]):not(:has(input)),button,select,textarea,svg,style";
const POPUP_ROLES = /^(listbox|menu|tree|grid|dialog|option|tooltip)$/;
const WORDS = /[\p{L}\p{N}]/u;
const MAX_CLIMB = 5;
const BOX_ELEMENTS = 400;
const BOX_PADDING = 32;
const TALLEST_BOX = 240;
const LARGEST_HANDLE = 32;

/**
 * Whether the element is a combobox other than the browser's own select.
 * @param {Element} element
 */
export function isDrawnSelect(element) {
  if (element.localName === "select") return false;
  return (
    statedRole(element) === "combobox" || (/^(button|input)$/.test(element.localName) && isUnmarkedSelect(element))
  );
}

/**
 * The box that people take for the field, with its value and arrow. It is the field itself if nothing is drawn around it.
 * @param {Element} field
 * @returns {Element}
 */
export function widgetBox(field) {
  if (!field.matches("input,textarea") || (hasFrame(getComputedStyle(field)) && visibilityInPage(field) === SHOWN)) {
    return field;
  }
  if (tagsBefore(field)) return /** @type {Element} */ (field.parentElement);
  const oneLine = Math.max(field.getBoundingClientRect().height, 16) + BOX_PADDING;
  let box = field;
  for (const outer of ancestorsOf(field)) {
    const style = getComputedStyle(outer);
    // A box that has grown with its tags still shows a field's cursor, which a card around a field does not.
    const invites = /^(pointer|text|default|not-allowed)$/.test(style.cursor);
    const tallest = invites || outer.ariaHasPopup ? TALLEST_BOX : oneLine;
    if (outer.getBoundingClientRect().height > tallest || !holdsOnly(outer, field)) break;
    if (hasFrame(style) && alphaOf(style.borderBottomColor) + alphaOf(style.backgroundColor) > 0) return outer;
    if (invites && style.cursor !== "default") box = outer;
  }
  return box;
}

/** @param {Element} field */
function ancestorsOf(field) {
  const ancestors = [];
  for (let outer = parentOf(field); outer && !isPageBox(outer) && ancestors.length < MAX_CLIMB; outer = parentOf(outer))
    ancestors.push(outer);
  return ancestors;
}

/**
 * @param {Element} outer
 * @param {Element} field
 */
function holdsOnly(outer, field) {
  const isControl = controlRole(outer) && outer.ariaHidden !== "true";
  if (outer.matches("td,tr,form,[role=row]") || isControl || !isSmall(outer, BOX_ELEMENTS)) return false;
  return [...outer.querySelectorAll(`${FIELDS},h1,h2,h3,h4`)].every(
    (other) => other === field || !isRendered(other) || isHiddenHelper(other) || isInPopup(other, outer),
  );
}

const fieldsByAncestor = memoized((/** @type {Document} */ root) => {
  const fields = matching(root, "input:is([role=combobox],[autocomplete=off])").filter(isDrawnSelect);
  return new Map(fields.flatMap((field) => ancestorsOf(field).map((outer) => [outer, field])));
});

/**
 * The combobox input whose box the element is, if any.
 * @param {Element} element
 */
export function fieldBoxedBy(element) {
  const field = fieldsByAncestor(document).get(element);
  return field && isRendered(field) && widgetBox(field) === element ? field : null;
}

/**
 * Whether a part of a widget is the list that it has opened.
 * @param {Element} part
 * @param {Element} box
 */
export function isPopup(part, box) {
  const floats = /absolute|fixed/.test(getComputedStyle(part).position);
  if (!floats && !POPUP_ROLES.test(statedRole(part))) return false;
  const [inner, outer] = [part.getBoundingClientRect(), box.getBoundingClientRect()];
  // Tags may be marked up as options too, but they stay in the box.
  const outside = inner.bottom > outer.bottom + BOX_PADDING / 2 || inner.top < outer.top - BOX_PADDING / 2;
  const isList = statedRole(part) === "listbox" && part.ariaOrientation !== "horizontal";
  return outside || (isList && (floats || box.matches(':has([aria-expanded="true"]),[aria-expanded="true"]')));
}

/**
 * @param {Element} part
 * @param {Element} box
 */
function isInPopup(part, box) {
  return closest(part, (outer) => outer === box || isPopup(outer, box)) !== box;
}

/**
 * What a drawn select shows.
 * @param {Element} field
 * @returns {{chosen: string[], typed: string, placeholder: string, caption: string}} chosen has one text for each tag;
 * typed is what its input holds; caption is a label that is drawn inside the box
 */
export function shownValue(field) {
  const box = widgetBox(field);
  const typed = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const input = typed ? field : [...field.querySelectorAll("input")].find(isTypedInto);
  const parts = textsIn(tagsBefore(field) ?? box, box, new Map());
  const texts = [...parts].map(([holder, text]) => ({ holder, text: tidy(text) }));
  const [first, second] = texts;
  const weight = (/** @type {Element} */ holder) => Number(getComputedStyle(holder).fontWeight);
  const captioned = second && (first.text.endsWith(":") || (!input && weight(first.holder) > weight(second.holder)));
  const caption = captioned ? (texts.shift()?.text ?? "") : "";
  // A value fades too while its list is open or its field is disabled, but then it tends to be the tooltip as well.
  const hints = texts.filter(
    ({ holder, text }) =>
      isFaded(getComputedStyle(holder).color) &&
      tidy(holder.closest("[title]")?.getAttribute("title")) !== text &&
      closest(holder, (part) => part === box || isTag(part)) === box,
  );
  const empty = hints.length === texts.length && !isDisabled(field);
  const all = texts.map(({ text }) => text);
  return { chosen: empty ? [] : all, typed: input?.value ?? "", placeholder: empty ? all.join(" ") : "", caption };
}

/**
 * A tag may be as pale as a hint, but it has a ground of its own and a cross.
 * @param {Element} part
 */
function isTag(part) {
  return alphaOf(getComputedStyle(part).backgroundColor) > 0 && part.matches(":has(button,svg):not(:has(input))");
}

/** @param {HTMLInputElement} input */
function isTypedInto(input) {
  return (
    /^(text|search)$/.test(input.type) &&
    isRendered(input) &&
    input.ariaHidden !== "true" &&
    (parentOf(input)?.clientWidth ?? 0) !== 1
  );
}

/**
 * Adds the legible texts under an element, joining those that run on in one block.
 * @param {Element} element
 * @param {Element} box
 * @param {Map<Element, string>} texts by the element that holds the first of them
 * @param {{holder?: Element}} block
 */
function textsIn(element, box, texts, block = {}) {
  for (const node of childrenOf(element)) {
    if (node instanceof Text && (block.holder || WORDS.test(node.data))) {
      const style = getComputedStyle(element);
      if (style.visibility !== "visible" || alphaOf(style.color) === 0) continue;
      block.holder ??= element;
      texts.set(block.holder, (texts.get(block.holder) ?? "") + node.data);
    } else if (node instanceof Element && (!node.matches(SILENT) || isReadOutBeside(node))) {
      const style = getComputedStyle(node);
      if (visibilityOf(node, style, style.display, SHOWN) !== SHOWN || isPopup(node, box)) continue;
      // A tag may be inline too, but it has a ground of its own.
      const runsOn =
        style.display === "inline" && (style.paddingLeft === "0px" || alphaOf(style.backgroundColor) === 0);
      if (WORDS.test(node.textContent ?? "") || node.localName === "slot")
        textsIn(node, box, texts, runsOn ? block : {});
    }
  }
  return texts;
}

/**
 * The hidden select that a drawn one stands for, if any.
 * @param {Element} field
 */
export function nativeSelectBehind(field) {
  for (const part of [field, ...ancestorsOf(field).slice(0, 3)]) {
    if (part !== field && part.querySelectorAll("[role=combobox]").length > 1) break;
    const before = part.previousElementSibling;
    if (before instanceof HTMLSelectElement) return !isRendered(before) || isHiddenHelper(before) ? before : null;
  }
  return null;
}

/**
 * The drawn select that stands for a hidden one, if any.
 * @param {Element} select
 */
export function drawnSelectFor(select) {
  const after = select.localName === "select" ? select.nextElementSibling : null;
  const drawn = after && (isDrawnSelect(after) ? after : after.querySelector("[role=combobox]"));
  return drawn && nativeSelectBehind(drawn) === select ? drawn : null;
}

/**
 * Whether the control only carries a value to the form, and people use another control beside it.
 * @param {Element} control
 */
export function isHiddenHelper(control) {
  if (control.ariaHidden !== "true" || !control.matches("input:not([type=file]),select,textarea")) return false;
  // A widget may draw its arrow with one.
  if (control.matches("[role=combobox] input[readonly][tabindex='-1']")) return true;
  const beside = [...(parentOf(control)?.querySelectorAll(CONTROL_SELECTOR) ?? [])];
  return visibilityInPage(control) !== SHOWN && beside.some((other) => other.ariaHidden !== "true");
}

/**
 * Whether the element is the input of a checkbox or radio button that is drawn around it, with its own role and state.
 * @param {Element} element
 */
export function isInnerToggle(element) {
  return element.matches(`:is([role=checkbox],[role=radio],[role=switch])[aria-checked] ${TOGGLE_INPUT}`);
}

/**
 * Whether the element is only the box or dot that is drawn where an unseen checkbox or radio button lies.
 * @param {Element} element
 */
export function drawsToggle(element) {
  const input = [element.previousElementSibling, element.nextElementSibling].find((beside) =>
    beside?.matches(TOGGLE_INPUT),
  );
  if (!input || WORDS.test(element.textContent ?? "")) return false;
  const [own, its] = [element.getBoundingClientRect(), input.getBoundingClientRect()];
  const [x, y] = [own.left + own.width / 2, own.top + own.height / 2];
  return (
    x > its.left &&
    x < its.right &&
    y > its.top &&
    y < its.bottom &&
    input.checkVisibility({ visibilityProperty: true })
  );
}

/**
 * Whether a press on hit is a press on the drawn select, and not on its list or on the cross of a tag.
 * @param {Element} field
 * @param {Element} hit
 */
export function pressesWidget(field, hit) {
  const box = widgetBox(field);
  /** @param {Element} part */
  const isApart = (part) => /^(button|link)$/.test(controlRole(part)) || isHandle(part) || isPopup(part, box);
  return (
    closest(hit, (part) => part === box || part === field || isApart(part)) === (field.contains(hit) ? field : box)
  );
}

/**
 * Whether a part of a widget is a small thing to click by itself.
 * @param {Element} part
 */
export function isHandle(part) {
  const outer = parentOf(part);
  if (!outer || getComputedStyle(part).cursor !== "pointer" || getComputedStyle(outer).cursor === "pointer")
    return false;
  return part.getBoundingClientRect().width <= LARGEST_HANDLE && !WORDS.test(part.textContent ?? "");
}

/**
 * A tag may hide its words from screen readers, and give them a longer version that nobody sees.
 * @param {Element} part
 */
function isReadOutBeside(part) {
  const words = part.ariaHidden === "true" && tidy(part.textContent);
  return [part.previousElementSibling, part.nextElementSibling].some(
    (twin) => words && twin?.textContent?.includes(words) && isRendered(twin) && visibilityInPage(twin) !== SHOWN,
  );
}
