import assert from "node:assert/strict";
import { test } from "node:test";
import { escapeMarkdown, fenceFor, imageMarkdown, itemIndent } from "../src/content/markdown.js";
import { SeenRows } from "../src/content/seen-rows.js";
import { Writer } from "../src/content/writer.js";

// Node 20 lacks it.
Map.groupBy ??= (items, keyOf) =>
  new Map(items.map((item) => [keyOf(item), items.filter((other) => keyOf(other) === keyOf(item))]));

test("page text is not taken for Markdown", () => {
  for (const [text, escaped] of [
    ["# 5", "\\# 5"],
    ["1. мая", "1\\. мая"],
    ["2*3 и _x_ и a_b", "2\\*3 и \\_x\\_ и a_b"],
    ["[a](b) <b> 1 < 2", "[a\\](b) \\<b> 1 < 2"],
    ["-5", "-5"],
  ]) {
    assert.equal(escapeMarkdown(text, true, false), escaped);
  }
  assert.equal(escapeMarkdown("# [1]", false, true), "# \\[1\\]");
  assert.equal(fenceFor({ textContent: "a ```` b" }, 3), "`````");
});

test("a picture keeps only an address that can be followed", () => {
  assert.equal(imageMarkdown({ alt: "a", src: "https://x.test/a (1).png" }), "![a](https://x.test/a%20%281%29.png)");
  assert.equal(imageMarkdown({ alt: "a", src: "data:image/png;base64,AA" }), "![a]()");
});

test("markup encloses only text, and never crosses a line", () => {
  const writer = new Writer();
  const bold = { open: "**", close: "**" };
  writer.break(2);
  writer.indents.push(itemIndent(10));
  writer.marks.push(bold);
  writer.space();
  writer.write("one");
  writer.break(2);
  writer.write("two");
  writer.space();
  writer.close(bold);
  writer.break(1);
  assert.equal(writer.take(), "10. **one**\n\n    **two**");
  assert.equal(writer.take(), "");
});

test("a list that reuses its elements gives each row once, equal rows too", () => {
  const parentNode = {};
  const elements = [{ parentNode }, { parentNode }, { parentNode }];
  const texts = ["a", "same", "same", "same", "b"];
  const screen = (first) =>
    elements.map((element, i) => ({ element, text: texts[first + i], top: (first + i) * 20, height: 20, moves: true }));
  const seen = new SeenRows();
  const given = [0, 0, 1, 2, 2].flatMap((first) => seen.unseen(screen(first)).map((row) => row.text));
  assert.deepEqual(given, texts);
});
