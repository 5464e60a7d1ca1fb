// A job's steps as sentences, each of which can be removed or given another column.
import { byId, element, showList, translate } from "../dom.js";
import { confirmed, order } from "./host.js";

/**
 * @param {string} id the list's
 * @param {string} name a routine's, or "" for the job that has just been recorded
 * @param {import("./host.js").Line[]} lines
 * @param {string[]} columns
 */
export function showSteps(id, name, lines, columns) {
  // The fields of one step share its number, which stands by the first.
  const items = lines.map((line, index) => {
    const numbered = line.step > 0 && lines.findIndex(({ step }) => step === line.step) === index;
    return { line, index, name, columns, numbered };
  });
  const focused = [...byId(id).querySelectorAll("select,button")].indexOf(
    /** @type {Element} */ (document.activeElement),
  );
  showList(id, items, stepItem);
  const controls = /** @type {HTMLElement[]} */ ([...byId(id).querySelectorAll("select,button")]);
  if (focused >= 0) controls[Math.min(focused, controls.length - 1)]?.focus();
}

/** @param {{line: import("./host.js").Line, index: number, name: string, columns: string[], numbered: boolean}} item */
function stepItem({ line, index, name, columns, numbered }) {
  const remove = async () => {
    if (!name || (await confirmed(translate("removeStepQuestion", line.text), translate("delete")))) {
      await order("edit", { name, line: index, remove: true });
    }
  };
  const choice = line.enters ? [columnChoice(line, columns, name, index)] : [];
  const row = element(
    "div",
    { className: "row" },
    element("span", { className: "grow" }, line.text, element("span", { className: "hint" }, line.remark)),
    ...choice,
    element(
      "button",
      { type: "button", ariaLabel: translate("remove", line.text), onclick: remove, hidden: line.fixed },
      "×",
    ),
  );
  return element("li", { className: line.gap ? "gap" : "", ...(numbered && { value: line.step }) }, row);
}

/**
 * @param {import("./host.js").Line} line
 * @param {string[]} columns
 * @param {string} name
 * @param {number} index
 */
function columnChoice(line, columns, name, index) {
  const choice = document.createElement("select");
  choice.ariaLabel = line.text;
  // A saved step that has a column has no value of its own any more.
  if (!name || !line.column) choice.append(new Option(translate("always", [line.value]), ""));
  choice.append(...columns.map((column) => new Option(translate("fromColumn", [column]), column)));
  choice.value = line.column;
  choice.onchange = () => order("edit", { name, line: index, column: choice.value });
  return choice;
}
