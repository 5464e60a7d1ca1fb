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
/** @type {Set<number | undefined> | undefined} */
let ownTabs;
const handovers = new Handovers((tabId, message, done) =>
  connection.send({ type: "handoverEnded", tabId, message, done }),
);
let activity = activityOf({});
/** @type {{browser: {kind: string, version: string}, hostName: string, settings: SettingsStore}} */
let profile;
/** @type {import("./protocol.js").StartFailure | undefined} */
let failure;

const connection = new Connection({
  dial: () => chrome.runtime.connectNative(profile.hostName),
  lastError: () => chrome.runtime.lastError?.message ?? "",
  hello: () => ({
    version: chrome.runtime.getManifest().version,
    extensionId: chrome.runtime.id,
    browser: profile.browser,
    settings: profile.settings.current,
  }),
  call: relay(handovers, attachments, (tabId) => ownTabs?.has(tabId) ?? false),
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

chrome.runtime.onConnect.addListener((port) => {
  if (!isOwnSender(port.sender, chrome.runtime.id)) port.disconnect();
  else if (port.name === "popup") servePopup(port);
  else handovers.serve(Number(port.name), port);
});

const listening = listen();
let started = start();

async function start() {
  failure = undefined;
  try {
    await listening;
    await openProfile();
    await connection.restart();
  } catch (error) {
    failure = { startFailure: String(error) };
    publish();
  }
}

/** It is async so that an API which this browser lacks fails the start, and not the loading of the worker. */
async function listen() {
  ownTabs = watchOwnTabs();
  // Added before forwardEvents, so the host learns of the pause before it learns of the detach.
  chrome.debugger.onDetach.addListener((_source, reason) => {
    if (reason !== "canceled_by_user") return;
    if (profile) profile.settings.change({ paused: true });
    else started.then(() => profile?.settings.change({ paused: true }));
  });
  forwardEvents(connection);
  chrome.windows.onRemoved.addListener((windowId) => handovers.windowClosed(windowId));

  // These wake a stopped worker, which then connects as it starts.
  chrome.runtime.onStartup.addListener(() => {});
  chrome.tabs.onActivated.addListener(() => {});
  chrome.alarms.onAlarm.addListener(() => {
    if (failure) started = start();
    attachments.retryDetaches();
  });
  chrome.alarms.create("wake", { periodInMinutes: 0.5 });
}

async function openProfile() {
  if (profile) return;
  const [browser, host] = await Promise.all([thisBrowser(), fetch("/host.json").then((response) => response.json())]);
  const settings = await SettingsStore.open(chrome.storage.local, browser.kind, () => {
    connection.send({ type: "settings", settings: settings.current });
    publish();
  });
  profile = { browser, hostName: host.name, settings };
}

/** @param {chrome.runtime.Port} port */
function servePopup(port) {
  popups.add(port);
  port.onDisconnect.addListener(() => popups.delete(port));
  port.onMessage.addListener(async (/** @type {import("./protocol.js").PopupRequest} */ request) => {
    await started;
    if (request.type === "reconnect") started = start();
    else await profile?.settings.change(request.changes);
  });
  started.then(publish);
}

function publish() {
  if (failure) {
    badge.show("disconnected");
    for (const popup of popups) popup.postMessage(failure);
    return;
  }
  if (!profile) return;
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
function activityOf({ working, clients, tabs, actions, badSites, routine }) {
  return {
    working: working ?? false,
    clients: clients ?? [],
    tabs: tabs ?? [],
    actions: actions ?? [],
    badSites: badSites ?? [],
    routine: routine ?? null,
  };
}
