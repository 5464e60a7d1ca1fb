/**
 * Passes the browser's events on to the host.
 * @param {import("./connection.js").Connection} connection
 * @param {() => boolean} mayTell
 */
export function forwardEvents(connection, mayTell) {
  /** @param {object} event */
  const send = (event) => mayTell() && connection.send(event);
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
    if (!connection.mutedEvents.has(method)) send({ type: "cdp", tabId, sessionId, method, params });
  });
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => send({ type: "detached", tabId, reason }));
  chrome.tabs.onActivated.addListener(({ tabId, windowId }) =>
    send({ type: "tabActivated", tabId, tab: { windowId } }),
  );
  chrome.tabs.onRemoved.addListener((tabId) => send({ type: "tabRemoved", tabId }));
  chrome.tabs.onReplaced.addListener((tabId, oldTabId) => send({ type: "tabReplaced", tabId, oldTabId }));
  chrome.tabs.onUpdated.addListener((tabId, { status, url }, tab) => {
    if (!status && !url) return;
    send({ type: "tabUpdated", tabId, tab: { status: tab.status, url: tab.url, title: tab.title } });
  });
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId, url }) =>
    send({ type: "tabOpened", tabId, sourceTabId, url }),
  );
  chrome.downloads.onCreated.addListener(() => send({ type: "downloadChanged" }));
  chrome.downloads.onChanged.addListener(() => send({ type: "downloadChanged" }));
}
