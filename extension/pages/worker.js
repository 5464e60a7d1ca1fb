/**
 * Keeps a page informed of the worker's state, and returns the function that sends the worker a request.
 * @param {(news: import("../worker/protocol.js").View | import("../worker/protocol.js").StartFailure) => void} onNews
 * @returns {(request: import("../worker/protocol.js").PopupRequest) => void}
 */
export function watchWorker(onNews) {
  /** @type {chrome.runtime.Port} */
  let port;
  const connect = () => {
    port = chrome.runtime.connect({ name: "popup" });
    port.onMessage.addListener(onNews);
    // Connecting again starts a worker that has stopped.
    port.onDisconnect.addListener(() => setTimeout(connect, 200));
  };
  connect();
  return (request) => port.postMessage(request);
}
