// What agents and routines have changed.
import { byId, element, inputById, showList, translate } from "../dom.js";
import { ask, confirmed, order, showProblem } from "./host.js";

const PAGE = 200;

let offset = 0;
let latestSearch = 0;

byId("query").oninput = () => {
  offset = 0;
  showHistory();
};
byId("more-history").onclick = () => {
  offset += PAGE;
  showHistory();
};
byId("history-on").onchange = () => order("turnHistory", { on: inputById("history-on").checked });
byId("clear-history").onclick = async () => {
  if (await confirmed(translate("clearQuestion"), translate("clear"))) await order("clearHistory");
};

export async function showHistory() {
  const turn = ++latestSearch;
  /** @type {{on: boolean, more: boolean, lines: {at: number, who: string, site: string, what: string}[]} | undefined} */
  const found = await ask("history", { query: inputById("query").value, offset }).catch(showProblem);
  if (!found || turn !== latestSearch) return;
  inputById("history-on").checked = found.on;
  byId("more-history").hidden = !found.more;
  byId("no-history").hidden = found.lines.length > 0;
  showList("history", found.lines, ({ at, who, site, what }) => {
    const time = new Date(at).toLocaleString(translate("language"), { dateStyle: "short", timeStyle: "medium" });
    const cells = [time, who, site].map((text) => element("td", { className: "short" }, text));
    return element("tr", {}, ...cells, element("td", { className: "words" }, what));
  });
}
