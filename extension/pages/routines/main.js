// The person's page: which of its panes is shown, and when each is drawn again.
import { showPage } from "../../worker/show.js";
import { CURES } from "../cures.js";
import { byId, element, inputById, localize, showList, showText, translate } from "../dom.js";
import { whenNotPressed } from "../press.js";
import { showHistory } from "./history.js";
import { ask, connect, giveFile } from "./host.js";
import { showDraft, showTabs } from "./recording.js";
import { showRoutine } from "./routine.js";

const PANES = ["new", "recording", "draft", "routine", "history"];

let connected = false;
let needsConsent = false;
let shownPane = "";
let latestRefresh = 0;

localize();
connect(showLink);
addEventListener("hashchange", () => {
  showText("problem", "");
  refresh();
});
addEventListener("ordered", refresh);
chrome.tabs.onUpdated.addListener(() => shownPane === "new" && refresh());
chrome.tabs.onRemoved.addListener(() => shownPane === "new" && refresh());

byId("new").onclick = () => go("new");
byId("review").onclick = () => showPage("welcome");
byId("open-history").onclick = () => go("history");
for (const id of ["file", "draft-file"]) {
  inputById(id).onchange = () => {
    takeFile(inputById(id).files?.[0]);
    // The same file may be chosen again once it has been corrected.
    inputById(id).value = "";
  };
}
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  takeFile(event.dataTransfer?.files[0]);
};

/** @param {string} place */
function go(place) {
  location.hash = place;
}

function chosenName() {
  return new URLSearchParams(location.hash.slice(1)).get("routine") ?? "";
}

/** @param {string} name */
function placeOf(name) {
  return String(new URLSearchParams({ routine: name }));
}

/** @param {File | undefined} file */
function takeFile(file) {
  if (shownPane === "draft") giveFile("", file);
  if (shownPane.startsWith("routine")) giveFile(chosenName(), file);
}

/** @param {import("../../worker/protocol.js").View | import("../../worker/protocol.js").StartFailure} news */
function showLink(news) {
  const view = "link" in news ? news : undefined;
  needsConsent = view?.consent.given === false;
  const down = !needsConsent && view?.link.state === "disconnected" ? view.link : undefined;
  const limit = view ? limitOf(view) : "";
  const reason = view ? (down?.reason ?? (view.link.state === "connecting" ? "connecting" : limit)) : "startFailed";
  connected = view?.link.state === "connected";
  byId("notice").hidden = !reason;
  showText("reason", reason && translate(reason));
  showText("command", down ? CURES[down.reason] : "");
  byId("review").hidden = !needsConsent;
  inputById("new").disabled = !connected || needsConsent;
  inputById("open-history").disabled = !connected;
  refresh();
}

/** @param {import("../../worker/protocol.js").View} view */
function limitOf({ consent, settings }) {
  if (!consent.given) return "needsConsentHint";
  return settings.paused ? "pausedRoutines" : settings.readOnly ? "readOnlyRoutines" : "";
}

async function refresh() {
  const turn = ++latestRefresh;
  /** @type {import("./host.js").Office | undefined} */
  const office = connected ? await ask("view", { name: chosenName() }).catch(() => undefined) : undefined;
  if (turn === latestRefresh) whenNotPressed(() => show(office));
}

/** @param {import("./host.js").Office | undefined} office */
function show(office) {
  const pane = office ? paneOf(office) : "";
  const first = office?.routines.find(({ troubled }) => troubled) ?? office?.routines[0];
  if (pane === "new" && first && location.hash !== "#new") return location.replace(`#${placeOf(first.name)}`);
  for (const name of PANES) byId(`${name}-pane`).hidden = name !== pane;
  byId("open-history").ariaCurrent = String(pane === "history");
  const routines = office?.routines.map((routine) => ({ ...routine, current: routine.name === office.chosen?.name }));
  showList("routines", routines ?? [], listed);
  if (pane === "new") showTabs(office?.recording?.problem ?? "");
  if (pane === "history") showHistory();
  if (pane === "draft" && office?.draft) showDraft(office.draft, (name) => go(placeOf(name)));
  if (pane === "routine" && office?.chosen) showRoutine(office.chosen);
  const place = pane === "routine" ? `${pane} ${chosenName()}` : pane;
  // The focus follows to a pane that has taken the place of the one it was in.
  if (place !== shownPane && shownPane && pane) byId(`${pane}-pane`).querySelector("h2")?.focus();
  shownPane = place;
}

/** @param {import("./host.js").Office} office */
function paneOf({ recording, draft, chosen }) {
  if (location.hash === "#history") return "history";
  if (chosen) return "routine";
  if (recording && !recording.over) return "recording";
  // The pane of a new job lists the person's tabs.
  if (needsConsent) return "";
  return draft ? "draft" : "new";
}

/** @param {import("./host.js").Office["routines"][number] & {current: boolean}} routine */
function listed({ name, running, scheduled, troubled, current }) {
  const state = running ? "isRunning" : troubled ? "needsYou" : scheduled ? "isScheduled" : "";
  const button = element(
    "button",
    { type: "button", title: name, ariaCurrent: String(current), onclick: () => go(placeOf(name)) },
    element("span", { className: "grow clip" }, name),
    element("span", { className: troubled ? "kind held" : "hint" }, state && translate(state)),
  );
  return element("li", {}, button);
}
