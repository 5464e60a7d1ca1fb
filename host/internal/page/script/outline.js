// Turns the rendered tree into a snapshot's lines.
import { clickability } from "./clickable.js";
import { controlText, isStoodInFor, showsValue } from "./controls.js";
import { frameIdOf } from "./frames.js";
import { refMark } from "./identity.js";
import { areasOf } from "./imagemaps.js";
import { contentText, labelsOf, nameOf, statedName } from "./names.js";
import { CONTROL_SELECTOR, controlRole, isEditingHost, NAMED_BY_CONTENT, statedRole } from "./roles.js";
import { selectorOf } from "./selectors.js";
import { CLIPPED, isPageBox, isRendered, SHOWN } from "./sight.js";
import { isExponent, printable, quote, tidy } from "./text.js";
import { Traversal } from "./traversal.js";
import { focusedElement, isFrame, isSmall, parentOf, shadowOf } from "./tree.js";

/**
 * @typedef {object} Line
 * @property {string} text
 * @property {Node} node where the line begins
 * @property {string[] | null} controls the controls in it
 * @property {number} marks the marks of its nodes, combined
 * @property {string} [frame] the id of the frame whose content belongs here
 */

/**
 * @typedef {object} Place
 * @property {boolean} muted its text has been given as a control's name
 * @property {boolean} pointer
 * @property {Element | null} row the table row whose line it is in
 * @property {number} marks
 * @property {boolean} breaks its end is a line's end
 * @property {boolean} [struck] its text is crossed out, as an old price is
 * @property {boolean} area it reacts to a click as a whole
 */

/** Follows a focused control. It is apart from the text, so that moving the focus is no change. */
export const FOCUS_MARK = "\x03";

const LONGEST_LINE = 4000;
const LONGEST_NAME = 200;
const INLINE_ROLES = new Set(["link", "button", "clickable"]);
const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const PICTURES = new Set(["canvas", "video", "audio", "embed", "object"]);
const LONGEST_SPAN = 30;
const MANY_ROWS = 10;
const MANY_SHAPES = 12;
const CLINGS = /^[.,;:!?)\]»]/;
const LIVE_ROLES = new Set(["status", "alert"]);
const WORDS = /[\p{L}\p{N}]/u;

/** @extends {Traversal<Place>} */
export class Outline extends Traversal {
  /** @param {{selectors?: boolean}} options */
  constructor(options = {}) {
    super({ muted: false, pointer: false, row: null, marks: 0, breaks: true, area: false });
    this.selectors = options.selectors ?? false;
    /** @type {Line[]} */
    this.lines = [];
    this.characters = 0;
    /** @type {Map<Node, number> | null} Bits that nodes pass on to the lines that they are in. */
    this.marks = null;
    /** @type {Element | null} An element that is walked at another time. */
    this.omitted = null;
    this.focused = focusedElement();
    /** @type {Line | null} */
    this.line = null;
    this.prefix = "";
    this.spaced = false;
    /** Whether the space that is due only sets a control apart, so that punctuation may take its place. */
    this.apart = false;
    /** @type {Element | null} The item in which a nameless checkbox keeps its line open for the text beside it. */
    this.awaitsCaption = null;
    /** @type {Element | null} The last drawing that stood for its shapes. */
    this.drawing = null;
  }

  /**
   * @override
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {number} sight
   * @param {Place} parent
   * @returns {Place | null}
   */
  enter(element, style, display, sight, parent) {
    if (element === this.omitted) return null;
    const tag = element.localName;
    const inline =
      display.startsWith("inline") || display === "contents" || display.startsWith("ruby") || display.endsWith("math");
    /** @type {Place} */
    const place = {
      muted: parent.muted,
      pointer: style.cursor === "pointer",
      row: parent.row,
      marks: parent.marks | (this.marks?.get(element) ?? 0),
      breaks: !inline || tag === "br",
      area: false,
      struck: parent.struck || tag === "del" || tag === "s" || tag === "strike",
    };
    if (place.breaks) this.gap(parent);
    else if (display !== "inline" && display !== "contents") this.spaced = true;
    if (sight === CLIPPED) return place;

    const stated = statedRole(element);
    const role = controlRole(element, stated);
    if (role) return style.visibility === "visible" ? this.control(element, role, place) : place;
    if (element instanceof HTMLLabelElement && element.control) return this.label(element, element.control, place);
    if (place.row && (tag === "td" || tag === "th" || CELL_ROLES.has(stated))) {
      this.spaced = true;
      this.write(cellEdge(element), element, place);
      this.spaced = true;
      if (stated && isCellControl(element)) return this.control(element, stated, place);
    } else if ((tag === "tr" || stated === "row") && !place.row && isPlainRow(element)) {
      this.endLine();
      place.row = element;
    }
    const passive = (place.muted && parent.pointer) || PICTURES.has(tag);
    const clickable = passive ? "" : clickability(element, place.pointer && !parent.pointer);
    if (clickable && element instanceof SVGElement && isOneOfManyShapes(element)) return this.shape(element, place);
    if (clickable && style.visibility === "visible") {
      if (clickable === "leaf") return this.control(element, "clickable", place);
      place.area = true;
      if (place.row !== element) this.writeControl(`clickable ${refMark(element)}`, element, place);
    }
    return this.structure(element, stated, style, sight, place);
  }

