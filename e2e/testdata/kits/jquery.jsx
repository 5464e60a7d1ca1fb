// What the two jQuery forms share. Their plugins look for the library in the window.
import $ from "jquery";

window.jQuery = $;

/** Draws lines of a caption and a control, and makes window.state the answer of a function. */
export function draw(lines, read) {
  const line = ([caption, html]) => `<p><label style="display:inline-block;width:160px">${caption}</label>${html}</p>`;
  $("#root").html(Object.entries(lines).map(line).join(""));
  Object.defineProperty(window, "state", { get: read });
}

export const options = (labels) => labels.map((label) => `<option>${label}</option>`).join("");
export { $ };
