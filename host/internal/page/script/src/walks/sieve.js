// A search's walk, which passes over the rows of a long list that cannot match.

import { fold } from "../dom/text.js";
import { rootsIn } from "../dom/tree.js";
import { Coverage } from "../snapshot/coverage.js";

const LONG_LIST = 200;
const SAMPLED_ROWS = 3;
// These show, or stand over others with, words that are not in the row's markup.
const UNWRITTEN =
  "input:not([type=checkbox],[type=radio],[type=hidden]),input[id],select,textarea,iframe,object,embed,slot,[aria-labelledby],[usemap],th,h1,h2,h3,h4,h5,h6,[role=heading]";

export class SievedCoverage extends Coverage {
  /** @param {string} piece a part of the query that only the page's own text can have */
  constructor(piece) {
    super();
    this.piece = fold(piece);
  }

  /**
   * @override
   * @type {Coverage["choose"]}
   */
  choose({ element }) {
    if (!element.matches("tbody,ul,ol") || element.childElementCount < LONG_LIST) return null;
    const rows = [...element.children];
    if (rows.slice(0, SAMPLED_ROWS).some((row) => this.isInStyles(row))) return null;
    return [...element.childNodes].filter((node, index) => index < SAMPLED_ROWS || this.mayMatch(node));
  }

  /** @param {Node} row */
  mayMatch(row) {
    if (!(row instanceof Element)) return this.isIn(row.nodeValue);
    if (!row.matches("tr,li") || row.querySelector(UNWRITTEN) || rootsIn(row).length > 1) return true;
    return this.isIn(row.textContent) || this.isIn(row.outerHTML);
  }

  /** @param {Element} row */
  isInStyles(row) {
    const written = (/** @type {Element} */ part, /** @type {string} */ pseudo) =>
      getComputedStyle(part, pseudo).content;
    const contents = [row, ...row.querySelectorAll("*")].flatMap((part) => [
      written(part, "::before"),
      written(part, "::after"),
    ]);
    return contents.some((content) => content.includes("counter") || this.isIn(content));
  }

  /** @param {string | null} text */
  isIn(text) {
    return fold(text).includes(this.piece);
  }
}