  /**
   * Headings, pictures, frames and the other things that are neither text nor controls.
   * @param {Element} element
   * @param {string} stated
   * @param {CSSStyleDeclaration} style
   * @param {number} sight
   * @param {Place} place
   */
  structure(element, stated, style, sight, place) {
    const tag = element.localName;
    const seen = () => sight === SHOWN && style.visibility === "visible";
    if (/^h[1-6]$/.test(tag) || stated === "heading") {
      const level = Number(element.getAttribute("aria-level") ?? tag[1]) || 2;
      if (!place.row) this.prefix = `${"#".repeat(Math.min(Math.max(level, 1), 6))} `;
    } else if (tag === "sup") {
      if (!place.muted && isExponent(element) && seen()) this.write("^", element, place);
    } else if (stated === "radiogroup") {
      const name = statedName(element);
      if (name && !element.hasAttribute("aria-labelledby") && seen())
        this.writeApart(`group ${quote(name, LONGEST_NAME)}`, element, place);
    } else if (isFrame(element)) {
      if (seen()) this.frame(element, place);
    } else if (tag === "img" || tag === "svg" || stated === "img") {
      const name = place.muted ? "" : nameOf(element, "img");
      if (name && seen()) this.writeApart(`img ${quote(name, LONGEST_NAME)}`, element, place);
      if (element.hasAttribute("usemap") && style.visibility === "visible") this.areas(element, place);
    } else if (PICTURES.has(tag)) {
      if (seen()) this.writeControl(named(tag, element), element, place);
    } else if (tag === "progress" || tag === "meter" || stated === "progressbar") {
      const value = element.getAttribute("aria-valuenow") ?? element.getAttribute("value");
      if (value && seen()) this.writeApart(`progress ${tidy(value)}`, element, place);
    } else if (LIVE_ROLES.has(stated) && isSmall(element, 10) && !element.querySelector(CONTROL_SELECTOR)) {
      const message = seen() ? contentText(element) : "";
      if (message) this.writeApart(`${stated} ${quote(message)}`, element, withMarksOf(place, element, this.marks));
      return null;
    } else if (tag === "dialog" || stated === "dialog" || stated === "alertdialog") {
      if (seen()) this.ownLine(named("dialog", element), element, place);
    } else if (/^(grid|treegrid|table)$/.test(stated) && Number(element.ariaRowCount) > MANY_ROWS && !place.row) {
      this.ownLine(`${named(stated, element)} (${Number(element.ariaRowCount)} rows in all)`, element, place);
    } else if (place.breaks && !place.row && scrolls(element, style)) {
      this.ownLine(named("scrollable", element), element, place);
    }
    return place;
  }

  /**
   * @param {Element} element
   * @param {string} role
   * @param {Place} place
   * @returns {Place | null}
   */
  control(element, role, place) {
    let name = nameOf(element, role);
    const holdsName = NAMED_BY_CONTENT.has(role) && element.localName !== "input";
    const stated = holdsName && name !== "" && name === statedName(element);
    // A card inside a link reads better as the lines that it is.
    const long = holdsName && name.length > LONGEST_NAME;
    if (long) name = `${name.slice(0, 40).toWellFormed()}…`;
    let text = controlText(element, role, name);
    if (stated && !long) {
      const shown = contentText(element);
      if (/\p{N}|\p{L}{2}/u.test(shown) && !name.includes(shown)) text += ` ${quote(shown)}`;
    }
    if (this.selectors) text += ` css=${selectorOf(element)}`;
    if (element === this.focused) text += FOCUS_MARK;
    const field = !INLINE_ROLES.has(role) && !place.row;
    this.awaitsCaption = null;
    if (field && this.line?.controls) this.endLine();
    this.writeControl(text, element, withMarksOf(place, element, this.marks));
    if (field && name) this.endLine();
    else if (field && /checkbox|radio|switch/.test(role) && this.line?.text === text)
      this.awaitsCaption = itemAround(element);

    if (isEditingHost(element) || (role === "textbox" && showsValue(element))) return this.close(place);
    if (!holdsName || long) return place;
    if (!element.firstElementChild && !shadowOf(element)) return this.close(place);
    if (role !== "treeitem" && !element.querySelector(CONTROL_SELECTOR)) return this.close(place);
    place.muted = true;
    return place;
  }

