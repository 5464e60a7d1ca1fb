// Showing a job once: the choice of a tab, and the steps that came of it.
import { byId, element, inputById, showList, showText, siteOf, translate } from "../dom.js";
import { confirmed, order } from "./host.js";
import { showSteps } from "./steps.js";
import { showUnused } from "./unused.js";

/** The suggestions that the fields last got, which must not undo what the person has written since. */
const suggested = new Map();

byId("end-recording").onclick = () => order("endRecording", { on: true });
byId("cancel-recording").onclick = () => order("endRecording");
byId("drop-draft").onclick = async () => {
  if (await confirmed(translate("discardQuestion"), translate("discard"))) await order("dropDraft");
};

/** @param {string} problem why the last recording gave no steps */
export async function showTabs(problem) {
  const open = await chrome.tabs.query({ url: ["http://*/*", "https://*/*"] });
  open.sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  const tabs = open.map(({ id, title = "", url }) => ({ tabId: id, title, site: siteOf(url) }));
  showText("recording-problem", problem);
  byId("no-tabs").hidden = tabs.length > 0;
  showList("tabs", tabs, ({ tabId, title, site }) => {
    const onclick = () => {
      location.hash = "new";
      suggested.clear();
      order("record", { tabId });
    };
    const parts = [
      element("span", { className: "grow clip" }, title),
      element("span", { className: "hint clip" }, site),
    ];
    return element(
      "li",
      {},
      element(
        "button",
        { type: "button", onclick },
        ...parts,
        element("b", { className: "live" }, translate("record")),
      ),
    );
  });
}

/**
 * @param {string} id
 * @param {string} value
 */
function suggest(id, value) {
  if (suggested.get(id) !== value) inputById(id).value = value;
  suggested.set(id, value);
}

/**
 * @param {import("./host.js").Draft} draft
 * @param {(name: string) => void} onSaved
 */
export function showDraft({ lines, fileName, columns, key, example, checks, unused }, onSaved) {
  const found = example.length > 0 ? translate("exampleRows", [example.join(", ")]) : translate("noExample");
  showText("draft-file-name", fileName || translate("dropFile"));
  showText("draft-example", fileName ? found : translate("draftFileHint"));
  showSteps("draft-steps", "", lines, columns);
  showUnused("draft-unused", "", unused);
  inputById("save-draft").disabled = Boolean(unused.undecided);
  showList("draft-checks", checks, (check) => new Option(check));
  showList("draft-key", ["", ...columns], (column) => new Option(column || translate("noKey"), column));
  suggest("draft-check", checks[0] ?? "");
  suggest("draft-key", key);
  suggest("draft-name", fileName.replace(/\.[^.]*$/, ""));
  byId("draft-form").onsubmit = async (event) => {
    event.preventDefault();
    const [name, check, chosenKey] = ["name", "check", "key"].map((part) => inputById(`draft-${part}`).value.trim());
    if (await order("saveDraft", { name, check, key: chosenKey })) onSaved(name.normalize());
  };
}
