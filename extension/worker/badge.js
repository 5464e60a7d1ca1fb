/** @typedef {"needsConsent" | "connecting" | "disconnected" | "paused" | "recording" | "working" | "routineWorking" | "attention" | "ready"} Mood is also the name of its message */

/** @type {Record<Mood, {text: string, color: string}>} */
const BADGES = {
  needsConsent: { text: "OFF", color: "#b45309" },
  connecting: { text: "…", color: "#64748b" },
  disconnected: { text: "!", color: "#dc2626" },
  paused: { text: "II", color: "#b45309" },
  recording: { text: "REC", color: "#dc2626" },
  attention: { text: "?", color: "#b45309" },
  working: { text: "ON", color: "#15803d" },
  routineWorking: { text: "ON", color: "#15803d" },
  ready: { text: "", color: "#15803d" },
};

/**
 * Sums a view up in a word. An agent counts as working while it holds a tab, or the badge would flicker with each call.
 * @param {import("./protocol.js").View} view
 * @returns {Mood}
 */
export function moodOf({ consent, link, settings, activity, recording }) {
  if (!consent.given) return "needsConsent";
  if (link.state !== "connected") return link.state;
  if (settings.paused) return "paused";
  if (recording) return "recording";
  if (activity.working || activity.tabs.length > 0) {
    return activity.routine && activity.clients.length === 0 ? "routineWorking" : "working";
  }
  return activity.troubled.length > 0 ? "attention" : "ready";
}

/** The toolbar button's badge and tooltip. */
export class Badge {
  /** @type {Mood | undefined} */
  #shown;

  /** @param {Mood} mood */
  show(mood) {
    if (mood === this.#shown) return;
    this.#shown = mood;
    const { text, color } = BADGES[mood];
    chrome.action.setBadgeText({ text });
    chrome.action.setBadgeBackgroundColor({ color });
    chrome.action.setBadgeTextColor({ color: "#ffffff" });
    chrome.action.setTitle({ title: `${chrome.runtime.getManifest().name}: ${chrome.i18n.getMessage(mood)}` });
  }
}
