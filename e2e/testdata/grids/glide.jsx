import "@glideapps/glide-data-grid/dist/index.css";
import { DataEditor, GridCellKind } from "@glideapps/glide-data-grid";
import { useReducer } from "react";
import { createRoot } from "react-dom/client";
import { addButton, COLUMNS, invoices, rubles } from "./invoices.js";

const records = invoices();
const columns = Object.entries(COLUMNS).map(([id, title]) => ({ id, title, width: id === "client" ? 220 : 120 }));

function cellAt([column, row]) {
  const { id } = columns[column];
  const data = records[row]?.[id];
  if (id === "paid") return { kind: GridCellKind.Boolean, data: Boolean(data), allowOverlay: false };
  if (id !== "amount") return { kind: GridCellKind.Text, data: data ?? "", displayData: data ?? "", allowOverlay: true };
  const marks = { decimalSeparator: ",", thousandSeparator: " " };
  return { kind: GridCellKind.Number, data, displayData: rubles(data), allowOverlay: true, ...marks };
}

function App() {
  const [, redraw] = useReducer((count) => count + 1, 0);
  window.add = () => redraw(records.push({ paid: false }));
  return (
    <DataEditor
      width={950}
      height={480}
      columns={columns}
      rows={records.length}
      getCellContent={(place) => cellAt(place)}
      getCellsForSelection
      onPaste
      rowMarkers="both"
      onCellEdited={([column, row], { data }) => {
        records[row][columns[column].id] = data;
        redraw();
      }}
      trailingRowOptions={{ hint: "Новая строка", sticky: true }}
      onRowAppended={window.add}
    />
  );
}

document.body.insertAdjacentHTML("beforeend", `<div id=portal style="position:fixed;left:0;top:0;z-index:9999"></div>`);
addButton(() => window.add());
createRoot(document.getElementById("root")).render(<App />);
window.records = () => records;
