/** @import { Row } from "./lists.js" */

/**
 * Tells which rows of a screen were not on the screens before, where the page does not number them.
 * Neither text nor element can tell alone: rows may read the same, and a virtual list reuses elements.
 */
export class SeenRows {
  constructor() {
    /** @type {Map<string, Row[]>} The last screen's rows by text. */
    this.previous = new Map();
    /** @type {WeakMap<Element, string>} */
    this.texts = new WeakMap();
    /** @type {WeakSet<Node>} Parents whose children have been seen to change their text. */
    this.recyclers = new WeakSet();
  }

  /** @param {Row[]} rows */
  unseen(rows) {
    const current = Map.groupBy(rows, (row) => row.text);
    for (const { element, text } of rows) {
      if ((this.texts.get(element) ?? text) !== text && element.parentNode) this.recyclers.add(element.parentNode);
    }
    const shift = this.shift(current);
    const fresh = rows.filter((row) => {
      const { element, text } = row;
      const stands = (/** @type {Row} */ old) => Math.abs(row.top - old.top - shift) < Math.max(row.height / 2, 1);
      if (this.previous.get(text)?.some(stands)) return false;
      const mayBeReused = current.get(text)?.length !== 1 || this.recyclers.has(element.parentNode ?? element);
      return (row.moves && mayBeReused) || this.texts.get(element) !== text;
    });
    for (const { element, text } of rows) this.texts.set(element, text);
    this.previous = current;
    return fresh;
  }

  /**
   * How far the content has moved since the last screen, as it does when estimated heights are corrected.
   * @param {Map<string, Row[]>} current
   */
  shift(current) {
    const shifts = [];
    for (const [text, [row, twin]] of current) {
      const [old, oldTwin] = this.previous.get(text) ?? [];
      if (old && !twin && !oldTwin && row.moves && row.element === old.element) shifts.push(row.top - old.top);
    }
    return shifts.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
  }
}
