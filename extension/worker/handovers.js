const WIDTH = 400;
// The frame and the debugger's bar take about a hundred of these.
const HEIGHT = 420;
// After that, a window that is maximized is the person's doing.
const OPENING_MS = 5_000;

/** @typedef {{message: string, kind: string, window: Promise<number | undefined>}} Handover */

/** The windows that ask the person to do a step. Done is out of any page's reach there. */
export class Handovers {
  /** @type {Map<number, Handover>} */
  #byTab = new Map();
  #onEnded;
  #onChanged;

  /**
   * @param {(tabId: number, message: string, done: boolean) => void} onEnded
   * @param {() => void} onChanged
   */
  constructor(onEnded, onChanged) {
    this.#onEnded = onEnded;
    this.#onChanged = onChanged;
  }

  get recording() {
    return [...this.#byTab.values()].some(({ kind }) => kind === "record");
  }

  /**
   * @param {number} tabId
   * @param {string} message
   * @param {string} kind step, record or point
   */
  async show(tabId, message, kind = "step") {
    const handover = this.#byTab.get(tabId) ?? { message, kind, window: openWindow(tabId) };
    this.#byTab.set(tabId, handover);
    this.#onChanged();
    try {
      await handover.window;
    } catch (error) {
      if (this.#byTab.get(tabId) === handover) this.#byTab.delete(tabId);
      throw error;
    }
  }

  /** @param {number} tabId */
  async hide(tabId) {
    const handover = this.#byTab.get(tabId);
    this.#byTab.delete(tabId);
    this.#onChanged();
    // The person may have closed it already.
    await handover?.window.then((id) => (id === undefined ? undefined : chrome.windows.remove(id))).catch(() => {});
  }

  hideAll() {
    for (const tabId of this.#byTab.keys()) this.hide(tabId);
  }

  /**
   * Serves the page of a handover window.
   * @param {number} tabId
   * @param {chrome.runtime.Port} page
   */
  serve(tabId, page) {
    const handover = this.#byTab.get(tabId);
    if (!handover) return page.disconnect();
    page.onMessage.addListener(({ done }) => this.#end(tabId, handover, done === true));
    page.postMessage({ message: handover.message, kind: handover.kind });
  }

  /** The popup's Done, for a window that has gone behind the browser. It answers the latest recording. */
  finishRecording() {
    const latest = [...this.#byTab].findLast(([, { kind }]) => kind === "record");
    if (latest) this.#end(...latest, true);
  }

  /** @param {number} windowId */
  windowClosed(windowId) {
    for (const [tabId, handover] of this.#byTab) {
      handover.window.then((id) => id === windowId && this.#end(tabId, handover, false)).catch(() => {});
    }
  }

  /**
   * @param {number} tabId
   * @param {Handover} handover
   * @param {boolean} done
   */
  #end(tabId, handover, done) {
    if (this.#byTab.get(tabId) !== handover) return;
    this.hide(tabId);
    this.#onEnded(tabId, handover.message, done);
  }
}

/** @param {number} tabId */
async function openWindow(tabId) {
  const { windowId } = await chrome.tabs.get(tabId);
  const { left = 0, top = 0, width = WIDTH } = await chrome.windows.get(windowId);
  const size = { width: WIDTH, height: HEIGHT };
  /** @type {chrome.windows.CreateData} */
  const options = { url: `pages/handover.html?tab=${tabId}`, type: "popup", ...size };
  const corner = { left: left + Math.max(0, width - WIDTH - 24), top: top + 96 };
  // The browser refuses a place that is mostly off screen.
  const created = await chrome.windows.create({ ...options, ...corner }).catch(() => chrome.windows.create(options));
  if (created) keepSmall(created, { ...size, ...corner });
  return created?.id;
}

/**
 * A browser that was started maximized opens every window so, and may tell of that only a moment later.
 * @param {chrome.windows.Window} created
 * @param {chrome.windows.UpdateInfo} bounds
 */
function keepSmall(created, bounds) {
  /** @param {chrome.windows.Window} window */
  const restore = ({ id, state }) => {
    if (id === undefined || id !== created.id || state !== "maximized") return;
    // The window may be closed by now.
    chrome.windows.update(id, { state: "normal", ...bounds }).catch(() => {});
  };
  restore(created);
  chrome.windows.onBoundsChanged.addListener(restore);
  setTimeout(() => chrome.windows.onBoundsChanged.removeListener(restore), OPENING_MS);
}
