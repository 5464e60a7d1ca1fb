// Follows one drag: where the pointer must go for the item to land as asked, and where it did land.
import { nextFrame, within } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { quote, tidy } from "../dom/text.js";
import { contains, parentOf, queryAll } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { elementOf, liveElement } from "../track/identity.js";
import { finiteAnimations } from "../track/motion.js";
import { mutationListeners } from "../track/mutations.js";
import { Board } from "./board.js";
import { isOfKind, kindOf, looksLikeItem, possibleItems, slotAround, slotFor, wordsOf } from "./lists.js";

/** @typedef {import("./lists.js").Slot} Slot */

// Drag libraries look at the pointer on a timer, commonly every 50 ms, and no event says when they have.
const DWELL_MS = 70;
const LONGEST_ANIMATION_MS = 400;
/** How far past an item's middle the pointer goes, as a share of the item: at the least, and at the most. */
const [LEAST_PAST, MOST_PAST] = [0.04, 0.22];
const NUDGE = 2;
const QUOTED = 50;

/** @type {Drag | null} */
let drag = null;

class Drag {
  /**
   * @param {Element} handle
   * @param {Element | null} to
   * @param {string} position
   */
  constructor(handle, to, position) {
    this.to = to;
    this.position = position;
    this.grip = handle.getBoundingClientRect();
    this.handle = handle;
    this.words = wordsOf(handle);
    this.destination = to && slotAround(to, handle);
    this.wasThere = this.isThere();
    this.candidates = possibleItems(handle).map((item) => ({
      item,
      kind: kindOf(item),
      home: item.parentElement ?? document.body,
      order: [...(item.parentElement?.children ?? [])],
      words: wordsOf(item),
      box: item.getBoundingClientRect(),
      look: lookOf(item),
      likely: looksLikeItem(item),
      placed: getComputedStyle(item).position === "absolute",
    }));
    this.source = this.candidates.at(0);
    /** @type {Slot | null} */
    this.slot = null;
    /** @type {Board | null} */
    this.board = null;
    /** @type {string[]} */
    this.peerWords = [];
    /** @type {Set<Node>} */
    this.added = new Set();
    this.refused = false;
    this.observer = new MutationObserver((records) => {
      for (const node of records.flatMap((record) => [...record.addedNodes])) this.added.add(node);
      for (const node of records.flatMap((record) => [...record.removedNodes])) this.moved.add(node);
    });
    /** @type {Set<Node>} What the page took out, if only to put it in elsewhere. */
    this.moved = new Set();
    this.observer.observe(document, { childList: true, subtree: true });
    this.listening = new AbortController();
    addEventListener("dragend", this, { capture: true, signal: this.listening.signal });
  }

  /** @param {DragEvent} event */
  handleEvent(event) {
    this.refused = event.dataTransfer?.dropEffect === "none";
  }

  close() {
    this.observer.disconnect();
    this.listening.abort();
  }

  /** By now the page has marked what it lifts, which says more than how the page is built. */
  plan() {
    const lifted = this.candidates.find(({ item, look, words }) => words !== "" && lookOf(item) !== look);
    const declared = this.candidates.find(({ item }) => item.getAttribute("draggable") === "true");
    this.source = declared ?? lifted ?? this.candidates.find(({ likely }) => likely) ?? this.source;
    const isNew = (/** @type {Element} */ element) => this.added.has(element) && !this.moved.has(element);
    this.slot = this.source && this.to ? slotFor(this.source, this.to, this.position, isNew) : null;
    this.peerWords = this.slot?.peers.map(wordsOf) ?? [];
    const { source, slot } = this;
    if (source?.placed && slot?.anchor && slot.list === source.home && !this.position) {
      this.board = new Board(source.box, this.grip, slot.anchor);
    }
  }

  /**
   * How many of the list's items come before the gap that the page is showing, or -1 if it shows none there.
   * @param {Slot} slot
   */
  gapShown({ list, peers }) {
    const marker = [...list.children].find(
      (child) =>
        !peers.includes(child) &&
        (child === this.source?.item || this.added.has(child)) &&
        !/absolute|fixed/.test(getComputedStyle(child).position) &&
        child.getClientRects().length > 0,
    );
    if (!marker) return -1;
    return peers.filter((peer) => peer.compareDocumentPosition(marker) & Node.DOCUMENT_POSITION_FOLLOWING).length;
  }

