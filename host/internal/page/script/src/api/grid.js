export { claims, fill, lost, read, sheets } from "../grid/cells.js";
export { next } from "../grid/work.js";
