// What a field has opened: that which was not on show before, and floats by the field or is named by it.

import { FIELDS, widgetBox } from "../aria/field.js";
import { statedRole } from "../aria/roles.js";
import { nextFrame } from "../dom/clock.js";
import { childrenOf, closest, contains, elementAt, focusedElement, rootOf } from "../dom/tree.js";
import { CLIPPED, isRendered, visibilityInPage } from "../dom/visibility.js";
import { isTextField } from "../input/editable.js";
import { LOADING } from "../value/words.js";
import { standIn } from "./field.js";
import { attempt, click, leave, press, until } from "./steps.js";

const LISTED = "[role=option],[role=treeitem],[role^=menuitem],[role=gridcell]";
const BUSY = "[aria-busy=true],[role=progressbar]";
const NEAR = 48;
const CLOSING_MS = 600;
const REACTION_MS = 200;
const RESTING_MS = 2000;

/**
 * Adds the elements that are on show under a parent, in document order.
 * @param {Element} parent
 * @param {Set<Element>} shown
 * @param {boolean} clipped the parent has no room, so that only what floats out of it can be seen
 */
export function shownUnder(parent, shown = new Set(), clipped = false) {
  for (const child of childrenOf(parent)) {
    if (!(child instanceof Element)) continue;
    if (!child.checkVisibility({ opacityProperty: true, visibilityProperty: true })) {
      if (getComputedStyle(child).display === "contents") shownUnder(child, shown, clipped);
      continue;
    }
    const { width, height, right } = child.getBoundingClientRect();
    const [cut, roomy] = [clipped && !(floats(child) && visibilityInPage(child) < CLIPPED), width > 1 && height > 1];
    if (roomy && !cut && right + scrollX > 0) shown.add(child);
    if (child.localName !== "svg")
      shownUnder(child, shown, cut || (!roomy && getComputedStyle(child).overflowY !== "visible"));
  }
  return shown;
}

/** @param {Element} element */
function floats(element) {
  return /absolute|fixed/.test(getComputedStyle(element).position);
}

/**
 * The layer that an element floats in, apart from a field.
 * @param {Element | null} element
 * @param {Element} field
 */
function layerOf(element, field) {
  const layer = closest(element, (part) => contains(part, field) || floats(part));
  return layer && !contains(layer, field) ? layer : null;
}

/**
 * What the mouse would hit right below or above a field, if that floats there and could be its list.
 * @param {Element} field
 */
export function layerBy(field) {
  const { left, top, bottom } = widgetBox(field).getBoundingClientRect();
  const layers = [bottom + NEAR / 3, top - NEAR / 3].map((y) => layerOf(elementAt(left + NEAR / 2, y), field));
  const unlike = `${FIELDS},[role=tooltip],[role=alert],[role=row]`;
  return layers.find((layer) => layer && !layer.matches(`${unlike},:has(${unlike})`) && !layer.closest("[role=grid]"));
}

/**
 * Whether an element says that it controls something which is not on show, or only floats.
 * @param {Element} element
 */
export function namesPopup(element) {
  const named = namedBy(element);
  return named.length > 0 && named.every((part) => !part || !isRendered(part) || layerOf(part, element));
}

/** @param {Element} element */
function namedBy(element) {
  const ids = ["aria-controls", "aria-owns"].flatMap((name) => element.getAttribute(name)?.match(/\S+/g) ?? []);
  return ids.map((id) => (element.isConnected ? rootOf(element) : document).getElementById(id));
}

/**
 * A popup may open on the press and take the release, so a click that is cut short counts if something has opened.
 * @param {Popup} popup
 * @param {Element} [shown] what stands in the field's place
 * @returns {import("./steps.js").Work}
 */
export async function* clickToOpen(popup, shown = popup.field) {
  if (editing.before && popup.isOpen()) return;
  try {
    yield click(shown);
  } catch (error) {
    if (!(await until(() => popup.expanded() === "true" || popup.isOpen(), REACTION_MS))) throw error;
  }
  await nextFrame();
}

/** What is known about the cell whose editor is being set. */
export const editing = {
  /** @type {Set<Element> | null} What was on show before the editor came, perhaps with its list open. */
  before: null,
  /** @type {Set<string> | null} The texts that a block's column has taken with no list and no request. */
  plainTexts: null,
};

export class Popup {
  /** @param {Element} field which is about to be opened */
  constructor(field) {
    this.origin = field;
    this.before = new Set(editing.before ?? shownUnder(document.documentElement));
    /** What was on show at the last look. */
    this.shown = this.before;
    // A list that is open already is the field's, though it is not new.
    if (this.expanded() !== "true") return;
    for (const list of [...this.before].filter((element) => /^(listbox|menu|tree|dialog)$/.test(statedRole(element))))
      this.adopt(this.layerOf(list));
  }

