import { byId, localize, showText, siteOf, translate } from "./dom.js";
import { onPress } from "./press.js";

let tabId = Number(new URLSearchParams(location.search).get("tab"));
const worker = chrome.runtime.connect({ name: String(tabId) });

localize();
worker.onMessage.addListener(({ message, kind }) => {
  showText("message", message);
  if (kind === "step") return;
  // The message may be an agent's, so it is the window itself that says what is going on.
  document.body.className = kind;
  byId("asks").hidden = kind === "record";
  showText("title", translate(`${kind}Title`));
  showText("hint", translate(`${kind}Hint`));
  showText("decline", translate("cancel"));
  byId("done").hidden = kind === "point";
});
worker.onDisconnect.addListener(() => window.close());
// Neither button starts with the focus: an Enter meant for the page must not answer for the person.
onPress(byId("done"), () => worker.postMessage({ done: true }));
onPress(byId("decline"), () => worker.postMessage({ done: false }));

// The site comes from the browser, so the agent's message cannot misname where a password is about to go.
chrome.tabs.get(tabId).then(({ url }) => showText("site", siteOf(url)));
chrome.tabs.onReplaced.addListener((id, oldId) => {
  if (oldId === tabId) tabId = id;
});
chrome.tabs.onUpdated.addListener((id, _change, { url }) => id === tabId && showText("site", siteOf(url)));
