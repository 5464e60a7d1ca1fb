import { ChunkJoiner } from "./chunks.js";
import { PROTOCOL } from "./protocol.js";

const FIRST_RETRY_MS = 100;
// Looking for a missing host starts no process, and whoever has just run install is waiting.
const LONGEST_RETRY_MS = { notInstalled: 2_000, forbidden: 2_000, exited: 30_000 };

/**
 * @typedef {object} Peer
 * @property {() => chrome.runtime.Port} dial
 * @property {() => string} lastError why the port has just closed
 * @property {() => object} hello
 * @property {(name: string, args: unknown[]) => unknown} call
 * @property {(activity: import("./protocol.js").ActivityMessage) => void} activity
 * @property {() => Promise<void>} release lets go of all that a host held
 * @property {() => void} linkChanged
 */

/** The port to the native host, which the browser starts anew on each dial. */
export class Connection {
  /** @type {import("./protocol.js").Link} */
  link = { state: "connecting" };
  /** @type {Set<string>} */
  mutedEvents = new Set();

  #peer;
  /** @type {chrome.runtime.Port | undefined} */
  #port;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #retry;
  #retryMs = FIRST_RETRY_MS;
  #releasing = false;

  /** @param {Peer} peer */
  constructor(peer) {
    this.#peer = peer;
  }

  /** Starts a new host at once, in place of the present one if there is one. */
  async restart() {
    if (this.#releasing) return;
    this.#port?.disconnect();
    this.#retryMs = FIRST_RETRY_MS;
    await this.#drop({ state: "connecting" });
    this.#dial();
  }

  /** @param {object} message is dropped when there is no host */
  send(message) {
    try {
      this.#port?.postMessage(message);
    } catch {
      // The port has just closed, or an event is over the browser's limit. No call waits for either.
    }
  }

  #dial() {
    const port = this.#peer.dial();
    const joiner = new ChunkJoiner();
    this.#port = port;
    port.onMessage.addListener((piece) => {
      const message = joiner.add(piece);
      if (message && port === this.#port) this.#receive(port, message);
    });
    port.onDisconnect.addListener(() => {
      const detail = this.#peer.lastError();
      if (port === this.#port) this.#retryLater(detail);
    });
    this.send({ type: "hello", protocol: PROTOCOL, ...this.#peer.hello() });
  }

  /** @param {string} detail */
  async #retryLater(detail) {
    const reason = reasonFor(detail);
    // A host that named its problem and left has said more than the browser's "has exited".
    const explained =
      reason === "exited" && this.link.state === "disconnected" && !(this.link.reason in LONGEST_RETRY_MS);
    await this.#drop(explained ? this.link : { state: "disconnected", reason, detail });
    const delay = Math.min(this.#retryMs, LONGEST_RETRY_MS[reason]);
    this.#retryMs = delay * 2;
    this.#retry = setTimeout(() => this.#dial(), delay);
  }

  /** @param {import("./protocol.js").Link} link */
  async #drop(link) {
    clearTimeout(this.#retry);
    this.#port = undefined;
    this.#releasing = true;
    const released = this.#peer.release();
    this.#setLink(link);
    await released;
    this.#releasing = false;
  }

  /**
   * @param {chrome.runtime.Port} port
   * @param {import("./protocol.js").HostMessage} message
   */
  #receive(port, message) {
    switch (message.type) {
      case "welcome":
        this.mutedEvents = new Set(message.mutedEvents);
        this.#setLink(linkFor(message));
        if (this.link.state === "connected") this.#retryMs = FIRST_RETRY_MS;
        break;
      case "call":
        this.#answer(port, message);
        break;
      case "activity":
        this.#peer.activity(message);
        break;
    }
  }

  /**
   * @param {chrome.runtime.Port} port
   * @param {import("./protocol.js").Call} call
   */
  async #answer(port, { id, name, args }) {
    let outcome;
    try {
      outcome = { result: (await this.#peer.call(name, args ?? [])) ?? null };
    } catch (error) {
      outcome = { error: error instanceof Error ? error.message : String(error) };
    }
    // A new host numbers its calls from the start, and must not get its predecessor's replies.
    if (port !== this.#port || id === undefined) return;
    try {
      port.postMessage({ type: "reply", id, ...outcome });
    } catch {
      this.send({ type: "reply", id, error: "too_large" });
    }
  }

  /** @param {import("./protocol.js").Link} link */
  #setLink(link) {
    this.link = link;
    this.#peer.linkChanged();
  }
}

/** @param {string} browserError */
function reasonFor(browserError) {
  if (/not found|not registered/i.test(browserError)) return "notInstalled";
  return /forbidden|administrator/i.test(browserError) ? "forbidden" : "exited";
}

/**
 * @param {import("./protocol.js").Welcome} welcome
 * @returns {import("./protocol.js").Link}
 */
function linkFor({ protocol, version, problem = "" }) {
  if (protocol !== PROTOCOL) {
    return { state: "disconnected", reason: protocol > PROTOCOL ? "updateExtension" : "updateHost", detail: problem };
  }
  return problem ? { state: "disconnected", reason: "problem", detail: problem } : { state: "connected", version };
}
