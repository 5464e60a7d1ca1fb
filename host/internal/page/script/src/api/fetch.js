export { holdsFrame, load, part } from "../content/fetch.js";
