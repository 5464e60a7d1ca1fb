/** Passes the requests of the page of routines on to the host, and its answers back. */
export class Office {
  /** @type {Map<number, {page: chrome.runtime.Port, id: number}>} */
  #asked = new Map();
  #lastId = 0;
  #send;

  /** @param {(message: object) => void} send */
  constructor(send) {
    this.#send = send;
  }

  /** @param {chrome.runtime.Port} page */
  serve(page) {
    page.onMessage.addListener(({ id, method, params }) => {
      this.#asked.set(++this.#lastId, { page, id });
      this.#send({ type: "page", id: this.#lastId, method, params });
    });
  }

  /**
   * @param {number} number
   * @param {unknown} result
   * @param {string} problem
   */
  answer(number, result, problem) {
    const asked = this.#asked.get(number);
    this.#asked.delete(number);
    try {
      asked?.page.postMessage({ id: asked.id, result, problem });
    } catch {
      // The page has been closed.
    }
  }

  /** Ends the requests that a host which is gone will not answer. */
  abandon() {
    for (const number of this.#asked.keys()) this.answer(number, null, chrome.i18n.getMessage("disconnected"));
  }
}

/**
 * @param {string} routine its name, to which a click leads
 * @param {string} title
 * @param {string} message
 */
export function notify(routine, title, message) {
  const iconUrl = chrome.runtime.getURL("icons/128.png");
  return chrome.notifications.create(routine, { type: "basic", iconUrl, title, message, requireInteraction: true });
}
