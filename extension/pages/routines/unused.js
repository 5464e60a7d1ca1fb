// The columns of a file that no step uses, and the person's word on them.
import { element, showList, translate } from "../dom.js";
import { order } from "./host.js";

/**
 * @param {string} id the box's
 * @param {string} name a routine's, or "" for the job that has just been recorded
 * @param {import("./host.js").Unused} unused
 */
export function showUnused(id, name, { undecided, unneeded }) {
  const groups = [
    { name, columns: undecided ?? [], decided: false },
    { name, columns: unneeded ?? [], decided: true },
  ].filter(({ columns }) => columns.length > 0);
  showList(id, groups, groupItem);
}

/** @param {{name: string, columns: string[], decided: boolean}} group */
function groupItem({ name, columns, decided }) {
  const listed = columns.map((column) => `«${column}»`).join(", ");
  const button = element(
    "button",
    { type: "button", onclick: () => order("unneeded", { name, columns, on: !decided }) },
    translate(decided ? "decideAgain" : columns.length > 1 ? "columnsUnneeded" : "columnUnneeded"),
  );
  if (decided) {
    const words = element("span", { className: "hint" }, translate("unneededColumns", [listed]));
    return element("p", { className: "row" }, words, button);
  }
  return element(
    "div",
    { className: "banner", role: "alert" },
    element("b", {}, translate("unusedColumns", [listed])),
    element("p", {}, translate("unusedAdvice")),
    button,
  );
}
