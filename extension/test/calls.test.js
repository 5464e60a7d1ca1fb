import assert from "node:assert/strict";
import { test } from "node:test";
import { detachAll, relay } from "../worker/calls.js";
import { isOwnSender } from "../worker/own-pages.js";

test("only the listed calls are relayed", () => {
  globalThis.chrome = { tabs: { get: (id) => ({ id }) } };
  const call = relay({}, () => false);
  assert.deepEqual(call("tabs.get", [7]), { id: 7 });
  for (const name of ["storage.local.set", "runtime.reload", "constructor"]) {
    assert.throws(() => call(name, []), /has no call/);
  }
});

test("the extension's own pages can be detached from, and nothing more", () => {
  globalThis.chrome = { debugger: { detach: () => "detached" } };
  const call = relay({}, (tabId) => tabId === 7);
  for (const name of ["debugger.attach", "debugger.sendCommand", "debugger.sendCommands"]) {
    assert.throws(() => call(name, [{ tabId: 7 }, []]), /own pages/);
  }
  assert.equal(call("debugger.detach", [{ tabId: 7 }]), "detached");
});

test("sendCommands starts every command before the first ends, and reports a failure", async () => {
  const started = [];
  const sendCommand = async (_target, method) => {
    started.push(method);
    if (method === "b") throw new Error("b failed");
  };
  globalThis.chrome = { debugger: { sendCommand } };
  const ended = relay({}, () => false)("debugger.sendCommands", [{}, ["a", "b", "c"].map((method) => ({ method }))]);
  assert.deepEqual(started, ["a", "b", "c"]);
  await assert.rejects(ended, /b failed/);
});

test("a detach that never returns holds up neither other tabs nor the next host", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const detached = [];
  globalThis.chrome = {
    debugger: {
      getTargets: async () => [1, 2, 3].map((tabId) => ({ tabId, attached: tabId !== 2 })),
      detach: ({ tabId }) => new Promise(() => detached.push(tabId)),
    },
  };
  const ended = detachAll();
  await new Promise(setImmediate);
  t.mock.timers.tick(1000);
  await ended;
  assert.deepEqual(detached, [1, 3]);
});

test("a content script is not one of the extension's pages", () => {
  assert.equal(isOwnSender({ id: "abc", origin: "chrome-extension://abc" }, "abc"), true);
  assert.equal(isOwnSender({ id: "abc", origin: "https://crm.example" }, "abc"), false);
  assert.equal(isOwnSender(undefined, "abc"), false);
});
