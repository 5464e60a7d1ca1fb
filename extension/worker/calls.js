const RELAYED = [
  "debugger.sendCommand",
  "downloads.search",
  "tabs.create",
  "tabs.get",
  "tabs.goBack",
  "tabs.goForward",
  "tabs.query",
  "tabs.reload",
  "tabs.remove",
  "tabs.update",
  "windows.create",
  "windows.get",
  "windows.getAll",
  "windows.update",
];

/**
 * Returns the function that runs the host's calls: those of docs/PROTOCOL.md and no others.
 * @param {Pick<import("./handovers.js").Handovers, "show" | "hide">} handovers
 * @param {Pick<import("./attachments.js").Attachments, "attach" | "detach">} attachments
 * @param {(tabId: number) => boolean} isOwnPage
 * @param {Record<string, (...args: any[]) => unknown>} more the calls that need the worker's own state
 * @returns {(name: string, args: any[]) => unknown}
 */
export function relay(handovers, attachments, isOwnPage, more = {}) {
  /** @type {[string, (...args: any[]) => unknown][]} */
  const composed = [
    ["debugger.attach", ({ tabId }, version) => attachments.attach(tabId, version)],
    ["debugger.detach", ({ tabId }) => attachments.detach(tabId)],
    ["debugger.sendCommands", sendCommands],
    ["world.create", (tabId) => inEveryFrame(tabId, () => {})],
    ["focus.blur", (tabId) => inEveryFrame(tabId, blurFocused)],
    ["handover.show", (tabId, message, kind) => handovers.show(tabId, message, kind)],
    ["handover.hide", (tabId) => handovers.hide(tabId)],
    ...Object.entries(more),
  ];
  const calls = new Map(composed);
  for (const name of RELAYED) {
    const [api = "", method = ""] = name.split(".");
    calls.set(name, (...args) => Reflect.get(chrome, api)[method](...args));
  }

  return (name, args) => {
    const call = calls.get(name);
    if (!call) throw new Error(`The extension has no call ${name}: update the extension.`);
    // The browser lets an extension debug its own pages, where an agent could press Resume or Done.
    if (name.startsWith("debugger.") && name !== "debugger.detach" && isOwnPage(args[0]?.tabId)) {
      throw new Error("Cannot access the extension's own pages.");
    }
    return call(...args);
  };
}

/**
 * @param {chrome.debugger.DebuggerSession} target
 * @param {{method: string, params?: Record<string, unknown>}[]} commands
 */
async function sendCommands(target, commands) {
  await Promise.all(commands.map(({ method, params }) => chrome.debugger.sendCommand(target, method, params)));
}

/**
 * @param {number} tabId
 * @param {() => void} func
 */
async function inEveryFrame(tabId, func) {
  await chrome.scripting.executeScript({ target: { tabId, allFrames: true }, injectImmediately: true, func });
}

function blurFocused() {
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}