  /**
   * @param {Element} picture
   * @param {Place} place
   */
  areas(picture, place) {
    for (const area of areasOf(picture)) {
      const role = controlRole(area) || (clickability(area, false) && "clickable");
      if (role) this.control(area, role, { ...place, breaks: false });
    }
  }

  /**
   * The regions of a map and the bars of a chart are told apart by eye, so the drawing stands for them all.
   * @param {SVGElement} shape
   * @param {Place} place
   */
  shape(shape, place) {
    const drawing = shape.ownerSVGElement;
    if (drawing && drawing !== this.drawing) {
      this.drawing = drawing;
      this.writeControl(`${named("drawing", drawing)} (with clickable shapes)`, drawing, place);
    }
    return null;
  }

  /**
   * Ends an element whose content is not walked.
   * @param {Place} place
   */
  close(place) {
    if (place.breaks) this.gap(place);
    return null;
  }

  /**
   * A label's text is its control's name, so it is not written twice.
   * @param {HTMLLabelElement} label
   * @param {Element} control
   * @param {Place} place
   */
  label(label, control, place) {
    if (isStoodInFor(control) && labelsOf(control).find(isRendered) === label) {
      this.control(control, controlRole(control), { ...place, breaks: false });
      place.muted = true;
    } else if (isRendered(control) && controlRole(control)) {
      place.muted ||= nameOf(control, "").includes(tidy(label.firstChild?.textContent)) && !namedApart(control, label);
    }
    return place;
  }

  /**
   * @param {Element} owner
   * @param {Place} place
   */
  frame(owner, place) {
    if (owner.clientWidth <= 1 || owner.clientHeight <= 1) return;
    this.endLine();
    const text = named("frame", owner);
    this.lines.push({ text, node: owner, controls: [text], marks: place.marks, frame: frameIdOf(owner) });
  }

  /**
   * @override
   * @param {string} data
   * @param {Text} node
   * @param {import("./traversal.js").Level<Place>} level
   */
  text(data, node, level) {
    const place = level.state;
    // Most text nodes are the indentation between blocks.
    if (place.muted || (this.line === null && data.trim() === "")) return;
    const keepsBreaks = !place.row && data.includes("\n") && level.style.whiteSpaceCollapse !== "collapse";
    if (!keepsBreaks) {
      this.words(data, node, place);
      return;
    }
    data.split("\n").forEach((part, index) => {
      if (index > 0) this.endLine();
      this.words(part, node, place);
    });
  }

  /**
   * @param {string} data
   * @param {Text} node
   * @param {Place} place
   */
  words(data, node, place) {
    const spacedOut = printable(data).replace(/\s+/g, " ");
    const words = spacedOut.trim();
    if (spacedOut.startsWith(" ")) this.spaced = true;
    else if (this.apart && CLINGS.test(words)) this.spaced = false;
    this.apart = false;
    if (!words) return;
    this.awaitsCaption = null;
    const shown = place.struck ? `~~${words}~~` : words;
    const line = this.write(place.row ? shown.replaceAll("|", "\\|") : shown, node, place);
    line.marks |= this.marks?.get(node) ?? 0;
    this.spaced = spacedOut.endsWith(" ");
    if (line.text.length > LONGEST_LINE) this.endLine();
  }

  /**
   * @override
   * @param {import("./traversal.js").Level<Place>} level
   */
  leave({ element, display, state: place }) {
    if (element === this.awaitsCaption) this.awaitsCaption = null;
    if (place.row === element) {
      // A row of empty cells is a spacer.
      if (this.line && !/[^| ]/.test(this.line.text)) this.line = null;
      if (this.line) this.writeApart("|", element, place);
      if (this.line && element.ariaSelected === "true") this.writeApart("selected", element, place);
      if (this.line && place.area) this.writeControl(`clickable ${refMark(element)}`, element, place);
      this.endLine();
    } else if (place.breaks) {
      this.gap(place);
      if (this.prefix && (/^h[1-6]$/.test(element.localName) || statedRole(element) === "heading")) this.prefix = "";
    } else if (display !== "inline" && display !== "contents") {
      this.spaced = true;
    }
  }

  /**
   * The edge of a block: a new line, or a space within a row.
   * @param {Place} place
   */
  gap(place) {
    this.apart = false;
    if (place.row || this.awaitsCaption) this.spaced = true;
    else this.endLine();
  }

