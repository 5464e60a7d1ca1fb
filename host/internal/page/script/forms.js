// A form's fields hide the form's own members of the same name: with a field named "parentNode",
// a climb through the form would never end.

const UNUSED_MEMBERS = /^(id|role|children|slot|part|prefix|before|after|remove|append|scroll|animate)$/;

/** @type {Map<HTMLFormElement, boolean>} Valid until the running script returns. */
const verdicts = new Map();

/**
 * Whether the node is a form whose members cannot be trusted. The flat tree leaves it out, but not its content.
 * @param {Node | null} node
 */
export function isClobbered(node) {
  if (!(node instanceof HTMLFormElement)) return false;
  let verdict = verdicts.get(node);
  if (verdict === undefined) {
    const fields = /** @type {HTMLInputElement[]} */ ([...Reflect.get(HTMLFormElement.prototype, "elements", node)]);
    verdict = fields.some((field) => hidesMember(field.name) || hidesMember(field.id));
    if (verdicts.size === 0) queueMicrotask(() => verdicts.clear());
    verdicts.set(node, verdict);
  }
  return verdict;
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
  return node instanceof HTMLFormElement ? Reflect.get(Element.prototype, name, node) : node[name];
}
