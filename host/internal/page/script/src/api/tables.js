export { join, undrawn } from "../grid/outline.js";
