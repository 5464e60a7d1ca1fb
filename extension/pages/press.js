// A button that moves between press and release is not clicked. An agent's calls keep changing the popup's lists,
// and a handover's window is laid out a few frames late when the debugger's bar comes or goes.

const SLIP_PX = 8;

/** @type {Set<() => void> | undefined} */
let held;

addEventListener("pointerdown", (event) => {
  // Another button may open a menu, which takes the release.
  if (event.button === 0) held ??= new Set();
});
// The click follows the release in the same task.
for (const type of ["pointerup", "pointercancel", "blur"]) addEventListener(type, () => setTimeout(release));

function release() {
  const draws = held ?? [];
  held = undefined;
  for (const draw of draws) draw();
}

/** @param {() => void} draw runs now, or once the mouse button is up */
export function whenNotPressed(draw) {
  if (held) held.add(draw);
  else draw();
}

/**
 * A click that counts even if the button has moved from under the mouse. Moving the mouse off it still calls it off.
 * @param {HTMLElement} button
 * @param {() => void} act
 */
export function onPress(button, act) {
  let from = { screenX: 0, screenY: 0 };
  button.onpointerdown = (event) => {
    from = event;
    button.setPointerCapture(event.pointerId);
  };
  button.onclick = ({ detail, screenX, screenY, clientX, clientY }) => {
    const byKey = detail === 0;
    const stayed = Math.hypot(screenX - from.screenX, screenY - from.screenY) < SLIP_PX;
    if (byKey || stayed || button.contains(document.elementFromPoint(clientX, clientY))) act();
  };
}
