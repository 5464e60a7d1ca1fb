export { asksPassword, lookFor, markOld } from "../snapshot/anew.js";
