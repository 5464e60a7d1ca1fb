// The rendered tree as HTML: through shadow roots, without scripts, styles or what is hidden.

import { isSecretField } from "../dom/secrets.js";
import { printable, shorten } from "../dom/text.js";
import { Traversal } from "../dom/traversal.js";
import { isFrame } from "../dom/tree.js";
import { frameMark } from "./prose.js";

/** @import { Level } from "../dom/traversal.js" */

const VOID = new Set("area base br col embed hr img input link meta source track wbr".split(" "));
const PIECE = 8000;
const LONGEST_DRAWING = 60;

/** @extends {Traversal<boolean>} */
class Markup extends Traversal {
  out = "";

  /**
   * @param {Element} element
   * @param {CSSStyleDeclaration} style
   */
  enter(element, style) {
    this.out += `<${element.localName}${attributesOf(element)}>`;
    if (VOID.has(element.localName)) return null;
    if (element instanceof HTMLTextAreaElement) this.out += escapeHtml(element.value);
    else if (element instanceof HTMLSelectElement) this.out += [...element.options].map(optionHtml).join("");
    else if (isFrame(element) && style.visibility === "visible") this.out += frameMark(element);
    return true;
  }

  /**
   * @param {string} data
   * @param {Text} _node
   * @param {Level<boolean>} level
   */
  text(data, _node, level) {
    const collapses = level.style.whiteSpace === "normal" || level.style.whiteSpace === "nowrap";
    this.out += escapeHtml(collapses ? data.replace(/[ \t\r\n]+/g, (run) => (run.includes("\n") ? "\n" : " ")) : data);
  }

  /** @param {Level<boolean>} level */
  leave(level) {
    this.out += `</${level.element.localName}>`;
  }
}

/** @param {Element} element */
function attributesOf(element) {
  // Frameworks copy a field's value into its attributes.
  const secret = isSecretField(element) ? /** @type {HTMLInputElement} */ (element).value : null;
  let text = "";
  for (const { name, value } of element.attributes) {
    if (secret !== null && (name === "value" || (secret && name !== "type" && value.includes(secret)))) continue;
    if (name === "srcdoc") continue;
    const isDrawing = name === "d" || name === "points" || value.startsWith("data:");
    const shown = escapeHtml(isDrawing ? shorten(value, LONGEST_DRAWING) : value).replaceAll('"', "&quot;");
    text += ` ${printable(name)}="${shown}"`;
  }
  return text;
}

/** @param {HTMLOptionElement} option */
function optionHtml(option) {
  return `<option${attributesOf(option)}>${escapeHtml(option.text)}</option>`;
}

/** @param {string} text */
function escapeHtml(text) {
  return printable(text).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * @param {Element} root
 * @returns {Generator<string>}
 */
export function* markupOf(root) {
  const markup = new Markup(true);
  markup.begin(root);
  for (;;) {
    const done = markup.run(() => markup.out.length > PIECE);
    yield markup.out;
    if (done) return;
    markup.out = "";
    markup.resume();
  }
}
