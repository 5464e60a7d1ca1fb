import assert from "node:assert/strict";
import { test } from "node:test";
import { alphaOf, colourName, isFaded } from "../src/dom/colours.js";
import * as markers from "../src/dom/markers.js";
import { memoized } from "../src/dom/memo.js";
import { fold, quote, shorten, tidy } from "../src/dom/text.js";

test("page text cannot hold a marker", () => {
  for (const marker of Object.values(markers)) {
    assert.equal(tidy(`a${marker}b`), "ab");
    assert.equal(quote(`a${marker}b`), '"ab"');
  }
});

test("texts that read the same compare the same", () => {
  assert.equal(fold("  СЧЕ\u0308Т\u00a0\n№\u00ad81 "), fold("счет №81"));
  assert.notEqual(fold("мой"), fold("мои"));
});

test("a cut never splits a character", () => {
  assert.equal(shorten("ab😀cd", 3), "ab…");
  assert.equal(shorten("ab😀cd", 4), "ab😀…");
  assert.equal(shorten("abc", 3), "abc");
  assert.equal(quote('"\ud83d\n'), '"\\"\ufffd\\n"');
});

test("a colour gets a word and its value", () => {
  for (const [colour, name] of [
    ["rgb(255, 0, 0)", "red #ff0000"],
    ["rgb(220, 20, 40)", "red #dc1428"],
    ["rgb(255, 165, 0)", "orange #ffa500"],
    ["rgb(0, 128, 0)", "green #008000"],
    ["rgb(0, 0, 255)", "blue #0000ff"],
    ["rgb(128, 128, 128)", "grey #808080"],
    ["rgb(255, 255, 255)", "white #ffffff"],
    ["oklch(0.5 0.2 30)", "oklch(0.5 0.2 30)"],
  ]) {
    assert.equal(colourName(colour), name);
  }
});

test("hints are told from values in light and dark themes", () => {
  assert.deepEqual(["rgb(1, 2, 0)", "rgba(0, 0, 0, 0)", "oklch(0.5 0.2 30 / 0.25)"].map(alphaOf), [1, 0, 0.25]);
  for (const hint of ["rgba(0, 0, 0, 0.25)", "rgb(153, 153, 153)", "rgba(255, 255, 255, 0.3)"])
    assert(isFaded(hint), hint);
  for (const value of ["rgb(68, 68, 68)", "rgba(255, 255, 255, 0.85)", "rgb(0, 110, 200)"])
    assert(!isFaded(value), value);
});

test("an answer is remembered only until the page can change", async () => {
  let calls = 0;
  const count = memoized(() => ++calls);
  assert.deepEqual([count("a"), count("a"), count("b")], [1, 1, 2]);
  await null;
  assert.equal(count("a"), 3);
});
