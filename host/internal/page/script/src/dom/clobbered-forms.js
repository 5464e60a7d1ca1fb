// A form's fields hide the form's own members of the same name: with a field named "parentNode",
// a climb through the form would never end.

const UNUSED_MEMBERS = /^(id|role|children|slot|part|prefix|before|after|remove|append|scroll|animate)$/;

/** @type {Map<Node, boolean>} Valid until the running script returns. */
const verdicts = new Map();

/**
 * Whether the node is a form whose members cannot be trusted. The flat tree leaves it out, but not its content.
 * @param {Node} node
 */
export function isClobbered(node) {
  if (!isForm(node) || !(node instanceof HTMLFormElement)) return false;
  let verdict = verdicts.get(node);
  if (verdict === undefined) {
    const fields = /** @type {HTMLInputElement[]} */ ([...Reflect.get(HTMLFormElement.prototype, "elements", node)]);
    verdict = fields.some((field) => hidesMember(field.name) || hidesMember(field.id));
    if (verdicts.size === 0) queueMicrotask(() => verdicts.clear());
    verdicts.set(node, verdict);
  }
  return verdict;
}

/**
 * Several times faster than instanceof, which counts in a walk.
 * @param {Node} node
 */
export function isForm(node) {
  const tag = /** @type {Element} */ (node).localName;
  return tag === "form" || typeof tag === "object";
}

/** @param {string} name */
function hidesMember(name) {
  return name in Element.prototype && !UNUSED_MEMBERS.test(name);
}

/**
 * A node's true member.
 * @template {Node} Kind
 * @template {keyof Kind} Name
 * @param {Kind} node
 * @param {Name} name
 * @returns {Kind[Name]}
 */
export function memberOf(node, name) {
  return isForm(node) ? Reflect.get(Element.prototype, name, node) : node[name];
}
