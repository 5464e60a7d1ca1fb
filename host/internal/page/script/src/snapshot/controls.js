// How a control is written: role "name" [ref], then its value and state.

import { chosenState, isBoldRow, swatchColour } from "../aria/appearance.js";
import { captionOf } from "../aria/caption.js";
import { FIELDS, isDrawnSelect, nativeSelectBehind, shownValue } from "../aria/field.js";
import { authorsNameOf, iconOf, iconState, shapeOf } from "../aria/icons.js";
import { contentText, labelsOf, nameOf } from "../aria/names.js";
import { CONTROL_SELECTOR, controlRole, isDisabled, isEditingHost, statedRole } from "../aria/roles.js";
import { isSecretField } from "../dom/secrets.js";
import { quote, shorten, tidy } from "../dom/text.js";
import { closest, isAlike, isFrame, isSmall, rootOf } from "../dom/tree.js";
import { isRendered, isVisible } from "../dom/visibility.js";
import { refMark } from "../track/identity.js";

const OPTIONS_SHOWN = 8;
const BRIEF_NAME = 60;
const PRESSED = /button|link|clickable|menuitem|tab/;
const LETTERS = /\p{L}/u;
const WORDS = /[\p{L}\p{N}]/u;

/**
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 */
export function controlText(element, role, name) {
  let text = name ? `${role} ${quote(name)} ${refMark(element)}` : `${role} ${refMark(element)}`;
  if (!LETTERS.test(name)) {
    const hint = hintOf(element, role, name);
    if (hint) text += ` (${hint})`;
  }
  const child = element.firstElementChild && repeatedChild(element);
  if (role === "link") text += addressOf(element, name);
  return (
    text +
    (isDrawnSelect(element) ? drawnChoiceText(element, name) : valueText(element)) +
    (stateText(element, role) || (child ? stateText(child, role) : "")) +
    lookText(element, role)
  );
}

/**
 * What tells a control whose name has no letters from others.
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 */
export function hintOf(element, role, name) {
  const purpose = purposeOf(element, role, name);
  if (!PRESSED.test(role) || WORDS.test(name) || chosenState(element)) return purpose;
  const state = iconState(element);
  return purpose.endsWith(state) ? purpose : `${purpose} ${state}`.trim();
}

/**
 * The part of a hint that stays when the control is toggled.
 * @param {Element} element
 * @param {string} role
 * @param {string} name
 */
export function purposeOf(element, role, name) {
  const icon = iconOf(element);
  if (icon || role.endsWith("cell") || WORDS.test(name)) return icon;
  const shape = shapeOf(element);
  const authors = () => (name ? "" : authorsNameOf(element, !PRESSED.test(role)));
  return shape ? `${shape} ${authors()}`.trim() : swatchColour(element) || authors();
}

/**
 * A mention that tells a nameless control from others in a list of them.
 * @param {Element} element
 */
export function mentionWithHint(element) {
  const role = controlRole(element) || "clickable";
  const name = nameOf(element, role);
  const hint = LETTERS.test(name) || !PRESSED.test(role) ? "" : hintOf(element, role, name);
  return mention(element) + (hint ? ` (${hint})` : "");
}

/**
 * @param {Element} element
 * @param {string} role
 */
function lookText(element, role) {
  if (!/^(link|button|clickable|tab|menuitem|option|treeitem)$/.test(role)) return "";
  const stated = element.matches("[aria-selected=true],[aria-pressed],[aria-checked],[aria-current]");
  const chosen = stated ? "" : chosenState(element);
  if (chosen && chosen !== "highlighted") return ` ${chosen}`;
  const isRow =
    role !== "button" &&
    element.classList[0] &&
    element.firstElementChild &&
    isAlike(element, element.nextElementSibling ?? element.previousElementSibling);
  return isRow && isBoldRow(element) ? " bold" : chosen && ` ${chosen}`;
}

/**
 * A short mention of any element, with a ref, for results and errors.
 * @param {Element} element
 */