  /**
   * Lists swap items when the pointer passes over them, so it must go to the last item in the way.
   * @param {Slot} slot
   * @param {number} shown
   */
  pathTo({ list, peers, gap, anchor }, shown) {
    const forward = shown < 0 ? gap > 0 && peers[gap] !== anchor : shown < gap;
    const peer = peers[forward ? gap - 1 : gap];
    (peer ?? list).scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    if (!peer) return approach(middleOf(list), 1);
    const box = peer.getBoundingClientRect();
    const own = this.source?.box ?? box;
    const sideways = peers.concat(this.source?.order ?? []).some((other) => {
      const { top, left } = other === this.source?.item ? own : other.getBoundingClientRect();
      return (
        other.parentElement === list &&
        other !== peer &&
        Math.abs(top - box.top) < box.height / 2 &&
        Math.abs(left - box.left) > box.width / 2
      );
    });
    // Some lists go by the pointer, which must pass the peer's middle. Others go by the lifted item's own middle, which
    // runs ahead of a grip at its rear, and must not leave the peer.
    const [start, size] = sideways ? /** @type {const} */ (["x", "width"]) : /** @type {const} */ (["y", "height"]);
    const ahead = (own[start] + own[size] / 2 - this.grip[start] - this.grip[size] / 2) / box[size];
    const direction = forward ? 1 : -1;
    const along = 0.5 + direction * Math.min(MOST_PAST, Math.max(LEAST_PAST, (0.5 - direction * ahead) / 2));
    // Across the list the pointer keeps its place on the item, so that the item stays in line.
    const across = (/** @type {number} */ offset, /** @type {number} */ size) =>
      Math.min(0.9, Math.max(0.1, offset / size || 0.5));
    const x = sideways ? along : across(this.grip.x + this.grip.width / 2 - own.x, own.width);
    return approach(
      { x: box.x + box.width * x, y: box.y + box.height * (sideways ? 0.5 + (along - 0.5) / 2 : along) },
      direction,
    );
  }

  /** The item now, which the page may have drawn anew, or put in the node of another. */
  findItem() {
    if (!this.source) return null;
    const { item, kind, words } = this.source;
    if (isRendered(item) && wordsOf(item) === words) return item;
    const twins = queryAll(document, kind.tag).filter(
      (other) =>
        isOfKind(other, kind) &&
        wordsOf(other) === words &&
        isRendered(other) &&
        !queryAll(other, kind.tag).some((inner) => isOfKind(inner, kind) && wordsOf(inner) === words),
    );
    if (twins.length === 1) return twins[0];
    return item.isConnected && isRendered(item) ? item : null;
  }

  /** Whether the destination holds what was grabbed, shows its words, or lies under it. */
  isThere() {
    const { destination: to, handle, words } = this;
    if (!to?.isConnected) return false;
    const says = (/** @type {Element} */ part) => wordsOf(part) === words && isRendered(part);
    if (contains(to, handle) || (/[\p{L}\p{N}]/u.test(words) && [to, ...queryAll(to, "*")].some(says))) return true;
    const { x, y, width, height } = handle.getBoundingClientRect();
    return isRendered(handle) && overlaps(new DOMRect(x + width / 2, y + height / 2), to);
  }

  /**
   * What looks like a list may be plain slots, which take a thing in and keep their own order.
   * @returns {{where: string, elsewhere?: boolean}}
   */
  outcome() {
    const inList = this.placeInList();
    const arrived = !/before|after/.test(this.position) && !this.wasThere && this.isThere();
    return arrived && (inList.elsewhere || inList.unmoved) ? { where: "it is there now" } : inList;
  }

  /** @returns {{where: string, elsewhere?: boolean, unmoved?: boolean}} */
  placeInList() {
    const { slot, source, to } = this;
    const item = this.findItem();
    if (!source || !item) return { where: source && to ? "it is no longer shown" : "" };
    const siblings = [...(item.parentElement?.children ?? [])].filter(
      (other) => other === item || ((isOfKind(other, source.kind) || slot?.peers.includes(other)) && isRendered(other)),
    );
    const index = siblings.indexOf(item);
    const atHome = item.parentElement === source.home;
    const stayed = atHome && [...source.home.children].indexOf(item) === source.order.indexOf(source.item);
    if (stayed && this.board) return this.board.outcome(item);
    const box = item.getBoundingClientRect();
    const loose =
      stayed &&
      /absolute|relative|fixed/.test(getComputedStyle(item).position) &&
      item.getAttribute("style") !== source.look.split("|")[1];
    if (
      to?.isConnected &&
      !/before|after/.test(this.position) &&
      (contains(to, item) || (loose && overlaps(box, to))) &&
      !slot?.anywhere
    ) {
      return { where: "it is there now" };
    }
    if (stayed && this.refused) return { where: "nothing there accepted the drop", elsewhere: true };
    if (!to) return { where: stayed ? "" : `it is now ${placeOf(item, siblings, !atHome)}` };
    if (!slot)
      return stayed
        ? { where: "it has not moved", unmoved: true }
        : { where: `it is now ${placeOf(item, siblings, true)}`, elsewhere: !contains(parentOf(to) ?? to, item) };
    const neighbour = slot.gap > 0 ? [siblings[index - 1], slot.gap - 1] : [siblings[index + 1], 0];
    const besideIt = neighbour[0] instanceof Element && wordsOf(neighbour[0]) === this.peerWords[Number(neighbour[1])];
    const inList = slot.list.isConnected
      ? item.parentElement === slot.list
      : slot.peers.length === 0 || besideIt || slot.anywhere;
    const elsewhere = !inList || (!slot.anywhere && index !== slot.gap);
    return { where: `it is ${stayed ? "still" : "now"} ${placeOf(item, siblings, !atHome || elsewhere)}`, elsewhere };
  }
}

