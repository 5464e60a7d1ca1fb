/**
 * Content scripts may write to storage by default, and an agent can run code in that world.
 * @param {chrome.storage.StorageArea} storage
 * @param {() => void} overrule stores the worker's own values again
 */
export async function keepOthersOut(storage, overrule) {
  try {
    await storage.setAccessLevel({ accessLevel: "TRUSTED_CONTEXTS" });
  } catch {
    // Before Chromium 140 the local area has no such method.
    storage.onChanged.addListener(overrule);
  }
}
