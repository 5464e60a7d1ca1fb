import "tabulator-tables/dist/css/tabulator.min.css";
import { TabulatorFull } from "tabulator-tables";
import { addButton, CITIES, COLUMNS, dotted, invoices } from "./invoices.js";

const list = { values: CITIES };
const kinds = {
  num: { editor: "input", headerFilter: "input" },
  client: { editor: "input", headerFilter: "input" },
  city: { editor: "list", editorParams: list, headerFilter: "list", headerFilterParams: list },
  amount: {
    editor: "number",
    editorParams: { step: 0.01 },
    formatter: "money",
    formatterParams: { decimal: ",", thousand: " " },
    bottomCalc: "sum",
  },
  date: { editor: "date", formatter: (cell) => dotted(cell.getValue()) },
  paid: { editor: "tickCross", formatter: "tickCross" },
};
const table = new TabulatorFull("#root", {
  data: invoices(),
  height: 480,
  layout: "fitColumns",
  // A paste adds rows here, and does not fill cells.
  clipboard: true,
  clipboardPasteAction: "insert",
  columns: [
    { formatter: "rowSelection", titleFormatter: "rowSelection", headerSort: false, width: 44, clipboard: false },
    ...Object.entries(COLUMNS).map(([field, title]) => ({ field, title, ...kinds[field] })),
  ],
});
addButton(() => table.addRow({ paid: false }));
window.records = () => table.getData();
