export { next, pause, start } from "../content/read.js";
