const STALLED_FRAME_MS = 100;

/**
 * Resolves after the next frame has been drawn and the timers already due have run.
 * A frame that the browser does not draw gets no animation frames, hence the fallback.
 * @returns {Promise<void>}
 */
export function nextFrame() {
  return new Promise((resolve) => {
    const fallback = setTimeout(resolve, STALLED_FRAME_MS);
    requestAnimationFrame(() => {
      clearTimeout(fallback);
      setTimeout(resolve);
    });
  });
}

/**
 * Waits for the promise, but no longer than that.
 * @param {Promise<unknown>} promise
 * @param {number} ms
 * @returns {Promise<void>}
 */
export function within(promise, ms) {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms);
    const done = () => {
      clearTimeout(timer);
      resolve();
    };
    promise.then(done, done);
  });
}

/** Resolves after the timers that are already due have run. */
export function nextTask() {
  return new Promise((resolve) => setTimeout(resolve));
}
