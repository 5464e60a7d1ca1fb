export { asksPassword, loadedAt, shownIn } from "../routine/shown.js";
