// Brings a drawn select, with one value or several, to the options that are wanted.

import { isDrawnSelect, isHandle, nativeSelectBehind, shownValue, widgetBox } from "../aria/field.js";
import { nameOf } from "../aria/names.js";
import { tagsBefore, takesTags } from "../aria/unmarked-selects.js";
import { nextFrame } from "../dom/clock.js";
import { Failure } from "../dom/failure.js";
import { quote, tidy } from "../dom/text.js";
import { closest, contains, focusedElement, parentOf } from "../dom/tree.js";
import { isRendered } from "../dom/visibility.js";
import { isTextField } from "../input/editable.js";
import { mention } from "../snapshot/controls.js";
import { sameMeaning } from "../value/meaning.js";
import { CREATES, NO_OPTION, REMOVES } from "../value/words.js";
import { becameTags, standIn } from "./field.js";
import { isWritable, List } from "./list.js";
import {
  exactly,
  holdsWords,
  isTicked,
  labelsIn,
  leavesPage,
  looksTicked,
  optionsIn,
  plain,
  shortens,
} from "./options.js";
import { editing, layerBy, shownUnder } from "./popup.js";
import {
  attempt,
  click,
  eventually,
  holdForms,
  leave,
  OPENING_MS,
  press,
  QUIET,
  SHOWING_MS,
  Undelivered,
  until,
  write,
} from "./steps.js";

/**
 * @template [T=void]
 * @typedef {import("./steps.js").Work<T>} Work
 */

/** Every field that may suggest pays this wait, so it is shorter than that for a declared list. */
const SUGGESTING_MS = 550;
/** Many fields wait a little after a blur, for a click on their list, before they drop text that is no option. */
const BLUR_MS = 300;

/**
 * The texts that a drawn select shows as its value.
 * @param {Element} field
 */
export function shownChoices(field) {
  const native = nativeSelectBehind(field);
  if (native) return [...native.selectedOptions].filter(({ value }) => value).map(({ label }) => tidy(label));
  if (field.matches("[role=listbox],[role=tree]")) {
    const chosen = optionsIn([field]).filter((option) => isTicked(option) ?? option.element.ariaSelected === "true");
    if (chosen.length > 0 || !field.ariaExpanded) return chosen.map(({ label }) => label);
  }
  const { chosen, typed } = shownValue(field);
  return [...chosen.map((text) => text.replace(/^[×✕]\s*|\s*[×✕]$/, "")), tidy(typed)].filter(Boolean);
}

/**
 * @param {Element} field
 * @param {string} given
 * @returns {Work<import("./steps.js").Ending>}
 */
export async function* choose(field, given) {
  const shown = () => shownChoices(standIn(field)).join(", ");
  const open = openListOf(field);
  if (isWritable(field) && field.value && focusedElement() === field && plain(field.value) === plain(given)) {
    // Text that has only been typed is not yet the field's value.
    await leave();
    await until(() => shown() !== tidy(given), BLUR_MS);
  }
  if (shown() === tidy(given)) return { reading: shown() };
  const select = new Select(field);
  select.list.popup.adopt(open);
  return yield* select.set(given);
}

/**
 * The list that a field has had open since it got the focus, as a cell's editor has. It is known by the field's value in it.
 * @param {Element} field
 */
export function openListOf(field) {
  const layer = isWritable(field) && focusedElement() === field ? layerBy(field) : null;
  const options = layer ? optionsIn([layer]) : [];
  const isOwn = (/** @type {import("./options.js").Option} */ { label, element }) =>
    element.role === "option" || (options.length > 1 && isWritable(field) && plain(label) === plain(field.value));
  return options.some(isOwn) ? layer : null;
}

/**
 * For a text field that says nothing of a list, and may still want one of its suggestions chosen.
 * @param {HTMLInputElement} input
 * @param {string} given
 * @param {string} [old] what it held, if the text is in it already and has opened a list
 * @returns {Work<import("./steps.js").Ending>}
 */
export async function* suggest(input, given, old) {
  const select = new Select(input, old);
  const { list } = select;
  const query = old === undefined ? list.queryFor(given) : given;
  const asked = watchRequests();
  if (old === undefined) yield write("enter", input, query);
  else list.popup.adopt(layerBy(input));
  const opened = yield* eventually(() => list.popup.isOpen(), SUGGESTING_MS);
  if (asked() || opened) editing.plainTexts?.clear();
  else editing.plainTexts?.add(given);
  if (!opened && query === given) return { reading: null };
  Object.assign(list, { undeclared: true, filtered: input, lastQuery: query });
  // What else its box shows is a unit or a hint, unless it can be taken away.
  select.keepsApart = select.old.some((text) => select.crossOf(text, false));
  return yield* select.set(given);
}

