// Numbers for this document's elements. The host turns those that it delivers into refs.
// A number stands for what was described when it was given, and not for a node.

import { nameOf } from "../aria/names.js";
import { Failure } from "../dom/failure.js";
import { REF_CLOSE, REF_OPEN } from "../dom/markers.js";
import { quote } from "../dom/text.js";
import { contains, parentOf, queryAll } from "../dom/tree.js";
import { describe, rowAt } from "./description.js";
import { forgetTouches, lastTouchedRow, spelled, touched, touchedForms, touchedRows, typed } from "./edits.js";
import { asName, hasTwin, isSame, NO_EDIT, titleOf } from "./likeness.js";
import { currentMoment, forTheMoment } from "./moment.js";
import { mutationListeners } from "./mutations.js";
import { contentOf, readRow, rowAround, wordsOf } from "./rows.js";

/** @typedef {import("./description.js").Description} Description */

/**
 * @typedef {object} Identity
 * @property {number} id
 * @property {WeakRef<Element>} element
 * @property {string} tag
 * @property {boolean} inShadow
 * @property {Description} shown as it was first, or after the client's last edit
 * @property {Description} latest both must match, so that small changes cannot add up to another record
 * @property {number} moment when the latest was made
 * @property {number} clock the arrivals' clock when it was last seen in the page
 * @property {string} opener the row that a menu or dialog was opened for
 * @property {boolean} stale for good
 */

const KEPT_WHEN_GONE = 20_000;
const NAME_LENGTH = 60;
const PLACE_LENGTH = 80;

/** @type {Map<number, Identity>} */
const byId = new Map();
/** @type {WeakMap<Element, Identity>} */
const byElement = new WeakMap();
/** @type {WeakMap<Node, number>} When each subtree was put into the page. */
const arrivals = new WeakMap();
/** @type {Map<string, number>} By tag, the moment at which numbers were last passed on. */
const passedAt = new Map();
let clock = 0;
let lastId = 0;
let sweepAt = KEPT_WHEN_GONE;

mutationListeners.add((mutations) => {
  clock++;
  for (const { node, kind } of mutations) if (kind === "added") arrivals.set(node, clock);
});

/** @type {(element: Element) => number} */
const arrivalOf = forTheMoment((element) => {
  const parent = parentOf(element);
  return Math.max(arrivals.get(element) ?? 0, parent ? arrivalOf(parent) : 0);
});

/**
 * The element's number. One that now stands for something else gets a new number, and one that
 * was only drawn anew gets its forerunner's.
 * @param {Element} element
 */
export function idOf(element) {
  const moment = currentMoment();
  if (!byElement.has(element) && byId.size > 0 && arrivalOf(element) > 0) {
    passOn(element.localName, element.getRootNode() !== document);
  }
  const known = byElement.get(element);
  if (known?.element.deref() === element && holds(known, element)) {
    byId.set(known.id, known);
    return known.id;
  }
  const shown = describe(element);
  /** @type {Identity} */
  const identity = {
    id: ++lastId,
    element: new WeakRef(element),
    tag: element.localName,
    inShadow: element.getRootNode() !== document,
    shown,
    latest: shown,
    moment,
    clock,
    opener: lastTouchedRow(),
    stale: false,
  };
  byElement.set(element, identity);
  byId.set(identity.id, identity);
  if (byId.size > sweepAt) sweep();
  return identity.id;
}

/**
 * Stands for the element's ref in text. Page text cannot hold these control characters.
 * @param {Element} element
 */
export function refMark(element) {
  return `${REF_OPEN}${idOf(element)}${REF_CLOSE}`;
}

/**
 * The element with that number, whatever it shows by now. It is for watching, and never for input.
 * @param {number} id
 */
export function watchedElement(id) {
  currentMoment();
  const identity = byId.get(id);
  if (identity && !identity.stale && !connected(identity)) passOn(identity.tag, identity.inShadow);
  return identity ? connected(identity) : null;
}

/**
 * The element with that number, if it is in the page and still stands for the same thing.
 * @param {number} id
 */
export function liveElement(id) {
  const element = watchedElement(id);
  return element && holds(/** @type {Identity} */ (byId.get(id)), element) ? element : null;
}

