// Cells that say yes or no with a drawing instead of words.

import { statedName } from "../aria/names.js";
import { tidy } from "../dom/text.js";
import { childrenOf } from "../dom/tree.js";

export const TICKED = "☑";

const MOST_PARTS = 12;
const TICK_GLYPH = /[✓✔☑✅]/;
const TICK_CLASS = /(?:^|[\s_-])(?:check|checked|checkmark|tick|true|yes)(?:$|\s|-(?:circle|square|lg|fill|solid))/i;
const BLANK_CLASS = /(?:^|[\s_-])(?:un|not-?)checked|blank|outline/i;

/**
 * An element and what is rendered in it, if that is little.
 * @param {Element} cell
 */
function smallPartsOf(cell) {
  const parts = [cell];
  for (const part of parts) {
    for (const child of childrenOf(part)) {
      if (child instanceof Element && getComputedStyle(child).display !== "none") parts.push(child);
    }
    if (parts.length > MOST_PARTS) return [];
  }
  return parts;
}

/**
 * Whether a cell is ticked, or null if it has nothing that says.
 * @param {Element} cell
 */
export function tickOf(cell) {
  const parts = smallPartsOf(cell);
  const box = parts.find((part) => part.matches("input[type=checkbox],input[type=radio]"));
  if (box) return box.matches(":checked");
  const stated = parts.find((part) => part.ariaChecked ?? part.ariaPressed);
  if (stated) return (stated.ariaChecked ?? stated.ariaPressed) === "true";
  const drawn = parts.some((part) => {
    const classes = part.getAttribute("class") ?? "";
    if (part.checkVisibility({ visibilityProperty: true, opacityProperty: true }) === false) return false;
    if (part !== cell && TICK_CLASS.test(classes) && !BLANK_CLASS.test(classes)) return !part.closest("a,button");
    return ["::before", "::after"].some((pseudo) => {
      const style = getComputedStyle(part, pseudo);
      return TICK_GLYPH.test(style.content) && style.opacity !== "0" && style.visibility === "visible";
    });
  });
  return drawn || null;
}

/**
 * What a cell without text shows: a tick, or the name of its only picture.
 * @param {Element} cell
 */
export function markOfCell(cell) {
  if (!cell.firstElementChild && cell.ariaChecked === null) return "";
  const tick = tickOf(cell);
  if (tick !== null) return tick ? TICKED : "";
  const picture = smallPartsOf(cell).find((part) => part !== cell && part.matches("svg,i,[role=img],span[title]"));
  if (!picture || picture.closest("a,button,[role=button]")) return "";
  return tidy(statedName(picture) || picture.getAttribute("title") || picture.querySelector("title")?.textContent);
}
