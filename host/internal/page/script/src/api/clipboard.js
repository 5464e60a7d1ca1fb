export { paste, pasteIntoEditor, takeCopy, tapSource, watchCopy } from "../input/clipboard.js";