/** @param {number} id */
export function elementOf(id) {
  const element = liveElement(id);
  if (element) return element;
  const reused = watchedElement(id);
  if (reused) {
    const [then, now] = [byId.get(id)?.shown.address, describe(reused).address];
    const what = then && now && then !== now ? "the page's address" : "the element";
    throw new Failure(
      "stale_ref",
      `${what} has changed since this ref was given. It is now ${standing(reused)}. Use that ref if it is what you mean.`,
    );
  }
  throw new Failure(
    "stale_ref",
    "the element is no longer in the page. Get a fresh ref with browser_snapshot or browser_find.",
  );
}

/** @param {Element} element */
function standing(element) {
  const { role } = describe(element);
  const name = nameOf(element, role);
  return `${role || element.localName} ${name && `${quote(name, NAME_LENGTH)} `}${refMark(element)}${besideOf(element)}`;
}

/**
 * What tells one row's Delete from another's, for an error.
 * @param {Element} element
 */
export function besideOf(element) {
  currentMoment();
  const { row, label, captions } = describe(element);
  const box = rowAround(element);
  const words = box && row ? wordsOf(box).filter((text) => !label.includes(text)) : [];
  if (words.length > 0) return ` beside ${quote(words.join(" "), PLACE_LENGTH)}`;
  return captions.length > 0 ? ` under ${quote(captions[0], PLACE_LENGTH)}` : "";
}

/**
 * Whether the element still is what the identity describes. Once it is not, it never is again.
 * @param {Identity} identity
 * @param {Element} element
 */
function holds(identity, element) {
  if (identity.stale || !element.isConnected) return !identity.stale;
  const box = rowAt(element, identity.latest);
  if (identity.moment === currentMoment() && (box && readRow(box)) === identity.latest.row) return true;
  const moved = box !== null && (arrivals.get(box) ?? 0) > identity.clock;
  const now = describe(element, identity.latest);
  const edit = editOf(identity);
  if (matches(identity, now, edit, moved)) renew(identity, now, moved || edit !== NO_EDIT);
  else identity.stale = true;
  return !identity.stale;
}

/**
 * @param {Identity} identity
 * @param {Description} now
 * @param {import("./likeness.js").Edit} edit
 * @param {boolean} moved
 */
function matches({ shown, latest }, now, edit, moved) {
  return isSame(latest, now, edit, moved) && (shown === latest || isSame(shown, now, edit, moved));
}

/**
 * @param {Identity} identity
 * @param {Description} now
 * @param {boolean} edited
 */
function renew(identity, now, edited) {
  if (edited || now.row?.key === identity.shown.row?.key) identity.shown = now;
  identity.latest = now;
  identity.moment = currentMoment();
  identity.clock = clock;
}

/**
 * What the action in progress did to an identity's element or row, which may have left the page since.
 * @param {Identity} identity
 * @returns {import("./likeness.js").Edit}
 */
function editOf(identity) {
  const element = identity.element.deref();
  const box = element && rowAt(element, identity.latest);
  if (!element) return NO_EDIT;
  const inForm = identity.latest.lead === "plain" && [...touchedForms].some((form) => contains(form, element));
  if (!(touched.has(box ?? element) || typed.has(element))) return inForm ? { ...NO_EDIT, inForm } : NO_EDIT;
  const values = new Map();
  const fields = box ? contentOf(box).fields : [element];
  for (const [place, field] of fields.entries()) {
    if (typed.has(field)) values.set(place, typed.get(field));
  }
  return {
    onElement: touched.has(element) || typed.has(element),
    inRow: identity.latest.row !== null && touched.has(box ?? element),
    inForm,
    typed: values,
    spelled: fields.flatMap((field) => [...(spelled.get(field) ?? [])]),
  };
}

/** Ends an action. What it has changed where it touched the page is the client's own edit; what changes later is not. */
export function endEdits() {
  for (const element of [...touched, ...[...touchedRows, ...touchedForms].flatMap((box) => queryAll(box, "*"))]) {
    const identity = byElement.get(element);
    if (identity) liveElement(identity.id);
  }
  forgetTouches();
}

