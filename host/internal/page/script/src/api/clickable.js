export { markListening } from "../aria/clickable.js";
export { markDropAreas } from "../aria/draggable.js";
