import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";
import { parse, same, truthOf } from "../src/value/value.js";

const examples = JSON.parse(
  readFileSync(new URL("../../../../../internal/value/testdata/examples.json", import.meta.url)),
);

test("a text means what it does to the Go package", () => {
  for (const example of examples.parse) {
    const { kind, key, other } = parse(example.text);
    assert.deepEqual({ text: example.text, kind, key, other }, { other: undefined, ...example });
  }
});

test("two texts are the same where they are to the Go package", () => {
  for (const { a, b, same: wanted } of examples.same) {
    assert.deepEqual([same(a, b), same(b, a)], [wanted, wanted], `${a} and ${b}`);
  }
});

test("a blank means no", () => {
  const texts = ["Да", "1", "x", "вкл", "", " ", "0", "нет", "maybe", "2"];
  assert.deepEqual(texts.map(truthOf), [true, true, true, true, false, false, false, false, null, null]);
});
