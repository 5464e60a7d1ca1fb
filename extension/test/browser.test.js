import assert from "node:assert/strict";
import { test } from "node:test";
import { identify } from "../worker/browser.js";

const CHROME = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0";

for (const [kind, version, tail, brand] of [
  ["yandex", "26.8.0.0", "YaBrowser/26.8.0.0 Safari/537.36"],
  ["yandex", "26.8.1.77", "YaBrowser/26.8.0.0 Safari/537.36", "YaBrowser"],
  ["edge", "150.0.1.2", "Safari/537.36 Edg/150.0.0.0", "Microsoft Edge"],
  ["opera", "131.0.0.0", "Safari/537.36 OPR/131.0.0.0"],
  ["brave", "150.1.0.0", "Safari/537.36", "Brave"],
  ["chrome", "150.0.7.7", "Safari/537.36", "Google Chrome"],
  ["chromium", "150.0.9.9", "Safari/537.36"],
]) {
  test(`recognises ${kind} ${version}`, () => {
    const brands = [{ brand: "Chromium", version: "150.0.9.9" }, ...(brand ? [{ brand, version }] : [])];
    assert.deepEqual(identify(`${CHROME} ${tail}`, brands), { kind, version });
  });
}