/**
 * Passes the numbers of elements that are gone to those that were drawn in their stead. That takes
 * one new element with the whole description, and no other element that it could be taken for.
 * @param {string} tag
 * @param {boolean} inShadow
 */
function passOn(tag, inShadow) {
  const scope = tag + inShadow;
  if (passedAt.get(scope) === currentMoment()) return;
  passedAt.set(scope, currentMoment());
  const gone = [...byId.values()].filter((known) => known.tag === tag && !known.stale && !connected(known));
  if (gone.length === 0) return;
  const since = gone.reduce((oldest, known) => Math.min(oldest, known.clock), clock);
  const all = inShadow ? queryAll(document, CSS.escape(tag)) : [...document.getElementsByTagName(tag)];
  const newcomers = all.filter((element) => !byElement.has(element) && arrivalOf(element) > since);
  if (newcomers.length === 0) return;

  const edits = new Map(gone.map((known) => [known, editOf(known)]));
  const edited = gone.filter((known) => edits.get(known) !== NO_EDIT);
  const unedited = gone.filter((known) => edits.get(known) === NO_EDIT);
  const bySummary = Map.groupBy(unedited, ({ latest }) => summaryOf(latest));
  const described = newcomers.map((element) => ({ element, now: describe(element) }));
  const rowsThen = new Set(gone.map(({ latest }) => latest.row?.key));
  const rowsNow = new Set(described.map(({ now }) => now.row?.key));
  /** Two rows that were both there and both still are have not turned into each other. @type {(then?: string, now?: string) => boolean} */
  const areTwoRows = (then, now) => then !== now && rowsNow.has(then) && rowsThen.has(now);
  const pairs = described.flatMap(({ element, now }) => {
    const alike = bySummary.get(summaryOf(now)) ?? [];
    return [...alike.filter(({ latest }) => !areTwoRows(latest.row?.key, now.row?.key)), ...edited]
      .filter((known) => known.latest.shape === now.shape && arrivalOf(element) > known.clock)
      .filter((known) => !now.inPopup || known.opener === lastTouchedRow())
      .filter((known) => !known.latest.row === !now.row && matches(known, now, edits.get(known) ?? NO_EDIT, false))
      .map((known) => ({ known, element, now }));
  });
  // A button that was pressed may have any label now, but is not one whose own label is still there.
  const labelled = new Set(pairs.filter(hasItsLabel).flatMap(({ known, element }) => [known, element]));
  const likely = pairs.filter(
    (pair) => hasItsLabel(pair) || (pair.now.row && !labelled.has(pair.known) && !labelled.has(pair.element)),
  );
  const heirs = Map.groupBy(likely, ({ known }) => known);
  const forerunners = Map.groupBy(likely, ({ element }) => element);
  for (const { known, element, now } of likely) {
    const alone = heirs.get(known)?.length === 1 && forerunners.get(element)?.length === 1;
    if (alone && ![known.latest.row, now.row].some((row) => row && hasTwin(row))) {
      known.element = new WeakRef(element);
      byElement.set(element, known);
      renew(known, now, edits.get(known) !== NO_EDIT);
    } else {
      known.stale = true;
    }
  }
}

/** @param {{known: Identity, now: Description}} pair */
function hasItsLabel({ known, now }) {
  return asName(known.latest.label) === asName(now.label);
}

/**
 * What an element and its heir have in common for certain, so that few need to be compared in full.
 * @param {Description} description
 */
function summaryOf({ label, link, row }) {
  // A bare number before the title may be the row's position.
  const title = row && (titleOf(row.facts.filter(({ text }) => !/^\d+\.?$/.test(text))) ?? titleOf(row.facts));
  return `${asName(label)}\n${link}\n${title?.text}`;
}

/** @param {Identity} identity */
function connected(identity) {
  const element = identity.element.deref();
  return element?.isConnected ? element : null;
}

function sweep() {
  const ended = [...byId.values()].filter((identity) => identity.stale || !connected(identity));
  for (const { id } of ended.slice(0, -KEPT_WHEN_GONE / 2)) byId.delete(id);
  sweepAt = Math.max(KEPT_WHEN_GONE, byId.size * 2);
}
