export { nextFrame, nextTask } from "../dom/clock.js";
