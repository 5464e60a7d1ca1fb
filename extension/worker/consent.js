import { keepOthersOut } from "./storage.js";

const VERSION = 1;

/** @typedef {{version: number, agreed: boolean}} Answer */

/** Whether the person lets the extension handle pages. The worker alone writes it. */
export class Consent {
  #storage;
  #presumed;
  /** @type {Answer | undefined} */
  #answer;

  /**
   * @param {chrome.storage.StorageArea} storage
   * @param {string} firstRun from host.json. Only a copy that our program wrote works before it has an answer.
   */
  static async open(storage, firstRun) {
    const stored = /** @type {Answer | undefined} */ ((await storage.get("consent")).consent);
    const consent = new Consent(storage, firstRun === "welcome" || firstRun === "skip", stored);
    await keepOthersOut(storage, () => consent.#save());
    return consent;
  }

  /**
   * @param {chrome.storage.StorageArea} storage
   * @param {boolean} presumed
   * @param {Answer | undefined} answer
   */
  constructor(storage, presumed, answer) {
    this.#storage = storage;
    this.#presumed = presumed;
    this.#answer = answer;
  }

  get answered() {
    return Boolean(this.#answer);
  }

  get given() {
    return this.#answer ? this.#answer.agreed === true : this.#presumed;
  }

  /** @param {boolean} agreed holds at once, and is stored afterwards */
  answer(agreed) {
    this.#answer = { version: VERSION, agreed };
    return this.#save();
  }

  #save() {
    return this.#answer ? this.#storage.set({ consent: this.#answer }) : this.#storage.remove("consent");
  }
}
