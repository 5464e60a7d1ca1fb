import { AllCommunityModule, createGrid, ModuleRegistry } from "ag-grid-community";
import { addButton, CITIES, COLUMNS, dotted, invoices, rubles } from "./invoices.js";

ModuleRegistry.registerModules([AllCommunityModule]);
const kinds = {
  num: { pinned: "left" },
  city: { cellEditor: "agSelectCellEditor", cellEditorParams: { values: CITIES } },
  amount: { valueFormatter: ({ value }) => rubles(value) },
  date: { cellDataType: "dateString", valueFormatter: ({ value }) => dotted(value) },
};
const root = document.getElementById("root");
root.style.height = "480px";
const grid = createGrid(root, {
  rowData: invoices(),
  defaultColDef: { editable: true, width: 160 },
  columnDefs: Object.entries(COLUMNS).map(([field, headerName]) => ({ field, headerName, ...kinds[field] })),
});
addButton(() => grid.applyTransaction({ add: [{ paid: false }] }));
window.records = () => {
  const records = [];
  grid.forEachNode(({ data }) => records.push(data));
  return records;
};
