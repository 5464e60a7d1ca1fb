import assert from "node:assert/strict";
import { test } from "node:test";
import { Consent } from "../worker/consent.js";

/** It is that of an older browser, which cannot keep content scripts out. */
function fakeStorage(items = {}) {
  const listeners = [];
  return {
    items,
    get: async () => items,
    set: async (changes) => Object.assign(items, structuredClone(changes)),
    remove: async (key) => delete items[key],
    onChanged: { addListener: (listener) => listeners.push(listener) },
    changed: () => Promise.all(listeners.map((listener) => listener())),
  };
}

test("only a copy that the program wrote works without an answer", async () => {
  for (const [firstRun, given] of [
    ["welcome", true],
    ["skip", true],
    ["ask", false],
    [undefined, false],
  ]) {
    assert.equal((await Consent.open(fakeStorage(), firstRun)).given, given, firstRun);
  }
});

test("an answer of format 1 holds in any copy, and one that is damaged is a no", async () => {
  const given = async (agreed, firstRun) =>
    (await Consent.open(fakeStorage({ consent: { version: 1, agreed } }), firstRun)).given;
  assert.equal(await given(true, "ask"), true);
  assert.equal(await given(false, "welcome"), false);
  assert.equal(await given("yes", "welcome"), false);
});

test("another writer can neither give consent nor undo its withdrawal", async () => {
  const storage = fakeStorage();
  const consent = await Consent.open(storage, "ask");
  const overwrite = () => storage.set({ consent: { version: 1, agreed: true } }).then(storage.changed);
  await overwrite();
  assert.deepEqual(storage.items, {});
  await consent.answer(false);
  await overwrite();
  assert.deepEqual(storage.items, { consent: { version: 1, agreed: false } });
});
