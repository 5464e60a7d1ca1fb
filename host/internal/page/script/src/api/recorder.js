export { begin, end } from "../routine/recorder.js";
