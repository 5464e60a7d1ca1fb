// The service worker. Listeners are added before the first await, or their events would not wake it.

import { Attachments } from "./attachments.js";
import { Badge, moodOf } from "./badge.js";
import { thisBrowser } from "./browser.js";
import { relay } from "./calls.js";
import { Connection } from "./connection.js";
import { forwardEvents } from "./events.js";
import { Handovers } from "./handovers.js";
import { isOwnSender, watchOwnTabs } from "./own-pages.js";
import { SettingsStore } from "./settings.js";

/** @type {Set<chrome.runtime.Port>} */
const popups = new Set();
const attachments = new Attachments();
const badge = new Badge();
const ownTabs = watchOwnTabs();
const handovers = new Handovers((tabId, message, done) =>
  connection.send({ type: "handoverEnded", tabId, message, done }),
);
let activity = activityOf({});
/** @type {{browser: {kind: string, version: string}, hostName: string, settings: SettingsStore}} */
let profile;

const connection = new Connection({
  dial: () => chrome.runtime.connectNative(profile.hostName),
  lastError: () => chrome.runtime.lastError?.message ?? "",
  hello: () => ({
    version: chrome.runtime.getManifest().version,
    extensionId: chrome.runtime.id,
    browser: profile.browser,
    settings: profile.settings.current,
  }),
  call: relay(handovers, attachments, (tabId) => ownTabs.has(tabId)),
  activity(message) {
    activity = activityOf(message);
    publish();
  },
  release() {
    activity = activityOf({});
    handovers.hideAll();
    return attachments.detachAll();
  },
  linkChanged: publish,
});

const started = start();

// Added before forwardEvents, so the host learns of the pause before it learns of the detach.
chrome.debugger.onDetach.addListener((_source, reason) => {
  if (reason !== "canceled_by_user") return;
  if (profile) profile.settings.change({ paused: true });
  else started.then(() => profile.settings.change({ paused: true }));
});
forwardEvents(connection);
chrome.windows.onRemoved.addListener((windowId) => handovers.windowClosed(windowId));
chrome.runtime.onConnect.addListener((port) => {
  if (!isOwnSender(port.sender, chrome.runtime.id)) port.disconnect();
  else if (port.name === "popup") servePopup(port);
  else handovers.serve(Number(port.name), port);
});

// These wake a stopped worker, which then connects as it starts.
chrome.runtime.onStartup.addListener(() => {});
chrome.tabs.onActivated.addListener(() => {});
chrome.alarms.onAlarm.addListener(() => attachments.retryDetaches());
chrome.alarms.create("wake", { periodInMinutes: 0.5 });

async function start() {
  const [browser, host] = await Promise.all([thisBrowser(), fetch("/host.json").then((response) => response.json())]);
  const settings = await SettingsStore.open(chrome.storage.local, browser.kind, () => {
    connection.send({ type: "settings", settings: settings.current });
    publish();
  });
  profile = { browser, hostName: host.name, settings };
  await connection.restart();
}

/** @param {chrome.runtime.Port} port */
function servePopup(port) {
  popups.add(port);
  port.onDisconnect.addListener(() => popups.delete(port));
  port.onMessage.addListener(async (/** @type {import("./protocol.js").PopupRequest} */ request) => {
    await started;
    if (request.type === "reconnect") await connection.restart();
    else await profile.settings.change(request.changes);
  });
  started.then(publish);
}

function publish() {
  /** @type {import("./protocol.js").View} */
  const view = {
    link: connection.link,
    activity,
    settings: profile.settings.current,
    settingsFromNewerVersion: profile.settings.fromNewerVersion,
  };
  badge.show(moodOf(view));
  for (const popup of popups) popup.postMessage(view);
}

/**
 * @param {Partial<import("./protocol.js").Activity>} message may have null for an empty list
 * @returns {import("./protocol.js").Activity}
 */
function activityOf({ working, clients, tabs, actions, badSites }) {
  return {
    working: working ?? false,
    clients: clients ?? [],
    tabs: tabs ?? [],
    actions: actions ?? [],
    badSites: badSites ?? [],
  };
}
