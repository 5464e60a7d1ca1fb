export { paste, pasteIntoEditor, takeCopy, tapSource, watchCopy } from "../input/clipboard.js";
export { lendingSource } from "../input/lent-clipboard.js";
