export { awaitChange, describe, search, showsFrame } from "../targets/search.js";
