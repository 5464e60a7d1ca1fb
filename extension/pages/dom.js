// Titles, names and messages come from pages and agents, so nothing here parses markup.

export const translate = chrome.i18n.getMessage;

/** Fills in each element that names a message. */
export function localize() {
  document.documentElement.lang = translate("language");
  for (const node of document.querySelectorAll("[data-message]")) {
    node.textContent = translate(node.getAttribute("data-message") ?? "");
  }
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/**
 * Shows an element with this text, or hides it if there is none.
 * @param {string} id
 * @param {string} text
 */
export function showText(id, text) {
  const node = byId(id);
  // A screen reader announces a live region again on each write.
  if (node.textContent !== text) node.textContent = text;
  node.hidden = !text;
}

/** @type {Map<string, string>} */
const shownLists = new Map();

/**
 * Rebuilds a list only when its items differ, since rebuilding takes the keyboard focus away.
 * @template Item
 * @param {string} id
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} row
 */
export function showList(id, items, row) {
  const shown = JSON.stringify(items);
  if (shownLists.get(id) === shown) return;
  shownLists.set(id, shown);
  byId(id).replaceChildren(...items.map(row));
}

/** @param {string | undefined} url */
export function siteOf(url = "") {
  try {
    return new URL(url).host;
  } catch {
    return "";
  }
}
