// What a line belongs with, so that browser_find can show a match with its row or card, under its heading.

import { clickability, listens } from "../aria/clickable.js";
import { CONTROL_SELECTOR } from "../aria/roles.js";
import { HEADER, NEW_ITEM, SAME_ITEM, SECTION } from "../dom/markers.js";
import { closest, contains, isAlike, isSmall, parentOf } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { FOCUS_MARK } from "../snapshot/outline.js";
import { DIALOG } from "../track/captions.js";

/** @typedef {import("../snapshot/outline.js").Line} Line */

const ITEMS = "li,article,tr,[role=listitem],[role=article],[role=row]";
const CELLS = "td,th,[role=cell],[role=gridcell],[role=columnheader],[role=rowheader]";
const SECTIONS = `${DIALOG},section,article,aside,nav,main,footer,details,[role=region],[role=tabpanel],[role=navigation],[role=complementary]`;
const ITEM_ELEMENTS = 120;
const MAX_CLIMB = 12;

export class Context {
  constructor() {
    /** @type {Element[]} The items around the last line, the outermost first. */
    this.items = [];
    /** @type {{text: string, level: number, scope: Element | null}[]} The headings that still hold. */
    this.headings = [];
    this.section = "";
    /** @type {WeakMap<Element, Kind>} */
    this.kinds = new WeakMap();
  }

  /** @param {Line} line the one after the last that was marked */
  markOf({ text, node }) {
    const cell = text.startsWith("| ") && node instanceof Element && node.matches(CELLS) ? node : null;
    const row = cell && parentOf(cell);
    const items = row ? [...this.itemsAround(parentOf(row), false), row] : this.itemsAround(node, true);
    const shared = items.filter((item, depth) => item === this.items[depth]).length;
    this.items = items;
    const isHeader = cell && isHeaderCell(cell) && !row?.querySelector("td,[role=cell],[role=gridcell]");
    const marks = SAME_ITEM.repeat(shared) + NEW_ITEM.repeat(items.length - shared) + (isHeader ? HEADER : "");
    return this.sectionMark(text, node) + marks;
  }

  /**
   * A line of its own that gives the heading which this line is under, if the last was under another.
   * @param {string} text
   * @param {Node} node
   */
  sectionMark(text, node) {
    const level = /^#{1,6}(?= )/.exec(text)?.[0].length ?? 0;
    const scope = level ? this.scopeOf(node) : null;
    this.headings = this.headings.filter(
      (held) => (!held.scope || contains(held.scope, node)) && !(level && held.scope === scope && held.level >= level),
    );
    const section = this.headings.findLast((held) => !level || held.level < level)?.text ?? "";
    if (level) this.headings.push({ text: text.replace(FOCUS_MARK, ""), level, scope });
    if (section === this.section) return "";
    this.section = section;
    return `${SECTION}${section}\n`;
  }

  /**
   * The box at whose end a heading stops holding. A bar with a title and its buttons is none.
   * @param {Node} heading
   */
  scopeOf(heading) {
    const isListed = (/** @type {Element} */ box) =>
      [box.previousElementSibling, box.nextElementSibling].some(
        (other) => isAlike(box, other) && (box.classList[0] || other?.querySelector("h1,h2,h3,h4,h5,h6")),
      );
    const isCard = (/** @type {Element} */ box) => this.items.includes(box) && (box.matches(ITEMS) || isListed(box));
    return closest(heading, (box) => box.matches(SECTIONS) || isCard(box));
  }

  /**
   * An item without a control is a part of the one around it, if there is one.
   * @param {Node | null} node
   * @param {boolean} orPlain
   */
  itemsAround(node, orPlain) {
    const items = [];
    let plain = null;
    let element = node instanceof Element ? node : node && parentOf(node);
    for (let climbed = 0; element && climbed < MAX_CLIMB; climbed++, element = parentOf(element)) {
      const kind = this.kinds.get(element) ?? kindOf(element);
      this.kinds.set(element, kind);
      if (kind === "large") break;
      if (kind === "item") items.unshift(element);
      else if (kind === "plain") plain ??= element;
    }
    return items.length === 0 && plain && orPlain ? [plain] : items;
  }
}

/** @param {Element} cell */
function isHeaderCell(cell) {
  return cell.localName === "th" || cell.role === "columnheader";
}

/** @typedef {"item" | "plain" | "large" | ""} Kind */

/**
 * An item is declared, or has a frame or its like beside it, and reacts to a click or has both text and controls.
 * @param {Element} element
 * @returns {Kind}
 */
function kindOf(element) {
  if (isPageBox(element) || !isSmall(element, ITEM_ELEMENTS)) return "large";
  const declared = element.matches(ITEMS);
  if (!declared && (!element.firstElementChild || element.matches(`p,${CELLS}`))) return "";
  const listed = isAlike(element, element.previousElementSibling) || isAlike(element, element.nextElementSibling);
  if (!declared && !listed && !isFramed(element)) return "";
  if (clickability(element, startsPointer(element)) === "area") return "item";
  let controls = [...element.querySelectorAll(CONTROL_SELECTOR)];
  if (controls.length === 0)
    controls = [...element.querySelectorAll("*")].filter((part) => listens(part) || startsPointer(part));
  if (controls.length === 0) return declared ? "plain" : "";
  const length = (/** @type {Element} */ part) => part.textContent?.replace(/\s+/g, "").length ?? 0;
  return declared || length(element) > controls.reduce((sum, control) => sum + length(control), 0) ? "item" : "";
}

/** @param {Element} element */
function isFramed(element) {
  const { borderLeftWidth, borderTopWidth, boxShadow } = getComputedStyle(element);
  return boxShadow !== "none" || (borderLeftWidth !== "0px" && borderTopWidth !== "0px");
}

/** @param {Element} element */
function startsPointer(element) {
  const points = (/** @type {Element | null} */ part) => part !== null && getComputedStyle(part).cursor === "pointer";
  return points(element) && !points(element.parentElement);
}
