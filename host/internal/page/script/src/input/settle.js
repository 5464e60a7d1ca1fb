// The host's entry points for following an action or a batch, and for what it reports of them.

import { nextFrame } from "../dom/clock.js";
import { joinAlikeRows } from "../snapshot/alike-rows.js";
import { Baseline } from "../snapshot/baseline.js";
import { told, written } from "../snapshot/client-baselines.js";
import { plainOf } from "../snapshot/diff.js";
import { arrival, fingerprintsOf, outcomeOf, rememberMessages } from "../snapshot/outcome.js";
import { arm, disarm } from "./guard.js";
import { keepsTypedText } from "./trail.js";
import { baselineAfter, compareWith, Watch } from "./watch.js";

/** @typedef {import("../snapshot/outcome.js").Outcome} Outcome */
/** @typedef {import("../snapshot/outcome.js").Change} Change */
/** @typedef {import("./watch.js").Settling} Settling */

/**
 * What the steps of a batch have done in this document.
 * @typedef {object} Batch
 * @property {number} id
 * @property {Baseline | number[]} start the document before them, or the fingerprints of the one that they left
 * @property {Baseline | null} since where the last step ended, so that a message between two steps is not lost
 * @property {Set<string>} said the messages that they have brought
 * @property {Element[]} rows
 * @property {Set<string>} entries the lines that only show a field as it was set
 */

const REPORTED_LINES = 200;
const REPORTED_REMOVALS = 3;

/** @type {Watch | null} */
let current = null;
/** @type {Batch | null} */
let batch = null;
/** @type {{id: number, outcome: Outcome} | null} What was last handed to the host, for an action or a batch. */
let reported = null;

/**
 * Begins to follow an action, unless that has begun, and guards its next press if it has one.
 * @param {number} action
 * @param {{id: number, clicks: number} | null} press
 * @param {number} batchId
 * @returns {number[] | null} the document's fingerprints, the first time
 */
export function begin(action, press, batchId) {
  const begun = current?.action === action;
  if (!current || !begun) {
    current?.close();
    const ongoing = batch?.id === batchId ? batch : null;
    current = new Watch(action, ongoing?.since ?? null);
    if (ongoing) ongoing.since = null;
    const { coverage } = current.baseline;
    joinBatch(batchId, () => new Baseline(coverage));
  }
  if (press) arm(press.id, press.clicks);
  return begun ? null : fingerprintsOf(current.baseline.lines);
}

/**
 * @param {number} id
 * @param {() => Batch["start"]} start
 */
function joinBatch(id, start) {
  if (batch?.id === id) return;
  if (batch?.start instanceof Baseline) batch.start.close();
  batch?.since?.close();
  batch = id ? { id, start: start(), since: null, said: new Set(), rows: [], entries: new Set() } : null;
}

export function awaitFrame() {
  return current?.awaitFrame() ?? nextFrame();
}

/**
 * Waits for the document to come to rest, and returns what changed. A document that has loaded
 * since the action began gives what is new on it. A batch's step gives only its messages.
 * @param {number} action
 * @param {Settling} settling
 */
export async function settle(action, settling) {
  const watch = current?.action === action ? current : null;
  const before = settling.before ?? [];
  if (!watch) joinBatch(settling.batch, () => before);
  const { outcome, calm } = watch ? await watch.settle(settling) : { outcome: arrival(before), calm: true };
  const changed = !watch || watch.isStirred() || outcome.changes.length > 0;
  reported = { id: action, outcome };
  if (batch && watch) {
    batch.since?.close();
    batch.since = baselineAfter();
  }
  return {
    ...listOf(outcome, batch !== null),
    calm,
    changed,
    keptText: keepsTypedText(),
    downloads: watch?.downloads,
    needsListeners: watch?.baseline.needsListeners(),
  };
}

/**
 * What a batch's steps have changed between them.
 * @param {number} id
 */
export function sumUp(id) {
  if (batch?.id !== id) return null;
  const { start, said, rows, entries } = batch;
  const outcome =
    start instanceof Baseline
      ? outcomeOf(start, compareWith(start), { rows, refused: new Set(), submitted: false })
      : arrival(start);
  joinBatch(0, () => []);
  for (const change of outcome.changes) {
    const plain = plainOf(change.line);
    change.implied ||= change.kind === "added" && (said.has(plain) || entries.has(plain));
  }
  if (!outcome.view) joinAlikeRows(outcome.changes);
  reported = { id, outcome };
  return listOf(outcome, false);
}

/**
 * @param {Outcome} outcome
 * @param {boolean} onlyMessages
 */
function listOf({ changes, view, partial }, onlyMessages) {
  const wanted = [...changes.entries()].filter(([, { implied, message }]) => !implied && (message || !onlyMessages));
  const { removed = [], present = [] } = Object.groupBy(wanted, ([, { kind }]) =>
    kind === "removed" ? kind : "present",
  );
  const listed = [...present.slice(0, REPORTED_LINES), ...removed.slice(0, REPORTED_REMOVALS)].map(([id, change]) => {
    const { rank, message } = change;
    return { id, ...written(change), rank, tone: message?.tone, words: message?.words };
  });
  return { changes: listed, more: present.length > REPORTED_LINES, removed: removed.length, view, partial };
}

/**
 * @param {number} id of an action, or of a batch that has been summed up
 * @param {number} client
 * @param {number[] | null} shown the changes that the client was given, or null if they got no report
 */
export function end(id, client, shown) {
  disarm();
  const outcome = reported?.id === id ? reported.outcome : null;
  reported = null;
  if (outcome) rememberMessages(outcome.changes);
  if (outcome && batch) {
    batch.rows.push(...(current?.trail.rows ?? []));
    for (const { line, message } of outcome.changes) if (message) batch.said.add(plainOf(line));
    for (const { kind, line, implied } of outcome.changes)
      if (implied && kind === "added") batch.entries.add(plainOf(line));
  } else if (outcome && shown) {
    const given = new Set(shown);
    const cutOff = outcome.changes.filter(
      ({ kind, implied }, index) => kind !== "removed" && !implied && !given.has(index),
    );
    told(client, outcome, cutOff, outcome.arrived === true);
  }
  if (current?.action === id) {
    current.close();
    current = null;
  }
}
