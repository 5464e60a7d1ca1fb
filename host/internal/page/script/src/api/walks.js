export { start } from "../walks/start.js";
