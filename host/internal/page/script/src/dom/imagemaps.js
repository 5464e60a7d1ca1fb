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

/**
 * The box around an area's shape, or null for any other element.
 * @param {Element} area
 */
export function boxOfArea(area) {
  const picture = drawnBy(area);
  if (!(area instanceof HTMLAreaElement && picture instanceof HTMLImageElement)) return null;
  const whole = picture.getBoundingClientRect();
  if (/^default$/i.test(area.shape)) return whole;
  const numbers = (area.coords.match(/-?[\d.]+/g) ?? []).map(Number);
  const [x, y, radius] = numbers;
  const corners = /^circ/i.test(area.shape) ? [x - radius, y - radius, x + radius, y + radius] : numbers;
  const xs = corners.filter((_, index) => index % 2 === 0).map((n) => (n * whole.width) / picture.offsetWidth);
  const ys = corners.filter((_, index) => index % 2 === 1).map((n) => (n * whole.height) / picture.offsetHeight);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const [width, height] = [Math.max(...xs) - left, Math.max(...ys) - top];
  return width > 0 && height > 0 ? new DOMRect(whole.x + left, whole.y + top, width, height) : new DOMRect();
}

/** @param {Element} picture */
function mapOf(picture) {
  const name = /#(.+)/.exec(picture.getAttribute("usemap") ?? "")?.[1];
  if (!name) return undefined;
  return [...rootOf(picture).querySelectorAll("map")].find((map) => map.name === name || map.id === name);
}
