// Items that a page places by their coordinates, as a dashboard's tiles. Their order in the page says nothing.

/** The place of the tile that the dragged one is to take. */
export class Board {
  /**
   * @param {DOMRect} box the dragged tile's, before the press
   * @param {DOMRect} grip what it is held by
   * @param {Element} tile
   */
  constructor(box, grip, tile) {
    this.board = tile.parentElement ?? document.body;
    this.held = { x: grip.x + grip.width / 2 - box.x, y: grip.y + grip.height / 2 - box.y };
    const { x, y } = tile.getBoundingClientRect();
    this.direction = (y - box.y || x - box.x) > 0 ? 1 : -1;
    this.place = this.cornerOf(tile);
    tile.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
  }

  /** @param {Element} tile */
  cornerOf(tile) {
    const [own, { x, y }] = [tile.getBoundingClientRect(), this.origin()];
    return { x: own.x - x, y: own.y - y };
  }

  origin() {
    const { x, y } = this.board.getBoundingClientRect();
    return { x: x - this.board.scrollLeft, y: y - this.board.scrollTop };
  }

  /** Where the pointer is when the dragged tile lies in that place. */
  point() {
    const { x, y } = this.origin();
    const inView = (/** @type {number} */ at, /** @type {number} */ size) => Math.min(Math.max(at, 8), size - 8);
    return {
      x: inView(x + this.place.x + this.held.x, innerWidth),
      y: inView(y + this.place.y + this.held.y, innerHeight),
    };
  }

  /** @param {Element} item */
  outcome(item) {
    const [corner, { width, height }] = [this.cornerOf(item), item.getBoundingClientRect()];
    const [across, down] = [corner.x - this.place.x, corner.y - this.place.y].map(Math.round);
    if (Math.abs(across) < width / 2 && Math.abs(down) < height / 2) return { where: "it is now where that was" };
    const offsets = [
      across && `${Math.abs(across)} px ${across > 0 ? "right" : "left"} of`,
      down && `${Math.abs(down)} px ${down > 0 ? "below" : "above"}`,
    ];
    return { where: `it is ${offsets.filter(Boolean).join(" and ")} where that was`, elsewhere: true };
  }
}
