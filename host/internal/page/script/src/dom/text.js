// Control characters are markers between the script and the host, so page text may hold none.
// biome-ignore lint/suspicious/noControlCharactersInRegex: removing them is the point
const UNSEEN = /[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\p{Co}]/gu;
const SPACING = /\s+/g;

/**
 * Drops what a reader does not see, icon-font glyphs included.
 * @param {string} text
 */
export function printable(text) {
  return text.replace(UNSEEN, "");
}

/**
 * Text as one trimmed line.
 * @param {string | null | undefined} text
 */
export function tidy(text) {
  return text ? printable(text).replace(SPACING, " ").trim() : "";
}

/**
 * The form in which texts are compared.
 * @param {string | null | undefined} text
 */
export function fold(text) {
  return tidy(text).normalize().toLowerCase().replaceAll("ё", "е");
}

/**
 * @param {string} text
 * @param {number} limit
 */
export function shorten(text, limit) {
  if (text.length <= limit) return text;
  const end = isHighSurrogate(text.charCodeAt(limit - 1)) ? limit - 1 : limit;
  return `${text.slice(0, end)}…`;
}

/** @param {number} unit */
export function isHighSurrogate(unit) {
  return unit >= 0xd800 && unit <= 0xdbff;
}

/**
 * @param {string} text
 * @param {number} [limit]
 */
export function quote(text, limit = 2000) {
  return JSON.stringify(shorten(printable(text).toWellFormed(), limit));
}

/**
 * Whether raised text would run into the number before it, making 102 of ten squared.
 * @param {Element} raised
 */
export function isExponent(raised) {
  return !raised.firstElementChild && /^[-−+]?\d/.test(raised.textContent ?? "");
}
