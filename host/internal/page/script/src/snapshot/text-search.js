// Whether a text is visible, for browser_wait.

import { REF_CLOSE, REF_OPEN } from "../dom/markers.js";
import { fold, shorten } from "../dom/text.js";
import { rootsIn } from "../dom/tree.js";
import { watchedElement } from "../track/identity.js";
import { version } from "../track/mutations.js";
import { Coverage } from "./coverage.js";
import { FOCUS_MARK } from "./outline.js";

const REF = `${REF_OPEN}\\d+${REF_CLOSE}`;
const MARKUP = new RegExp(String.raw`\w+ "((?:[^"\\]|\\.)*)" ${REF}|${REF}|\\?\|`, "g");

/**
 * @param {string} text
 * @param {number} root the element to look in, or 0
 * @returns {{found: boolean, line: string, version: number}}
 */
export function seek(text, root) {
  const seen = version();
  const absent = { found: false, line: "", version: seen };
  const scope = root ? watchedElement(root) : document.documentElement;
  if (!scope) return absent;
  const wanted = squeeze(text);
  // Most changes do not bring the text, and textContent says so far sooner than a walk.
  const longestWord = squeeze(text.split(/[\s|]+/).reduce((a, b) => (b.length > a.length ? b : a)));
  const roots = rootsIn(scope);
  const inFields = roots.some((part) =>
    [...part.querySelectorAll("input,textarea")].some((field) =>
      squeeze(/** @type {HTMLInputElement} */ (field).value).includes(longestWord),
    ),
  );
  if (!inFields && !roots.some((part) => squeeze(part.textContent ?? "").includes(longestWord))) return absent;

  const coverage = new Coverage({ root: scope });
  coverage.advance(() => false);
  const texts = coverage.lines.map((line) => squeeze(line.text.replace(MARKUP, "$1").replaceAll('\\"', '"')));
  const index = texts.findIndex((line) => line.includes(wanted));
  if (index < 0) return { ...absent, found: texts.join("").includes(wanted) };
  const line = coverage.lines[index].text.replace(FOCUS_MARK, "");
  return { found: true, line: line.length > 500 ? shorten(text, 500) : line, version: seen };
}

/** @param {string} text */
function squeeze(text) {
  return fold(text).replace(/[ |]/g, "");
}

/** Brings every shadow root under watch, and returns the version to wait past. */
export function watchAll() {
  rootsIn(document);
  return version();
}
