// An element as a person would describe it: its role and name, and what tells its place apart.
import { clickability } from "../aria/clickable.js";
import { iconOf } from "../aria/icons.js";
import { nameOf, statedName } from "../aria/names.js";
import { controlRole, NAMED_BY_CONTENT } from "../aria/roles.js";
import { tidy } from "../dom/text.js";
import { parentOf } from "../dom/tree.js";
import { leadOf, surroundingsOf } from "./captions.js";
import { forTheMoment } from "./moment.js";
import { fieldLabel, readRow, rowAround } from "./rows.js";

/**
 * It holds no node.
 * @typedef {object} Description
 * @property {string} role "" for what is no control
 * @property {string} label
 * @property {string} link where it leads
 * @property {import("./rows.js").Row | null} row
 * @property {number} depth how far above the element its row is
 * @property {string[]} captions
 * @property {"" | "plain" | "bold"} lead set if the first caption is the opening words of its box. Bold ones are its name
 * @property {string} entry the entry of the tab's history
 * @property {string} address the record that the page's address names, or "" for what does not depend on it
 * @property {string} shape its place in the page's structure, which a redraw keeps
 * @property {boolean} inPopup
 */

const BOLD = 600;
const ID_PARAMETER = /(^|[^a-z])(id|uid|uuid|guid|key|pk)([^a-z]|$)|[a-z]I[dD]$/;

/**
 * Call currentMoment first.
 * @param {Element} element
 * @param {Description} [earlier] keeps its idea of what the row is, since a list may grow or shrink to one item
 * @returns {Description}
 */
export function describe(element, earlier) {
  const box = earlier ? rowAt(element, earlier) : rowAround(element);
  const row = box && readRow(box);
  const { role, label, link } = ownWords(element);
  // The other rows are no captions of this one.
  const { captions, path, layer } = surroundingsOf((box && parentOf(box)) ?? element);
  const lead = box || !role || link ? null : leadOf(element, Boolean(earlier?.lead));
  const independent = !role || link !== "" || role === "searchbox" || layer === "navigation";
  let depth = 0;
  let shape = `${element.localName} ${element.getAttribute("name") ?? ""}`;
  for (let part = element; box && part !== box; depth++) {
    const parent = /** @type {Element} */ (parentOf(part));
    shape += parent === box && part instanceof HTMLTableCellElement ? part.cellIndex : `<${parent.localName}`;
    part = parent;
  }
  const outerPath = box ? path : surroundingsOf(parentOf(element) ?? element).path;
  const isFormLine = !row || /label|value/.test(row.facts.find(({ kind }) => kind !== "key")?.kind ?? "");
  return {
    role,
    label,
    link,
    row,
    depth,
    captions: independent && (role || !row) ? [] : lead ? [tidy(lead.data), ...captions] : captions,
    // A list stays while the address follows the item that is open beside it.
    address: independent || !isFormLine ? "" : recordInAddress(document.documentElement),
    lead: lead ? (isBold(lead) ? "bold" : "plain") : "",
    entry: historyEntry(document.documentElement),
    shape: shape + outerPath,
    inPopup: layer === "popup",
  };
}

/** @param {Text} text */
function isBold(text) {
  return Number(getComputedStyle(parentOf(text) ?? document.body).fontWeight) >= BOLD;
}

/**
 * The box that an earlier description took for the element's row.
 * @param {Element} element
 * @param {Description} description
 */
export function rowAt(element, { row, depth }) {
  let box = row && /** @type {Element | null} */ (element);
  for (let climbed = 0; box && climbed < depth; climbed++) box = parentOf(box);
  return box;
}

const ownWords = forTheMoment((element) => {
  let role = controlRole(element);
  if (!role && clickability(element, getComputedStyle(element).cursor === "pointer") === "leaf") role = "clickable";
  // A link to "#" is a button.
  const href = role === "link" ? (element.getAttribute("href") ?? "") : "";
  const link = /^(#!?|javascript:.*)$/.test(href) ? "" : href;
  if (!role) return { role, label: "", link };
  if (!NAMED_BY_CONTENT.has(role)) return { role, label: fieldLabel(element) || statedName(element), link };
  const name = nameOf(element, role);
  const isPlace = link !== "" || /^(tab|treeitem|menuitem)$/.test(role);
  return { role, label: (isPlace ? withoutBadge(name, element) : name) || iconOf(element), link };
});

/**
 * A folder or a tab shows its count in an element of its own.
 * @param {string} name
 * @param {Element} element
 */
function withoutBadge(name, element) {
  const [, words, count] = (element.firstElementChild && /^(.*\p{L}) ?(\d+\+?)$/u.exec(name)) || [];
  const isBadge = (/** @type {Element} */ part) => part.textContent?.trim() === count && !part.matches("b,strong,mark");
  return count && [...element.querySelectorAll("*")].some(isBadge) ? words : name;
}

/** The path, and what else in the address may name a record. A search, a page number or an anchor does not. */
const recordInAddress = forTheMoment(() => {
  const ids = [...new URLSearchParams(location.search)].filter(([name]) => ID_PARAMETER.test(name));
  const route = /^#.*[/=]|^#\d+$/.test(location.hash) ? location.hash.split("?")[0] : "";
  return location.pathname + ids.join("&") + route;
});

const historyEntry = forTheMoment(() => window.navigation?.currentEntry?.key ?? "");
