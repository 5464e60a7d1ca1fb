import assert from "node:assert/strict";
import { test } from "node:test";
import { Connection } from "../worker/connection.js";

const settle = () => new Promise(setImmediate);

/** Starts a connection whose ports are fakes: the last of `ports` is the present host's end. */
async function start(t, call = () => null) {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const state = { ports: [], releases: 0, error: "" };
  const dial = () => {
    const port = { sent: [], closed: false };
    port.onMessage = { addListener: (listener) => Object.assign(port, { receive: listener }) };
    port.onDisconnect = { addListener: (listener) => Object.assign(port, { hangUp: listener }) };
    port.disconnect = () => Object.assign(port, { closed: true });
    port.postMessage = (message) => {
      if (message.result === "huge") throw new Error("Message exceeded maximum allowed size of 64MiB.");
      port.sent.push(message);
    };
    state.ports.push(port);
    return port;
  };
  const connection = new Connection({
    dial,
    call,
    lastError: () => state.error,
    hello: () => ({ version: "1.2.3" }),
    activity() {},
    linkChanged() {},
    release: async () => state.releases++,
  });
  await connection.restart();
  const lose = (error) => {
    state.error = error;
    state.ports.at(-1).hangUp();
    return settle();
  };
  /** Loses the host, and returns how long the next dial took. */
  const retryDelay = async (error) => {
    await lose(error);
    const dials = state.ports.length;
    let waited = 0;
    for (; state.ports.length === dials && waited < 60_000; waited += 100) t.mock.timers.tick(100);
    return waited;
  };
  return { connection, state, ports: state.ports, lose, retryDelay };
}

const welcome = { type: "welcome", protocol: 1, version: "0.1.0" };

test("says hello first, and is connected once welcomed", async (t) => {
  const { connection, ports } = await start(t);
  assert.deepEqual(ports[0].sent, [{ type: "hello", protocol: 1, version: "1.2.3" }]);
  assert.equal(connection.link.state, "connecting");
  ports[0].receive(welcome);
  assert.deepEqual(connection.link, { state: "connected", version: "0.1.0" });
});

test("starts calls in order, and a stuck one holds up no other", async (t) => {
  const started = [];
  const { ports } = await start(t, (name) => {
    started.push(name);
    if (name === "throws") throw new Error("No tab with id: 7.");
    return name === "stuck" ? new Promise(() => {}) : undefined;
  });
  for (const [id, name] of ["stuck", "throws", "empty"].entries()) ports[0].receive({ type: "call", id, name });
  assert.deepEqual(started, ["stuck", "throws", "empty"]);
  await settle();
  assert.deepEqual(ports[0].sent.slice(1), [
    { type: "reply", id: 1, error: "No tab with id: 7." },
    { type: "reply", id: 2, result: null },
  ]);
});

test("joins chunks, and forgets those of a host that died half-way", async (t) => {
  const { ports, retryDelay } = await start(t, (_name, args) => args[0]);
  ports[0].receive({ type: "chunk", text: '{"type":"call","id":9,', last: false });
  await retryDelay("Native host has exited.");
  ports[1].receive({ type: "chunk", text: '{"type":"call","id":1,"name":"echo","args":["При', last: false });
  ports[1].receive({ type: "chunk", text: 'вет"]}', last: true });
  await settle();
  assert.deepEqual(ports[1].sent.at(-1), { type: "reply", id: 1, result: "Привет" });
});

test("a reply over the browser's limit becomes too_large", async (t) => {
  const { ports } = await start(t, () => "huge");
  ports[0].receive({ type: "call", id: 4, name: "any" });
  await settle();
  assert.deepEqual(ports[0].sent.at(-1), { type: "reply", id: 4, error: "too_large" });
});

test("a new host never gets the reply to its predecessor's call", async (t) => {
  let finish;
  const { ports, state, retryDelay } = await start(t, () => new Promise((resolve) => (finish = resolve)));
  ports[0].receive({ type: "call", id: 1, name: "slow" });
  await retryDelay("Native host has exited.");
  finish("late");
  await settle();
  assert.deepEqual(
    ports[1].sent.map((message) => message.type),
    ["hello"],
  );
  assert.equal(state.releases, 2, "tabs are let go of at the start and on the loss");
});

test("backs off from a host that keeps exiting, and is quick again after a good one", async (t) => {
  const { ports, retryDelay } = await start(t);
  const delays = [];
  for (let i = 0; i < 11; i++) delays.push(await retryDelay("Native host has exited."));
  assert.deepEqual(delays, [100, 200, 400, 800, 1600, 3200, 6400, 12800, 25600, 30000, 30000]);
  ports.at(-1).receive(welcome);
  assert.equal(await retryDelay("Native host has exited."), 100);
});

test("notices a fresh install within two seconds", async (t) => {
  const { connection, retryDelay } = await start(t);
  for (let i = 0; i < 20; i++) assert.ok((await retryDelay("Specified native messaging host not found.")) <= 2000);
  assert.equal(connection.link.reason, "notInstalled");
});

test("says which side to update, even after that host has left", async (t) => {
  const { connection, ports, lose } = await start(t);
  ports[0].receive({ ...welcome, protocol: 0 });
  assert.equal(connection.link.reason, "updateHost");
  ports[0].receive({ ...welcome, protocol: 2 });
  await lose("Native host has exited.");
  assert.equal(connection.link.reason, "updateExtension");
});

test("Reconnect leaves one host, however often it is pressed", async (t) => {
  const { connection, ports, lose } = await start(t);
  await Promise.all([connection.restart(), connection.restart()]);
  assert.deepEqual(
    ports.map((port) => port.closed),
    [true, false],
  );
  await lose("Native host has exited.");
  await connection.restart();
  t.mock.timers.tick(60_000);
  assert.equal(ports.length, 3);
});
