// Puts the linked modules where the host can call them: one symbol in our isolated world.
import { Failure } from "./dom/failure.js";
import { elementOf } from "./track/identity.js";
import { start, stop } from "./track/mutations.js";

const KEY = Symbol.for("ybmcp");

/**
 * The world outlives a debugger attachment, and with it the refs. It also outlives a host,
 * whose script is then replaced.
 * @param {Record<string, Record<string, Function>>} modules
 * @param {string} host
 * @returns {string} a token that is the same for as long as the refs are
 */
export function install(modules, host) {
  const earlier = Reflect.get(globalThis, KEY);
  if (earlier?.host === host) return earlier.wake();
  earlier?.stop();
  const token = crypto.getRandomValues(new Uint32Array(2)).join("-");

  /**
   * @param {string} name "group.function"
   * @param {string} args a JSON array
   * @param {...unknown} objects further arguments, which JSON cannot carry
   */
  async function call(name, args, ...objects) {
    const [group, member] = name.split(".");
    const api = modules[`api/${group}`];
    if (!api) return JSON.stringify({ missing: true });
    try {
      return JSON.stringify({ value: await api[member](...JSON.parse(args), ...objects) });
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      const { code, message, final, noOption } = error;
      return JSON.stringify({ failure: { code, message }, final, noOption });
    }
  }

  function wake() {
    start();
    return token;
  }

  Reflect.set(globalThis, KEY, {
    host,
    modules,
    call,
    wake,
    stop,
    node: (/** @type {number} */ id) => elementOf(id),
  });
  return wake();
}
