// The program is not on PATH. This form works in PowerShell too.
/** @type {Record<import("../worker/protocol.js").Reason, string>} */
export const CURES = {
  notInstalled: "./yandex-browser-mcp install",
  forbidden: `./yandex-browser-mcp install --extension-id ${chrome.runtime.id}`,
  exited: "./yandex-browser-mcp doctor",
  problem: "./yandex-browser-mcp doctor",
  updateHost: "./yandex-browser-mcp install",
  updateExtension: "",
};
