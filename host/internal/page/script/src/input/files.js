// Gives files to an input or a drop zone where the browser will not read them from disk for us.

import { controlRole, isDisabled } from "../aria/roles.js";
import { contains, elementAt, queryAll } from "../dom/tree.js";
import { isPageBox } from "../dom/visibility.js";
import { mention } from "../snapshot/controls.js";
import { elementOf, idOf } from "../track/identity.js";
import { disabledFailure } from "./disabled.js";

/** @type {Blob[]} */
let pieces = [];
/** @type {File[]} */
let files = [];

/**
 * Says how a target takes files, and changes nothing.
 * @param {number} id
 */
export function route(id) {
  const target = elementOf(id);
  const labelled = target instanceof HTMLLabelElement ? target.control : null;
  const inner = isPageBox(target) ? [] : queryAll(target, "input[type=file]");
  const input = [target, labelled, inner.length === 1 ? inner[0] : null].find(isFileInput);
  if (input && isDisabled(input)) throw disabledFailure(input);
  return {
    mention: mention(target),
    input: input ? idOf(input) : 0,
    multiple: input?.multiple,
    clickable: controlRole(target) ? controlRole(target) !== "textbox" : getComputedStyle(target).cursor === "pointer",
  };
}

/**
 * @param {Element | null} element
 * @returns {element is HTMLInputElement}
 */
function isFileInput(element) {
  return element instanceof HTMLInputElement && element.type === "file";
}

export function clear() {
  pieces = [];
  files = [];
}

/** @param {string} base64 */
export function addPiece(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  pieces.push(new Blob([bytes]));
}

/**
 * @param {string} name
 * @param {string} type
 * @param {number} lastModified
 */
export function endFile(name, type, lastModified) {
  files.push(new File(pieces.splice(0), name, { type, lastModified }));
}

function takeTransfer() {
  const transfer = new DataTransfer();
  for (const file of files.splice(0)) transfer.items.add(file);
  return transfer;
}

/** @param {HTMLInputElement} input */
export function give(input) {
  input.files = takeTransfer().files;
  input.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/**
 * The events are synthetic because a real drop that nothing takes opens the file in the tab.
 * @param {number} id
 * @returns {boolean} whether the page took the files
 */
export function drop(id) {
  const zone = elementOf(id);
  const box = zone.getBoundingClientRect();
  const at = { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 };
  const dataTransfer = takeTransfer();
  /** @param {string} type */
  const taken = (type) => {
    const hit = elementAt(at.clientX, at.clientY);
    const event = new DragEvent(type, { ...at, dataTransfer, bubbles: true, cancelable: true, composed: true });
    return !(hit && contains(zone, hit) ? hit : zone).dispatchEvent(event);
  };
  taken("dragenter");
  const welcome = taken("dragover");
  if (welcome || (zone instanceof HTMLElement && zone.isContentEditable)) return taken("drop") || welcome;
  taken("dragleave");
  return false;
}
