import assert from "node:assert/strict";
import { test } from "node:test";
import { Attachments } from "../worker/attachments.js";
import { relay } from "../worker/calls.js";
import { isOwnSender } from "../worker/own-pages.js";

test("only the listed calls are relayed", () => {
  globalThis.chrome = { tabs: { get: (id) => ({ id }) } };
  const call = relay({}, new Attachments(), () => false);
  assert.deepEqual(call("tabs.get", [7]), { id: 7 });
  for (const name of ["storage.local.set", "runtime.reload", "constructor"]) {
    assert.throws(() => call(name, []), /has no call/);
  }
});

test("the extension's own pages can be detached from, and nothing more", async (t) => {
  globalThis.chrome = { debugger: { detach: t.mock.fn() } };
  const call = relay({}, new Attachments(), (tabId) => tabId === 7);
  for (const name of ["debugger.attach", "debugger.sendCommand", "debugger.sendCommands"]) {
    assert.throws(() => call(name, [{ tabId: 7 }, []]), /own pages/);
  }
  await call("debugger.detach", [{ tabId: 7 }]);
  assert.equal(chrome.debugger.detach.mock.callCount(), 1);
});

test("sendCommands starts every command before the first ends, and reports a failure", async () => {
  const started = [];
  const sendCommand = async (_target, method) => {
    started.push(method);
    if (method === "b") throw new Error("b failed");
  };
  globalThis.chrome = { debugger: { sendCommand } };
  const ended = relay(
    {},
    new Attachments(),
    () => false,
  )("debugger.sendCommands", [{}, ["a", "b", "c"].map((method) => ({ method }))]);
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
  const ended = new Attachments().detachAll();
  await new Promise(setImmediate);
  t.mock.timers.tick(1000);
  await ended;
  assert.deepEqual(detached, [1, 3]);
});

test("a refused detach is tried again, unless the tab is wanted again", async () => {
  let refusing = true;
  const detached = [];
  const detach = async ({ tabId }) => {
    if (refusing) throw new Error("Cannot attach to this target.");
    detached.push(tabId);
  };
  globalThis.chrome = { debugger: { detach, attach: async () => {} } };
  const attachments = new Attachments();
  await assert.rejects(attachments.detach(1));
  await assert.rejects(attachments.detach(2));
  refusing = false;
  await attachments.attach(2, "1.3");
  await attachments.retryDetaches();
  await attachments.retryDetaches();
  assert.deepEqual(detached, [1]);
});

test("a content script is not one of the extension's pages", () => {
  assert.equal(isOwnSender({ id: "abc", origin: "chrome-extension://abc" }, "abc"), true);
  assert.equal(isOwnSender({ id: "abc", origin: "https://crm.example" }, "abc"), false);
  assert.equal(isOwnSender(undefined, "abc"), false);
});
