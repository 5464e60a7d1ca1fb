export { register } from "../dom/frames.js";