/** @returns {() => boolean} ends the watch, and says whether the page has had an answer from a server meanwhile */
function watchRequests() {
  let answered = false;
  const observer = new PerformanceObserver(() => {
    answered = true;
    observer.disconnect();
  });
  observer.observe({ type: "resource" });
  return () => {
    answered ||= observer.takeRecords().length > 0;
    observer.disconnect();
    return answered;
  };
}

class Select {
  /**
   * @param {Element} field
   * @param {string} [oldText]
   */
  constructor(field, oldText) {
    this.list = new List(field);
    const { typed, chosen } = shownValue(field);
    this.oldText = oldText ?? typed;
    this.old = oldText === undefined ? shownChoices(field) : [...chosen, tidy(oldText)].filter(Boolean);
    /** A select that draws its value, or keeps it in a hidden input, uses its own input only as a filter. */
    this.keepsApart =
      !isTextField(field) ||
      chosen.length > 0 ||
      widgetBox(field).matches(":has(input[type=hidden]),[aria-haspopup=listbox]:not(input,[role=combobox])");
    this.mayMakeTags = takesTags(field);
    this.oldBeside = this.beside();
    this.oldSent = this.sent();
    /** The trigger is only a caption, and what is chosen is listed next to it. */
    this.showsBeside = false;
    this.takesSeveral = false;
    this.entersTags = false;
    /** @type {Map<string, import("./options.js").Option>} The option that was clicked for each label. */
    this.taken = new Map();
    /** @type {Map<string, import("./options.js").Option>} An option that has just been found, to save a second search. */
    this.atHand = new Map();
  }

  get field() {
    return this.list.field;
  }

  /**
   * @param {string} given
   * @returns {Work<import("./steps.js").Ending>}
   */
  async *set(given) {
    const shown = () => shownChoices(this.field).join(", ");
    try {
      const wanted = given.trim() ? yield* this.resolve(given) : [];
      if (wanted) yield* this.bringTo(wanted);
      if (this.isTagged(given)) return { reading: null };
      const beside = this.showsBeside && `now with ${quote(this.held().join(", "), 100)}`;
      const asText =
        !wanted && shownValue(this.field).typed && (this.list.remarkOn(given) || "as text: it offered no option");
      return { reading: shown(), remark: asText || beside || "" };
    } catch (error) {
      if (!(error instanceof Failure || error instanceof Undelivered) || !isRendered(this.field)) throw error;
      yield* this.restore();
      // A field that has been left may still ask a server what its text stands for.
      yield* attempt(QUIET);
      const now = this.showsBeside ? this.held().join(", ") : shown();
      if (!this.isAsBefore()) error.message += ` It now holds ${quote(now, 100)}.`;
      else if (this.sent() === this.oldSent) error.message += " It keeps its old value.";
      else
        error.message += ` It looks as before, but its form now has ${quote(this.sent(), 100)} for it: set it before saving.`;
      throw error;
    }
  }

  /** A list that takes several options, or offers to create one, is about records and not about text. */
  mayTakeText() {
    const { list } = this;
    const creates = [...list.seen.values()].some((label) => CREATES.test(label));
    return list.filtered === this.field && !this.keepsApart && !list.takesSeveral && !creates;
  }

  /** The texts around the field, up to the next field. */
  beside() {
    const box = widgetBox(this.field);
    const around = parentOf(box);
    if (!around || around.querySelectorAll("[role=combobox]").length > 1) return [];
    const parts = [...shownUnder(around)].filter((part) => !contains(box, part) && !this.list.popup.layerOf(part));
    return parts.filter(holdsWords).map((part) => tidy(part.textContent));
  }

  /** What the widget's hidden inputs give to the form. */
  sent() {
    const box = closest(parentOf(this.field), isDrawnSelect) ?? widgetBox(this.field);
    return [...box.querySelectorAll("input")]
      .flatMap((input) => (input.type === "hidden" && input.value) || [])
      .sort()
      .join(", ");
  }

  /** What the field held at first. */
  formerly() {
    if (this.showsBeside) return this.oldBeside.filter((text) => this.list.has(text));
    return this.old.flatMap((text) => (this.takesSeveral && !this.list.has(text) ? labelsIn(text) : text));
  }

