// Finds elements by the role and name that a snapshot prints for them.

import { captionOf } from "../aria/caption.js";
import { clickability } from "../aria/clickable.js";
import { FIELDS, isInnerToggle } from "../aria/field.js";
import { iconOf, shapeOf } from "../aria/icons.js";
import { contentText, nameOf } from "../aria/names.js";
import { CONTROL_SELECTOR, controlRole } from "../aria/roles.js";
import { isUnmarkedSelect } from "../aria/unmarked-selects.js";
import { fold } from "../dom/text.js";
import { hintOf, purposeOf } from "../snapshot/controls.js";
import { DIALOG } from "../track/captions.js";

/** @type {Record<string, string>} What is printed with a role, and is no control. */
const STRUCTURES = {
  dialog: DIALOG,
  heading: "h1,h2,h3,h4,h5,h6",
  img: "img,svg",
  frame: "iframe,frame",
  row: "tr",
  cell: "td,th",
  listitem: "li",
  group: "fieldset,[role=radiogroup]",
};

/**
 * @param {string} role lower-case letters
 * @param {import("./scopes.js").Root} root
 */
export function withRole(role, root) {
  if (role === "clickable") return [...root.querySelectorAll("*")].filter(isClickable);
  const structure = Object.hasOwn(STRUCTURES, role) ? STRUCTURES[role] : role;
  // An input that only looks like a select is a text box by its markup.
  const hasRole = (/** @type {Element} */ one) =>
    controlRole(one) === role || (role === "textbox" && one.localName === "input" && isUnmarkedSelect(one));
  const controls = [...root.querySelectorAll(CONTROL_SELECTOR)].filter((one) => hasRole(one) && !isInnerToggle(one));
  const others = [...root.querySelectorAll(`${structure},[role=${role}]`)].filter((element) => !controlRole(element));
  return [...controls, ...others];
}

/** @param {Element} element */
function isClickable(element) {
  const points = (/** @type {Element | null} */ box) => box !== null && getComputedStyle(box).cursor === "pointer";
  return !controlRole(element) && clickability(element, points(element) && !points(element.parentElement)) !== "";
}

/**
 * The name, and the icon's if the name has no letters.
 * @param {Element} element
 * @param {string} role
 */
export function namesOf(element, role) {
  const name = nameOf(element, role) || (/^(heading|cell|listitem)$/.test(role) ? contentText(element) : "");
  return (/\p{L}/u.test(name) ? [name] : [name, iconOf(element)]).filter(Boolean);
}

/**
 * Its names, and the hint that a snapshot prints for it, with and without its state.
 * @param {Element} element
 * @param {string} role
 */
export function allNamesOf(element, role) {
  if (role !== "clickable" && !controlRole(element)) return namesOf(element, role);
  const name = nameOf(element, role);
  if (/\p{L}/u.test(name)) return [name];
  const shape = shapeOf(element);
  const hints = [purposeOf(element, role, name), hintOf(element, role, name), shape, shape.replace(/ #\w+$/, "")];
  return [name, ...hints].filter(Boolean);
}

/**
 * A name without the counter, access key, asterisk or colon at its end.
 * @param {string} name
 */
export function plainName(name) {
  return name.replace(/(\s*(\(\d+\+?\)|\[\w\]|[*:]))+$/, "") || name;
}

/**
 * Whether a field has those words as the caption beside it.
 * @param {Element} element
 * @param {string} wanted folded
 */
export function hasCaption(element, wanted) {
  const fields = `${FIELDS},[aria-expanded],body:read-write`;
  const isField = element.matches(fields) && !/checkbox|radio|switch/.test(controlRole(element));
  return isField && plainName(fold(captionOf(element))) === plainName(wanted);
}

/**
 * "Удалить" is never "Удалить всё". Only a name that a snapshot has cut short matches by its start.
 * @param {Element} element
 * @param {string} role
 * @param {string} wanted folded
 */
export function hasName(element, role, wanted) {
  const cut = wanted.length > 40 && wanted.endsWith("…");
  return allNamesOf(element, role)
    .map(fold)
    .some((name) => name === wanted || plainName(name) === wanted || (cut && name.startsWith(wanted.slice(0, -1))));
}
