// Turns the rendered tree into a snapshot's lines.

import { isBoldRow, stateInClass } from "../aria/appearance.js";
import { clickability, listens, looksLikeLink } from "../aria/clickable.js";
import { isDropArea, offersDrag, sortsChildren } from "../aria/draggable.js";
import { hasClickableShapes, isLargeDrawing, isOneOfManyShapes } from "../aria/drawings.js";
import {
  drawnSelectFor,
  drawsToggle,
  fieldBoxedBy,
  isDrawnSelect,
  isHandle,
  isHiddenHelper,
  isInnerToggle,
  isPopup,
} from "../aria/field.js";
import { contentText, labelsOf, nameOf, onlyNamesField, statedName } from "../aria/names.js";
import { CONTROL_SELECTOR, controlRole, isEditingHost, NAMED_BY_CONTENT, statedRole } from "../aria/roles.js";
import { cellEdge, isCellControl, isListRow, isPlainRow, repeatsTitle } from "../aria/row-layout.js";
import { frameIdOf } from "../dom/frames.js";
import { areasOf } from "../dom/imagemaps.js";
import { REF_CLOSE } from "../dom/markers.js";
import { isExponent, printable, quote, shorten, tidy } from "../dom/text.js";
import { Traversal } from "../dom/traversal.js";
import { focusedElement, isFrame, isSmall, parentOf, shadowOf } from "../dom/tree.js";
import { CLIPPED, isPageBox, isRendered, isVisible, SHOWN } from "../dom/visibility.js";
import { refMark } from "../track/identity.js";
import { controlText, isStoodInFor, repeatedChild, showsValue } from "./controls.js";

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
 * @property {string} [cursor]
 * @property {boolean} pointer
 * @property {Element | null} row the row whose line it is in
 * @property {number} marks
 * @property {boolean} breaks its end is a line's end
 * @property {boolean} [struck] its text is crossed out, as an old price is
 * @property {boolean} area it reacts to a click as a whole
 * @property {Element | null} [within] the innermost such area around it
 * @property {boolean} [draggable]
 * @property {"sorted" | "bar"} [items] what its children are, though they have no sign of it themselves
 * @property {boolean} [loose] its row is made of plain boxes, each of which is a cell
 * @property {{line: Line | null}} [over] it is a popup, and that is the line of the row that it opened from
 * @property {Element | null} [widget] the box of the drawn select that it is a part of
 */

/** Follows a focused control. It is apart from the text, so that moving the focus is no change. */
export const FOCUS_MARK = "\x03";

const LONGEST_LINE = 4000;
const LONGEST_NAME = 200;
const INLINE_ROLES = new Set(["link", "button", "clickable"]);
const CELL_ROLES = new Set(["cell", "gridcell", "columnheader", "rowheader"]);
const PICTURES = new Set(["canvas", "video", "audio", "embed", "object"]);
const CLINGS = /^[.,;:!?)\]»]/;
const LIVE_ROLES = new Set(["status", "alert"]);
const WORDS = /[\p{L}\p{N}]/u;

/**
 * Most pages have no grid, so what writes one is sent only once a walk has met one.
 * @type {{met?: boolean, write?: (outline: Outline, element: Element, place: Place) => boolean}}
 */
export const grids = {};

/** @extends {Traversal<Place>} */
export class Outline extends Traversal {
  /** @param {{selectorOf?: (element: Element) => string}} options */
  constructor(options = {}) {
    super({ muted: false, pointer: false, row: null, marks: 0, breaks: true, area: false });
    this.selectorOf = options.selectorOf;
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
    /** Whether a cell of a loose row has ended. */
    this.cellEnded = false;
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
    const cursor = style.cursor;
    const inline =
      display.startsWith("inline") || display === "contents" || display.startsWith("ruby") || display.endsWith("math");
    /** @type {Place} */
    const place = {
      muted: parent.muted,
      cursor,
      pointer: cursor === "pointer",
      row: parent.row,
      loose: parent.loose,
      within: parent.within,
      marks: parent.marks | (this.marks?.get(element) ?? 0),
      breaks: !inline || tag === "br",
      area: false,
      widget: parent.widget,
      struck: parent.struck || tag === "del" || tag === "s" || tag === "strike",
    };
    if (place.breaks) this.gap(parent);
    else if (display !== "inline" && display !== "contents") this.spaced = true;
    if (sight === CLIPPED) return place;
    if (place.loose && place.row && place.breaks && isPopup(element, place.row)) this.leaveRowFor(place);
    const inner = this.describe(element, style, sight, place, parent);
    if (!inner) this.returnToRow(place);
    return inner;
  }

