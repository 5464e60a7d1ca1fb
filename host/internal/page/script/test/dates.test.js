import assert from "node:assert/strict";
import test from "node:test";
import { formatDay, formatIn, isImpossibleDay, parseDay, parseRange, showsDay } from "../src/value/dates.js";

const day = { year: 2027, month: 4, day: 3, time: "" };

test("a date is read as people write it", () => {
  for (const text of ["2027-04-03", "3.4.2027", "3 апреля 2027 г.", "3 апр. 2027", "April 3, 2027", "3 Apr 2027"]) {
    assert.deepEqual(parseDay(text), day, text);
  }
  assert.equal(parseDay("2027-04-03T9:30").time, "09:30");
});

test("what reads two ways, or is no date, is not read", () => {
  for (const text of ["03/04/2027", "03-04-2027", "03.04.27", "3 мартышки 2027", "Счёт от 03.04.2027"]) {
    assert.equal(parseDay(text), null, text);
  }
  for (const text of ["2027-02-29", "31.04.2027", "2027-04-03 24:00"]) assert.ok(isImpossibleDay(text), text);
});

test("a period is two days", () => {
  for (const joint of [" - ", "–", " — ", "-", "..", " ~ ", " по ", " to "]) {
    assert.deepEqual(parseRange(`01.04.2027${joint}30.04.2027`), ["01.04.2027", "30.04.2027"], joint);
  }
  assert.deepEqual(parseRange("с 2027-04-01 по 3 мая 2027"), ["2027-04-01", "3 мая 2027"]);
  for (const text of ["2027-04-01", "Тула - Омск", "01.04.2027 - срочно"]) assert.equal(parseRange(text), null, text);
});

test("a format comes only from a hint that leaves no doubt", () => {
  for (const [hint, written] of [
    ["Срок (дд.мм.гг)", "03.04.27"],
    ["m/d/yyyy", "4/3/2027"],
    ["__.__.____", "03.04.2027"],
    ["12/25/2026", "04/03/2027"],
    ["25/12/2026", "03/04/2027"],
    ["2026-01-02", "2027-04-03"],
  ]) {
    assert.equal(formatDay(day, formatIn(hint)), written, hint);
  }
  for (const hint of ["01/02/2026", "__/__/____", "1.2.30", "Выберите дату"]) assert.equal(formatIn(hint), "", hint);
});

test("a field shows a day only with each part in its place", () => {
  assert.ok(showsDay("\u206803\u2069.04.2027", day, ""));
  assert.ok(showsDay("Sat, Apr 3, 2027 06:30 PM", { ...day, time: "18:30" }, ""));
  assert.ok(!showsDay("04.03.2027", day, ""));
  assert.ok(!showsDay("03/04/2027", day, "MM/DD/YYYY"));
  assert.ok(!showsDay("03.04.2027 00:00", { ...day, time: "18:30" }, ""));
});