export function mention(element) {
  const role = controlRole(element);
  const kind = role || (isFrame(element) ? "frame" : statedRole(element).replace(/[^a-z]/g, "") || element.localName);
  let name = nameOf(element, role);
  if (!LETTERS.test(name) && element.matches(FIELDS) && !element.closest("td")) name = captionOf(element) || name;
  if (!name && !role && element instanceof HTMLElement && isSmall(element, 200)) name = tidy(element.innerText);
  if (!name && element instanceof HTMLTableElement) name = tidy(element.rows[0]?.innerText);
  return name ? `${kind} ${quote(name, BRIEF_NAME)} ${refMark(element)}` : `${kind} ${refMark(element)}`;
}

/**
 * The control that a node is a part or the label of, if any.
 * @param {Node} node
 */
export function controlAround(node) {
  const owner = closest(node, (element) => controlRole(element) || element instanceof HTMLLabelElement);
  return owner instanceof HTMLLabelElement && !controlRole(owner) ? owner.control : owner;
}

/**
 * Whether the control is hidden and a visible label is what people click instead.
 * @param {Element} control
 */
export function isStoodInFor(control) {
  const byLabel = control instanceof HTMLInputElement && /checkbox|radio|file/.test(control.type);
  return byLabel && !isRendered(control) && labelsOf(control).some(isRendered);
}

/**
 * What people see of an element: the label that stands in for it, or else itself.
 * @param {Element} element
 */
export function surfaceOf(element) {
  return (isStoodInFor(element) && labelsOf(element).find(isVisible)) || element;
}

/**
 * An address helps where the name says nothing or the link leaves the site.
 * @param {Element} link
 * @param {string} name
 */
function addressOf(link, name) {
  const written = link.getAttribute("href") ?? "";
  if (!(link instanceof HTMLAnchorElement) || written === "#" || /^\s*(javascript|data):/i.test(written)) return "";
  const leavesSite = /^\s*([a-z]+:|\/\/)/i.test(written) && link.host !== location.host;
  if (!leavesSite && WORDS.test(name)) return "";
  const address = leavesSite ? link.host || link.href : link.pathname + link.hash;
  return name.includes(address.replace(/^(mailto|tel):/, "")) ? "" : ` ${shorten(tidy(address), 60)}`;
}

/** @param {Element} element */
function valueText(element) {
  if (element instanceof HTMLSelectElement) return choiceText(element);
  if (element instanceof HTMLInputElement) {
    if (isSecretField(element)) return element.value ? " password, filled" : " password";
    if (element.type === "file") {
      const names = [...(element.files ?? [])].map((file) => file.name).join(", ");
      return names ? ` file = ${quote(names)}` : " file";
    }
    if (/^(checkbox|radio|button|submit|reset|image)$/.test(element.type)) return "";
  }
  let value = element.getAttribute("aria-valuetext") ?? element.getAttribute("aria-valuenow");
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) value = element.value;
  else if (isEditingHost(element)) value = /** @type {HTMLElement} */ (element).innerText.trim();
  else if (showsValue(element)) value = contentText(element);
  return value ? ` = ${quote(value, 10_000)}` : "";
}

/**
 * Whether the element only imitates a text field, and its content is its value.
 * @param {Element} element
 */
export function showsValue(element) {
  return statedRole(element) === "textbox" && isSmall(element, 5) && !element.querySelector(CONTROL_SELECTOR);
}

/** @param {HTMLSelectElement} select */
function choiceText(select) {
  const chosen = [...select.selectedOptions].map((option) => tidy(option.label)).join(", ");
  return (chosen ? ` = ${quote(chosen)}` : "") + otherOptions(select);
}

/** @param {HTMLSelectElement} select */
function otherOptions(select) {
  const others = [...select.options].filter((option) => !option.selected && !option.hidden && option.label.trim());
  const shown = others.slice(0, OPTIONS_SHOWN).map((option) => shorten(tidy(option.label), 40));
  if (others.length > shown.length) shown.push(`+${others.length - shown.length} more`);
  return shown.length > 0 ? ` (or ${shown.join("; ")})` : "";
}

