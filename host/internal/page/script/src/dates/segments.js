// Dates and times that are edited part by part.

import { nameOf } from "../aria/names.js";
import { controlRole } from "../aria/roles.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { quote, tidy } from "../dom/text.js";
import { closest, isSmall, queryAll } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { checkWritable, isTextField } from "../input/editable.js";
import { badValue } from "../input/values.js";
import { mention } from "../snapshot/controls.js";
import { numbersIn, parseDay, parseRange } from "../value/dates.js";
import { DATE_PARTS } from "../value/words.js";
import { eventually, leave, press, SHOWING_MS, write } from "../widgets/steps.js";

/** @typedef {{element: Element, unit: string}} Segment */

const GROUP_ELEMENTS = 120;

/**
 * The parts of the date or time that an element is, belongs to or carries the value of. A period has each twice.
 * @param {Element} target
 * @returns {Segment[]}
 */
export function segmentsOf(target) {
  if (controlRole(target) && !unitOf(target) && target.ariaHidden !== "true") return [];
  /** @param {Element} around */
  const fieldsIn = (around) =>
    queryAll(around, "[role=spinbutton],input").filter((part) => part.ariaHidden !== "true" && isRendered(part));
  const group = closest(target, (around) => !isSmall(around, GROUP_ELEMENTS) || fieldsIn(around).length > 1);
  if (!group || !isSmall(group, GROUP_ELEMENTS)) return [];
  const segments = fieldsIn(group).map((element) => ({ element, unit: unitOf(element) }));
  const own =
    controlRole(target) || group === target || closest(target, (part) => part.matches("[role=group]"))?.contains(group);
  return own && segments.every(({ unit }) => unit) && endsOf(segments).length <= 2 ? segments : [];
}

/**
 * @param {Segment[]} segments
 * @returns {Segment[][]} those of each date
 */
function endsOf(segments) {
  const rounds = segments.map(({ unit }, i) => segments.slice(0, i).filter((other) => other.unit === unit).length);
  return [...Map.groupBy(segments, (_, i) => rounds[i]).values()];
}

/**
 * The parts that a value is for: all for a period, or else those of the date that the target is in.
 * @param {Element} target
 * @param {string} given
 */
export function segmentsFor(target, given) {
  const all = segmentsOf(target);
  const end = endsOf(all).find((parts) => parts.some(({ element }) => element === target));
  return end && !parseRange(given) ? end : all;
}

/** @param {Element} element */
function unitOf(element) {
  const name = nameOf(element, "spinbutton");
  return DATE_PARTS.find(([, pattern]) => pattern.test(name))?.[0] ?? "";
}

/** @param {Element} element */
function textOf(element) {
  return isTextField(element) ? element.value : tidy(element.textContent?.replace(element.ariaLabel ?? "", ""));
}

/** @param {Segment[]} segments */
export function segmentsText(segments) {
  const mark = (/** @type {string} */ unit) => ({ minute: ":", second: ":", hour: " ", half: " " })[unit] ?? ".";
  return endsOf(segments)
    .map((parts) => parts.map(({ element, unit }, i) => (i ? mark(unit) : "") + textOf(element)).join(""))
    .join(" — ");
}

/**
 * The keys for each part. A part that the value does not name is left as it is.
 * @param {Segment[]} segments
 * @param {string} given
 * @returns {{element: Element, keys: string}[]}
 */
export function keysFor(segments, given) {
  for (const { element } of segments) checkWritable(element);
  if (!given.trim()) return segments.map(({ element }) => ({ element, keys: "" }));
  const [ends, range] = [endsOf(segments), parseRange(given)];
  if (ends.length > 1 && !range) throw badValue(given, "is not a period. Write it as 2027-04-01 — 2027-04-30.");
  if (ends.length > 1 && range) return ends.flatMap((parts, i) => keysFor(parts, range[i]));
  const has = (/** @type {string} */ name) => segments.some(({ unit }) => unit === name);
  const date = parseDay(has("year") ? given : `2000-01-01 ${given}`);
  if (!date) {
    throw badValue(
      given,
      has("year") ? "is not a date beyond doubt. Write it as 2027-04-03." : "is not a time like 18:30.",
    );
  }
  const [hour, minute, second = date.time ? 0 : undefined] = numbersIn(date.time);
  if (date.time && !has("hour")) throw badValue(given, "has a time, and the field takes only a date.");
  /** @type {Record<string, number | string | undefined>} */
  const parts = { ...date, hour, minute, second };
  if (date.time && has("half")) Object.assign(parts, { hour: hour % 12 || 12, half: hour < 12 ? "A" : "P" });
  return segments
    .filter(({ unit }) => parts[unit] !== undefined)
    .map(({ element, unit }) => ({ element, keys: String(parts[unit]).padStart(unit === "half" ? 1 : 2, "0") }));
}

/**
 * @param {Segment[]} segments
 * @param {string} given
 * @returns {import("../widgets/steps.js").Work<import("../widgets/steps.js").Ending>}
 */
export async function* setSegments(segments, given) {
  const parts = keysFor(segments, given);
  /** @param {{element: Element, keys: string}} part */
  const holds = ({ element, keys }) => {
    const text = textOf(element);
    if (!/\d/.test(keys)) return keys ? text.toUpperCase().startsWith(keys) : !/\d/.test(text);
    return Number(/^\d+$/.test(text) ? text : element.ariaValueNow) === Number(keys);
  };
  // A day may be cut down to the length of the month that the field held before.
  for (const part of [...parts, ...parts]) {
    if (holds(part)) continue;
    const { element, keys } = part;
    yield keys || isTextField(element)
      ? write("type", element, keys, isTextField(element))
      : press(element, "Backspace", 4);
    await nextFrame();
  }
  await leave();
  if (yield* eventually(() => parts.every(holds), SHOWING_MS)) return { reading: segmentsText(segments) };
  const holding = quote(segmentsText(segments));
  throw new Failure(
    "not_actionable",
    `${mention(segments[0].element)} and the parts beside it hold ${holding}, not ${quote(given)}.`,
  );
}
