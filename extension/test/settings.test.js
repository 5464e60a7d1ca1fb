import assert from "node:assert/strict";
import { test } from "node:test";
import { complete, SettingsStore } from "../worker/settings.js";

const VERSION_1 = {
  version: 1,
  profileId: "3fa9c0d1e2b34a56",
  label: "Рабочий",
  paused: true,
  readOnly: true,
  siteMode: "allow",
  blockedSites: ["банк.рф"],
  allowedSites: ["https://CRM.example:8443/clients"],
};

function fakeStorage(settings, { restrictable = true } = {}) {
  const storage = { settings, listeners: [] };
  storage.get = async () => ({ settings: storage.settings });
  storage.set = async (items) => Object.assign(storage, structuredClone(items));
  if (restrictable) storage.setAccessLevel = async () => {};
  storage.onChanged = { addListener: (listener) => storage.listeners.push(listener) };
  return storage;
}

const open = (storage) => SettingsStore.open(storage, "yandex", () => {});

test("a new profile gets a label that it keeps", async () => {
  const storage = fakeStorage(undefined);
  const { current } = await open(storage);
  assert.match(current.profileId, /^[0-9a-f]{16}$/);
  assert.equal(current.label, `yandex-${current.profileId.slice(0, 4)}`);
  assert.deepEqual((await open(storage)).current, current);
});

test("settings of version 1 open whole", async () => {
  assert.deepEqual((await open(fakeStorage(VERSION_1))).current, VERSION_1);
});

test("settings of a newer version are obeyed and left untouched", async () => {
  const newer = { ...VERSION_1, version: 2, schedule: "weekdays" };
  const storage = fakeStorage(structuredClone(newer));
  const store = await open(storage);
  assert.equal(store.current.readOnly, true);
  await store.change({ paused: false });
  assert.equal(store.current.paused, false);
  assert.deepEqual(storage.settings, newer);
});

test("a change holds before it is stored, and cannot alter the profile's id", async () => {
  const storage = fakeStorage(VERSION_1);
  const store = await open(storage);
  const stored = store.change({ paused: false, profileId: "other" });
  assert.equal(store.current.paused, false);
  await stored;
  assert.deepEqual(storage.settings, { ...VERSION_1, paused: false });
});

test("labels and site lists are tidied", () => {
  const tidy = (changes) => complete({ ...VERSION_1, ...changes }, "edge");
  assert.equal(tidy({ label: " два\nслова\u0007" }).label, "два слова");
  assert.equal(tidy({ label: "  " }).label, "edge-3fa9");
  assert.equal(tidy({ label: "🙂".repeat(50) }).label, "🙂".repeat(40));
  assert.deepEqual(tidy({ blockedSites: [" a.test ", "", "a.test", 7, "B.test"] }).blockedSites, ["a.test", "B.test"]);
});

test("where storage cannot be restricted, another writer is overruled", async () => {
  const storage = fakeStorage(VERSION_1, { restrictable: false });
  await open(storage);
  storage.settings = { ...VERSION_1, readOnly: false };
  await Promise.all(storage.listeners.map((listener) => listener()));
  assert.deepEqual(storage.settings, VERSION_1);
});
