/**
 * Passes the browser's events on to the host.
 * @param {import("./connection.js").Connection} connection
 */
export function forwardEvents(connection) {
  chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
    if (!connection.mutedEvents.has(method)) connection.send({ type: "cdp", tabId, sessionId, method, params });
  });
  chrome.debugger.onDetach.addListener(({ tabId }, reason) => connection.send({ type: "detached", tabId, reason }));
  chrome.tabs.onActivated.addListener(({ tabId, windowId }) =>
    connection.send({ type: "tabActivated", tabId, tab: { windowId } }),
  );
  chrome.tabs.onRemoved.addListener((tabId) => connection.send({ type: "tabRemoved", tabId }));
  chrome.tabs.onReplaced.addListener((tabId, oldTabId) => connection.send({ type: "tabReplaced", tabId, oldTabId }));
  chrome.tabs.onUpdated.addListener((tabId, { status, url }, tab) => {
    if (!status && !url) return;
    connection.send({ type: "tabUpdated", tabId, tab: { status: tab.status, url: tab.url, title: tab.title } });
  });
  chrome.webNavigation.onCreatedNavigationTarget.addListener(({ tabId, sourceTabId, url }) =>
    connection.send({ type: "tabOpened", tabId, sourceTabId, url }),
  );
  chrome.downloads.onCreated.addListener(() => connection.send({ type: "downloadChanged" }));
  chrome.downloads.onChanged.addListener(() => connection.send({ type: "downloadChanged" }));
}
