export { disarm } from "../input/guard.js";
