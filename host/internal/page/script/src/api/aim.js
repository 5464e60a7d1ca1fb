export { aim, atPoint, focusedFrame, fromScreenshot, hoverHost, throughFrame } from "../input/aim.js";
