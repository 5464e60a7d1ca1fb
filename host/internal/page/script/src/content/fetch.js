// Gets an address with the page's login. The bytes wait here until the host has taken them in parts.

import { ownerOf } from "../dom/frames.js";
import { contains } from "../dom/tree.js";
import { elementOf } from "../track/identity.js";

const PART_BYTES = 3 << 20;

/** @type {Map<string, Blob>} */
const bodies = new Map();

/**
 * Follows no redirect, since the host must see each one first.
 * @param {{id: string, url: string, cached: boolean, maxBytes: number, ms: number}} options
 * @returns {Promise<{failed: boolean, size: number, type: string}>} a size over maxBytes says only that
 */
export async function load({ id, url, cached, maxBytes, ms }) {
  try {
    const response = await fetch(url, {
      credentials: "include",
      redirect: "manual",
      cache: cached ? "force-cache" : "no-cache",
      signal: AbortSignal.timeout(ms),
    });
    const reader = response.body?.getReader();
    const chunks = [];
    let size = 0;
    for (let chunk = await reader?.read(); chunk?.value; chunk = await reader?.read()) {
      chunks.push(chunk.value);
      size += chunk.value.length;
      if (size > maxBytes) {
        await reader?.cancel();
        return { failed: false, size, type: "" };
      }
    }
    bodies.set(id, new Blob(chunks));
    setTimeout(() => bodies.delete(id), ms);
    return { failed: false, size, type: response.headers.get("content-type") ?? "" };
  } catch {
    return { failed: true, size: 0, type: "" };
  }
}

/**
 * @param {string} id
 * @param {number} from
 * @returns {Promise<string>} Base64
 */
export async function part(id, from) {
  const body = bodies.get(id) ?? new Blob();
  if (from + PART_BYTES >= body.size) bodies.delete(id);
  const reader = new FileReader();
  reader.readAsDataURL(body.slice(from, from + PART_BYTES));
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return String(reader.result).split(",")[1] ?? "";
}

/**
 * @param {number} id
 * @param {string} frameId
 */
export function holdsFrame(id, frameId) {
  const owner = ownerOf(frameId);
  return owner !== null && contains(elementOf(id), owner);
}
