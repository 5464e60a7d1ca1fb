// The phrases of a page's that any walk matches; value/words.js has the rest. A phrase may add suspicion, and is never proof.

export const ANYWHERE = "%";

/**
 * @param {string} frame where in a text the phrase stands
 * @param {string} english
 * @param {string} russian
 */
export function phrase(frame, english, russian) {
  return new RegExp(frame.split("%").join(`(?:${english}|${russian})`), "iu");
}

// Dates.
const MONTHS = [
  "january январь января",
  "february февраль февраля",
  "march март марта",
  "april апрель апреля",
  "may май мая",
  "june июнь июня",
  "july июль июля",
  "august август августа",
  "september сентябрь сентября",
  "october октябрь октября",
  "november ноябрь ноября",
  "december декабрь декабря",
];

/**
 * The month that a word names or begins, from 1, or else 0.
 * @param {string} word in lower case
 */
export function monthNamed(word) {
  return MONTHS.findIndex((names) => ` ${names}`.includes(` ${word}`)) + 1;
}

export const AGO = phrase(
  ANYWHERE,
  String.raw`(\d+ ?|an? )?\p{L}+ ago|just now`,
  String.raw`(\d+ ?)?\p{L}+\.? назад|только что`,
);

// Fields.
export const PASSWORD_LABEL = phrase(
  String.raw`^\s*((\p{L}+\s+){0,2}%|cv[cv]2?(\s*/\s*cv[cv]2?)?)[\s:*]*$`,
  "password|passphrase",
  "пароль",
);

// Addresses.
export const UNSAVED = phrase(
  String.raw`^\D*[-_/#=]%(?:\.[a-z]+|/)?$`,
  "new|create|add|compose|draft",
  "новый|создать",
);