  isAsBefore() {
    const [now, then] = this.showsBeside ? [this.held(), this.formerly()] : [shownChoices(this.field), this.old];
    return now.toSorted().join() === then.toSorted().join();
  }

  /** The values that the field holds, one by one. */
  held() {
    const { list } = this;
    if (this.showsBeside) return this.beside().filter((text) => list.has(text));
    const shown = shownChoices(this.field).flatMap((text) => {
      const pieces = labelsIn(text);
      const joined = !list.has(text) && (this.takesSeveral || pieces.every((piece) => list.has(piece)));
      return joined ? pieces : [text];
    });
    // With many chosen, a field may show only their number.
    const counted = shown.some((text) => /\d/.test(text) && !list.has(text));
    const ticked = counted ? [...list.ticks].filter(([, on]) => on).map(([label]) => label) : [];
    return [...new Set([...shown, ...ticked])];
  }

  /**
   * Whether a shown text stands for a label. A field may show the option that was clicked in a shorter or longer form.
   * @param {string} text
   * @param {string} label
   */
  means(text, label) {
    if (plain(text) === plain(label)) return true;
    const option = this.taken.get(label);
    if (!option) return false;
    if ([option.label, ...option.lines].some((line) => plain(line) === plain(text))) return true;
    const sharesLine = option.lines.some((line) => ` ${plain(text)} `.includes(` ${plain(line)} `));
    const isList = labelsIn(text).filter((piece) => this.list.has(piece)).length > 1 && this.takesSeveral;
    const isOurQuery = plain(text) === plain(this.list.queryFor(label));
    return !this.list.has(text) && !isList && !isOurQuery && (sharesLine || shortens(text, option));
  }

  /** @param {string} label */
  holds(label) {
    // What we typed to find an option is not a choice yet.
    const { filtered } = this.list;
    if (filtered?.isConnected && !this.taken.has(label) && plain(filtered.value) === plain(label)) return false;
    return this.held().some((text) => this.means(text, label)) || this.isTagged(label);
  }

  /**
   * A plain input empties itself for an option, and shows that as a tag before it.
   * @param {string} label
   */
  isTagged(label) {
    return this.list.undeclared && this.taken.has(label) && becameTags(this.field, label);
  }

  /**
   * Values that are not wanted. A text that is neither an option nor a tag is only a caption.
   * @param {string[]} wanted
   */
  surplus(wanted) {
    const whole = shownChoices(this.field);
    const isValue = (/** @type {string} */ text) =>
      wanted.length === 0 || this.list.has(text) || !whole.includes(text) || this.crossOf(text, false);
    return this.held().filter((text) => !wanted.some((label) => this.means(text, label)) && isValue(text));
  }

  /**
   * Says which options a value names, having made sure of each, or null if the field has taken it as text.
   * @param {string} given
   * @returns {Work<string[] | null>}
   */
  async *resolve(given) {
    const { list } = this;
    yield* list.open();
    // A list may leave out the options that are tags already.
    for (const tag of this.old) if (this.crossOf(tag, false)) list.seen.set(plain(tag), tag);
    const options = list.options();
    const listedBeside = options.filter(({ label }) => this.oldBeside.some((text) => plain(text) === plain(label)));
    this.showsBeside =
      !isTextField(this.field) &&
      !this.old.some((text) => list.has(text)) &&
      listedBeside.some((option) => looksTicked(option, options));
    if (this.old.some((text) => plain(text) === plain(given)) && list.has(given)) return [given];
    const pieces = labelsIn(given);
    // A field for tags with no list at all takes any text, piece by piece.
    this.entersTags = options.length === 0 && tagsBefore(this.field)?.role === "listbox" && !this.field.ariaExpanded;
    if (this.entersTags) return pieces;
    const isList = () => pieces.length > 1 && !list.has(given) && pieces.some((piece) => list.has(piece));
    // A comma that is typed may make a tag. What is offered for the first piece tells whether the whole is one label.
    const asked = pieces.length > 1 && options.length === 0 && this.keepsApart && list.filter();
    if (asked) yield* list.search(pieces[0], pieces[0]);
    const surelyList =
      (asked && this.mayMakeTags && !this.offersAny()) ||
      (isList() && (asked || list.ticks.size > 0 || pieces.every((piece) => list.has(piece))));
    if (!surelyList) {
      let found = yield* list.find(given);
      const mayStay = this.mayTakeText() && (!found || leavesPage(found));
      if (mayStay && (yield* this.keepsText(given))) return null;
      if (mayStay && found) found = yield* list.find(given);
      if (!found && pieces.length === 1 && (yield* this.makesTag(given))) return [given];
      if (!found && list.filtered) found = yield* list.findLoosely(given, !this.oldText);
      const sole = found || isList() ? "" : list.soleWith(given);
      if (sole) {
        list.remarkOn(given);
        return [sole];
      }
      if (found) {
        this.atHand.set(given, found);
        return [given];
      }
      if (!isList()) throw list.lacks(given);
    }
    this.takesSeveral = true;
    const labels = labelsIn(given, (label) => list.has(label));
    for (const label of labels) {
      const made = !list.has(label) && this.mayMakeTags && !(yield* list.find(label)) && (yield* this.makesTag(label));
      if (!made && !list.has(label)) yield* this.locate(label);
    }
    return labels;
  }

