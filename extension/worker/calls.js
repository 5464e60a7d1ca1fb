const RELAYED = [
  "debugger.attach",
  "debugger.detach",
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
 * @param {(tabId: number) => boolean} isOwnPage
 * @returns {(name: string, args: any[]) => unknown}
 */
export function relay(handovers, isOwnPage) {
  /** @type {[string, (...args: any[]) => unknown][]} */
  const composed = [
    ["debugger.sendCommands", sendCommands],
    ["world.create", (tabId) => inEveryFrame(tabId, () => {})],
    ["focus.blur", (tabId) => inEveryFrame(tabId, blurFocused)],
    ["handover.show", (tabId, message) => handovers.show(tabId, message)],
    ["handover.hide", (tabId) => handovers.hide(tabId)],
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

// Yandex Browser is reported to leave some debugger calls unanswered.
const DETACH_DEADLINE_MS = 1_000;

/** Detaches from every tab. Attachments outlive the worker, so the browser is asked which there are. */
export async function detachAll() {
  const detach = async () => {
    const targets = await chrome.debugger.getTargets();
    // This fails, harmlessly, on a tab that some other debugger holds.
    await Promise.allSettled(
      targets.map(({ attached, tabId }) => attached && tabId && chrome.debugger.detach({ tabId })),
    );
  };
  await Promise.race([detach().catch(() => {}), new Promise((resolve) => setTimeout(resolve, DETACH_DEADLINE_MS))]);
}
