// Finds an option in the list of a drawn select: by looking, typing, waiting, scrolling and opening branches.

import { widgetBox } from "../aria/field.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { quote } from "../dom/text.js";
import { closest, contains, focusedElement } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { isTextField } from "../input/editable.js";
import { mention } from "../snapshot/controls.js";
import { idOf } from "../track/identity.js";
import { NO_OPTION } from "../value/words.js";
import { branchesOf, switcherOf } from "./branches.js";
import { exactly, isOff, isTicked, nearest, optionsIn, plain, shortens } from "./options.js";
import { clickToOpen, Popup } from "./popup.js";
import { attempt, click, eventually, OPENING_MS, press, QUIET, until, write } from "./steps.js";

/** @typedef {import("./options.js").Option} Option */
/**
 * @template [T=void]
 * @typedef {import("./steps.js").Work<T>} Work
 */

/** The longest pause that pages commonly make after a key before they search. */
const DEBOUNCE_MS = 1000;
const LOADING_MS = 8000;
const REDRAW_MS = 200;
const SCROLLING_MS = 12_000;
const MOST_BRANCHES = 60;

/** @type {Map<number, Map<string, string>>} By a field's number, which outlasts a redraw, the text that made it offer each label. */
const queries = new Map();

/**
 * @param {Element | null} element
 * @returns {element is import("../input/editable.js").TextField}
 */
export function isWritable(element) {
  return isTextField(element) && !element.readOnly && !element.disabled && isRendered(element);
}

export class List {
  /** @param {Element} field */
  constructor(field) {
    this.id = idOf(field);
    this.popup = new Popup(field);
    /** @type {Map<string, string>} Every label that the list has shown, by its plain form. */
    this.seen = new Map();
    /** @type {Map<string, boolean>} What a list that takes several options last said of each. */
    this.ticks = new Map();
    /** @type {import("../input/editable.js").TextField | null} The input that we have typed a filter into. */
    this.filtered = null;
    /** The field says nothing of a list, and may have one only for what is typed. */
    this.undeclared = false;
    /** The list has said that it takes several options. */
    this.takesSeveral = false;
    this.lastQuery = "";
  }

  get field() {
    return this.popup.field;
  }

  options() {
    const options = optionsIn(this.popup.roots());
    for (const option of options) {
      this.seen.set(plain(option.label), option.label);
      const ticked = isTicked(option);
      if (ticked !== null) this.ticks.set(option.label, ticked);
      this.takesSeveral ||= option.element.closest("[aria-multiselectable=true]") !== null;
    }
    return options;
  }

  /**
   * Words a text that stays as text. One of the suggestions is likely to be asked for next.
   * @param {string} text
   */
  remarkOn(text) {
    const offered = nearest(this.seen.values(), text);
    if (offered) queries.set(this.id, new Map([...this.seen.keys()].map((label) => [label, text])));
    return offered && `as text, which is none of its suggestions: ${offered}`;
  }

  /**
   * What to type for a label. A list may not find its own label, which can say more than what it searches.
   * @param {string} label
   */
  queryFor(label) {
    return queries.get(this.id)?.get(plain(label)) ?? label;
  }

  /** @param {string} label */
  has(label) {
    return this.seen.has(plain(label));
  }

  /** The input that narrows the list: the field, or one that came with the list. */
  filter() {
    const places = [...this.popup.roots(), widgetBox(this.field)];
    const inputs = [focusedElement(), ...places.flatMap((place) => [...place.querySelectorAll("input")]), this.field];
    return inputs
      .filter(isWritable)
      .find((input) => places.some((place) => contains(place, input)) && !input.ariaHidden);
  }

  /** @returns {Work} */
  async *open() {
    const opened = () => this.options().length > 0 || this.popup.isOpen();
    if (this.undeclared || (this.popup.expanded() !== "false" && opened())) return;
    yield* clickToOpen(this.popup);
    // A field that takes text may have no list until it gets some.
    if (this.filter() && this.popup.expanded() !== "true") return;
    if ((yield* eventually(opened, this.filter() ? REDRAW_MS : OPENING_MS)) || this.filter()) return;
    yield* attempt(press(this.field, "Alt+ArrowDown"));
    if (await until(opened, OPENING_MS)) return;
    throw new Failure("not_actionable", `${mention(this.field)} was clicked, but no list opened. See what it does.`);
  }

  /**
   * Waits for options that come late or from a server.
   * @param {() => Option | null} look
   * @param {number} ms
   * @returns {Work<Option | null>}
   */
  async *awaitOption(look, ms) {
    const found = yield* eventually(look, ms);
    if (found || !this.popup.isLoading()) return found;
    await until(() => look() || !this.popup.isLoading(), LOADING_MS);
    return look();
  }

  /**
   * Looks at what the list offers as it is, and then at what it offers for the label.
   * @param {string} label
   * @returns {Work<Option | null>}
   */
  async *find(label) {
    yield* this.open();
    const look = () => exactly(this.options(), label);
    const shown = look();
    if (shown) return shown;
    const path = label.split(/\s+\/\s+/);
    if (path.length > 1 && exactly(this.options(), path[0])) return yield* this.follow(path);
    if (this.filter()) return yield* this.search(this.queryFor(label), label);
    const late = this.options().length <= 1 ? yield* this.awaitOption(look, DEBOUNCE_MS) : null;
    const found = late ?? (yield* this.browse(label)) ?? (yield* this.awaitOption(look, 0));
    return found ?? (path.length > 1 ? yield* this.follow(path) : null);
  }

