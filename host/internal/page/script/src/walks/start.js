// The walks that need code of their own, which a first snapshot does not pay for: a search, the screen, selectors.

import { selectorOf } from "../dom/selectors.js";
import { Coverage } from "../snapshot/coverage.js";
import { begin } from "../snapshot/snapshot.js";
import { elementOf } from "../track/identity.js";
import { Context } from "./find-context.js";
import { ScreenCoverage } from "./screen.js";
import { SievedCoverage } from "./sieve.js";

/**
 * @param {import("../snapshot/snapshot.js").Options} options
 * @param {number} want characters
 */
export function start(options, want) {
  const { root, mode, selectors, piece } = options;
  const covered = { root: root ? elementOf(root) : undefined, selectorOf: selectors ? selectorOf : undefined };
  const coverage = mode === "viewport" ? new ScreenCoverage(covered) : new Coverage(covered);
  if (mode !== "find") return begin(coverage, options, want);
  const context = new Context();
  return begin(piece ? new SievedCoverage(piece) : coverage, options, want, (line) => context.markOf(line) + line.text);
}
