// Lets a page catch up with something that is held over it.
import { nextFrame, within } from "./clock.js";
import { finiteAnimations } from "./motion.js";
import { mutationListeners } from "./mutations.js";

// Drag libraries look at the pointer on a timer, commonly every 50 ms, and no event says when they have.
const DWELL_MS = 70;
const LONGEST_ANIMATION_MS = 400;

/** @returns {Promise<boolean>} whether the page was still making room */
export async function dwell() {
  let rearranged = false;
  /** @param {import("./mutations.js").Mutation[]} mutations */
  const listener = (mutations) => {
    rearranged ||= mutations.some(({ kind, background }) => kind === "added" && !background);
  };
  mutationListeners.add(listener);
  await new Promise((resolve) => setTimeout(resolve, DWELL_MS));
  const moving = finiteAnimations(false);
  await within(Promise.allSettled(moving.map(({ finished }) => finished)), LONGEST_ANIMATION_MS);
  await nextFrame();
  mutationListeners.delete(listener);
  return rearranged || moving.length > 0;
}

let refused = false;

/** @param {DragEvent} event */
function noteEnd(event) {
  refused = event.dataTransfer?.dropEffect === "none";
}

export function watchDrop() {
  refused = false;
  addEventListener("dragend", noteEnd, true);
}

/** Whether an HTML5 drag that began in this document ended where nothing took it. */
export function wasRefused() {
  removeEventListener("dragend", noteEnd, true);
  return refused;
}
