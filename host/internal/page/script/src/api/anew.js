export { lookFor, markOld } from "../routine/anew.js";
export { watchErrors } from "../routine/sightings.js";
