// Which element holds which frame. Only the DevTools protocol knows, so the host tells us.

/** @type {WeakMap<Element, string>} */
const ids = new WeakMap();
/** @type {Map<string, WeakRef<Element>>} */
const owners = new Map();

/**
 * @param {string} frameId
 * @param {Element} owner
 */
export function register(frameId, owner) {
  ids.set(owner, frameId);
  owners.set(frameId, new WeakRef(owner));
}

/**
 * The id of the frame in that element, or "".
 * @param {Element} owner
 */
export function frameIdOf(owner) {
  return ids.get(owner) ?? "";
}

/** @param {string} frameId */
export function ownerOf(frameId) {
  const owner = owners.get(frameId)?.deref();
  return owner?.isConnected ? owner : null;
}
