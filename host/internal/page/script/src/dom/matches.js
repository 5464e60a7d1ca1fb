// Keeps the elements that match a selector up to date from mutations, since searching a long table takes milliseconds.

const MOST_RECORDS = 300;
// The page is not left with an observer once the agent has gone.
const KEPT_MS = 10_000;

/** @type {Map<string, Element[]>} */
const known = new Map();
const observer = new MutationObserver(update);
let observing = false;

/**
 * querySelectorAll, for a selector that asks only about an element's own tag and attributes.
 * @param {Document | ShadowRoot} root
 * @param {string} selector
 * @returns {readonly Element[]}
 */
export function matching(root, selector) {
  if (root !== document) return [...root.querySelectorAll(selector)];
  update(observer.takeRecords());
  if (!observing) {
    observing = true;
    observer.observe(document, { subtree: true, childList: true, attributes: true });
    setTimeout(forget, KEPT_MS);
  }
  const elements = known.get(selector) ?? [...document.querySelectorAll(selector)];
  known.set(selector, elements);
  return elements;
}

function forget() {
  known.clear();
  observer.disconnect();
  observing = false;
}

/** @param {MutationRecord[]} records */
function update(records) {
  if (records.length === 0) return;
  const restyled = new Set(records.filter(({ type }) => type === "attributes").map(({ target }) => target));
  const moved = records.flatMap(({ addedNodes, removedNodes }) => [...addedNodes, ...removedNodes]);
  if (restyled.size + moved.length > MOST_RECORDS) known.clear();
  // A form's fields can hide its own methods.
  const { matches, querySelector } = Element.prototype;
  for (const [selector, elements] of known) {
    const fits = (/** @type {Node} */ node) => node instanceof Element && matches.call(node, selector);
    const holds = (/** @type {Node} */ node) => node instanceof Element && querySelector.call(node, selector) !== null;
    const outdated =
      moved.some((node) => fits(node) || holds(node)) ||
      [...restyled].some((node) => fits(node) !== elements.includes(/** @type {Element} */ (node))) ||
      elements.some((element) => !element.isConnected);
    if (outdated) known.delete(selector);
  }
}
