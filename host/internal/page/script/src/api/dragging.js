export { begin, correction, dwell, end, lifted } from "../drag/dragging.js";
