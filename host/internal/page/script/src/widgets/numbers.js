// Sliders and spin buttons that a page draws.

import { controlRole } from "../aria/roles.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { quote, tidy } from "../dom/text.js";
import { isSmall, parentOf } from "../dom/tree.js";
import { isTextField } from "../input/editable.js";
import { badValue, numberOf } from "../input/values.js";
import { mention } from "../snapshot/controls.js";
import { sameMeaning } from "../value/meaning.js";
import { leave, press, SHOWING_MS, until, write } from "./steps.js";

/** @typedef {import("./steps.js").Ending} Ending */
/**
 * @template [T=void]
 * @typedef {import("./steps.js").Work<T>} Work
 */

const NUMBER = /(?:(?<![\d\s]\s?)[-−])?\d+(?:[\s,]\d{3}(?!\d))*(?:[.,]\d+)?/g;
const LARGEST_HANDLE = 48;
const AROUND_ELEMENTS = 300;
const LONG_RUN = 40;
const MOST_PRESSES = 300;
const MOST_ROUNDS = 30;

/** @type {WeakMap<Element, () => number>} Where a slider with no value of its own shows it. */
const readouts = new WeakMap();

/** @param {string} text */
function numbersOf(text) {
  return (tidy(text).match(NUMBER) ?? []).map((found) =>
    Number(
      found
        .replace(/\s|(?<!^-?0),(?=\d{3}(?!\d))/g, "")
        .replace(",", ".")
        .replace("−", "-"),
    ),
  );
}

/**
 * @param {Element} control
 * @param {string} given
 */
export function numberFor(control, given) {
  const number = Number(numberOf(given));
  const { ariaValueMin: least, ariaValueMax: most } = control;
  if (least && number < Number(least)) throw badValue(given, `is below the field's minimum, ${quote(least, 40)}.`);
  if (most && number > Number(most)) throw badValue(given, `is above the field's maximum, ${quote(most, 40)}.`);
  return number;
}

/**
 * The handle that an element is, or the only one that it holds. Without a role, it is a small focusable thing
 * placed along a track.
 * @param {Element} target
 */
export function handleOf(target) {
  if (!isSmall(target, AROUND_ELEMENTS)) return null;
  const handles = [target, ...(controlRole(target) ? [] : target.querySelectorAll("[role=slider],[tabindex]"))].filter(
    (part) => {
      if (controlRole(part))
        return /^(slider|spinbutton)$/.test(controlRole(part)) && part.matches(":not(input),[type=text][readonly]");
      if (!part.hasAttribute("tabindex") || getComputedStyle(part).position !== "absolute") return false;
      const [own, track] = [part, parentOf(part) ?? part].map((of) => of.getBoundingClientRect());
      const [short, long] = [track.width, track.height].sort((a, b) => a - b);
      return Math.max(own.width, own.height) <= LARGEST_HANDLE && short <= LARGEST_HANDLE && long > 3 * short;
    },
  );
  return handles.length === 1 ? handles[0] : null;
}

/** @param {Element} handle */
export function sliderValue(handle) {
  return handle.ariaValueNow ? Number(handle.ariaValueNow) : (readouts.get(handle)?.() ?? Number.NaN);
}

/**
 * Finds the number near a slider that follows it, by moving the slider a step and back.
 * @param {Element} handle
 * @returns {Work}
 */
async function* findReadout(handle) {
  let around = handle;
  for (let outer = parentOf(around); outer && isSmall(outer, AROUND_ELEMENTS); outer = parentOf(outer)) around = outer;
  const places = [...around.querySelectorAll("*:not(script,style)")].filter((part) => !part.firstElementChild);
  const read = (/** @type {Element} */ part) =>
    numbersOf(part instanceof HTMLInputElement ? part.value : (part.textContent ?? ""));
  const before = places.map(read);
  const moved = () => places.findIndex((part, i) => before[i].length > 0 && read(part).join() !== before[i].join()) + 1;
  for (const [key, back] of [
    ["ArrowRight", "ArrowLeft"],
    ["ArrowLeft", "ArrowRight"],
  ]) {
    const place = handle.getAttribute("style");
    yield press(handle, key);
    const at = (await until(moved, SHOWING_MS)) - 1;
    const nth = at < 0 ? -1 : read(places[at]).findIndex((number, i) => number !== before[at][i]);
    if (at >= 0 || handle.getAttribute("style") !== place) yield press(handle, back);
    // A number that does not come back with the handle, such as a clock, is not its value.
    if (at < 0 || !(await until(() => read(places[at])[nth] === before[at][nth], SHOWING_MS))) continue;
    readouts.set(handle, () => read(places[at])[nth]);
    return;
  }
  throw new Failure("not_actionable", `${mention(handle)} shows no number that follows it. Move it with browser_drag.`);
}

