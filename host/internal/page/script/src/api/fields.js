export { commit, listOpened, plan, read, review, set, start } from "../form/fields.js";
export { nextStep } from "../widgets/steps.js";
