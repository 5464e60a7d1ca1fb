// What each client has seen of this document, which its changes are counted from.

import { shorten } from "../dom/text.js";
import { elementOf, watchedElement } from "../track/identity.js";
import { version } from "../track/mutations.js";
import { Baseline, blankBaseline, outlineInView } from "./baseline.js";
import { keyOf, plainOf } from "./diff.js";

/** @typedef {import("./baseline.js").Change} Change */

/**
 * @typedef {object} Client
 * @property {Baseline} baseline
 * @property {import("./baseline.js").Comparison & {version: number}} [comparison] the latest
 * @property {Change[]} cutOff what the last report that was cut left out, until it is asked for
 */

const NODES_PER_COMPARISON = 400_000;
const LONGEST_REMOVED = 100;

/** @type {Map<number, Client>} */
const clients = new Map();

/**
 * @param {number} client
 * @param {Baseline} baseline
 */
export function setBaseline(client, baseline) {
  forget(client);
  baseline.lasting = true;
  /** @type {Client} */
  const entry = { baseline, cutOff: [] };
  clients.set(client, entry);
  return entry;
}

/**
 * Makes the document as it is now the client's baseline, unless they have one and may keep it.
 * @param {number} client
 * @param {boolean} replace
 */
export function takeBaseline(client, replace) {
  if (replace || !clients.has(client)) setBaseline(client, new Baseline(outlineInView()));
}

/** @param {number} client */
export function forget(client) {
  clients.get(client)?.baseline.close();
  clients.delete(client);
}

/**
 * A change as the host gets it. What is gone has no refs.
 * @param {Change} change
 */
export function written({ kind, line, part }) {
  return { kind, text: kind === "removed" ? shorten(plainOf(line), LONGEST_REMOVED) : (part ?? keyOf(line)) };
}

/**
 * What differs from the client's baseline. In a document that they have not seen, everything does.
 * @param {number} client
 * @param {number} root only changes in this element count; 0 for all
 */
export function changes(client, root) {
  const entry = clients.get(client) ?? setBaseline(client, blankBaseline());
  const seen = version();
  const comparison = entry.baseline.compare(NODES_PER_COMPARISON);
  entry.comparison = { ...comparison, version: seen };
  const scope = root ? (watchedElement(root) ?? elementOf(root)) : null;
  const wanted = comparison.changes.flatMap((change, id) => {
    const inScope = !scope || (change.kind === "added" && scope.contains(change.line.node));
    return inScope && !change.implied ? { id, ...written(change) } : [];
  });
  return { list: wanted, version: seen, needsListeners: entry.baseline.needsListeners() };
}

/**
 * @param {number} client
 * @param {number} compared the version that changes returned
 * @param {number[]} ids all of its changes that have reached the client so far
 */
export function delivered(client, compared, ids) {
  const entry = clients.get(client);
  if (entry?.comparison?.version !== compared) return;
  const told = new Set(ids);
  const owed = entry.comparison.changes.filter((change, id) => !change.implied && !told.has(id));
  entry.baseline.moveOn(entry.comparison, owed);
  entry.cutOff = [];
}

/**
 * Keeps what an action reported from being reported again, and makes what it cut off the client's next changes.
 * @param {number} client
 * @param {Pick<import("./baseline.js").Comparison, "changes" | "coverage" | "carried">} comparison
 * @param {Change[]} cutOff
 * @param {boolean} arrived the action led to this document
 */
export function told(client, comparison, cutOff, arrived) {
  let entry = clients.get(client);
  if (entry) {
    const owed = new Set(cutOff);
    // The client chose not to read the rest of the earlier report.
    const passedOver = cutOff.length > 0 ? entry.cutOff : [];
    entry.baseline.learn(passedOver);
    entry.baseline.learn(comparison.changes.filter((change) => !owed.has(change)));
  } else if (arrived || cutOff.length > 0) {
    entry = setBaseline(client, blankBaseline());
    const { coverage } = entry.baseline;
    entry.baseline.moveOn(comparison, cutOff);
    // The rest of a new page is all of it, and not only what is in view.
    if (arrived && cutOff.length > 0) entry.baseline.coverage = coverage;
  }
  // What has left the page is no longer owed, and would keep its view alive.
  if (entry) entry.cutOff = cutOff.length > 0 ? cutOff : entry.cutOff.filter(({ line }) => line.node.isConnected);
}
