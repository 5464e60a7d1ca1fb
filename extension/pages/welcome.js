// The first-run page: what is done with the person's data, their answer, and what to do next.
import { showPage } from "../worker/show.js";
import { CURES } from "./cures.js";
import { byId, inputById, localize, showText, translate } from "./dom.js";
import { watchWorker } from "./worker.js";

localize();
const tell = watchWorker((news) => ("startFailure" in news ? showStartFailure() : show(news)));

byId("agree").onclick = (event) => answer(event, true);
byId("decline").onclick = (event) => answer(event, false);
byId("withdraw").onclick = (event) => answer(event, false);
byId("record").onclick = () => showPage("routines", "new");

/**
 * @param {MouseEvent} click
 * @param {boolean} agreed
 */
function answer(click, agreed) {
  // The opposite button takes this one's place, where a double click would undo the answer.
  if (click.detail > 1) return;
  tell({ type: "consent", agreed });
  byId("standing").focus();
}

/** @param {import("../worker/protocol.js").View} view */
function show({ consent: { given, answered }, link }) {
  const standing = given
    ? answered
      ? "consentGiven"
      : "consentPresumed"
    : answered
      ? "consentRefused"
      : "consentAsked";
  byId("choice").hidden = false;
  showText("standing", translate(standing));
  byId("agree").hidden = given;
  byId("decline").hidden = given || answered;
  byId("withdraw").hidden = !given;

  const down = given && link.state === "disconnected" ? link.reason : undefined;
  showNotice(down, down ? CURES[down] : "");
  byId("ways").hidden = !given;
  inputById("record").disabled = link.state !== "connected";
}

function showStartFailure() {
  byId("choice").hidden = byId("ways").hidden = true;
  showNotice("startFailed", "");
}

/**
 * @param {string | undefined} reason
 * @param {string} command
 */
function showNotice(reason, command) {
  byId("notice").hidden = !reason;
  byId("get-program").hidden = reason !== "notInstalled";
  showText("reason", reason ? translate(reason) : "");
  showText("command", command);
}
