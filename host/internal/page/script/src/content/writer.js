/**
 * Inline markup. It is written only once it has text to enclose, and never across lines.
 * @typedef {{open: string, close: string, once?: boolean, written?: boolean, spent?: boolean}} Mark
 */

/**
 * What starts each line of a list item or a quotation.
 * @typedef {{first: string, rest: string, used?: boolean}} Indent
 */

/** Lays out text, holding back spaces, breaks and markup until it is known that text follows. */
export class Writer {
  constructor() {
    this.out = "";
    this.started = false;
    this.breaks = 0;
    this.spaced = false;
    /** What goes before the next text, wherever that starts. */
    this.lead = "";
    /** @type {Mark[]} */
    this.marks = [];
    /** @type {Indent[]} */
    this.indents = [];
  }

  get atLineStart() {
    return !this.started || this.breaks > 0;
  }

  /** @param {number} count 1 ends the line, 2 the paragraph */
  break(count) {
    for (let i = this.marks.length - 1; i >= 0; i--) this.close(this.marks[i]);
    this.breaks = Math.max(this.breaks, count);
  }

  space() {
    this.spaced = true;
  }

  /** @param {string} text */
  write(text) {
    if (this.atLineStart) this.startLine();
    else if (this.spaced) this.out += " ";
    this.spaced = false;
    this.out += this.lead;
    this.lead = "";
    for (const mark of this.marks) {
      if (mark.written || mark.spent) continue;
      this.out += mark.open;
      mark.written = true;
    }
    this.out += text;
  }

  startLine() {
    if (this.started) {
      const blank = this.indents.map((indent) => (indent.used ? indent.rest : "")).join("");
      this.out += `\n${`${blank.trimEnd()}\n`.repeat(this.breaks - 1)}`;
    }
    for (const indent of this.indents) {
      this.out += indent.used ? indent.rest : indent.first;
      indent.used = true;
    }
    this.started = true;
    this.breaks = 0;
  }

  /** @param {Mark | undefined} mark */
  close(mark) {
    if (!mark?.written) return;
    this.out += mark.close;
    mark.written = false;
    mark.spent = mark.once;
  }

  /** Hands over what has been written since the last time. */
  take() {
    const text = this.out;
    this.out = "";
    return text;
  }
}
