// The service worker. Listeners are added before the first await, or their events would not wake it.

import { Attachments } from "./attachments.js";
import { Badge, moodOf } from "./badge.js";
import { thisBrowser } from "./browser.js";
import { relay } from "./calls.js";
import { Connection } from "./connection.js";
import { Consent } from "./consent.js";
import { forwardEvents } from "./events.js";
import { Handovers } from "./handovers.js";
import { Marks } from "./marks.js";
import { notify, Office } from "./office.js";
import { isOwnSender, watchOwnTabs } from "./own-pages.js";
import { SettingsStore } from "./settings.js";
import { showPage } from "./show.js";

/** @type {Set<chrome.runtime.Port>} */
const popups = new Set();
const attachments = new Attachments();
const badge = new Badge();
/** @type {Set<number | undefined> | undefined} */
let ownTabs;
const handovers = new Handovers(
  (tabId, message, done) => connection.send({ type: "handoverEnded", tabId, message, done }),
  publish,
);
const marks = new Marks();
const office = new Office((message) => connection.send(message));
/** @type {string[]} What the host masks. Session storage is memory, and ends with the browser. */
let secrets = [];
let activity = activityOf({});
/** @type {{browser: {kind: string, version: string}, hostName: string, firstRun: string, settings: SettingsStore, consent: Consent}} */
let profile;
/** @type {import("./protocol.js").StartFailure | undefined} */
let failure;

const relayed = relay(handovers, attachments, (tabId) => ownTabs?.has(tabId) ?? false, {
  "secrets.keep": keepSecrets,
  "page.answer": (id, result, problem) => office.answer(id, result, problem),
  "page.show": () => showPage("routines", "new"),
  notify,
});

const connection = new Connection({
  dial: () => chrome.runtime.connectNative(profile.hostName),
  lastError: () => chrome.runtime.lastError?.message ?? "",
  hello: () => ({
    version: chrome.runtime.getManifest().version,
    extensionId: chrome.runtime.id,
    browser: profile.browser,
    settings: settingsForHost(),
    language: chrome.i18n.getMessage("language"),
    secrets: profile.consent.given ? secrets : [],
  }),
  call(name, args) {
    // The page of routines is still answered, so that the person can delete what was kept.
    if (!profile.consent.given && name !== "page.answer") throw new Error("The user has not given consent.");
    return relayed(name, args);
  },
  activity(message) {
    activity = activityOf(message);
    publish();
  },
  release() {
    activity = activityOf({});
    handovers.hideAll();
    office.abandon();
    return attachments.detachAll();
  },
  linkChanged: publish,
});

chrome.runtime.onConnect.addListener((port) => {
  if (!isOwnSender(port.sender, chrome.runtime.id)) port.disconnect();
  else if (port.name === "popup") servePopup(port);
  else if (port.name === "routines") serveOffice(port);
  else handovers.serve(Number(port.name), port);
});

chrome.runtime.onInstalled.addListener(async ({ reason }) => {
  await started;
  if (reason === "install" && profile && profile.firstRun !== "skip" && !profile.consent.answered) showPage("welcome");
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
  forwardEvents(connection, () => profile?.consent.given);
  chrome.windows.onRemoved.addListener((windowId) => handovers.windowClosed(windowId));

  chrome.notifications?.onClicked.addListener((routine) =>
    showPage("routines", String(new URLSearchParams({ routine }))),
  );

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
    connection.send({ type: "settings", settings: settingsForHost() });
    publish();
  });
  secrets = /** @type {string[]} */ ((await chrome.storage.session.get("secrets")).secrets ?? []);
  const consent = await Consent.open(chrome.storage.local, host.firstRun);
  profile = { browser, hostName: host.name, firstRun: host.firstRun, settings, consent };
}

/** To the host a lack of consent is a pause, with a reason of its own. */
function settingsForHost() {
  const { settings, consent } = profile;
  return consent.given ? settings.current : { ...settings.current, paused: true, needsConsent: true };
}

/** @param {boolean} agreed */
async function takeAnswer(agreed) {
  if (!profile) return;
  const before = profile.consent.given;
  const stored = profile.consent.answer(agreed);
  // A new host has nothing of the pages that the old one read, and has missed no event.
  const restarted = agreed !== before && connection.restart();
  publish();
  await Promise.all([stored, restarted]);
}

/** @param {string[]} texts */
function keepSecrets(texts) {
  secrets = texts;
  return chrome.storage.session.set({ secrets });
}

/** @param {chrome.runtime.Port} port */
function serveOffice(port) {
  office.serve(port);
  keepInformed(port);
}

/** @param {chrome.runtime.Port} port */
function keepInformed(port) {
  popups.add(port);
  port.onDisconnect.addListener(() => popups.delete(port));
  started.then(publish);
}

/** @param {chrome.runtime.Port} port */
function servePopup(port) {
  keepInformed(port);
  port.onMessage.addListener(async (/** @type {import("./protocol.js").PopupRequest} */ request) => {
    await started;
    if (request.type === "reconnect") started = start();
    else if (request.type === "consent") await takeAnswer(request.agreed === true);
    else if (request.type === "finishRecording") handovers.finishRecording();
    else await profile?.settings.change(request.changes);
  });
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
    consent: { given: profile.consent.given, answered: profile.consent.answered },
    recording: handovers.recording,
  };
  marks.show(activity.tabs, view.recording);
  badge.show(moodOf(view));
  for (const popup of popups) popup.postMessage(view);
}

/**
 * @param {Partial<import("./protocol.js").Activity>} message may have null for an empty list
 * @returns {import("./protocol.js").Activity}
 */
function activityOf({ working, clients, tabs, actions, badSites, routine, troubled }) {
  return {
    working: working ?? false,
    clients: clients ?? [],
    tabs: tabs ?? [],
    actions: actions ?? [],
    badSites: badSites ?? [],
    routine: routine ?? null,
    troubled: troubled ?? [],
  };
}
