// ARIA roles of controls, as the browser's accessibility tree has them.

import { isUnmarkedSelect } from "./unmarked-selects.js";

const CONTROL_ROLES = new Set(
  `button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton
   menuitem menuitemcheckbox menuitemradio tab treeitem`.split(/\s+/),
);
const NO_ROLE = new Set(["none", "presentation", "generic"]);

/** @type {Record<string, string>} */
const INPUT_ROLES = {
  button: "button",
  submit: "button",
  reset: "button",
  image: "button",
  file: "button",
  checkbox: "checkbox",
  radio: "radio",
  range: "slider",
  number: "spinbutton",
  search: "searchbox",
  color: "color",
  date: "date",
  time: "time",
  month: "month",
  week: "week",
  "datetime-local": "datetime",
};

/** Matches what may be a control; controlRole decides. */
export const CONTROL_SELECTOR = `a[href],button,input,select,textarea,summary,[contenteditable],${[...CONTROL_ROLES]
  .map((role) => `[role=${role}]`)
  .join(",")}`;

/** Roles whose content is their name, and so is not shown again. */
export const NAMED_BY_CONTENT = new Set(
  "button link checkbox radio switch option menuitem menuitemcheckbox menuitemradio tab treeitem clickable gridcell columnheader rowheader".split(
    " ",
  ),
);

/**
 * The first word of the role attribute, or "".
 * @param {Element} element
 */
export function statedRole(element) {
  const role = element.getAttribute("role");
  return role ? role.trim().split(/\s/, 1)[0].toLowerCase() : "";
}

/**
 * The element's role if it is a control, else "".
 * @param {Element} element
 * @param {string} [stated]
 */
export function controlRole(element, stated = statedRole(element)) {
  if (CONTROL_ROLES.has(stated)) return stated;
  const native = nativeRole(element);
  return native && stated && !NO_ROLE.has(stated) && /^[a-z]+$/.test(stated) ? stated : native;
}

/** @param {Element} element */
function nativeRole(element) {
  switch (element.localName) {
    case "a":
    case "area":
      return element.hasAttribute("href") ? "link" : "";
    case "button":
      return isUnmarkedSelect(element) ? "combobox" : "button";
    case "summary":
      return "button";
    case "textarea":
      return "textbox";
    case "select":
      return element instanceof HTMLSelectElement && (element.multiple || element.size > 1) ? "listbox" : "combobox";
    case "input":
      if (!(element instanceof HTMLInputElement) || element.type === "hidden") return "";
      if (element.list && !/range|color|date|time/.test(element.type)) return "combobox";
      return INPUT_ROLES[element.type] ?? (isUnmarkedSelect(element) ? "combobox" : "textbox");
    default:
      return isEditingHost(element) ? "textbox" : "";
  }
}

/**
 * Whether the element is the outermost of an editable region.
 * @param {Element} element
 */
export function isEditingHost(element) {
  const candidate =
    element.hasAttribute("contenteditable") || (element.localName === "body" && document.designMode === "on");
  if (!candidate || !(element instanceof HTMLElement) || !element.isContentEditable) return false;
  return element.localName === "body" || !element.parentElement?.isContentEditable;
}

/** @param {Element} element */
export function isDisabled(element) {
  return element.matches(":disabled") || element.closest('[aria-disabled="true"]') !== null;
}
