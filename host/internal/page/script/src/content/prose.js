// A page's content, without its controls, as Markdown or plain text.

import { frameIdOf } from "../dom/frames.js";
import { FRAME_CLOSE, FRAME_OPEN } from "../dom/markers.js";
import { isSecretField } from "../dom/secrets.js";
import { isExponent, printable, tidy } from "../dom/text.js";
import { Traversal } from "../dom/traversal.js";
import { isFrame } from "../dom/tree.js";
import { SHOWN } from "../dom/visibility.js";
import { Columns } from "../table/columns.js";
import { ownLinesOf } from "../table/lines.js";
import { canvasAround, cellsOf, isDataTable, isRow, TABLES } from "../table/parts.js";
import { markOfCell } from "../table/ticks.js";
import { escapeMarkdown, fenceFor, imageMarkdown, itemIndent, languageOf, markOf } from "./markdown.js";
import { rowWriter } from "./row-writer.js";
import { Writer } from "./writer.js";

/** @import { Level } from "../dom/traversal.js" */
/** @import { Mark } from "./writer.js" */

/**
 * @typedef {object} Context
 * @property {number} breaks the line breaks around the element
 * @property {boolean} [beside] its children stand side by side
 * @property {boolean} [spaced] it stands beside its siblings
 * @property {boolean} [literal] in code, where markup means nothing
 * @property {boolean} [verbatim] in a code block, where spacing counts
 * @property {boolean} [titled] in a heading or a summary, whose button is content
 * @property {boolean} [listed] in a list item
 * @property {{next: number | null, step: number}} [list]
 * @property {Mark} [mark]
 * @property {string} [fence]
 * @property {boolean} [indented]
 */

/**
 * @typedef {object} ProseOptions
 * @property {boolean} markdown
 * @property {boolean} [cell] in a table's cell, where fields and buttons are data and blocks are only lines
 * @property {(element: Element) => boolean} [omit]
 */

const PARAGRAPHS = new Set("p ul ol dl blockquote pre table figure section article hr".split(" "));
const FAR_OFF_SCREEN = -999;
const PIECE = 8000;
const STEPS_PER_PIECE = 20000;
const LONGEST_BUTTON_LABEL = 40;

/** @extends {Traversal<Context>} */
class Prose extends Traversal {
  /** @param {ProseOptions} options */
  constructor(options) {
    super({ breaks: 0 });
    this.options = options;
    this.writer = new Writer();
    this.blocks = options.markdown && !options.cell;
    /** @type {Element | null} A table that is to be written before the walk goes on. */
    this.table = null;
  }

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   * @param {string} display
   * @param {number} sight
   * @param {Context} parent
   */
  enter(element, style, display, sight, parent) {
    if (this.options.omit?.(element)) return null;
    // A row's actions often wait far off the screen until the mouse comes, and are no part of a cell's value.
    if (this.options.cell && display === "block" && Number.parseFloat(style.left) <= FAR_OFF_SCREEN) return null;
    const tag = element.localName;
    const { literal, verbatim, titled, listed, list } = parent;
    /** @type {Context} */
    const context = { breaks: 0, literal, verbatim, titled, listed, list };
    const level = /^h[1-6]$/.test(tag) ? Number(tag[1]) : element.role === "heading" ? headingLevel(element) : 0;
    if (parent.beside && !level && isPhrase(element)) context.spaced = true;
    else if (display.startsWith("inline-")) context.spaced = true;
    else if (!/^(inline|contents|ruby)|math$/.test(display)) {
      context.breaks = (level || PARAGRAPHS.has(tag)) && !listed && !verbatim && !this.options.cell ? 2 : 1;
    }
    context.beside = display.endsWith("flex") && style.flexDirection.startsWith("row");
    this.separate(context);
    if (this.writeWhole(element, sight === SHOWN && style.visibility === "visible", context)) {
      this.separate(context);
      return null;
    }
    if (tag === "sup" && sight === SHOWN && isExponent(element)) this.writer.write("^");
    if (level || tag === "summary") context.titled = true;
    if (tag === "pre") context.literal = context.verbatim = true;
    if (this.blocks && !verbatim) this.openBlock(element, level, context);
    // Even plain text must not pass an old price off as the present one.
    const marked = this.options.markdown || (!this.options.cell && (tag === "del" || tag === "s"));
    if (marked && !context.literal) this.openMark(element, context);
    return context;
  }

