// The areas of an image map. They have no box of their own: they are seen where their picture is.
import { rootOf } from "./tree.js";

/**
 * The picture that shows an area, and any other element itself.
 * @param {Element} element
 * @returns {Element}
 */
export function drawnBy(element) {
  const map = element instanceof HTMLAreaElement ? element.closest("map") : null;
  if (!map) return element;
  const pictures = [...rootOf(map).querySelectorAll("img[usemap]")];
  return pictures.find((picture) => mapOf(picture) === map && picture.checkVisibility()) ?? element;
}

/**
 * A map that several pictures share is given with the first.
 * @param {Element} picture
 */
export function areasOf(picture) {
  const areas = [...(mapOf(picture)?.querySelectorAll("area") ?? [])];
  return areas.length > 0 && drawnBy(areas[0]) === picture ? areas : [];
}

/** @param {Element} picture */
function mapOf(picture) {
  const name = /#(.+)/.exec(picture.getAttribute("usemap") ?? "")?.[1];
  if (!name) return undefined;
  return [...rootOf(picture).querySelectorAll("map")].find((map) => map.name === name || map.id === name);
}
