import "@fortune-sheet/react/dist/index.css";
import { Workbook } from "@fortune-sheet/react";
import { createRef } from "react";
import { createRoot } from "react-dom/client";
import { CITIES, COLUMNS, invoices } from "./invoices.js";

const fields = Object.keys(COLUMNS);
const lines = invoices(60).map((record) => Object.values({ ...record, paid: record.paid ? "да" : "нет" }));
const celldata = [Object.values(COLUMNS), ...lines].flatMap((line, r) =>
  line.map((v, c) => ({ r, c, v: { v, m: String(v), ct: { fa: "General", t: typeof v === "number" ? "n" : "g" } } })),
);
const list = { type: "dropdown", type2: "", value1: CITIES.join(), value2: "", prohibitInput: true };
const dataVerification = Object.fromEntries(Array.from({ length: 99 }, (_, r) => [`${r + 1}_2`, list]));
const config = { columnlen: { 0: 100, 1: 180, 2: 110, 3: 110, 4: 110 } };
const sheets = [
  { name: "Счета", celldata, row: 120, column: 12, dataVerification, config },
  { name: "Итоги", celldata: [] },
];
const book = createRef();
createRoot(document.getElementById("root")).render(
  <div style={{ height: 560 }}>
    <Workbook ref={book} lang="ru" data={sheets} />
  </div>,
);

// The sheet keeps a typed number's digits as a string, and its type beside them.
const plain = (cell) => ({ d: cell?.m, n: Number(cell?.v) })[cell?.ct?.t] ?? cell?.v ?? cell?.ct?.s?.[0].v;
window.book = book;
window.records = () =>
  book.current
    .getAllSheets()[0]
    .data.slice(1)
    .filter((line) => line.some(plain))
    .map((line) => Object.fromEntries(fields.map((field, c) => [field, plain(line[c])])))
    .map((record) => ({ ...record, paid: record.paid === "да" }));
