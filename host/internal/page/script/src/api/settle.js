export { awaitFrame, begin, end, settle, sumUp } from "../input/settle.js";
