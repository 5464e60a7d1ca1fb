// Whether two descriptions are of the same thing. In doubt they are not, because a refused ref
// costs a call, and a wrong row costs the user.
import { AGO, monthNamed, UNSAVED } from "../dom/words.js";
import { keyOf } from "./rows.js";

/** @typedef {import("./description.js").Description} Description */
/** @typedef {import("./rows.js").Fact} Fact */
/** @typedef {import("./rows.js").Row} Row */

/**
 * The part that the client's own action had in a change.
 * @typedef {object} Edit
 * @property {boolean} onElement
 * @property {boolean} inRow
 * @property {Map<number, string>} typed by the field's place in its row, the value that it was given
 * @property {boolean} inForm it typed into the form that the element is in
 * @property {string[]} spelled each value that those fields had on the way
 */

/** @type {Edit} */
export const NO_EDIT = { onElement: false, inRow: false, inForm: false, typed: new Map(), spelled: [] };

const LETTER = /\p{L}/u;
const FIELD_ROLE = /^(textbox|searchbox|combobox|spinbutton|listbox|slider|date|time)/;
const DIGITS = /\d+/g;
const CLOCK = new RegExp(String.raw`\d\d?:\d\d(:\d\d([.,]\d+)?)?|${AGO.source}`, "giu");
// "3", "Лайков: 3", "3 ответа". A number after a word is a name: "Счёт 81".
const COUNT = /(?<=^[^\p{L}\d№#]*|: ?)\d{1,3}(?=\+?$|%| (\p{L}+))/gu;
// "1 500 ₽", "140 символов", "12 / 200".
const QUANTITY = /(?<![№#] ?|[\d\p{L}.,:/-])\d[\d\s.,]*(?:[%\p{Sc}]|\s(\p{L}+)\.?|\/ ?\d+)$|\p{Sc} ?\d[\d\s.,]*$/u;

/**
 * A name counts whole, with every number in it, but for a count in brackets at its end.
 * @param {string} text
 */
export function asName(text) {
  return text.replace(/(?<=\S) ?\(\d+\+?\)$/, "");
}

/**
 * Words that only stand by a name may count or measure something. A day of a month does neither.
 * @param {string} text
 * @param {RegExp} numbers
 */
function asDetail(text, numbers) {
  return asName(text).replace(numbers, (number, word) =>
    word?.length > 2 && monthNamed(word.toLowerCase()) ? number : "#",
  );
}

/** @param {string} text a cell of a row, other than its title */
export function steady(text) {
  return asDetail(text.replace(CLOCK, "#"), COUNT).replace(/^# \p{L}+$/u, "#");
}

/** @param {string} text */
export function withoutDigits(text) {
  return text.replace(DIGITS, "#");
}

/**
 * @param {Description} then
 * @param {Description} now
 * @param {Edit} edit
 * @param {boolean} moved the row itself was put elsewhere, as a dragged card is
 */
export function isSame(then, now, edit, moved) {
  if (then.role !== now.role && then.role && now.role && !edit.onElement) return false;
  const sameLabel = then.link === now.link && asName(then.label) === asName(now.label);
  if (then.role && now.role && !edit.onElement && !sameLabel) return false;
  if (then.address && now.address && then.address !== now.address && !isFirstSave(then, now)) return false;
  /**
   * @param {string} caption
   * @param {number} place
   */
  const stands = (caption, place) =>
    now.captions.some((other) => asName(caption) === asName(other) || echoes(caption, other, edit)) ||
    (place === 0 && then.lead === "plain" && isRecounted(caption, now.captions[0] ?? "", edit));
  if (!moved && now.role && !then.captions.every(stands)) return false;
  return !then.row || (now.row !== null && sameRow(renumbered(then.row, now.row), now.row, edit, then, now));
}

/**
 * An editor replaces its address when it first saves a new record.
 * @param {Description} then
 * @param {Description} now
 */
function isFirstSave(then, now) {
  return then.entry !== "" && then.entry === now.entry && UNSAVED.test(then.address);
}

/**
 * Whether words near a control differ only in a quantity, or in a number that follows the client's typing.
 * @param {string} then
 * @param {string} now
 * @param {Edit} edit
 */
function isRecounted(then, now, edit) {
  return (
    asDetail(then, QUANTITY) === asDetail(now, QUANTITY) || (edit.inForm && withoutDigits(then) === withoutDigits(now))
  );
}

/**
 * A row as it would be in its new place. A number that has moved by as much as the row is its position.
 * @param {Row} then
 * @param {Row} now
 * @returns {Row}
 */
function renumbered(then, now) {
  const shift = now.index - then.index;
  if (
    shift === 0 ||
    then.key === now.key ||
    then.listLength === now.listLength ||
    then.facts.length !== now.facts.length
  )
    return then;
  const facts = then.facts.map((fact, at) => {
    const moved = fact.text.replace(/\d+/, (number) => String(Number(number) + shift));
    return /key|text/.test(fact.kind) && moved === now.facts[at].text ? now.facts[at] : fact;
  });
  if (keyOf(facts) !== now.key) return then;
  const words = withoutDigits(then.key);
  const isAlone = [...then.neighbours, ...now.neighbours].every((other) => withoutDigits(keyOf(other)) !== words);
  return isAlone ? { ...then, facts, key: now.key } : then;
}

/**
 * Whether a text has changed only by repeating what the client typed.
 * @param {string} then
 * @param {string} now
 * @param {Edit} edit
 */
function echoes(then, now, { spelled }) {
  return spelled.some((value) => {
    const at = value ? now.indexOf(value) : -1;
    const [head, tail] = [now.slice(0, at), now.slice(at + value.length)];
    const isWhole = !/[\p{L}\d]/u.test(head.slice(-1) + tail.slice(0, 1));
    return at >= 0 && isWhole && then.startsWith(head) && then.endsWith(tail);
  });
}

/**
 * @param {Row} then
 * @param {Row} now
 * @param {Edit} edit
 * @param {Description} was the element itself
 * @param {Description} is
 */
function sameRow(then, now, edit, was, is) {
  const shrank = now.listLength < then.listLength;
  // Of rows that look the same, nobody can say which one left.
  if (then.key === now.key && samePosition(then, now)) return !(shrank && hasTwin(then));
  const before = withTyped(then, now, edit);
  const lost = without(before, now.facts);
  const gained = without(now.facts, before);
  const kept = without(before, lost);
  const typedOnly = before !== then.facts && !shrank;
  if (typedOnly && lost.length === 0) return true;

  const title = titleOf(before);
  /** @param {Fact} fact */
  const mayGo = (fact) => {
    if (fact.kind === "position") return true;
    const successors = gained.filter(({ kind }) => kind === fact.kind);
    if (fact.kind === "key" || fact.kind === "link") return successors.length === 0 && fact !== title;
    const recounted = successors.find(({ text }) => withoutDigits(text) === withoutDigits(fact.text));
    if (fact === title) return fact.kind === "button" && edit.inRow && !recounted && !shrank;
    // A select that the page draws shows its value as text.
    if (edit.inRow && (was.role === "combobox" || fact.chosen)) return true;
    if (isFormLine(title, then) && (edit.inRow || !(recounted && fact.kind === "text"))) return true;
    if (fact.kind === "value") {
      const isOwn = FIELD_ROLE.test(was.role) && before.filter(({ kind }) => kind === "value").length === 1;
      return (isOwn && hasOwnWords(kept, then)) || (edit.inRow && !LETTER.test(fact.text));
    }
    if (successors.length === 0 || successors.some(({ text }) => steady(text) === steady(fact.text))) return true;
    if (recounted?.ticking && wordsTellApart(then)) return true;
    if (recounted) return edit.inRow && !/\p{L}.*\d/u.test(fact.text);
    if (!edit.inRow) return false;
    if (fact.kind !== "text" || !LETTER.test(fact.text)) return true;
    // Statuses repeat down a column, and names do not.
    const column = [before, ...then.neighbours].map((facts) => facts[before.indexOf(fact)]?.text);
    return new Set(column).size < column.length || (column.length < 4 && was.label !== is.label);
  };
  if (!lost.every(mayGo)) return false;
  if (typedOnly) return true;
  // The row must not be one that stood nearby, or that has moved there.
  const toggle = lost.includes(/** @type {Fact} */ (title));
  const words = toggle ? gained : kept.filter((fact) => fact === title || isTelling(fact));
  const others = toggle ? then.neighbours : [...then.neighbours, ...now.neighbours];
  return !others.some((row) => words.every((fact) => has(row, fact))) && neighboursStayed(then, now);
}

/**
 * A row's number matters only where nothing else tells it from the others, as in an empty sheet.
 * @param {Row} then
 * @param {Row} now
 */
function samePosition(then, now) {
  const differs = then.facts.some((fact) => fact.kind === "position" && !has(now.facts, fact));
  return !differs || !hasTwin(then);
}

/** @param {Row} row */
export function hasTwin(row) {
  return row.neighbours.some((facts) => facts.length === row.facts.length && keyOf(facts) === row.key);
}

/**
 * The earlier facts with the values that the client has typed since, or the same array if it typed none.
 * @param {Row} then
 * @param {Row} now
 * @param {Edit} edit
 */
function withTyped(then, now, edit) {
  const [old, fresh] = [then, now].map(({ facts }) => facts.filter(({ kind }) => kind === "value"));
  let facts = then.facts;
  for (const [place, value] of edit.typed) {
    const held = fresh[place];
    if (!held || held.text === old[place]?.text) continue;
    // A mask may have rewritten it, but it may also be the value of a row that has moved here.
    if (held.text === value || (!then.neighbours.some((row) => has(row, held)) && neighboursStayed(then, now))) {
      facts = facts.map((fact) => (fact === old[place] ? held : fact));
    }
  }
  if (facts === then.facts) return facts;
  const gained = without(now.facts, facts).filter((fact) => !then.neighbours.some((row) => has(row, fact)));
  /** @param {Fact} fact */
  const echoOf = (fact) => gained.find(({ kind, text }) => kind === fact.kind && echoes(fact.text, text, edit));
  return facts.map((fact, at) => (!has(now.facts, fact) && echoOf(fact) === now.facts[at] && now.facts[at]) || fact);
}

/**
 * @param {Fact[]} facts
 * @param {Fact} wanted
 */
function has(facts, wanted) {
  return facts.some(({ kind, text }) => text === wanted.text && kind === wanted.kind);
}

/**
 * @param {Fact[]} facts
 * @param {Fact[]} others each cancels one fact that is equal to it
 */
function without(facts, others) {
  const left = [...others];
  return facts.filter((fact) => {
    const index = left.findIndex(({ kind, text }) => text === fact.text && kind === fact.kind);
    if (index >= 0) left.splice(index, 1);
    return index < 0;
  });
}

/**
 * The first thing that a row says. It names the record, so it is never a counter.
 * @param {Fact[]} facts
 */
export function titleOf(facts) {
  return (
    facts.find(({ kind, text }) => /text|label|value/.test(kind) && /[\p{L}\d]/u.test(text)) ??
    facts.find(({ kind }) => kind === "button")
  );
}

/**
 * A bare number may be the row's position, which stays when the items shift. So may an id.
 * @param {Fact} fact
 */
function isTelling({ kind, text }) {
  return kind === "link" || kind === "picture" || (/text|label|value/.test(kind) && LETTER.test(text));
}

/**
 * A line of a form is named by its label, and holds a value and messages that come and go.
 * @param {Fact | undefined} title
 * @param {Row} row
 */
function isFormLine(title, row) {
  return title?.kind === "label" && row.facts.some(({ kind }) => kind === "value") && hasOwnWords([title], row);
}

/**
 * Whether one of the facts has words, numbers aside, that no neighbour has.
 * @param {Fact[]} facts
 * @param {Row} row
 */
function hasOwnWords(facts, row) {
  const theirs = new Set(row.neighbours.flat().map(({ text }) => withoutDigits(text)));
  return facts.some(
    ({ kind, text }) => /text|label/.test(kind) && LETTER.test(text) && !theirs.has(withoutDigits(text)),
  );
}

/**
 * Where two rows differ only in numbers after their titles, one may be the record's name, in a list that refreshes itself.
 * @param {Row} row
 */
function wordsTellApart({ facts, neighbours }) {
  /** @param {Fact[]} all */
  const words = (all) =>
    titleOf(all)?.text + withoutDigits(keyOf(all.filter(({ kind, text }) => kind === "text" && LETTER.test(text))));
  return new Set([facts, ...neighbours].map(words)).size > neighbours.length;
}

/**
 * When a list turns its page, the rows around change too.
 * @param {Row} then
 * @param {Row} now
 */
function neighboursStayed(then, now) {
  /** @param {Fact[]} facts */
  const name = (facts) =>
    `${titleOf(facts)?.text}\n${facts.find(({ kind }) => kind === "key" || kind === "link")?.text}`;
  const earlier = new Set(then.neighbours.map(name));
  const stayed = now.neighbours.filter((facts) => earlier.has(name(facts))).length;
  return stayed * 2 >= Math.min(then.neighbours.length, now.neighbours.length);
}
