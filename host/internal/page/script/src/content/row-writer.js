// A table's rows as lines of text.

/**
 * Returns a function that writes one table's rows, each with its line end.
 * @param {string} format
 * @returns {(cells: string[]) => string}
 */
export function rowWriter(format) {
  if (format === "csv") {
    const field = (/** @type {string} */ text) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
    return (cells) => `${cells.map(field).join(",") || '""'}\n`;
  }
  if (format === "json") return (cells) => `${JSON.stringify(cells)}\n`;
  if (format === "text") return (cells) => `${cells.map((text) => text.replace(/\s+/g, " ")).join("\t")}\n`;
  let headed = false;
  return (cells) => {
    const line = cells.map((text) => text.replaceAll("|", "\\|").replace(/\n+/g, "<br>")).join(" | ");
    const rule = headed ? "" : `|${"---|".repeat(cells.length)}\n`;
    headed = true;
    return `| ${line} |\n${rule}`;
  };
}
