export { aimKeys, bar, finish, open, readBack, route, spellNumber } from "../input/keyboard.js";
