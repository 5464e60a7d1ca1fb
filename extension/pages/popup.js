import { moodOf } from "../worker/badge.js";
import { showPage } from "../worker/show.js";
import { CURES } from "./cures.js";
import { byId, element, inputById, localize, showList, showText, siteOf, translate } from "./dom.js";
import { whenNotPressed } from "./press.js";
import { watchWorker } from "./worker.js";

/** @typedef {import("../worker/protocol.js").View} View */

const START_PATIENCE_MS = 5_000;

/** @type {View | undefined} */
let view;
// A worker that hangs as it starts cannot say so itself.
const silence = setTimeout(() => showStartFailure(""), START_PATIENCE_MS);

localize();
inputById("site").placeholder = translate("siteExample");
byId("version").textContent = `v${chrome.runtime.getManifest().version}`;
const tell = watchWorker((news) => {
  clearTimeout(silence);
  if ("startFailure" in news) return showStartFailure(news.startFailure);
  view = news;
  whenNotPressed(showView);
});

byId("pause").onclick = () => change({ paused: !view?.settings.paused });
byId("done").onclick = () => tell({ type: "finishRecording" });
byId("open-routines").onclick = () => showPage("routines");
for (const id of ["privacy", "review"]) byId(id).onclick = () => showPage("welcome");
byId("reconnect").onclick = () => tell({ type: "reconnect" });
byId("read-only").onchange = () => change({ readOnly: inputById("read-only").checked });
byId("mode-block").onchange = () => change({ siteMode: "block" });
byId("mode-allow").onchange = () => change({ siteMode: "allow" });
// A popup that closes sends no change event, so each keystroke is saved.
byId("label").oninput = () => change({ label: inputById("label").value });
byId("label").onblur = () => view && showSettings(view);
byId("add-site").onsubmit = (event) => {
  event.preventDefault();
  const field = inputById("site");
  changeSites((sites) => [...sites, ...field.value.split(/[,;]?\s+|[,;]$/)]);
  field.value = "";
};
chrome.tabs.onUpdated.addListener((tabId) => view?.activity.tabs.includes(tabId) && whenNotPressed(showView));

function showView() {
  if (!view) return;
  byId("details").hidden = false;
  showState(view);
  showActivity(view);
  showSettings(view);
}

/** @param {string} detail */
function showStartFailure(detail) {
  view = undefined;
  document.body.dataset.mood = "disconnected";
  byId("details").hidden = true;
  byId("notice").hidden = false;
  showText("state", translate("disconnected"));
  showText("pause", "");
  byId("review").hidden = byId("done").hidden = true;
  showText("reason", translate("startFailed"));
  showText("command", "");
  showText("detail", detail);
}

/** @param {Partial<View["settings"]>} changes */
function change(changes) {
  tell({ type: "change", changes });
}

/** @param {View["settings"]} settings */
function siteListName({ siteMode }) {
  return siteMode === "allow" ? "allowedSites" : "blockedSites";
}

/** @param {(sites: string[]) => string[]} edit */
function changeSites(edit) {
  if (!view) return;
  const name = siteListName(view.settings);
  change({ [name]: edit(view.settings[name]) });
}

/** @param {View} view */
function showState(view) {
  const { consent, link, settings } = view;
  const mood = moodOf(view);
  const down = consent.given && link.state === "disconnected" ? link : undefined;
  document.body.dataset.mood = mood;
  showText("state", translate(mood));
  showText("pause", consent.given ? translate(settings.paused ? "resume" : "pause") : "");
  byId("done").hidden = mood !== "recording";
  byId("pause").classList.toggle("primary", settings.paused || mood === "working" || mood === "routineWorking");
  byId("reconnect").classList.toggle("primary", Boolean(down));
  byId("notice").hidden = consent.given && !down && !settings.paused;
  byId("review").hidden = consent.given;
  showText("reason", translate(consent.given ? (down?.reason ?? "pausedHint") : "needsConsentHint"));
  showText("command", down ? CURES[down.reason] : "");
  showText("detail", down?.detail ?? "");
}

/** @param {View} view */
function showActivity({ consent, link, activity: { clients, tabs, actions, routine, troubled } }) {
  showText("troubled", troubled.length > 0 ? translate("troubled", troubled.join(", ")) : "");
  byId("agents-section").hidden = !consent.given || link.state !== "connected";
  byId("no-agents").hidden = clients.length > 0;
  showList("agents", clients, (name) =>
    element("li", { title: name }, element("span", { className: "clip" }, name || translate("unnamed"))),
  );
  showRoutine(routine);
  showTabs(tabs);
  byId("actions-section").hidden = actions.length === 0;
  showList("actions", actions, ({ text, site = "", at }) =>
    element(
      "li",
      {},
      element("span", { className: "grow clip", title: text }, text),
      element("span", { className: "hint clip", title: site }, site),
      element("time", { className: "hint" }, new Date(at).toLocaleTimeString(translate("language"), { hour12: false })),
    ),
  );
}

/** @param {View["activity"]["routine"]} routine */
function showRoutine(routine) {
  byId("routine-section").hidden = !routine;
  if (!routine) return;
  showText("routine-name", routine.name);
  showText("routine-count", translate("routineDone", [String(routine.done), String(routine.total)]));
  byId("routine-progress").setAttribute("value", String(routine.done / routine.total));
}

/** @param {number[]} tabIds */
async function showTabs(tabIds) {
  const tabs = (await chrome.tabs.query({})).flatMap(({ id, windowId, title = "", url }) =>
    id !== undefined && tabIds.includes(id) ? { id, windowId, title, site: siteOf(url) } : [],
  );
  whenNotPressed(() => listTabs(tabs));
}

/** @param {{id: number, windowId: number, title: string, site: string}[]} tabs */
function listTabs(tabs) {
  byId("tabs-section").hidden = tabs.length === 0;
  showList("tabs", tabs, ({ id, windowId, title, site }) => {
    const onclick = () => {
      chrome.tabs.update(id, { active: true });
      chrome.windows.update(windowId, { focused: true });
    };
    const name = element("span", { className: "grow clip" }, title);
    const place = element("span", { className: "hint clip" }, site);
    return element("li", {}, element("button", { type: "button", title, onclick }, name, place));
  });
}

/** @param {View} view */
function showSettings({ settings, settingsFromNewerVersion, activity }) {
  const allowing = settings.siteMode === "allow";
  const sites = settings[siteListName(settings)].map((site) => ({ site, bad: activity.badSites.includes(site) }));
  byId("newer-settings").hidden = !settingsFromNewerVersion;
  inputById("read-only").checked = settings.readOnly;
  inputById(`mode-${settings.siteMode}`).checked = true;
  showText("add", translate(allowing ? "allowSite" : "blockSite"));
  byId("no-sites").hidden = !allowing || sites.length > 0;
  showList("sites", sites, siteChip);
  if (document.activeElement !== byId("label")) inputById("label").value = settings.label;
}

/** @param {{site: string, bad: boolean}} rule */
function siteChip({ site, bad }) {
  const onclick = () => {
    changeSites((sites) => sites.filter((other) => other !== site));
    byId("site").focus();
  };
  return element(
    "li",
    { className: bad ? "bad" : "", title: site },
    element("span", { className: "clip" }, bad ? `${translate("badSite")}: ${site}` : site),
    element("button", { type: "button", ariaLabel: translate("remove", site), onclick }, "×"),
  );
}