  /**
   * @param {string} text
   * @param {Node} node
   * @param {Place} place
   */
  write(text, node, place) {
    if (this.line) {
      this.line.text += this.spaced ? ` ${text}` : text;
    } else {
      this.line = { text: this.prefix + text, node, controls: null, marks: 0 };
      this.prefix = "";
    }
    this.line.marks |= place.marks;
    this.apart = false;
    this.spaced = false;
    return this.line;
  }

  /**
   * @param {string} text
   * @param {Element} element
   * @param {Place} place
   */
  writeApart(text, element, place) {
    this.spaced = true;
    const line = this.write(text, element, place);
    this.spaced = true;
    return line;
  }

  /**
   * @param {string} text
   * @param {Element} element
   * @param {Place} place
   */
  writeControl(text, element, place) {
    const line = this.writeApart(text, element, place);
    line.controls ??= [];
    line.controls.push(text);
    this.apart = text.endsWith("\x02");
    if (line.text.length > LONGEST_LINE && !place.row) this.endLine();
  }

  /**
   * @param {string} text
   * @param {Element} element
   * @param {Place} place
   */
  ownLine(text, element, place) {
    this.endLine();
    this.writeControl(text, element, place);
    this.endLine();
  }

  endLine() {
    this.awaitsCaption = null;
    if (!this.line) return;
    this.lines.push(this.line);
    this.characters += this.line.text.length + 1;
    this.line = null;
  }
}

/**
 * @param {string} kind
 * @param {Element} element
 */
function named(kind, element) {
  const name = nameOf(element, kind);
  return name ? `${kind} ${quote(name, LONGEST_NAME)} ${refMark(element)}` : `${kind} ${refMark(element)}`;
}

/**
 * What opens a cell: an empty cell for each further column of the one before, so that columns line up, and its own notes.
 * @param {Element} cell
 */
function cellEdge(cell) {
  const before = cell.previousElementSibling;
  const skipped = before instanceof HTMLTableCellElement ? Math.min(before.colSpan - 1, LONGEST_SPAN) : 0;
  const edge = skipped > 0 ? `${"| ".repeat(skipped)}|` : "|";
  if (!cell.hasAttributes()) return edge;
  if (cell instanceof HTMLTableCellElement && cell.rowSpan > 1) return `${edge} (${cell.rowSpan} rows)`;
  return /^(a|de)scending$/.test(cell.ariaSort ?? "") ? `${edge} (${cell.ariaSort})` : edge;
}

/** @param {SVGElement} shape */
function isOneOfManyShapes(shape) {
  const drawing = shape.ownerSVGElement;
  return drawing !== null && !isSmall(drawing, MANY_SHAPES) && !nameOf(shape, "clickable");
}

/**
 * The smallest element around a control that has text, if the control is what it starts with.
 * @param {Element} control
 */
function itemAround(control) {
  let item = parentOf(control);
  for (let climbed = 0; item && climbed < 4 && isSmall(item, 30); climbed++, item = parentOf(item)) {
    if (item.querySelector("input,[role=checkbox],[role=radio],[role=switch]") !== control) break;
    if (!item.textContent?.trim()) continue;
    const before = document.createRange();
    before.setStart(item, 0);
    before.setEndBefore(control);
    return WORDS.test(before.toString()) ? null : item;
  }
  return null;
}

/**
 * Whether the control's name comes from elsewhere than this label.
 * @param {Element} control
 * @param {HTMLLabelElement} label
 */
function namedApart(control, label) {
  const name = statedName(control);
  return name !== "" && !name.includes(contentText(label));
}

/**
 * The place, with the marks of the content of an element that is written whole.
 * @param {Place} place
 * @param {Element} element
 * @param {Map<Node, number> | null} marks
 */
function withMarksOf(place, element, marks) {
  if (!marks?.size) return place;
  let combined = place.marks;
  const walker = document.createTreeWalker(element);
  for (let count = 0; count < 50 && walker.nextNode(); count++) combined |= marks.get(walker.currentNode) ?? 0;
  return combined === place.marks ? place : { ...place, marks: combined };
}

/**
 * A row of data fits a line; one that lays out a page does not.
 * @param {Element} row
 */
function isPlainRow(row) {
  return !row.querySelector("table,iframe,h1,h2,h3,[role=row]");
}

/**
 * A grid's cell that takes the focus can be selected or edited.
 * @param {Element} cell
 */
function isCellControl(cell) {
  return cell.hasAttribute("tabindex") && ![...cell.querySelectorAll(CONTROL_SELECTOR)].some(isRendered);
}

/**
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function scrolls(element, style) {
  if (!/auto|scroll/.test(style.overflow) || isPageBox(element)) return false;
  return element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4;
}