/** @param {Element} element */
function lookOf(element) {
  return `${element.getAttribute("class")}|${element.getAttribute("style")}`;
}

/**
 * @param {DOMRect} box
 * @param {Element} other
 */
function overlaps(box, other) {
  const { left, right, top, bottom } = other.getBoundingClientRect();
  return box.left < right && left < box.right && box.top < bottom && top < box.bottom;
}

/** @param {Element} element */
function middleOf(element) {
  const { left, right, top, bottom } = element.getBoundingClientRect();
  return {
    x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
    y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
  };
}

/**
 * Some lists go by the direction of the last moves, and not by where they end.
 * @param {{x: number, y: number}} point
 * @param {number} direction 1 for down and right, -1 for up and left
 */
function approach({ x, y }, direction) {
  return [2, 1, 0].map((steps) => ({ x: x - direction * steps * NUDGE, y: y - direction * steps * NUDGE }));
}

/**
 * @param {Element} item
 * @param {Element[]} siblings
 * @param {boolean} named also say which list that is, by the first words above it
 */
function placeOf(item, siblings, named) {
  const index = siblings.indexOf(item);
  const after = index > 0 ? `, after ${quote(wordsOf(siblings[index - 1]), QUOTED)}` : "";
  let heading = "";
  for (let box = item.parentElement; named && !heading && box && box !== document.body; box = box.parentElement) {
    const first = box.parentElement?.firstElementChild;
    if (first instanceof HTMLElement && first !== box && !isOfKind(first, kindOf(box)))
      heading = tidy(/^.*\p{L}.*$/mu.exec(first.innerText)?.[0] ?? "");
  }
  return `${index + 1} of ${siblings.length}${heading && ` under ${quote(heading, QUOTED)}`}${after}`;
}

/**
 * Notes how things lie before the press.
 * @param {number} from
 * @param {number} to 0 unless the destination is an element of this document
 * @param {string} position
 */
export function begin(from, to, position) {
  drag?.close();
  drag = null;
  const [handle, destination] = [elementOf(from), to ? liveElement(to) : null];
  if (destination === handle)
    throw new Failure("bad_argument", "target and to are the same element. Name another destination.");
  drag = new Drag(handle, destination, position);
}

/** The pointer's way into the list that the lifted item is meant for. It is empty if the destination is no list. */
export async function lifted() {
  await dwell();
  drag?.plan();
  if (!drag?.slot) return [];
  if (drag.board) return approach(drag.board.point(), drag.board.direction);
  const shown = drag.gapShown(drag.slot);
  return shown === drag.slot.gap ? [middleOf(drag.source?.item ?? drag.slot.list)] : drag.pathTo(drag.slot, shown);
}

/** The pointer's way to the right gap, if the page is showing another. */
export function correction() {
  const { slot } = drag ?? {};
  // A list that only shifts its items on the screen keeps their order in the page until the drop.
  if (!drag || !slot || drag.board || slot.peers.some(isShifted)) return [];
  const shown = drag.gapShown(slot);
  const showsGaps = drag.added.size > 0 && (shown >= 0 || drag.source?.item.parentElement !== drag.source?.home);
  return !showsGaps || shown === slot.gap || (slot.anywhere && shown >= 0) ? [] : drag.pathTo(slot, shown);
}

/** @param {Element} element */
function isShifted(element) {
  return !new DOMMatrix(getComputedStyle(element).transform).isIdentity;
}

/** @returns {Promise<boolean>} whether the page was still making room */
export async function dwell() {
  let rearranged = false;
  /** @param {import("../track/mutations.js").Mutation[]} mutations */
  const listener = (mutations) => {
    rearranged ||= mutations.some(({ kind, background }) => kind === "added" && !background);
  };
  mutationListeners.add(listener);
  await new Promise((resolve) => setTimeout(resolve, DWELL_MS));
  const moving = finiteAnimations(false);
  await within(Promise.allSettled(moving.map(({ finished }) => finished)), LONGEST_ANIMATION_MS);
  await nextFrame();
  mutationListeners.delete(listener);
  return rearranged || moving.length > 0;
}

/** Ends the drag, and says where the item is. */
export function end() {
  const ended = drag;
  drag = null;
  ended?.close();
  return ended?.outcome() ?? {};
}
