export {
  fromFrame,
  labelsFromFrame,
  markers,
  putBack,
  rememberAroundFrame,
  reveal,
  settledFromFrame,
  view,
} from "../input/screenshot.js";
