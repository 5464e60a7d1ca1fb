/**
 * Tells the extension's own pages from its content scripts, which share its id and which an agent can reach.
 * @param {chrome.runtime.MessageSender | undefined} sender
 * @param {string} extensionId
 */
export function isOwnSender(sender, extensionId) {
  return sender?.id === extensionId && sender.origin === `chrome-extension://${extensionId}`;
}

/** Keeps the set of tabs that show one of the extension's pages, so that a call can be refused without waiting. */
export function watchOwnTabs() {
  /** @type {Set<number | undefined>} */
  const tabIds = new Set();
  const root = chrome.runtime.getURL("");
  /** @param {chrome.tabs.Tab} tab */
  const note = ({ id, url, pendingUrl }) => {
    if (url?.startsWith(root) || pendingUrl?.startsWith(root)) tabIds.add(id);
    else tabIds.delete(id);
  };
  chrome.tabs.onCreated.addListener(note);
  chrome.tabs.onUpdated.addListener((_id, _change, tab) => note(tab));
  chrome.tabs.onRemoved.addListener((id) => tabIds.delete(id));
  chrome.tabs.query({ url: `${root}*` }).then((tabs) => tabs.forEach(note));
  return tabIds;
}
