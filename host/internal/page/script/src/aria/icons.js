// What a control without words is for, and what state it is in, from whatever its page offers.

import { alphaOf, colourName } from "../dom/colours.js";
import { isLigature } from "../dom/legibility.js";
import { memoized } from "../dom/memo.js";
import { tidy } from "../dom/text.js";
import { isAlike } from "../dom/tree.js";
import { generatedText } from "./names.js";

const LONGEST_HINT = 30;
const ROWS_COMPARED = 50;
const ROW_DEPTH = 6;
const MOST_CELLS = 40;
const SHAPES = "path,rect,circle,ellipse,polygon,polyline,line,use";
const ICON_CLASS = /(?:^|\s)(?:fa|bi|mdi|ion|[a-z]*icon|ico|lucide|ti|ri)[-_]+([a-z][\w-]*)/g;
const ICON_STYLE = /^(?:solid|regular|light|brands|fw|lg|sm|xs|\d+x|spin|only|(?:button|btn)\b.*)$/;
const DEED_ATTRIBUTE = /^data-(?:action|act|command|cmd|icon)$/;
const TEST_ATTRIBUTE = /^data-(?:test-?id|test|qa|cy|tid)$/;
/** Words that any button may have. */
const EMPTY_WORD = /\d|^(?:btn|button|icon|js|click|outlined?|small|sm|xs|md|lg|default|primary|secondary)?$/i;
const STATES = [
  "on|off|open|active|current|focus|hover|done|unread|following|favou?rite",
  "(?:un)?(?:select|check|press|starr|flagg|mark|bookmark|pinn|lik|lock|fill|expand|collaps|open|clos|toggl|focus|hover)ed",
  "(?:un)?(?:sav|favou?rit|follow|subscrib|watch|vot|enabl|complet|archiv|approv|publish|add)ed",
].join("|");
const STATE_CLASS = new RegExp(`(?:^|[-_])(${STATES})$`);
const STATE_ATTRIBUTE = new RegExp(`^data-(?:is-)?(${STATES})$`);

/** @type {WeakMap<Element, string>} An icon keeps the class that first named it, whichever others come and go. */
const classNames = new WeakMap();

/** @param {Element} element */
function partsOf(element) {
  return element.firstElementChild ? [...element.querySelectorAll(":not(path,g)")].slice(0, 5) : [];
}

/**
 * A word for a control whose name has no letters: its tooltip or its icon.
 * @param {Element} element
 */
export function iconOf(element) {
  for (const attribute of ["data-tooltip", "data-original-title", "data-title", "data-placeholder"]) {
    const tooltip = tidy(element.getAttribute(attribute));
    if (tooltip) return tooltip;
  }
  const title = tidy(element.getAttribute("title"));
  if (/\p{L}/u.test(title) && title !== tidy(element.textContent)) return title;
  const parts = [element, ...partsOf(element)];
  const drawsWord =
    element.textContent && parts.find((part) => !part.firstElementChild && isLigature(part.textContent ?? "", part));
  if (drawsWord) return tidy(drawsWord.textContent);
  for (const part of parts) {
    for (const [, icon] of (part.getAttribute("class") ?? "").matchAll(ICON_CLASS)) {
      if (!ICON_STYLE.test(icon)) return icon;
    }
    if (part === element) continue;
    // What is hidden from the name may still be a word.
    const word = tidy(part.ariaHidden === "true" ? part.textContent : "");
    if (word && word.length <= LONGEST_HINT) return word;
    const file = part.getAttribute("href") ?? part.getAttribute("src");
    const picture = file && !file.startsWith("data:") && /([a-z][\w-]{1,30})(?:\.\w+)?$/i.exec(file)?.[1];
    if (picture) return picture;
  }
  return parts.map((part) => (part.matches("i,span") ? generatedText(part, true) : "")).find(Boolean) ?? "";
}

/** An identifier without the row's number and the words that say nothing. */
const gistOf = memoized((/** @type {string | null} */ identifier) => {
  const words = (identifier ?? "").split(/[^\p{L}\d]+/u).filter((word) => !EMPTY_WORD.test(word));
  return words.join("-");
});

/**
 * What its author calls a control that has neither a name nor an icon. A field's class tells only how it looks.
 * @param {Element} element
 * @param {boolean} isField
 */
export function authorsNameOf(element, isField) {
  const own = ["name", "data-testid", "id"].map((attribute) => tidy(element.getAttribute(attribute))).find(Boolean);
  if (isField) return (own ?? "").slice(0, LONGEST_HINT);
  /** @type {(part: Element, pattern: RegExp) => string} */
  const stated = (part, pattern) => {
    const attribute = part.getAttributeNames().find((name) => pattern.test(name));
    return attribute ? gistOf(part.getAttribute(attribute)) : "";
  };
  const inner = element.firstElementChild;
  const name =
    stated(element, DEED_ATTRIBUTE) ||
    stated(element, TEST_ATTRIBUTE) ||
    // An id that was made for one row says less than the class that all rows share.
    (own && !/\d|[a-z]{9}[A-Z]/.test(own) ? own : "") ||
    (inner && (stated(inner, DEED_ATTRIBUTE) || stated(inner, TEST_ATTRIBUTE))) ||
    /^\s*(?:return )?([a-z]\w{2,})\([^()]*\)\s*(?:;|$)/i.exec(element.getAttribute("onclick") ?? "")?.[1] ||
    gistOf(namingClass(element)) ||
    own ||
    namingClass(element);
  return name.slice(0, LONGEST_HINT);
}

