// The messages of docs/PROTOCOL.md, and those between the worker and the extension's own pages.

export const PROTOCOL = 1;

/**
 * @typedef {{type: "chunk", text: string, last: boolean}} Chunk
 * @typedef {{type: "welcome", protocol: number, version: string, problem?: string, mutedEvents?: string[] | null}} Welcome
 * @typedef {{type: "call", id?: number, name: string, args?: unknown[] | null}} Call
 * @typedef {{type: "activity"} & Partial<Activity>} ActivityMessage
 * @typedef {Welcome | Call | ActivityMessage} HostMessage
 */

/**
 * @typedef {object} Activity
 * @property {boolean} working
 * @property {string[]} clients
 * @property {number[]} tabs
 * @property {{text: string, site?: string, at: number}[]} actions
 * @property {string[]} badSites
 * @property {{name: string, done: number, total: number} | null} routine
 * @property {string[]} troubled the routines whose scheduled run did not finish
 */

/**
 * @typedef {"notInstalled" | "forbidden" | "exited" | "updateExtension" | "updateHost" | "problem"} Reason
 * @typedef {{state: "connecting"}
 *   | {state: "connected", version: string}
 *   | {state: "disconnected", reason: Reason, detail: string}} Link
 */

/**
 * What the popup and the badge show.
 * @typedef {object} View
 * @property {Link} link
 * @property {Activity} activity
 * @property {import("./settings.js").Settings} settings
 * @property {boolean} settingsFromNewerVersion
 * @property {{given: boolean, answered: boolean}} consent
 * @property {boolean} recording
 */

/** @typedef {{startFailure: string}} StartFailure is sent to the popup in place of a view */

/**
 * @typedef {{type: "reconnect"}
 *   | {type: "finishRecording"}
 *   | {type: "consent", agreed: boolean}
 *   | {type: "change", changes: Partial<import("./settings.js").Settings>}} PopupRequest
 */
