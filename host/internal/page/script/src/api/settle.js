export { begin, end, settle, sumUp } from "../input/settle.js";
