import "@vaadin/grid";
import "@vaadin/grid/vaadin-grid-filter-column.js";
import "@vaadin/grid/vaadin-grid-selection-column.js";
import "@vaadin/grid/vaadin-grid-sort-column.js";
import { invoices } from "./invoices.js";

const root = document.getElementById("root");
root.innerHTML = `<vaadin-grid style="height:480px">
  <vaadin-grid-selection-column></vaadin-grid-selection-column>
  <vaadin-grid-sort-column path="num" header="Номер"></vaadin-grid-sort-column>
  <vaadin-grid-filter-column path="client" header="Клиент"></vaadin-grid-filter-column>
  <vaadin-grid-filter-column path="city" header="Город"></vaadin-grid-filter-column>
  <vaadin-grid-sort-column path="amount" header="Сумма"></vaadin-grid-sort-column>
  <vaadin-grid-column path="date" header="Дата"></vaadin-grid-column>
</vaadin-grid>`;
const grid = root.firstChild;
grid.items = invoices();
window.records = () => grid.items;
window.ticked = () => grid.selectedItems.map(({ num }) => num);