  /**
   * Writes what an element is, and returns the place of its content, or null if that is not walked.
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {number} sight
   * @param {Place} place
   * @param {Place} parent
   */
  describe(element, style, sight, place, parent) {
    const stated = statedRole(element);
    if (/grid|^table$|^row$/.test(stated) || (element.localName === "canvas" && mayBeGrid(element))) {
      grids.met = true;
      if (grids.write?.(this, element, place)) return null;
    }
    const role = controlRole(element, stated);
    if (place.muted && !place.widget && (stated === "menu" || stated === "listbox")) {
      Object.assign(place, { muted: false, pointer: false });
      return role ? this.control(element, role, place) : place;
    }
    if (place.widget && isPopup(element, place.widget)) Object.assign(place, { widget: null, muted: false });
    if (place.widget) return this.widgetPart(element, role, style, place);
    if (role && (isHiddenHelper(element) || (place.muted && isInnerToggle(element)))) return null;
    const drawn = role ? isDrawnSelect(element) && element : fieldBoxedBy(element);
    if (drawn && style.visibility === "visible") return this.drawnSelect(drawn, element, place);
    place.draggable = parent.items === "sorted" || offersDrag(element, place.cursor ?? "");
    if (role) return style.visibility === "visible" ? this.control(element, role, place) : place;
    if (element instanceof HTMLLabelElement && element.control) return this.label(element, element.control, place);
    if ((!place.row || place.loose) && onlyNamesField(element)) return { ...place, muted: true, pointer: true };
    const tag = element.localName;
    if (place.row && !place.loose && (tag === "td" || tag === "th" || CELL_ROLES.has(stated))) {
      this.spaced = true;
      this.write(cellEdge(element), element, place);
      this.spaced = true;
      if (stated && isCellControl(element)) return this.control(element, stated, place);
    } else if ((tag === "tr" || stated === "row") && !place.row && isPlainRow(element)) {
      this.endLine();
      place.row = element;
    }
    return this.plainBox(element, stated, style, sight, place, parent);
  }

  /**
   * An element that is no control by its markup may still be clicked, dragged, dropped on, or be a row.
   * @param {Element} element
   * @param {string} stated
   * @param {CSSStyleDeclaration} style
   * @param {number} sight
   * @param {Place} place
   * @param {Place} parent
   */
  plainBox(element, stated, style, sight, place, parent) {
    const passive = (place.muted && parent.pointer) || PICTURES.has(element.localName) || isFrame(element);
    const isLink = parent.pointer && parent.within && !place.muted && looksLikeLink(element, parent.within);
    const invites = (place.pointer && !parent.pointer) || parent.items === "bar" || Boolean(isLink);
    const clickable = passive ? "" : clickability(element, invites, place.draggable);
    if (clickable && element instanceof SVGElement && isOneOfManyShapes(element)) return this.shape(element, place);
    const visible = style.visibility === "visible";
    if (clickable === "leaf" && visible) return drawsToggle(element) ? null : this.control(element, "clickable", place);
    if (clickable === "bar") place.items = "bar";
    else if (listens(element) && sortsChildren(element)) place.items = "sorted";
    if (place.breaks && !place.row && !place.muted && visible) {
      if (clickable !== "area" && (place.items === "sorted" || isDropArea(element, style))) {
        if (!scrolls(element, style)) this.ownLine(named("droparea", element), element, place);
      } else if (!this.prefix && !stated.includes("dialog") && !LIVE_ROLES.has(stated) && isListRow(element)) {
        Object.assign(place, { row: element, loose: true });
      }
    }
    if (clickable === "area" && visible) {
      Object.assign(place, { area: true, within: element });
      if (place.row !== element) this.writeControl(areaText(element, place), element, place);
    }
    return this.structure(element, stated, style, sight, place);
  }

  /**
   * Puts a row's line aside while a popup inside the row is written.
   * @param {Place} place the popup's
   */
  leaveRowFor(place) {
    Object.assign(place, { over: { line: this.line }, row: null, loose: false, within: null });
    this.line = null;
  }

  /** @param {Place} place that of an element that has ended */
  returnToRow(place) {
    if (!place.over) return;
    this.endLine();
    this.line = place.over.line;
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
    } else if (tag === "svg" && !place.muted && isLargeDrawing(element)) {
      this.drawing = element;
      const note = hasClickableShapes(element) ? " (with clickable shapes)" : "";
      if (seen()) this.writeControl(named("drawing", element) + note, element, place);
    } else if (tag === "img" || tag === "svg" || stated === "img") {
      const name = place.muted || element.ariaHidden === "true" ? "" : nameOf(element, "img");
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
    const shown = stated && !long && WORDS.test(element.textContent ?? "") ? contentText(element) : "";
    const legible = /\p{N}|\p{L}{2}/u.test(shown);
    // A row's actions each repeat its title for screen readers, but the line has it once.
    if (legible && place.row && repeatsTitle(name, place.row)) name = shown;
    let text = controlText(element, role, name);
    if (legible && !name.includes(shown)) text += ` ${quote(shown)}`;
    if (place.draggable && /^(clickable|button|option|treeitem|tab)$/.test(role)) text += " draggable";
    if (this.selectorOf) text += ` css=${this.selectorOf(element)}`;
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
    if (role !== "treeitem" && !element.querySelector(`${CONTROL_SELECTOR},[role=menu]`)) return this.close(place);
    if (repeatedChild(element)) return this.close(place);
    place.muted = true;
    return place;
  }