  /**
   * For a list whose filter does not know the label whole: it may match the first word only, or a hidden value.
   * @param {string} label
   * @param {boolean} mayEmpty whether emptying the input leaves the field's value alone
   * @returns {Work<Option | null>}
   */
  async *findLoosely(label, mayEmpty) {
    yield* this.open();
    const words = label.split(/[\s,]+/);
    const start = words.length > 1 ? words[0] : label.slice(0, Math.max(3, label.length >> 1));
    const found = start !== label && this.filter() ? yield* this.search(start, label) : null;
    if (found || !mayEmpty || !this.filter()) return found;
    return (yield* this.search("", label)) ?? (yield* this.browse(label));
  }

  /**
   * The only option that has been seen to hold the words of a label.
   * @param {string} label
   */
  soleWith(label) {
    const holders = [...this.seen.values()].filter((seen) => !NO_OPTION.test(seen) && shortens(label, { label: seen }));
    return holders.length === 1 ? holders[0] : "";
  }

  /**
   * @param {string} query
   * @param {string} label
   * @returns {Work<Option | null>}
   */
  async *search(query, label) {
    this.filtered = this.filter() ?? null;
    const typed = this.filtered?.value === query && (!query || this.popup.isOpen()) && this.lastQuery === query;
    if (this.filtered && !typed && (query || this.filtered.value)) yield write("type", this.filtered, query);
    this.lastQuery = query;
    const look = () => exactly(this.options(), label);
    return (yield* this.awaitOption(look, query ? DEBOUNCE_MS : REDRAW_MS)) ?? (yield* this.scroll(look));
  }

  /**
   * Goes through the whole list, with every branch of a tree opened.
   * @param {string} label
   * @returns {Work<Option | null>}
   */
  async *browse(label) {
    const opened = new Set();
    const closed = () =>
      this.options().find(
        (option) => option.element.matches("[role=treeitem][aria-expanded=false]") && !opened.has(option.label),
      ) ?? null;
    while (opened.size < MOST_BRANCHES && this.options().some(({ element }) => element.matches("[role=treeitem]"))) {
      const branch = closed() ?? (yield* this.scroll(closed));
      const switcher = branch && switcherOf(branch);
      if (!branch || !switcher) break;
      opened.add(branch.label);
      yield click(switcher);
      yield QUIET;
    }
    const look = () => exactly(this.options(), label);
    return look() ?? (yield* this.scroll(look));
  }

  /**
   * Scrolls through a list that draws only what is in view, or loads more at its end.
   * @param {() => Option | null} look
   * @returns {Work<Option | null>}
   */
  async *scroll(look) {
    const scrolls = (/** @type {Element} */ part) =>
      part.scrollHeight > part.clientHeight + 1 && getComputedStyle(part).overflowY !== "visible";
    const last = () => this.options().at(-1);
    const area = closest(last()?.element ?? null, (part) => !this.popup.layerOf(part) || scrolls(part));
    if (!area || !scrolls(area) || contains(area, this.field)) return null;
    // A row that is scrolled away takes the focus with it, and the list may close for that.
    if (contains(area, focusedElement()) && !isWritable(focusedElement())) {
      /** @type {HTMLElement} */ (area.closest("[tabindex]") ?? area).focus({ preventScroll: true });
    }
    /** @param {number} top */
    const moveTo = async (top) => {
      const before = last()?.label;
      area.scrollTo({ top, behavior: "instant" });
      await until(() => last()?.label !== before, REDRAW_MS);
      return look();
    };
    let found = area.scrollTop > 0 ? await moveTo(0) : null;
    for (const end = performance.now() + SCROLLING_MS; !found; ) {
      if (performance.now() > end) {
        throw new Failure("not_actionable", `the list of ${mention(this.field)} is too long to go through.`);
      }
      const [from, height] = [area.scrollTop, area.scrollHeight];
      const drawn = (last()?.element.getBoundingClientRect().top ?? 0) - area.getBoundingClientRect().top;
      found = await moveTo(from + Math.max(drawn, area.clientHeight / 2));
      if (found || (area.scrollTop > from && area.scrollTop + area.clientHeight < area.scrollHeight - 1)) continue;
      found = yield* this.awaitOption(look, 0);
      if (area.scrollHeight <= height) break;
    }
    return found;
  }

  /**
   * Opens each level of a cascade or a tree.
   * @param {string[]} path
   * @returns {Work<Option | null>}
   */
  async *follow(path) {
    /** @type {() => Option[]} */
    let level = () => this.options();
    for (const [depth, name] of path.entries()) {
      const among = level;
      const look = () => exactly(among(), name);
      const option = (yield* this.awaitOption(look, depth > 0 ? OPENING_MS : 0)) ?? (yield* this.scroll(look));
      if (!option || depth === path.length - 1) return option;
      const isTree = option.element.matches("[role=treeitem]");
      if (!isTree) yield click(option.element);
      else if (option.element.ariaExpanded !== "true") yield click(switcherOf(option) ?? option.holder);
      yield QUIET;
      level = () => branchesOf(option, this.options());
    }
    return null;
  }

  /**
   * A click that is cut short may have been enough, or the list was drawn anew just then. The field will tell.
   * @param {Option} option
   * @returns {Work<boolean>} whether the click was whole
   */
  async *take(option) {
    if (isOff(option)) {
      throw new Failure(
        "not_actionable",
        `the option ${quote(option.label, 60)} of ${mention(this.field)} is disabled.`,
      );
    }
    const { element, holder } = option;
    const delivered = yield* attempt({
      ...click(element.matches("[role=treeitem]") ? holder : element),
      decides: true,
    });
    await nextFrame();
    this.options();
    return delivered;
  }

  /** @param {string} label */
  lacks(label) {
    const like = nearest(this.seen.values(), label);
    const others = like ? `The nearest: ${like}` : "It offered none";
    const problem = `${mention(this.field)} has no option ${quote(label, 60)}. ${others}.`;
    return new Failure("bad_argument", problem, { noOption: true });
  }
}
