// Watches the document while an agent works in it, and learns what changes by itself.
import { within } from "../dom/clock.js";
import { rememberPassword } from "../dom/secrets.js";
import { shadowRootListeners } from "../dom/tree.js";

/**
 * One node that was added, removed or altered.
 * @typedef {object} Mutation
 * @property {Node} node
 * @property {Node} place the parent that it was added to or removed from, or else the node
 * @property {"added" | "removed" | "text" | "attribute"} kind
 * @property {boolean} background the page was already doing this by itself, as a clock or a spinner does
 * @property {number} repeatingFor for how many milliseconds it has been recurring
 */

/** @typedef {{idleCount: number, first: number, last: number}} Habit */

const OPTIONS = { subtree: true, childList: true, characterData: true, attributes: true, attributeOldValue: true };
// These change what is seen without changing the DOM.
const EVENTS = ["input", "change", "toggle", "transitionend", "animationend", "load", "scroll"];
const HABIT_GAP_MS = 3000;

/** @type {Set<(mutations: Mutation[]) => void>} */
export const mutationListeners = new Set();

/** @type {Set<(event: Event) => void>} Told of the events that change what is seen. */
export const eventListeners = new Set();

/** Counts the times that watching began. What happened between them is not known. */
export const observation = { count: 0 };

/** What the action in progress tells us. */
export const acting = {
  active: false,
  /** @type {Event | null} The input event last seen, which is being handled while its phase is not NONE. */
  event: null,
};

/** @type {WeakMap<Node, Map<string, Habit>>} */
const habits = new WeakMap();
/** @type {Set<WeakRef<ShadowRoot>>} */
const shadowRoots = new Set();
/** @type {Set<() => void>} */
const waiters = new Set();
const observer = new MutationObserver(receive);
let observing = false;
let changes = 0;
let batchesOfMutations = 0;
let changedAt = Number.NEGATIVE_INFINITY;

shadowRootListeners.add((root) => {
  shadowRoots.add(new WeakRef(root));
  if (observing) observer.observe(root, OPTIONS);
});

export function start() {
  if (observing) return;
  observing = true;
  observation.count++;
  noteChange();
  observer.observe(document, OPTIONS);
  for (const reference of shadowRoots) {
    const root = reference.deref();
    if (root) observer.observe(root, OPTIONS);
    else shadowRoots.delete(reference);
  }
  for (const type of EVENTS) document.addEventListener(type, noteEvent, true);
}

/** @type {Set<() => void>} Told when the host lets go of the document, or another takes its place. */
export const stopListeners = new Set();

export function stop() {
  for (const listener of stopListeners) listener();
  observing = false;
  observer.disconnect();
  for (const type of EVENTS) document.removeEventListener(type, noteEvent, true);
}

/** A number that grows whenever the page may look different. */
export function version() {
  receive(observer.takeRecords());
  return changes;
}

/** A number that grows only when the document itself has changed. */
export function mutationCount() {
  version();
  return batchesOfMutations;
}

export function msSinceChange() {
  return performance.now() - changedAt;
}

/**
 * Resolves once the version is past the one given, or after that long.
 * @param {number} since
 * @param {number} ms
 */
export async function nextChange(since, ms) {
  if (version() !== since) return;
  const { promise, resolve } = Promise.withResolvers();
  const wake = () => resolve(undefined);
  waiters.add(wake);
  await within(promise, ms);
  waiters.delete(wake);
}

/** @param {Event} event */
function noteEvent(event) {
  for (const listener of eventListeners) listener(event);
  noteChange();
}

function noteChange() {
  changes++;
  changedAt = performance.now();
  for (const wake of waiters) wake();
}

/** @param {MutationRecord[]} records */
function receive(records) {
  if (records.length === 0) return;
  const now = performance.now();
  const caused = acting.event !== null && acting.event.eventPhase !== Event.NONE;
  /** @type {Mutation[]} */
  const mutations = [];
  /**
   * @param {Node} node
   * @param {Mutation["kind"]} kind
   * @param {Node} place
   * @param {string} what
   */
  const note = (node, kind, place, what) => {
    const habit = habitOf(place, kind + what, now, caused);
    mutations.push({ node, place, kind, background: habit.idleCount >= 2, repeatingFor: now - habit.first });
  };
  for (const record of records) {
    const target = record.target;
    if (record.type === "childList") {
      for (const node of record.addedNodes) note(node, "added", target, kindOf(node));
      for (const node of record.removedNodes) note(node, "removed", target, kindOf(node));
    } else if (record.type === "characterData") {
      note(target, "text", target, "");
    } else if (target instanceof Element && record.attributeName) {
      if (record.attributeName === "type" && record.oldValue === "password") rememberPassword(target);
      if (record.oldValue !== target.getAttribute(record.attributeName)) {
        note(target, "attribute", target, record.attributeName);
      }
    }
  }
  if (mutations.length === 0) return;
  batchesOfMutations++;
  for (const listener of mutationListeners) listener(mutations);
  noteChange();
}

/** @param {Node} node */
function kindOf(node) {
  return node instanceof Element ? `${node.localName}.${node.classList[0]}` : "";
}

/**
 * @param {Node} place
 * @param {string} what
 * @param {number} now
 * @param {boolean} caused an input event's handler did it
 */
function habitOf(place, what, now, caused) {
  let known = habits.get(place);
  if (!known) {
    known = new Map();
    habits.set(place, known);
  }
  let habit = known.get(what);
  if (!habit || caused || now - habit.last > HABIT_GAP_MS) {
    habit = { idleCount: 0, first: now, last: Number.NaN };
    known.set(what, habit);
  }
  if (!acting.active && habit.last !== now) habit.idleCount++;
  habit.last = now;
  return habit;
}