  get field() {
    return standIn(this.origin);
  }

  /** @param {Element | null | undefined} layer */
  adopt(layer) {
    if (layer) for (const part of shownUnder(layer).add(layer)) this.before.delete(part);
  }

  expanded() {
    return closest(this.field, (part) => part === this.field || statedRole(part) === "combobox")?.ariaExpanded;
  }

  /** @param {Element} element */
  layerOf(element) {
    return layerOf(element, this.field);
  }

  /** The outermost elements of the popup as it is now. */
  roots() {
    this.shown = shownUnder(document.documentElement);
    const { field } = this;
    const named = namedBy(field);
    const box = widgetBox(field).getBoundingClientRect();
    /** @type {Element[]} */
    const roots = [];
    /** @type {Element | null} */
    let last = null;
    for (const element of this.shown) {
      const isList = /^(listbox|tree)$/.test(statedRole(element));
      const isOwn = isList && (element === field || named.includes(/** @type {HTMLElement} */ (element)));
      if ((this.before.has(element) && !isOwn) || (last && contains(last, element))) continue;
      const { top, bottom } = element.getBoundingClientRect();
      // What lies over the field is its value, or a wrapper that the list hangs from.
      if (!isOwn && (contains(element, field) || (top >= box.top - 4 && bottom <= box.bottom + 4))) continue;
      last = element;
      if (isOwn || this.belongs(element, box)) roots.push(element);
    }
    return roots;
  }

  /**
   * Results that a search draws into the page are not a popup, nor is a message in a corner.
   * @param {Element} element
   * @param {DOMRect} box
   */
  belongs(element, box) {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const near =
      left < box.right + NEAR && right > box.left - NEAR && top < box.bottom + NEAR && bottom > box.top - NEAR;
    const lists = element.matches(LISTED) || element.querySelector(LISTED) !== null;
    if (!lists && /^(alert|tooltip)$/.test(statedRole(element))) return false;
    if (!lists && !element.textContent?.trim() && !element.querySelector(`input,${BUSY}`)) return false;
    return this.layerOf(element) ? near || lists : near && element.querySelector("[role=option]") !== null;
  }

  /** Every element of the popup that is on show. */
  parts() {
    return this.roots().flatMap((root) => [root, ...shownUnder(root)]);
  }

  isOpen() {
    return this.roots().some((root) => !this.before.has(root));
  }

  isLoading() {
    return [widgetBox(this.field), ...this.roots()].some(
      (part) => part.matches(BUSY) || part.querySelector(BUSY) || LOADING.test(part.textContent?.trim() ?? ""),
    );
  }

  /**
   * Closes the popup and leaves the field. Escape comes late, since it may close the dialog around the field too.
   * @returns {import("./steps.js").Work}
   */
  async *close() {
    const said = this.expanded() === "true";
    const gone = () => !this.isOpen();
    // What fades out has closed already.
    const closing = () => gone() || (said && this.expanded() !== "true") || this.isFading();
    const focusInside = () => this.roots().some((root) => contains(root, focusedElement()));
    if (!focusInside()) await leave();
    if (this.expanded() === "false" && !said) await until(gone, CLOSING_MS);
    if (!(await until(closing, focusInside() && said ? 0 : REACTION_MS))) {
      const inDialog = closest(this.field, (part) => part.matches("dialog,[role=dialog],[aria-modal=true]"));
      if (inDialog && !isTextField(this.field) && !focusInside()) {
        yield* attempt(click(this.field));
        await until(closing, REACTION_MS);
      }
      const keyed = this.field.matches("[tabindex],button") ? null : this.field.querySelector("input");
      const holder = focusInside() ? focusedElement() : (keyed ?? this.field);
      if (!closing() && holder) yield* attempt(press(holder, "Escape"));
    }
    await until(gone, CLOSING_MS);
    await leave();
  }

  /** Waits until the popup has stopped fading and sliding, also where a script draws each frame of that. */
  async rest() {
    const look = (/** @type {Element} */ root) => [getComputedStyle(root).opacity, root.getBoundingClientRect().height];
    /** @type {string[]} */
    const looks = [];
    await until(() => {
      looks.push(this.roots().map(look).join());
      return looks.at(-1) === "" || (looks.at(-1) === looks.at(-2) && looks.at(-1) === looks.at(-3));
    }, RESTING_MS);
  }

  isFading() {
    return this.roots().some((root) =>
      root
        .getAnimations()
        .some(({ effect }) => /** @type {KeyframeEffect} */ (effect).getKeyframes().at(-1)?.opacity === "0"),
    );
  }
}