/**
 * @param {Element} field
 * @param {string} name
 */
function drawnChoiceText(field, name) {
  if (isSecretField(field) || isEditingHost(field)) return valueText(field);
  const { chosen, typed, placeholder, caption } = shownValue(field);
  const value = chosen.join(", ") || typed;
  let text = value ? ` = ${quote(value, 10_000)}` : "";
  if (typed && tidy(typed) !== tidy(value)) text += ` typed ${quote(typed)}`;
  const hint = [caption.replace(/:$/, ""), placeholder].filter((part) => part && part !== name).join(" ");
  if (hint) text += ` placeholder ${quote(hint, BRIEF_NAME)}`;
  const native = nativeSelectBehind(field);
  return native ? text + otherOptions(native) : text;
}

/**
 * "true", "false" or "mixed", or null for what cannot be checked.
 * @param {Element} element
 */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && (element.type === "checkbox" || element.type === "radio")) {
    return element.indeterminate && element.type === "checkbox" ? "mixed" : String(element.checked);
  }
  return element.getAttribute("aria-checked");
}

/**
 * @param {Element} element
 * @param {string} role
 */
function stateText(element, role) {
  let text = "";
  const checked = checkedState(element);
  if (checked === "true") text += " checked";
  else if (checked === "mixed") text += " mixed";
  const expanded =
    element.localName === "summary"
      ? String(element.parentElement?.hasAttribute("open"))
      : element.getAttribute("aria-expanded");
  if (expanded === "true") text += " expanded";
  else if (expanded === "false") text += " collapsed";
  if (element.getAttribute("aria-selected") === "true") text += " selected";
  if (element.getAttribute("aria-pressed") === "true") text += " pressed";
  if ((element.getAttribute("aria-current") ?? "false") !== "false") text += " current";
  if (isDisabled(element)) text += " disabled";
  if (role === "link" || role === "button") return text;
  if (role === "textbox" && isMultiline(element)) text += " multiline";
  // The input of a select that cannot be searched takes no keys, but the select can be set.
  const locked = element.hasAttribute("readonly") && !isDrawnSelect(element);
  if (locked || element.getAttribute("aria-readonly") === "true") text += " readonly";
  if (element.hasAttribute("required") || element.getAttribute("aria-required") === "true") text += " required";
  return text + invalidText(element);
}

/** @param {Element} field */
function isMultiline(field) {
  return field.ariaMultiLine ? field.ariaMultiLine === "true" : field.localName === "textarea" || isEditingHost(field);
}

/**
 * An untouched empty field is only "required", as people see it.
 * @param {Element} element
 */
function invalidText(element) {
  if ((element.getAttribute("aria-invalid") ?? "false") !== "false") {
    const root = rootOf(element);
    const id = element.getAttribute("aria-errormessage") ?? element.getAttribute("aria-describedby") ?? "";
    const message = tidy(root.getElementById(id.split(" ", 1)[0])?.textContent);
    return message ? ` invalid ${quote(message, 200)}` : " invalid";
  }
  if (!element.matches(":invalid")) return "";
  const field = /** @type {HTMLInputElement} */ (element);
  if (field.validity?.valueMissing && !element.matches(":user-invalid")) return "";
  return isSecretField(field) || !field.validationMessage
    ? " invalid"
    : ` invalid ${quote(field.validationMessage, 200)}`;
}

/**
 * The link or button that is all that a tab or menu item holds, and is what takes the click.
 * @param {Element} wrapper
 */
export function repeatedChild(wrapper) {
  if (!/^(tab|menuitem|option|treeitem|button|link)$/.test(controlRole(wrapper))) return null;
  const [child, other] = wrapper.querySelectorAll(CONTROL_SELECTOR);
  if (!child || other || !/^(link|button)$/.test(controlRole(child)) || !isRendered(child)) return null;
  const [inner, outer] = [stateText(child, "link"), stateText(wrapper, "link")];
  const repeats = nameOf(child, "link") === nameOf(wrapper, "link") && (!outer || outer.includes(inner));
  return repeats ? child : null;
}