/**
 * Moves a handle by keys, learning from each how far it goes.
 * @param {Element} handle
 * @param {number} wanted
 * @returns {Work<boolean>}
 */
async function* moveTo(handle, wanted) {
  const left = () => wanted - sliderValue(handle);
  const vertical = handle.ariaOrientation === "vertical" || controlRole(handle) === "spinbutton";
  const arrows = vertical ? ["ArrowDown", "ArrowUp"] : ["ArrowLeft", "ArrowRight"];
  /**
   * @param {string[]} keys
   * @param {number} times
   * @returns {Work<number>} how far one press went
   */
  async function* move(keys, times) {
    const from = left();
    yield press(handle, keys[from > 0 ? 1 : 0], Math.min(times, MOST_PRESSES));
    await until(() => left() !== from, SHOWING_MS);
    await nextFrame();
    return ((from - left()) * Math.sign(from)) / Math.min(times, MOST_PRESSES);
  }
  const there = () => Math.abs(left()) < 1e-9;
  if (there()) return true;
  let step = yield* move(arrows, 1);
  if (step < 0) arrows.reverse();
  step = Math.abs(step);
  if (step && Math.abs(left()) > LONG_RUN * step) {
    const stride = yield* move(["PageDown", "PageUp"], 1);
    const strides = stride > step ? Math.round(Math.abs(left()) / stride) : 0;
    if (strides > 0) yield* move(["PageDown", "PageUp"], strides);
  }
  for (let round = 0; round < MOST_ROUNDS && step > 0 && !there(); round++) {
    const times = Math.round(Math.abs(left()) / step - 0.01);
    if (times === 0) break;
    step = yield* move(arrows, times);
  }
  return there();
}

/**
 * @param {Element} handle
 * @param {string} given
 * @returns {Work<Ending>}
 */
export async function* slide(handle, given) {
  const wanted = numberFor(handle, given);
  if (Number.isNaN(sliderValue(handle))) yield* findReadout(handle);
  const old = sliderValue(handle);
  if (yield* moveTo(handle, wanted)) {
    await leave();
    return { reading: String(sliderValue(handle)) };
  }
  const closest = sliderValue(handle);
  const after = (yield* moveTo(handle, old)) ? "It keeps its old value" : `It now holds ${sliderValue(handle)}`;
  throw new Failure(
    "not_actionable",
    `${mention(handle)} does not stop at ${wanted}: its keys took it to ${closest}. ${after}.`,
  );
}

/**
 * A spin button takes one decimal separator and drops the other, and does not say which.
 * @param {Element} field
 * @param {string} given
 * @returns {Work<Ending>}
 */
export async function* spin(field, given) {
  const wanted = numberFor(field, given);
  const text = () => (isTextField(field) ? field.value : tidy(field.textContent));
  const holds = () => sameMeaning(field.ariaValueNow || text(), String(wanted));
  const spellings = [...new Set([String(wanted), String(wanted).replace(".", ",")])];
  if (text().includes(",")) spellings.reverse();
  // Text that only stays in the box may not have been understood, so the other spelling is tried for a stated value.
  for (const [round, spelling] of [...spellings, ...spellings.slice(0, -1)].entries()) {
    yield write("type", field, spelling);
    await leave();
    if ((await until(holds, SHOWING_MS)) && (field.ariaValueNow || round >= spellings.length - 1)) {
      return { reading: text() };
    }
  }
  throw new Failure("not_actionable", `${mention(field)} holds ${quote(text(), 60)}, not ${quote(given, 60)}.`);
}
