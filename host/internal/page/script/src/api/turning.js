export { areTwins, control, placeOfControl, placeOfRows, rows } from "../content/turning.js";
