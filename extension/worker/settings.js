import { keepOthersOut } from "./storage.js";

const VERSION = 1;
const MAX_LABEL = 40;

/**
 * @typedef {object} Settings
 * @property {number} version
 * @property {string} profileId
 * @property {string} label
 * @property {boolean} paused
 * @property {boolean} readOnly
 * @property {"block" | "allow"} siteMode
 * @property {string[]} blockedSites
 * @property {string[]} allowedSites
 */

/**
 * Makes whole settings of whatever was stored.
 * @param {Partial<Record<keyof Settings, unknown>>} stored
 * @param {string} kind the browser's, for the default label
 * @returns {Settings}
 */
export function complete(stored, kind) {
  const profileId = typeof stored.profileId === "string" && stored.profileId ? stored.profileId : randomId();
  const label = typeof stored.label === "string" ? stored.label.replace(/[\s\p{Cc}]+/gu, " ").trim() : "";
  return {
    version: VERSION,
    profileId,
    label: [...label].slice(0, MAX_LABEL).join("").trim() || `${kind}-${profileId.slice(0, 4)}`,
    paused: stored.paused === true,
    readOnly: stored.readOnly === true,
    siteMode: stored.siteMode === "allow" ? "allow" : "block",
    blockedSites: sites(stored.blockedSites),
    allowedSites: sites(stored.allowedSites),
  };
}

function randomId() {
  return Array.from(crypto.getRandomValues(new Uint8Array(8)), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {unknown} list */
function sites(list) {
  if (!Array.isArray(list)) return [];
  return [...new Set(list.flatMap((site) => (typeof site === "string" && site.trim()) || []))];
}

/** The user's settings. The worker alone writes them; a change holds at once and is stored afterwards. */
export class SettingsStore {
  #storage;
  #kind;
  #onChange;

  /**
   * @param {chrome.storage.StorageArea} storage
   * @param {string} kind
   * @param {() => void} onChange
   */
  static async open(storage, kind, onChange) {
    const { settings } = await storage.get("settings");
    const store = new SettingsStore(storage, kind, onChange, settings ?? {});
    await keepOthersOut(storage, () => store.#save());
    await store.#save();
    return store;
  }

  /**
   * @param {chrome.storage.StorageArea} storage
   * @param {string} kind
   * @param {() => void} onChange
   * @param {Partial<Record<keyof Settings, unknown>>} stored
   */
  constructor(storage, kind, onChange, stored) {
    this.#storage = storage;
    this.#kind = kind;
    this.#onChange = onChange;
    /** Such settings are obeyed as far as they are understood, and never written over. */
    this.fromNewerVersion = typeof stored.version === "number" && stored.version > VERSION;
    this.current = complete(stored, kind);
  }

  /** @param {Partial<Settings>} changes */
  async change(changes) {
    this.current = complete({ ...this.current, ...changes, profileId: this.current.profileId }, this.#kind);
    this.#onChange();
    await this.#save();
  }

  async #save() {
    if (!this.fromNewerVersion) await this.#storage.set({ settings: this.current });
  }
}