  /**
   * Writes an element whose content is not walked, and says whether this is one.
   * @param {Element} element
   * @param {boolean} shown
   * @param {Context} context
   */
  writeWhole(element, shown, context) {
    const { writer, options } = this;
    const tag = element.localName;
    const isData = options.cell || this.stack.length === 0;
    if (tag === "br") {
      if (context.verbatim) this.writeVerbatim("\n");
      else writer.break(writer.breaks > 0 && !options.cell ? 2 : 1);
    } else if (tag === "hr") {
      if (shown && this.blocks) writer.write("---");
    } else if (element instanceof HTMLImageElement) {
      const text = options.markdown
        ? imageMarkdown(element)
        : options.cell && !element.closest("td, th")?.textContent?.trim() && tidy(element.alt);
      if (shown && text) writer.write(text);
    } else if (tag === "input" || tag === "textarea" || tag === "select") {
      if (isData) this.writeLines(fieldValue(element), false);
      else if (context.listed && element.matches("[type=checkbox]:checked")) writer.lead = "☑ ";
      writer.space();
    } else if (isFrame(element)) {
      if (!shown) return true;
      writer.break(1);
      writer.write(options.cell ? "(frame)" : frameMark(element));
      writer.break(1);
    } else if (tag === "button" || element.role === "button") {
      const label = tidy(element.textContent);
      // In a cell, a sign is data only if it stands for a state.
      const isIcon = element.ariaLabel && !/[\p{L}\p{N}]/u.test(label) && !element.ariaPressed && !element.ariaChecked;
      return (!isData || Boolean(isIcon)) && !context.titled && label.length <= LONGEST_BUTTON_LABEL;
    } else if (options.cell) {
      return false;
    } else if (isDataTable(element)) {
      this.table = element;
    } else if (tag === "canvas") {
      this.table = shown ? element.querySelector(TABLES) : null;
    } else if (isRow(element) && this.stack.length === 0) {
      const cells = cellsOf(element).map(options.markdown ? cellMarkdown : cellText);
      if (cells.length === 0) return false;
      writer.write(cells.join(" | ").replaceAll("\n", " "));
    } else {
      return false;
    }
    return true;
  }

  /**
   * @param {Element} element
   * @param {number} level
   * @param {Context} context
   */
  openBlock(element, level, context) {
    const tag = element.localName;
    let indent = null;
    if (level && context.breaks) {
      indent = { first: `${"#".repeat(level)} `, rest: "" };
    } else if (tag === "blockquote") {
      indent = { first: "> ", rest: "> " };
    } else if (element instanceof HTMLOListElement) {
      const first = element.reversed && !element.hasAttribute("start") ? element.childElementCount : element.start;
      context.list = { next: first, step: element.reversed ? -1 : 1 };
    } else if (tag === "ul" || element.role === "list") {
      context.list = { next: null, step: 0 };
    } else if (isItem(element) && context.breaks) {
      const list = context.list ?? { next: null, step: 0 };
      if (list.next !== null && element instanceof HTMLLIElement && element.hasAttribute("value"))
        list.next = element.value;
      indent = itemIndent(list.next);
      if (list.next !== null) list.next += list.step;
      context.listed = true;
    } else if (tag === "pre" && element.textContent?.trim()) {
      context.fence = fenceFor(element, 3);
      this.writer.break(1);
      this.writer.write(context.fence + languageOf(element));
      this.writer.break(1);
    }
    if (indent) this.writer.indents.push(indent);
    context.indented = indent !== null;
  }

  /**
   * @param {Element} element
   * @param {Context} context
   */
  openMark(element, context) {
    const mark = markOf(element);
    if (!mark || this.writer.marks.some((outer) => outer.open === mark.open)) return;
    context.mark = mark;
    context.literal = mark.open.startsWith("`");
    this.writer.marks.push(mark);
  }

  /** @param {Level<Context>} level */
  leave({ element, state }) {
    const writer = this.writer;
    if (state.mark) writer.close(writer.marks.pop());
    if (state.fence) {
      writer.breaks = 1;
      writer.write(state.fence);
    }
    if (writer.lead && isItem(element)) writer.write("");
    if (state.indented) writer.indents.pop();
    this.separate(state);
  }

  /** @param {Context} context */
  separate(context) {
    if (context.breaks) this.writer.break(context.breaks);
    else if (context.spaced) this.writer.space();
  }

  /**
   * @param {string} data
   * @param {Text} _node
   * @param {Level<Context>} level
   */
  text(data, _node, level) {
    if (level.state.verbatim) this.writeVerbatim(data);
    else if (data.includes("\n") && level.style.whiteSpace.match(/^(pre|break)/))
      this.writeLines(data, level.state.literal);
    else this.writeWords(data, level.state.literal);
  }

  /**
   * @param {string} data
   * @param {boolean | undefined} literal
   */
  writeWords(data, literal) {
    const writer = this.writer;
    const spaced = printable(data).replace(/\s+/g, " ");
    const words = spaced.trim();
    if (spaced.startsWith(" ")) writer.space();
    if (!words) return;
    const plain = literal || !this.options.markdown;
    const inLink = writer.marks.some((mark) => mark.once);
    writer.write(plain ? words : escapeMarkdown(words, this.blocks && writer.atLineStart, inLink));
    if (spaced.endsWith(" ")) writer.space();
  }

