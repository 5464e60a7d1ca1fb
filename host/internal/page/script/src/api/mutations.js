export { nextChange, stop } from "../track/mutations.js";
