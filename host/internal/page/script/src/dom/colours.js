// Reads computed colours.

/** @type {[number, string][]} Each name holds up to that hue. */
const HUES = [
  [15, "red"],
  [45, "orange"],
  [70, "yellow"],
  [165, "green"],
  [195, "cyan"],
  [255, "blue"],
  [310, "purple"],
  [345, "pink"],
  [360, "red"],
];

/**
 * The opacity of a computed colour, in any notation.
 * @param {string} colour
 */
export function alphaOf(colour) {
  return Number(/(?:^rgba\(.*,|\/) ([\d.]+)\)$/.exec(colour)?.[1] ?? 1);
}

/**
 * Red, green and blue from 0 to 255, or nothing for a colour of another space.
 * @param {string} colour
 */
function channelsOf(colour) {
  return /^rgba?\((\d+), (\d+), (\d+)/.exec(colour)?.slice(1).map(Number) ?? [];
}

const LEAST_CONTRAST = 8;
let lastPair = { ink: "", ground: "", indistinct: false };

/**
 * Whether ink of one colour leaves no mark that an eye can find on the other. A walk asks about one pair for long runs.
 * @param {string} ink
 * @param {string} ground
 */
export function isIndistinct(ink, ground) {
  if (ink !== lastPair.ink || ground !== lastPair.ground) {
    const [over, under] = [channelsOf(ink), channelsOf(ground)];
    const comparable = over.length > 0 && under.length > 0;
    const apart = comparable ? Math.max(...over.map((channel, at) => Math.abs(channel - under[at]))) : 255;
    lastPair = { ink, ground, indistinct: ink === ground || apart * alphaOf(ink) <= LEAST_CONTRAST };
  }
  return lastPair.indistinct;
}

/**
 * Whether text of this colour is a hint: mostly transparent, or a grey that stands out on neither white nor black.
 * @param {string} colour
 */
export function isFaded(colour) {
  const channels = channelsOf(colour);
  const [low, high] = [Math.min(...channels), Math.max(...channels)];
  return alphaOf(colour) < 0.55 || (channels.length > 0 && low >= 107 && high <= 200 && high - low <= 40);
}

/**
 * A word for the colour, and its exact value.
 * @param {string} colour
 */
export function colourName(colour) {
  const channels = channelsOf(colour);
  if (channels.length === 0) return colour;
  const [red, green, blue] = channels;
  const hex = channels.map((channel) => channel.toString(16).padStart(2, "0")).join("");
  const high = Math.max(...channels);
  if (high - Math.min(...channels) < 24) return `${high < 48 ? "black" : high > 232 ? "white" : "grey"} #${hex}`;
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  return `${HUES.find(([end]) => hue <= end)?.[1]} #${hex}`;
}
