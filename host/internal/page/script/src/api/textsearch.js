export { seek, watchAll } from "../snapshot/text-search.js";
