export { addPiece, clear, drop, endFile, give, route } from "../input/files.js";
