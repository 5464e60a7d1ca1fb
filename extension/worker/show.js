/**
 * Brings one of the extension's pages to the front, or opens it.
 * @param {"routines" | "welcome"} name
 * @param {string} place its fragment, if it is to show another pane
 */
export async function showPage(name, place = "") {
  const root = chrome.runtime.getURL(`pages/${name}.html`);
  const url = place ? `${root}#${place}` : undefined;
  const [open] = await chrome.tabs.query({ url: `${root}*` });
  const tab = await (open?.id
    ? chrome.tabs.update(open.id, { active: true, url })
    : chrome.tabs.create({ url: url ?? root }));
  if (tab) await chrome.windows.update(tab.windowId, { focused: true });
}
