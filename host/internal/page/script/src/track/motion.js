// Whether things on the page are moving.
import { nextFrame, within } from "../dom/clock.js";
import { contains } from "../dom/tree.js";
import { msSinceChange, version } from "./mutations.js";

const PLACING = /^(transform|translate|scale|rotate|top|left|right|bottom|inset|margin|(max|min)?(width|height))/i;
const REVEALING = /^(opacity|visibility|display|clip|gridTemplate)/;
const RECENT_MS = 100;

/** The version of the page that an action last saw at rest. */
export const rest = { version: -1 };

/**
 * The running animations that will end, and that move something or, if asked, reveal it.
 * @param {boolean} revealing
 */
export function finiteAnimations(revealing) {
  return document.getAnimations().filter((animation) => {
    const effect = animation.effect;
    if (animation.playState !== "running" || !(effect instanceof KeyframeEffect)) return false;
    if (animation.timeline !== document.timeline || effect.getComputedTiming().endTime === Infinity) return false;
    const properties = Object.keys(effect.getKeyframes().at(-1) ?? {});
    return properties.some((name) => PLACING.test(name) || (revealing && REVEALING.test(name)));
  });
}

/** @param {Animation} animation */
export function subjectOf(animation) {
  return /** @type {KeyframeEffect} */ (animation.effect).target;
}

/**
 * Whether the element keeps its place. Where nothing has stirred, that takes no frame to tell.
 * @param {Element} element
 * @param {boolean} scrolled we have just scrolled
 */
export async function isStill(element, scrolled) {
  const all = document.getAnimations();
  const carrying = finiteAnimations(false).filter((animation) => {
    const subject = subjectOf(animation);
    return subject && !(/** @type {KeyframeEffect} */ (animation.effect).pseudoElement) && contains(subject, element);
  });
  if (carrying.length > 0) await within(Promise.allSettled(carrying.map((animation) => animation.finished)), 300);
  if (carrying.some((animation) => animation.playState === "running")) return false;
  const stirred = version() !== rest.version && msSinceChange() < RECENT_MS;
  if (!scrolled && !stirred && !all.some((animation) => animation.playState === "running")) return true;
  const before = centreOf(element);
  await nextFrame();
  const after = centreOf(element);
  return Math.abs(after.x - before.x) < 0.5 && Math.abs(after.y - before.y) < 0.5;
}

/** @param {Element} element */
function centreOf(element) {
  const box = element.getBoundingClientRect();
  return { x: box.left + box.width / 2, y: box.top + box.height / 2 };
}
