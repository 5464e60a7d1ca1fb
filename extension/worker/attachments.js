// Yandex Browser is reported to leave some debugger calls unanswered.
const DETACH_DEADLINE_MS = 1_000;

/**
 * Sees that no attachment is left behind. The browser refuses even a detach while a tab shows a certificate
 * warning or another extension's frame, and its "is debugging" bar would then stay for good.
 */
export class Attachments {
  /** @type {Set<number>} */
  #unwanted = new Set();

  /**
   * @param {number} tabId
   * @param {string} version
   */
  async attach(tabId, version) {
    const attached = chrome.debugger.attach({ tabId }, version);
    const wasUnwanted = this.#unwanted.delete(tabId);
    await attached.catch((error) => {
      if (wasUnwanted) this.#unwanted.add(tabId);
      throw error;
    });
  }

  /** @param {number} tabId */
  async detach(tabId) {
    this.#unwanted.add(tabId);
    try {
      await chrome.debugger.detach({ tabId });
      this.#unwanted.delete(tabId);
    } catch (error) {
      if (!/Cannot (access|attach)/.test(String(error))) this.#unwanted.delete(tabId);
      throw error;
    }
  }

  /** Tries again where a detach was refused. */
  async retryDetaches() {
    await Promise.allSettled([...this.#unwanted].map((tabId) => this.detach(tabId)));
  }

  /** Attachments outlive the worker, so the browser is asked which there are. */
  async detachAll() {
    const detached = chrome.debugger.getTargets().then((targets) =>
      // This fails, harmlessly, on a tab that some other debugger holds.
      Promise.allSettled(targets.map(({ attached, tabId }) => attached && tabId && this.detach(tabId))),
    );
    await Promise.race([detached.catch(() => {}), new Promise((resolve) => setTimeout(resolve, DETACH_DEADLINE_MS))]);
  }
}
