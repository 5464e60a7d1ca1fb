// One routine: its steps, its schedule and its run.
import { byId, inputById, showText, translate } from "../dom.js";
import { ask, confirmed, order, showProblem } from "./host.js";
import { showRows } from "./rows.js";
import { showSteps } from "./steps.js";

const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";

let name = "";
let shownSchedule = "";

byId("try").onclick = () => order("run", { name, mode: "one" });
byId("run").onclick = () => order("run", { name, mode: "rest" });
byId("redo").onclick = () => order("run", { name, mode: "failed" });
byId("stop").onclick = () => order("stop", { name });
byId("seen").onclick = () => order("seen", { name });
byId("forget").onclick = () => order("file", { name });
byId("schedule-off").onclick = () => order("schedule", { name });
byId("report").onclick = () => downloadReport().catch(showProblem);
byId("delete").onclick = async () => {
  if (await confirmed(translate("deleteQuestion", name), translate("delete"))) await order("delete", { name });
};
byId("schedule-form").onsubmit = (event) => {
  event.preventDefault();
  const [every, at, path] = ["every", "at", "path"].map((id) => inputById(id).value);
  const hours = Number(every) || 0;
  order("schedule", { name, schedule: { every: hours ? "hours" : every, hours, at, path } });
};

async function downloadReport() {
  const bytes = Uint8Array.from(atob(await ask("report", { name })), (character) => character.charCodeAt(0));
  const url = URL.createObjectURL(new Blob([bytes], { type: XLSX }));
  await chrome.downloads.download({ url, filename: `${translate("reportName", name)}.xlsx` });
  URL.revokeObjectURL(url);
}

/** @param {import("./host.js").Chosen} routine */
export function showRoutine(routine) {
  name = routine.name;
  showText("name", name);
  showText("sites", routine.sites?.join(", ") ?? "");
  showText("routine-problem", routine.problem);
  showText("trouble-text", routine.trouble);
  byId("trouble").hidden = !routine.trouble;
  showSteps("steps", name, routine.lines ?? [], routine.columns ?? []);
  showSchedule(routine);
  byId("drop").hidden = !routine.needsFile && !routine.fileName;
  byId("forget").hidden = !routine.fileName;
  showText("file-name", routine.fileName || translate("dropFile"));
  showRunning(routine);
  showRows(routine);
}

/** @param {import("./host.js").Chosen} routine */
function showSchedule({ schedule, next }) {
  const time = new Date(next).toLocaleString(translate("language"), { dateStyle: "medium", timeStyle: "short" });
  showText("schedule-state", translate(schedule ? (next ? "nextRun" : "scheduleWaits") : "scheduleOff", [time]));
  byId("schedule-off").hidden = !schedule;
  const { every = "day", hours = 0, at = "09:00", path = "" } = schedule ?? {};
  const shown = JSON.stringify([name, every, hours, at, path]);
  if (shown === shownSchedule) return;
  shownSchedule = shown;
  inputById("every").value = hours ? String(hours) : every;
  inputById("at").value = at;
  inputById("path").value = path;
}

/** @param {import("./host.js").Chosen} routine */
function showRunning({ running, ending, trouble }) {
  const [from, to] = running ? ["controls", "stop"] : ["running", "counts"];
  const hadFocus = byId(from).contains(document.activeElement);
  byId("controls").hidden = Boolean(running);
  byId("running").hidden = !running;
  if (hadFocus) byId(to).focus();
  showText("ending", ending === trouble ? "" : ending);
  if (!running) return;
  const { settled, total, stopping, secondsLeft } = running;
  const [count, unit] = secondsLeft > 90 ? [Math.round(secondsLeft / 60), "minute"] : [secondsLeft, "second"];
  const span = new Intl.NumberFormat(translate("language"), { style: "unit", unit }).format(count);
  const left = stopping ? translate("stopping") : secondsLeft ? translate("timeLeft", span) : "";
  const numbers = [settled, total].map((number) => number.toLocaleString(translate("language")));
  showText("progress-text", total ? `${translate("settled", numbers)} ${left}` : translate("beginning"));
  if (total) byId("progress").setAttribute("value", String(settled / total));
  else byId("progress").removeAttribute("value");
}
