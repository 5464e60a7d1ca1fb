// Spares a walk the rarer checks of style in a long list, whose parts are marked up alike and are taken to look alike.

const CHECKED = 50;

/** The elements that have the same markup, under ancestors that do too. */
export class MarkupKind {
  constructor() {
    /** @type {Map<string, MarkupKind> | null} */
    this.inner = null;
    this.met = 0;
    /** Set once one of them has hidden something, after which all are checked. */
    this.suspect = false;
  }

  /** @param {Element} child */
  meet(child) {
    let markup = child.localName;
    if (child.hasAttributes()) {
      const [id, style] = [child.getAttribute("id"), child.getAttribute("style")];
      markup += ` ${child.getAttribute("class")} ${id?.replace(/\d+/g, "")} ${style}`;
      if (child.localName === "font") markup += child.getAttribute("color");
    }
    this.inner ??= new Map();
    let kind = this.inner.get(markup);
    if (!kind) {
      kind = new MarkupKind();
      this.inner.set(markup, kind);
    }
    kind.met++;
    return kind;
  }

  isFamiliar() {
    return this.met > CHECKED && !this.suspect;
  }
}
