// Remembers what was worked out about elements, for as long as the page stays as it is.
import { version } from "./mutations.js";

let moment = 0;
let seenVersion = -1;
let seenAddress = "";

/** A number that changes when the document or its address does. */
export function currentMoment() {
  const now = version();
  if (now !== seenVersion || location.href !== seenAddress) {
    seenVersion = now;
    seenAddress = location.href;
    moment++;
  }
  return moment;
}

/** For a change that no mutation tells of: a script has set a field's value. */
export function endMoment() {
  moment++;
}

/**
 * Keeps a function's results until the moment is over. It is currentMoment that finds that out.
 * @template Value
 * @param {(element: Element) => Value} compute never returns undefined
 * @returns {(element: Element) => Value}
 */
export function forTheMoment(compute) {
  /** @type {WeakMap<Element, Value>} */
  let known = new WeakMap();
  let knownAt = moment;
  return (element) => {
    if (knownAt !== moment) [known, knownAt] = [new WeakMap(), moment];
    let value = known.get(element);
    if (value === undefined) {
      value = compute(element);
      known.set(element, value);
    }
    return value;
  };
}