/** @param {Element} element */
function namingClass(element) {
  const classes = [...element.classList];
  let name = classNames.get(element);
  if (!name || !classes.includes(name)) {
    const lasting = classes.filter((each) => gistOf(each) && !STATE_CLASS.test(each));
    name = (lasting.length > 0 ? lasting : classes).reduce(
      (a, b) => (gistOf(b).length > gistOf(a).length ? b : a),
      classes[0] ?? "",
    );
    classNames.set(element, name);
  }
  return name;
}

/**
 * What state an icon is in, such as a star that is on: by its classes and attributes, or else by its paint.
 * @param {Element} icon
 */
export function iconState(icon) {
  const words = [icon, icon.firstElementChild].flatMap((part) => (part?.hasAttributes() ? statesOf(part) : []));
  const stated = [...new Set(words.filter((word) => word && !/focus|hover/.test(word)))].join(" ");
  return stated || (icon.matches("[aria-pressed],[aria-checked],:disabled") ? "" : tellingPaint(icon));
}

/** @param {Element} part */
function statesOf(part) {
  const flags = part
    .getAttributeNames()
    .filter((name) => STATE_ATTRIBUTE.test(name) && /^(true|1|)$/.test(part.getAttribute(name) ?? ""));
  // Whatever has a tooltip may call itself closed.
  const marks = [...part.classList, part.getAttribute("data-state")?.replace(/^closed$|.*open$/, "") ?? ""];
  return [
    ...marks.map((mark) => STATE_CLASS.exec(mark)?.[1] ?? ""),
    ...flags.map((name) => STATE_ATTRIBUTE.exec(name)?.[1] ?? ""),
  ];
}

/**
 * An icon's paint, where the like icons in its place in other rows are not all painted alike.
 * @param {Element} icon
 */
function tellingPaint(icon) {
  /** @type {number[]} */
  const path = [];
  for (let row = icon; row.parentElement && path.length <= ROW_DEPTH; row = row.parentElement) {
    const list = row.parentElement;
    const listed = isAlike(row, row.previousElementSibling) || isAlike(row, row.nextElementSibling);
    if (path.length > 0 && listed && !row.matches("td,th,[role=cell],[role=gridcell]") && row.textContent?.trim()) {
      const known = variedPlaces(list);
      const place = `${path} ${likenessOf(icon)}`;
      if (!known.has(place)) known.set(place, paintsAt(list, path, likenessOf(icon)).size > 1);
      return known.get(place) ? paintOf(icon) : "";
    }
    if (list.childElementCount > MOST_CELLS) break;
    let at = 0;
    for (let before = row.previousElementSibling; before; before = before.previousElementSibling) at++;
    path.unshift(at);
  }
  return "";
}

/** @param {Element} icon */
function likenessOf(icon) {
  return `${icon.localName} ${icon.textContent?.trim()} ${icon.firstElementChild?.localName}`;
}

const variedPlaces = memoized((/** @type {Element} */ _list) => /** @type {Map<string, boolean>} */ (new Map()));

/**
 * @param {Element} list
 * @param {number[]} path from a row down to its icon
 * @param {string} likeness
 */
function paintsAt(list, path, likeness) {
  const paints = new Set();
  let row = list.firstElementChild;
  for (let compared = 0; row && compared < ROWS_COMPARED; row = row.nextElementSibling, compared++) {
    const icon = path.reduce((/** @type {Element | undefined} */ part, at) => part?.children[at], row);
    if (!icon || likenessOf(icon) !== likeness || icon.matches(":disabled")) continue;
    // The mouse changes the colour of what it rests on.
    if (!row.matches(":hover") || paintOf(icon).startsWith("filled")) paints.add(paintOf(icon));
  }
  return paints;
}

/**
 * "filled" for an outline that is, and a colour other than grey.
 * @param {Element} icon
 */
function paintOf(icon) {
  const shape = icon.querySelector(SHAPES);
  const { fill, stroke, color } = getComputedStyle(shape ?? icon.firstElementChild ?? icon);
  const colour = colourName(shape ? ([fill, stroke].find(isPaint) ?? "") : color).split(" ")[0];
  const filled = shape && isPaint(fill) && isPaint(stroke) ? "filled" : "";
  return `${filled} ${/^(black|white|grey)$|\(/.test(colour) ? "" : colour}`.trim();
}

/** @param {string} paint */
function isPaint(paint) {
  return !/^(none|url|context)/.test(paint) && alphaOf(paint) > 0;
}

/**
 * The kind and colour of a part of a drawing, or "" for anything else.
 * @param {Element} element
 */
export function shapeOf(element) {
  if (!(element instanceof SVGElement) || !element.ownerSVGElement) return "";
  const shape = element.matches(SHAPES) ? element : element.querySelector(SHAPES);
  if (!shape) return "";
  const { fill, stroke } = getComputedStyle(shape);
  return `${kindOfShape(shape)} ${colourName([fill, stroke].find(isPaint) ?? "")}`.trim();
}

/** @param {Element} shape */
function kindOfShape(shape) {
  if (shape instanceof SVGPolygonElement && shape.points.length === 3) return "triangle";
  if (!(shape instanceof SVGRectElement)) return shape.matches("path,use") ? "shape" : shape.localName;
  const { width, height } = shape.getBBox();
  return width === height ? "square" : "rectangle";
}
