import { closest, elementAt, isSmall, parentOf, SMALL_PAGE } from "./tree.js";
import { isVisible } from "./visibility.js";

/** The dialog that covers the page, whether it is marked up as one or only drawn over a backdrop. */
export function openModal() {
  // One in a shadow root is found by what it covers.
  const centre = elementAt(innerWidth / 2, innerHeight / 2);
  const inFront = closest(centre, (element) => element.matches('dialog:modal,[aria-modal="true"]'));
  if (inFront) return inFront;
  // Searching a large page is costly, and a modal would have put something over its middle.
  const overlaid = closest(centre, (element) => /fixed|absolute/.test(getComputedStyle(element).position));
  if (centre && !overlaid && !isSmall(document.documentElement, SMALL_PAGE)) return null;
  const declared = [...document.querySelectorAll('dialog[open],[aria-modal="true"]')].filter(
    (element) => (element.localName !== "dialog" || element.matches(":modal")) && isVisible(element),
  );
  if (declared.length > 0) return declared[declared.length - 1];
  const stack = document.elementsFromPoint(innerWidth / 2, innerHeight / 2);
  if (!stack.some(isBackdrop)) return null;
  let modal = closest(stack[0], isFixed);
  for (let outer = modal; outer; outer = closest(parentOf(outer), isFixed)) modal = outer;
  return modal?.textContent?.trim() ? modal : null;
}

/** @param {Element} element */
function isFixed(element) {
  return getComputedStyle(element).position === "fixed";
}

/** @param {Element} element */
function isBackdrop(element) {
  if (!isFixed(element)) return false;
  const box = element.getBoundingClientRect();
  if (box.width < innerWidth * 0.9 || box.height < innerHeight * 0.9) return false;
  const style = getComputedStyle(element);
  const alpha = Number(/^rgba\(.*, ([\d.]+)\)$/.exec(style.backgroundColor)?.[1] ?? 1) * Number(style.opacity);
  return alpha > 0 && alpha < 1;
}