  offersAny() {
    return this.list.options().some(({ label }) => !NO_OPTION.test(label));
  }

  /**
   * For text that is typed and is no option. With an option on offer, the comma might take that one.
   * @param {string} text
   * @returns {Work<boolean>}
   */
  async *makesTag(text) {
    if (!this.mayMakeTags || this.offersAny()) return false;
    yield* this.tryComma();
    const made = await until(() => shownValue(this.field).chosen.length > 0 && this.holds(text), SHOWING_MS);
    if (made) this.list.seen.set(plain(text), text);
    return made;
  }

  /**
   * @param {string} text which has been typed
   * @returns {Work<boolean>}
   */
  async *keepsText(text) {
    // After a list of tags, text that stays in the input has not been taken.
    const held = () => (tagsBefore(this.field) ? shownValue(this.field).chosen : shownChoices(this.field));
    const has = (/** @type {string} */ piece) => held().some((shown) => sameMeaning(shown, piece));
    const kept = () => (has(text) || labelsIn(text).every(has)) && this.field.ariaInvalid !== "true";
    if (this.list.undeclared && this.list.lastQuery !== text) yield write("enter", this.field, text);
    if (!this.list.undeclared && widgetBox(this.field) !== this.field) yield* this.tryComma();
    yield* this.list.popup.close();
    return !(await until(() => !kept(), BLUR_MS));
  }

  /**
   * A field for tags that has none yet looks like one for text. A comma tells them apart, and unlike Enter sends nothing.
   * @returns {Work}
   */
  async *tryComma() {
    const { field } = this;
    if (!isWritable(field) || !field.value) return;
    const typed = field.value;
    yield write("type", field, ",", false);
    await nextFrame();
    if (field.value && field.value !== typed) yield write("type", field, typed);
  }

  /**
   * @param {string} label
   * @returns {Work<import("./options.js").Option>}
   */
  async *locate(label) {
    const { list } = this;
    const ready = this.atHand.get(label);
    this.atHand.clear();
    const found =
      ready ?? (yield* list.find(label)) ?? (list.filtered && (yield* list.findLoosely(label, !this.oldText)));
    if (!found) throw list.lacks(label);
    return found;
  }

  /**
   * @param {string[]} wanted
   * @returns {Work}
   */
  async *bringTo(wanted) {
    const { list } = this;
    const complete = () => wanted.every((label) => this.holds(label));
    const right = () => complete() && this.surplus(wanted).length === 0;
    // The first round may only teach how the field shows its values, and a list beside it follows only as it closes.
    for (let round = 1; ; round++) {
      const last = round === (this.showsBeside ? 3 : 2);
      const before = this.held().join();
      let cutShort = false;
      for (const label of wanted) {
        if (this.holds(label)) continue;
        if (this.entersTags) {
          yield* this.enterTag(label);
          continue;
        }
        const option = yield* this.locate(label);
        if (!(yield* list.take(option))) cutShort = true;
        this.taken.set(label, option);
      }
      // An editor that has left with its option shows nothing more.
      if (!isRendered(this.field) && !cutShort) return;
      // In a select of one value, a click on the old option would choose it again.
      const mayRemove = complete() || (this.showsBeside && list.popup.expanded() === "true");
      if (mayRemove) for (const text of this.surplus(wanted)) yield* this.remove(text, wanted.length === 0);
      if (
        list.filtered?.value &&
        list.filtered.isConnected &&
        (list.filtered === this.field ? this.keepsApart && list.takesSeveral : list.popup.expanded() === "true")
      ) {
        yield* attempt(write("type", list.filtered, ""));
      }
      yield* list.popup.close();
      list.filtered = null;
      if (yield* eventually(right, SHOWING_MS)) return;
      const now = this.beside();
      const moved = (/** @type {string} */ label) =>
        now.some((text) => this.means(text, label)) !== this.oldBeside.some((text) => this.means(text, label));
      if (!last && !this.showsBeside && this.held().join() === before && wanted.some(moved)) {
        this.showsBeside = true;
        if (right()) return;
      } else if (last || (this.held().join() === before && !cutShort)) break;
    }
    const asked = wanted.length > 0 ? `take ${quote(wanted.join(", "), 100)}` : "let go of its value";
    throw new Failure("not_actionable", `${mention(this.field)} did not ${asked}. See whether the page says why.`);
  }

