export { plan, read, review, set, start } from "../widgets/fields.js";
export { nextStep } from "../widgets/steps.js";