  /**
   * A drawn select is written where its box begins, and the box's text is its value.
   * @param {Element} field
   * @param {Element} box
   * @param {Place} place
   */
  drawnSelect(field, box, place) {
    const inner = this.control(field, "combobox", { ...withMarksOf(place, box, this.marks), breaks: false });
    if (!place.row) this.endLine();
    return inner ? { ...place, muted: true, widget: box } : null;
  }

  /**
   * Of a drawn select's parts, only those that do something else than open it are written.
   * @param {Element} part
   * @param {string} role
   * @param {CSSStyleDeclaration} style
   * @param {Place} place
   */
  widgetPart(part, role, style, place) {
    place.breaks = false;
    if (style.visibility !== "visible") return place;
    if (role === "button" || role === "link") return this.control(part, role, place);
    if (role || !place.pointer || !isHandle(part)) return place;
    this.control(part, "clickable", place);
    const tag =
      part.parentElement === place.widget
        ? ""
        : tidy(part.parentElement?.textContent?.replace(part.textContent ?? "", ""));
    if (tag) this.writeApart(`(${shorten(tag, 40)})`, part, place);
    return null;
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
    } else if (isRendered(drawnSelectFor(control) ?? control) && controlRole(control)) {
      const names = nameOf(control, "").includes(tidy(label.firstChild?.textContent)) && !namedApart(control, label);
      // An input that only screen readers get is not written, and its label must be.
      place.muted ||= names && !(control.matches("input[readonly]") && !isVisible(control));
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
   * @param {import("../dom/traversal.js").Level<Place>} level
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
   * @param {import("../dom/traversal.js").Level<Place>} level
   */
  leave({ element, display, state: place }) {
    if (element === this.awaitsCaption) this.awaitsCaption = null;
    if (place.row === element) {
      this.endRow(element, place);
    } else if (place.breaks) {
      this.gap(place);
      if (this.prefix && (/^h[1-6]$/.test(element.localName) || statedRole(element) === "heading")) this.prefix = "";
    } else if (display !== "inline" && display !== "contents") {
      this.spaced = true;
    }
    this.returnToRow(place);
  }

  /**
   * @param {Element} row
   * @param {Place} place
   */
  endRow(row, place) {
    this.cellEnded = false;
    // A row of empty cells is a spacer.
    if (this.line && !/[^| ]/.test(this.line.text)) this.line = null;
    if (this.line) {
      const hasCells = !place.loose || this.line.text.includes(" | ");
      if (place.loose && hasCells) this.line.text = `| ${this.line.text}`;
      if (hasCells) this.writeApart("|", row, place);
      const word = row.ariaSelected === "true" ? "selected" : stateInClass(row);
      if (word && !/ (current|selected)\b/.test(this.line.controls?.join() ?? "")) this.writeApart(word, row, place);
      if (Number(row.ariaLevel) > 1) this.writeApart(`level ${Number(row.ariaLevel)}`, row, place);
      if (isBoldRow(row)) this.writeApart("bold", row, place);
      if (place.area) this.writeControl(areaText(row, place), row, place);
    }
    this.endLine();
  }

  /**
   * The edge of a block: a new line, or a space within a row.
   * @param {Place} place
   */
  gap(place) {
    this.apart = false;
    if (place.loose) this.cellEnded = true;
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
      if (this.cellEnded && place.loose) this.line.text += " |";
      this.line.text += this.spaced ? ` ${text}` : text;
    } else {
      this.line = { text: this.prefix + text, node, controls: null, marks: 0 };
      this.prefix = "";
    }
    this.line.marks |= place.marks;
    this.cellEnded &&= !place.loose;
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
    this.apart = text.endsWith(REF_CLOSE);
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
export function named(kind, element) {
  const name = nameOf(element, kind);
  return name ? `${kind} ${quote(name, LONGEST_NAME)} ${refMark(element)}` : `${kind} ${refMark(element)}`;
}

/**
 * @param {Element} area
 * @param {Place} place
 */
function areaText(area, place) {
  return `clickable ${refMark(area)}${place.draggable ? " draggable" : ""}`;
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
 * @param {Element} element
 * @param {CSSStyleDeclaration} style
 */
function scrolls(element, style) {
  if (!/auto|scroll/.test(style.overflow) || isPageBox(element)) return false;
  return element.scrollHeight > element.clientHeight + 4 || element.scrollWidth > element.clientWidth + 4;
}

/**
 * A sheet on a canvas needs something to take its keys. A chart is not worth a second walk.
 * @param {Element} canvas
 */
function mayBeGrid(canvas) {
  const inShadow = canvas.getRootNode() !== document;
  return inShadow || canvas.firstElementChild || document.querySelector("[contenteditable],textarea,canvas[tabindex]");
}
