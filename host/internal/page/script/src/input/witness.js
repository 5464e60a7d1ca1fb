// What the guards know of input while the host cannot ask them: a page's dialog blocks every call.

/** No event tells a page of its dialog, so input that has waited this long in the queue counts as having met one. */
export const STALLED_MS = 1000;

/** @param {Event} event */
export function hasStalled(event) {
  return performance.now() - event.timeStamp > STALLED_MS;
}

/** Tells the host that a press, its click or a key has reached its element, before the page can answer it with a dialog. */
export function witness() {
  // The host's WitnessBinding, which only our world has.
  Reflect.get(globalThis, "ybmcpWitness")?.("");
}
