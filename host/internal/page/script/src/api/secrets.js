export { passwordValues } from "../dom/secrets.js";
