import assert from "node:assert/strict";
import { test } from "node:test";
import { sameMeaning, spellings } from "../src/value/meaning.js";

test("a mask's punctuation, case and invisible marks do not count", () => {
  for (const [held, wanted] of [
    ["1 500,50 ₽", "1500.5"],
    ["1,500.50", "1500,50"],
    ["1\u00a0500,00", "1500"],
    ["−20", "-20"],
    ["1 500,00 ₽", "1500 руб"],
    ["1,5 %", "1.5%"],
    ["15,00 шт", "15 шт"],
    ["1.500", "1500"],
    ["2027-04-03", "3 апреля 2027"],
    ["\u2066\u206807\u2069.08.2027\u2069", "07.08.2027"],
    ["07.08.2027", "07082027"],
    ["2", "02"],
    ["1:30", "1,5"],
    ["8:00", "8"],
    ["+7 (912) 345-67-89", "9123456789"],
    ["+7 (912) 345-67-89", "8 912 345 67 89"],
    ["4111 1111 1111 1111", "4111111111111111"],
    ["А 123 ВС", "а123вс"],
    ["+7 (___) ___-__-__", ""],
    ["раз\r\nдва\n", "раз\nдва"],
  ]) {
    assert.ok(sameMeaning(held, wanted), `${held} is ${wanted}`);
  }
});

test("a sign, a decimal separator, a line break and the text's own punctuation count", () => {
  for (const [held, wanted] of [
    ["150050", "1500,50"],
    ["15,00", "1500"],
    ["1500,50", "-1500,50"],
    ["7", "007"],
    ["15,00 руб", "1500 руб"],
    ["от 15,00 руб", "от 1500 руб"],
    ["15%", "1.5%"],
    ["-500 руб", "500 руб"],
    ["500 кг", "500 г"],
    ["$500", "500 ₽"],
    ["1500", "1.500"],
    ["2", "1,5"],
    ["1.12.2026", "11.2.2026"],
    ["1:05", "1,5"],
    ["1:30", "-1,5"],
    ["+7 (791) 234-56-78", "+7 (912) 345-67-89"],
    ["annaexample.ru", "anna@example.ru"],
    ["ИванПетров", "Иван Петров"],
    ["раз два", "раз\nдва"],
    ["", "да"],
    ["0", ""],
  ]) {
    assert.ok(!sameMeaning(held, wanted), `${held} is not ${wanted}`);
  }
});

test("a value is respelled only where that keeps its meaning", () => {
  assert.deepEqual(spellings("1 500.50"), ["1 500.50", "1500,50"]);
  assert.deepEqual(spellings("1,500"), ["1,500"]);
  assert.deepEqual(spellings("8 912 345-67-89"), ["8 912 345-67-89", "9123456789"]);
});
