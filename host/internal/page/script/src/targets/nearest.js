// What to say of a target that names nothing. What is near is offered, and never acted on.

import { drawnSelectFor } from "../aria/field.js";
import { CONTROL_SELECTOR, controlRole } from "../aria/roles.js";
import { fold } from "../dom/text.js";
import { isSmall, queryAll, rootOf, rootsIn, SMALL_PAGE } from "../dom/tree.js";
import { isVisible } from "../dom/visibility.js";
import { isStoodInFor, mention } from "../snapshot/controls.js";
import { mutationListeners } from "../track/mutations.js";
import { allNamesOf, withRole } from "./roles-and-names.js";
import { narrow } from "./scopes.js";

const LEAST_LIKENESS = 0.6;
const CHECKED = 200;
const QUIET_MS = 1000;

let stirredAt = performance.now();
mutationListeners.add((mutations) => {
  if (mutations.some(({ background }) => !background)) stirredAt = performance.now();
});

/** Whether nothing suggests that more is about to be drawn. A clock may tick, but no spinner may turn. */
export function isAtRest() {
  if (performance.now() - stirredAt < QUIET_MS || document.readyState !== "complete") return false;
  const busy = document.querySelectorAll(
    "[aria-busy=true],progress:not([value]),[role=progressbar]:not([aria-valuenow])",
  );
  return ![...busy].some(isVisible) && !document.getAnimations().some(({ playState }) => playState === "running");
}

/**
 * The controls whose names are most like the one wanted, whatever their roles.
 * @param {{role?: string, name: string, in?: string[] | null}} target
 */
export function nearestTo({ role, name, in: places }) {
  const wanted = fold(name);
  if (!wanted) return [];
  const roots = rootsIn(document);
  const alsoUnmarked = role === "clickable" || isSmall(document.documentElement, SMALL_PAGE);
  const controls = roots.flatMap((root) => [
    ...root.querySelectorAll(CONTROL_SELECTOR),
    ...(alsoUnmarked ? withRole("clickable", root) : []),
  ]);
  const scores = new Map(
    controls.map((control) => {
      const own = controlRole(control) || "clickable";
      const score = Math.max(0, ...allNamesOf(control, own).map((each) => likeness(fold(each), wanted)));
      return [control, score < LEAST_LIKENESS ? 0 : score + (own === role ? 0.05 : 0)];
    }),
  );
  const scoreOf = (/** @type {Element} */ control) => scores.get(control) ?? 0;
  let near = [...scores.keys()].filter(scoreOf);
  const inPlace = (/** @type {Element[]} */ all) =>
    (places ?? []).reduce((left, words) => narrow(left, words, roots), all);
  near = inPlace(near);
  // A row has few controls, and one of them may be what was meant in other words.
  if (near.length === 0 && places?.length)
    near = inPlace(controls.filter((one) => (controlRole(one) || "clickable") === role));
  return near
    .sort((one, other) => scoreOf(other) - scoreOf(one))
    .slice(0, CHECKED)
    .filter((control) => isVisible(control) || isStoodInFor(control));
}

/**
 * From 0 to 1, by the pairs of letters that two names share. One that holds the other is near, however long.
 * @param {string} name
 * @param {string} wanted
 */
function likeness(name, wanted) {
  const [short, long] = name.length < wanted.length ? [name, wanted] : [wanted, name];
  const share = short.length / long.length;
  if (name.includes(wanted) || (share > 0.3 && ` ${wanted} `.includes(` ${name} `)))
    return LEAST_LIKENESS + (1 - LEAST_LIKENESS) * share;
  if (share < 0.5) return 0;
  let shared = 0;
  for (let at = 0; at < short.length - 1; at++) shared += Number(long.includes(short.slice(at, at + 2)));
  return (2 * shared) / Math.max(1, short.length + long.length - 2);
}

/**
 * The advice for an option whose list is closed, or "".
 * @param {Element[]} hidden what the target matches out of sight
 * @param {string} name "" unless the target may mean an option by these words
 */
export function closedListAdvice(hidden, name) {
  const wanted = fold(name);
  const named = wanted ? queryAll(document, "option").filter((option) => fold(option.textContent) === wanted) : [];
  const field = [...hidden.slice(0, CHECKED), ...named].map(fieldOffering).find((one) => one && isVisible(one));
  return field ? `it is an option of ${mention(field)}. Give that field the value with browser_fill.` : "";
}

/** @param {Element} option */
function fieldOffering(option) {
  const select = option.localName === "option" ? option.closest("select") : null;
  if (select) return drawnSelectFor(select) ?? select;
  const id = option.closest("[role=option]")?.closest("[role=listbox]")?.id;
  const quoted = id && `"${CSS.escape(id)}"`;
  return quoted ? rootOf(option).querySelector(`[aria-controls~=${quoted}],[aria-owns~=${quoted}]`) : null;
}
