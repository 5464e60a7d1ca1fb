/** @typedef {{brand: string, version: string}} Brand */

// Every one of these also calls itself Chrome or Chromium, so those two come last.
const KINDS = [
  { kind: "yandex", token: /YaBrowser\/([\d.]+)/, brand: "YaBrowser" },
  { kind: "edge", token: /Edg\/([\d.]+)/, brand: "Microsoft Edge" },
  { kind: "opera", token: /OPR\/([\d.]+)/, brand: "Opera" },
  { kind: "vivaldi", token: /Vivaldi\/([\d.]+)/, brand: "Vivaldi" },
  { kind: "brave", brand: "Brave" },
  { kind: "chrome", brand: "Google Chrome" },
  { kind: "chromium", token: /Chrome\/([\d.]+)/, brand: "Chromium" },
];

/**
 * @param {string} userAgent
 * @param {Brand[]} brands
 * @returns {{kind: string, version: string}}
 */
export function identify(userAgent, brands) {
  for (const { kind, token, brand } of KINDS) {
    const version = brands.find((entry) => entry.brand === brand)?.version ?? token?.exec(userAgent)?.[1];
    if (version) return { kind, version };
  }
  return { kind: "chromium", version: "" };
}

/** Names the browser that the extension runs in. */
export async function thisBrowser() {
  /** @type {Navigator & {userAgentData?: {getHighEntropyValues(hints: string[]): Promise<{fullVersionList?: Brand[]}>}}} */
  const { userAgent, userAgentData } = navigator;
  const hints = await userAgentData?.getHighEntropyValues(["fullVersionList"]).catch(() => undefined);
  return identify(userAgent, hints?.fullVersionList ?? []);
}
