import assert from "node:assert/strict";
import { test } from "node:test";
import { moodOf } from "../worker/badge.js";

test("a routine that runs with no agent is not called an agent's work", () => {
  /** @param {string[]} clients */
  const moodWith = (clients) =>
    moodOf(
      /** @type {any} */ ({
        consent: { given: true },
        link: { state: "connected" },
        settings: {},
        activity: { clients, tabs: [1], routine: { name: "Счета", done: 1, total: 2 } },
      }),
    );
  assert.equal(moodWith([]), "routineWorking");
  assert.equal(moodWith(["codex"]), "working");
});