  /**
   * @param {string} text
   * @returns {Work}
   */
  async *enterTag(text) {
    yield write("type", this.field, text);
    const release = holdForms();
    yield* attempt(press(this.field, "Enter"));
    release();
  }

  /**
   * The cross of the tag with that text, or else the one that clears the whole field.
   * @param {string} text
   * @param {boolean} orAll
   */
  crossOf(text, orAll) {
    const box = widgetBox(this.field);
    /** @param {Element} part */
    const isCross = (part) =>
      part.matches("svg,button,i,[role=button],[role=img],[aria-label]") ||
      /^[×✕]$/.test(tidy(part.textContent)) ||
      isHandle(part);
    /** @param {Element} part */
    const words = (part) => plain((part.textContent ?? "").replace(/[×✕]/g, ""));
    const parts = [...shownUnder(box)].filter((part) => !this.list.popup.layerOf(part) || !words(part));
    const tag = parts.find(
      (part) => words(part) === plain(text) && !part.querySelector("input") && !contains(part, this.field),
    );
    const chip = tag?.closest("[role=option]") ?? tag;
    const own = chip && [...shownUnder(chip)].findLast((part) => isCross(part) && !words(part));
    if (own || !orAll) return own;
    const all = [...(parentOf(box) ?? box).querySelectorAll("*")].filter((part) => isCross(part) && !words(part));
    const { left, right, top, bottom } = box.getBoundingClientRect();
    return all.find((part) => {
      const at = part.getBoundingClientRect();
      const inside = at.left >= left && at.left <= right + 32 && at.top >= top && at.bottom <= bottom;
      return inside && (REMOVES.test(nameOf(part, "button")) || /^[×✕]$/.test(tidy(part.textContent)));
    });
  }

  /**
   * @param {string} text
   * @param {boolean} all every value is to go
   * @returns {Work}
   */
  async *remove(text, all) {
    const { field, list } = this;
    const gone = () => !this.held().includes(text);
    if (gone()) return;
    if (all && shownValue(field).typed && isWritable(field)) return yield write("type", field, "");
    if (all) yield* list.open();
    const cross = this.crossOf(text, all);
    if (cross && (yield* attempt(click(cross))) && (await until(gone, SHOWING_MS))) return;
    const filter = all && !list.ticks.size && list.filter();
    if (filter) {
      yield* attempt(press(filter, "Backspace"));
      if (await until(gone, SHOWING_MS)) return;
    }
    yield* list.take(yield* this.locate(text));
  }

  /**
   * Puts back what the field held, as far as it lets us.
   * @returns {Work}
   */
  async *restore() {
    const { list } = this;
    try {
      // Some lists choose their first match when they close.
      const text = list.filtered === this.field ? this.oldText : "";
      if (isWritable(list.filtered) && list.filtered.value !== text) yield write("type", list.filtered, text);
      // The old text in the input is not yet the old choice.
      const former =
        text && list.filtered && (yield* list.awaitOption(() => exactly(list.options(), text), OPENING_MS));
      if (former) yield* list.take(former);
      yield* list.popup.close();
      if (await until(() => this.isAsBefore(), BLUR_MS)) return;
      this.taken.clear();
      list.filtered = null;
      if (this.oldText && !list.has(this.oldText) && !(yield* list.search(this.oldText, this.oldText)))
        await nextFrame();
      else yield* this.bringTo(this.formerly());
      yield* list.popup.close();
    } catch (error) {
      if (!(error instanceof Failure || error instanceof Undelivered)) throw error;
    }
  }
}
