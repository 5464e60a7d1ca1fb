export { bar, commit, finish, open, readBack, route, spellNumber } from "../input/keyboard.js";