  /**
   * @param {string} data
   * @param {boolean | undefined} literal
   */
  writeLines(data, literal) {
    data.split("\n").forEach((line, i) => {
      if (i > 0) this.writer.break(this.writer.breaks > 0 ? 2 : 1);
      this.writeWords(line, literal);
    });
  }

  /** @param {string} data */
  writeVerbatim(data) {
    printable(data)
      .split(/\r?\n|[\r\u2028\u2029]/)
      .forEach((line, i) => {
        if (i > 0) this.writer.break(this.writer.breaks + 1);
        if (line) this.writer.write(line);
      });
  }

  /** @returns {Generator<string>} */
  *pieces() {
    const writer = this.writer;
    for (;;) {
      const limit = this.visited + STEPS_PER_PIECE;
      const done = this.run(() => this.table !== null || writer.out.length > PIECE || this.visited > limit);
      if (this.table) yield* this.tablePieces(this.table);
      yield writer.take();
      if (done) return;
      this.resume();
    }
  }

  /**
   * @param {Element} table
   * @returns {Generator<string>}
   */
  *tablePieces(table) {
    const { writer, options } = this;
    const read = options.markdown ? cellMarkdown : cellText;
    const write = rowWriter(options.markdown ? "markdown" : "text");
    this.table = null;
    writer.break(2);
    const caption = table instanceof HTMLTableElement && table.caption && read(table.caption);
    if (caption) writer.write(caption);
    writer.break(2);
    const columns = new Columns();
    for (const row of ownLinesOf(table)) {
      const cells = columns.texts(row, read);
      if (cells.length === 0) continue;
      for (const line of write(cells).slice(0, -1).split("\n")) {
        writer.write(line);
        writer.break(1);
      }
      if (writer.out.length > PIECE) yield writer.take();
    }
    writer.break(2);
  }
}

/** @param {Element} element */
function isItem(element) {
  return element.localName === "li" || element.role === "listitem";
}

/** @param {Element} element */
function headingLevel(element) {
  return Math.min(6, Math.max(1, Math.trunc(Number(element.ariaLevel)) || 2));
}

/**
 * Whether a child of a flex row reads as a part of a line, although it is laid out as a block.
 * @param {Element} element
 */
function isPhrase(element) {
  if (PARAGRAPHS.has(element.localName) || element.localName === "li") return false;
  return element.childElementCount === 0 || !element.querySelector("div, p, li, h1, h2, h3, h4, h5, h6, table");
}

/** @param {Element} field */
function fieldValue(field) {
  if (field instanceof HTMLSelectElement) return [...field.selectedOptions].map((option) => option.label).join(", ");
  if (isSecretField(field)) return "";
  if (field instanceof HTMLTextAreaElement) return field.value;
  if (!(field instanceof HTMLInputElement)) return "";
  if (field.type === "checkbox" || field.type === "radio") return field.checked ? "☑" : "";
  return field.value;
}

/**
 * @param {Element} root
 * @param {ProseOptions} options
 * @returns {Generator<string>}
 */
export function* proseOf(root, options) {
  const prose = new Prose(options);
  prose.begin(root);
  yield* prose.pieces();
}

/**
 * The whole text of an element whose ancestors are known to be shown.
 * @param {Element} element
 * @param {ProseOptions} options
 */
export function shortProseOf(element, options) {
  const prose = new Prose(options);
  prose.open(element, SHOWN, prose.rootState);
  return [...prose.pieces()].join("");
}

/** @param {Element} cell */
export function cellText(cell) {
  return contentOfCell(cell, { markdown: false, cell: true });
}

/**
 * What a column is called, without what is typed in its filter.
 * @param {Element} cell
 */
export function headingText(cell) {
  const omit = (/** @type {Element} */ part) => part.matches("input,select,textarea");
  return contentOfCell(cell, { markdown: false, cell: true, omit });
}

/**
 * @param {Element} cell
 * @param {ProseOptions} options
 */
function contentOfCell(cell, options) {
  if (canvasAround(cell)) return tidy(cell.textContent);
  return shortProseOf(cell, options) || (options.omit ? "" : markOfCell(cell));
}

/** @param {Element} cell */
export function cellMarkdown(cell) {
  return contentOfCell(cell, { markdown: true, cell: true });
}

/**
 * Stands for a frame's content, which the host reads and puts in its place.
 * @param {Element} owner
 * @param {boolean} [scroll] the frame is what is to be scrolled through
 */
export function frameMark(owner, scroll = false) {
  return owner.clientWidth > 1 && owner.clientHeight > 1
    ? `${FRAME_OPEN}${frameIdOf(owner)}${scroll ? " scroll" : ""}${FRAME_CLOSE}`
    : "";
}
