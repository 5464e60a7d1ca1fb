export { start } from "../snapshot/special-walks.js";
