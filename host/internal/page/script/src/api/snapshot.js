export { changes, delivered, forget, takeBaseline } from "../snapshot/client-baselines.js";
export { next, start } from "../snapshot/snapshot.js";
