// Markdown's syntax, and keeping page text from being taken for it.
import { tidy } from "../dom/text.js";

/** @import { Indent, Mark } from "./writer.js" */

const INLINE_SYNTAX =
  /[*`]|\\(?=[!-/:-@[-`{-~]|$)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|~(?=~)|<(?=[a-z/!?])|\](?=\()|&(?=#?\w+;)/giu;
const BLOCK_SYNTAX = /^(?=#{1,6}(\s|$)|>|[-+](\s|$)|[-=]{2,}\s*$|\|)/;
const NUMBERED = /^(\d{1,9})(?=[.)](\s|$))/;

/**
 * @param {string} text
 * @param {boolean} startsLine
 * @param {boolean} inLink
 */
export function escapeMarkdown(text, startsLine, inLink) {
  let escaped = text.replace(INLINE_SYNTAX, "\\$&");
  if (inLink) escaped = escaped.replace(/(?<!\\)[[\]]/g, "\\$&");
  return startsLine ? escaped.replace(BLOCK_SYNTAX, "\\").replace(NUMBERED, "$1\\") : escaped;
}

/**
 * @param {Element} element
 * @returns {Mark | null}
 */
export function markOf(element) {
  switch (element.localName) {
    case "b":
    case "strong":
      return { open: "**", close: "**" };
    case "i":
    case "em":
      return { open: "*", close: "*" };
    case "s":
    case "del":
      return { open: "~~", close: "~~" };
    case "code":
    case "kbd":
    case "samp": {
      const ticks = fenceFor(element, 1);
      return ticks === "`" ? { open: ticks, close: ticks } : { open: `${ticks} `, close: ` ${ticks}` };
    }
    case "a": {
      const address = element instanceof HTMLAnchorElement && !element.getAttribute("href")?.startsWith("#");
      return address && isAddress(element.href)
        ? { open: "[", close: `](${destination(element.href)})`, once: true }
        : null;
    }
    default:
      return null;
  }
}

/**
 * A run of backticks longer than any in the element.
 * @param {Element} element
 * @param {number} least
 */
export function fenceFor(element, least) {
  const runs = element.textContent?.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((longest, run) => Math.max(longest, run.length + 1), least));
}

/** @param {Element} block */
export function languageOf(block) {
  const classes = `${block.className} ${block.firstElementChild?.className}`;
  return /\blang(?:uage)?-([\w+#-]+)/.exec(classes)?.[1] ?? "";
}

/** @param {HTMLImageElement} image */
export function imageMarkdown(image) {
  const alt = escapeMarkdown(tidy(image.alt), false, true);
  const source = image.currentSrc || image.src;
  return alt && `![${alt}](${isAddress(source) ? destination(source) : ""})`;
}

/**
 * @param {number | null} number null for a bullet
 * @returns {Indent}
 */
export function itemIndent(number) {
  const first = number === null ? "- " : `${number}. `;
  return { first, rest: " ".repeat(first.length) };
}

/** @param {string} url */
function isAddress(url) {
  return /^(https?|mailto|tel):/.test(url);
}

/** @param {string} url */
function destination(url) {
  return url.replaceAll("(", "%28").replaceAll(")", "%29").replaceAll(" ", "%20");
}
