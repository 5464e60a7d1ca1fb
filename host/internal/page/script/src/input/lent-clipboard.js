// A clipboard that stands in for the person's while we paste into a page or copy from it.

/** The host runs this function in the page's own world, where the page asks for the clipboard. */
export function lendingSource() {
  return String(lend);
}

/** It can use nothing of this module. */
function lend() {
  /** @type {(() => void)[]} */
  const undo = [];
  let held = "";
  let written = Promise.withResolvers();
  let expiry = 0;

  /** @type {(owner: object, name: string, value: Function) => void} */
  const replace = (owner, name, value) => {
    const own = Object.getOwnPropertyDescriptor(owner, name);
    Object.defineProperty(owner, name, { value, configurable: true, writable: true });
    undo.push(() => (own ? Object.defineProperty(owner, name, own) : Reflect.deleteProperty(owner, name)));
  };

  const copySelection = () => {
    const clipboardData = new DataTransfer();
    const event = new ClipboardEvent("copy", { clipboardData, bubbles: true, cancelable: true, composed: true });
    const focused = document.activeElement ?? document.body;
    const selection = getSelection();
    if (!focused.dispatchEvent(event) && clipboardData.types.length > 0) {
      return { text: clipboardData.getData("text/plain"), html: clipboardData.getData("text/html") };
    }
    if (focused instanceof HTMLTextAreaElement) return { text: focused.value, html: "" };
    const around = selection?.rangeCount ? selection.getRangeAt(0).commonAncestorContainer : null;
    const box = around instanceof Element ? around : around?.parentElement;
    return { text: String(selection), html: (box?.closest("table") ?? box)?.outerHTML ?? "" };
  };

  const install = () => {
    const { execCommand } = document;
    replace(document, "execCommand", (/** @type {Parameters<typeof execCommand>} */ ...args) => {
      if (!/^(copy|cut)$/i.test(args[0])) return execCommand.apply(document, args);
      written.resolve(copySelection());
      return true;
    });
    const { clipboard } = navigator;
    if (!clipboard) return;
    replace(clipboard, "readText", async () => held);
    replace(clipboard, "read", async () => [
      new ClipboardItem({ "text/plain": new Blob([held], { type: "text/plain" }) }),
    ]);
    replace(clipboard, "writeText", async (/** @type {string} */ text) =>
      written.resolve({ text: String(text), html: "" }),
    );
    replace(clipboard, "write", async (/** @type {ClipboardItem[]} */ [item]) => {
      const part = async (/** @type {string} */ type) =>
        item.types.includes(type) ? (await item.getType(type)).text() : "";
      written.resolve({ text: await part("text/plain"), html: await part("text/html") });
    });
  };

  const end = () => {
    clearTimeout(expiry);
    for (const step of undo.splice(0)) step();
  };

  return {
    /** @param {string} text */
    hold(text) {
      end();
      install();
      [held, written] = [text, Promise.withResolvers()];
      // If the host dies meanwhile, the person must get their clipboard back.
      expiry = window.setTimeout(end, 10_000);
    },
    /** @param {number} ms how long a write may still take */
    taken: (ms) => Promise.race([written.promise, new Promise((resolve) => setTimeout(resolve, ms, null))]),
    end,
  };
}
