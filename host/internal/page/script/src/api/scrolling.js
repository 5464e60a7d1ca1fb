export { aim, finish, retell, reveal } from "../input/scrolling.js";
