export { awaitChange, describe, search, showsFrame } from "../targets/search.js";
export { seek } from "../targets/seek.js";
