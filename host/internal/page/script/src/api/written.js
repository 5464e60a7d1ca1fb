export { writeDown } from "../targets/written.js";
