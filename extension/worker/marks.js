/** @typedef {"driven" | "recorded"} Mark is also the name of its message */

/** @type {Record<Mark, "green" | "red">} */
const COLORS = { driven: "green", recorded: "red" };

/**
 * Marks tabs in the tab strip, where the site cannot see it, by a group of their own.
 * A tab that is pinned or in one of the person's groups is left as they arranged it.
 */
export class Marks {
  /** @type {Map<number, Mark>} */
  #wanted = new Map();
  #shown = "never";
  #work = Promise.resolve();

  /**
   * @param {number[]} tabIds those that the host holds
   * @param {boolean} recording
   */
  show(tabIds, recording) {
    const shown = JSON.stringify([tabIds, recording]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    this.#wanted = new Map(tabIds.map((id) => [id, recording ? "recorded" : "driven"]));
    // A browser may have no groups, and refuses to change one while a tab is being dragged.
    this.#work = this.#work
      .then(() => this.#arrange())
      .catch(() => {
        this.#shown = "";
      });
  }

  async #arrange() {
    const titles = new Map(Object.keys(COLORS).map((mark) => [chrome.i18n.getMessage(mark), mark]));
    const groups = new Map((await chrome.tabGroups.query({})).map(({ id, title = "" }) => [id, titles.get(title)]));
    for (const { id, groupId, pinned, windowId } of await chrome.tabs.query({ windowType: "normal" })) {
      const [has, wanted] = [groups.get(groupId), this.#wanted.get(id ?? 0)];
      if (id === undefined || has === wanted) continue;
      if (has) await chrome.tabs.ungroup(id);
      if (!wanted || pinned || (!has && groups.has(groupId))) continue;
      const group = await chrome.tabs.group({ tabIds: id, createProperties: { windowId } });
      await chrome.tabGroups.update(group, { title: chrome.i18n.getMessage(wanted), color: COLORS[wanted] });
    }
  }
}
