// What an action's input did in this document, as its events tell.

import { CONTROL_SELECTOR } from "../aria/roles.js";
import { closest, contains, isSmall, parentOf } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { controlAround } from "../snapshot/controls.js";
import { splitOff } from "../snapshot/diff.js";
import { areAlike } from "../snapshot/line-boxes.js";
import { idOf } from "../track/identity.js";
import { SEARCHES } from "../value/words.js";

/** @typedef {import("../snapshot/outcome.js").Change} Change */

// Each of these tells of an effect that no line need show.
const UNWRITTEN = new Set("input change scroll copy cut paste drop play pause submit".split(" "));
const EVENTS = [...UNWRITTEN, ..."pointerover pointerdown keydown focusin focusout invalid selectionchange".split(" ")];
const DRAWN = "canvas,video,audio,embed,object";
const SUGGESTS = `[type=search],[role=searchbox],[role=combobox],[role=combobox] *,[role=search] *,search *,\
[aria-autocomplete]:not([aria-autocomplete=none]),[aria-haspopup]:not([aria-haspopup=false])`;
const OPENS = "[aria-haspopup]:not([aria-haspopup=false],[aria-expanded=true]),[role=menuitem][aria-expanded=false]";
const LARGEST_ROW = 80;

/** @type {Map<Element, Element>} The fields that a fill has read back and lists itself, with the box of each. */
export const listedFields = new Map();

/** @type {{field: HTMLInputElement | HTMLTextAreaElement, held: string} | null} */
let readAsRight = null;

/** @param {HTMLInputElement | HTMLTextAreaElement | null} field that typing has just read back as right, if any */
export function noteReadBack(field) {
  readAsRight = field && { field, held: field.value };
}

export function keepsTypedText() {
  if (!readAsRight) return false;
  const { field, held } = readAsRight;
  return field.isConnected && field.value === held;
}

export class Trail {
  constructor() {
    listedFields.clear();
    readAsRight = null;
    /** @type {Element[]} The rows around the elements that got input, which may have left the page since. */
    this.rows = [];
    /** @type {Set<Element>} */
    this.refused = new Set();
    this.submitted = false;
    /** Something happened that the page's lines may not show. */
    this.stirred = false;
    /** @type {Map<Element, string | null>} The controls that were set, with what they held then, where that can be told. */
    this.entered = new Map();
    /** @type {Element | null} The field whose input handlers may still be rewriting it. */
    this.entering = null;
    /** @type {Element | null} What was last typed into or hovered over, unless a press or Enter followed. */
    this.last = null;
    this.lastAt = 0;
    this.byKeys = false;
    for (const type of EVENTS) addEventListener(type, this, true);
  }

  close() {
    listedFields.clear();
    readAsRight = null;
    for (const type of EVENTS) removeEventListener(type, this, true);
  }

  /** @param {Event} event */
  handleEvent(event) {
    const { type } = event;
    const [target] = event.composedPath();
    this.byKeys ||= type === "keydown";
    this.stirred ||= UNWRITTEN.has(type) || (this.byKeys && (type === "focusin" || type === "selectionchange"));
    this.submitted ||= type === "submit";
    if (!(target instanceof Element)) return;
    if (type === "change" || type === "focusout" || type === "keydown") this.finishEntry();
    if (type === "invalid") this.refused.add(target);
    if (type === "input") this.entering = controlAround(target) ?? target;
    if (type === "pointerdown") {
      const control = controlAround(target);
      if (control && !this.entered.has(control)) this.entered.set(control, null);
      this.stirred ||= target.matches(`${DRAWN},input,textarea,select,:read-write`);
    }
    if (type === "pointerdown" || type === "keydown") {
      this.last = null;
      if (!this.rows.some((row) => contains(row, target))) this.rows.push(rowAround(target));
    }
    if (type === "input" || (type === "pointerover" && !this.byKeys)) {
      this.last = target;
      this.lastAt = performance.now();
    }
    this.stirred ||= type === "pointerover" && target.matches(DRAWN);
  }

  finishEntry() {
    if (this.entering) this.entered.set(this.entering, contentOf(this.entering));
    this.entering = null;
  }

  /**
   * Marks the changes that only show the fields as they were set, since the action's own account has those.
   * @param {Change[]} changes
   */
  markEntries(changes) {
    const sound = [...listedFields].filter(([field]) => !field.matches(":user-invalid,[aria-invalid=true]"));
    for (const [field] of sound) this.entered.set(field, null);
    const unaltered = [...this.entered].filter(
      ([field, held]) => field.isConnected && (held === null || held === contentOf(field)),
    );
    const numbers = new Set(unaltered.map(([field]) => idOf(field)));
    /** @param {import("../snapshot/diff.js").Line} line */
    const apartFromEntries = (line) => {
      const { controls, rest } = splitOff(line, numbers);
      return controls.length > 0 ? rest : null;
    };
    for (const change of changes) {
      // The tags and crosses in a drawn select are its value over again.
      change.implied ||=
        !change.message && sound.some(([field, box]) => box !== field && contains(box, change.line.node));
      if (change.kind !== "added" || change.message || !change.replaces) continue;
      const rest = apartFromEntries(change.line);
      change.implied ||= rest !== null && rest === apartFromEntries(change.replaces);
    }
  }

  /**
   * The element whose suggestions or submenu are to be expected, if the input ended on one.
   * @param {boolean} typed and otherwise hovered over
   */
  opener(typed) {
    const last = this.last;
    if (!last?.isConnected) return null;
    if (!typed) return last.closest(OPENS) ?? itemWithHiddenMenu(last);
    const searches = SEARCHES.test(`${last.getAttribute("placeholder")} ${last.ariaLabel}`);
    return contentOf(last) !== "" && (searches || last.matches(SUGGESTS)) ? last : null;
  }
}

/** @param {Element} field */
function contentOf(field) {
  const { value, checked } = /** @type {HTMLInputElement} */ (field);
  return `${value ?? field.textContent}${checked || ""}`;
}

/** @param {Element} element */
function rowAround(element) {
  let row = controlAround(element) ?? element;
  for (let parent = parentOf(row); parent && isSmall(parent, LARGEST_ROW); parent = parentOf(parent)) {
    const isItem = areAlike(parent, parent.previousElementSibling) || areAlike(parent, parent.nextElementSibling);
    if (parent.matches("tr,li,[role=row]")) return parent;
    if (isItem && parent.localName !== "td") row = parent;
    if (isItem && parent.childElementCount > 2) break;
  }
  return row;
}

/** @param {Element} element */
function itemWithHiddenMenu(element) {
  const item = closest(element, (link) => link.matches("li,[role=menuitem]"));
  const menu = item?.querySelector("ul,[role=menu]");
  return menu?.querySelector(`${CONTROL_SELECTOR},li`) && !isRendered(menu) ? item : null;
}
