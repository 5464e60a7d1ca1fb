// A grid with a selection of its own, whose habits come from the seed. Its input goes to the selected cell, wherever the focus is.
let state = Number(new URLSearchParams(location.search).get("seed")) * 2654435761;
function random(below) {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
  return (state >>> 12) % below;
}
const oneOf = (...choices) => choices[random(choices.length)];
const habits = {
  selectsOn: oneOf("mousedown", "click"),
  lateMs: oneOf(0, 0, 30, 250),
  keysGoTo: oneOf("cell", "grid", "catcher"),
  editor: oneOf("inside", "over", "none"),
  redraws: oneOf(true, false),
  sorts: oneOf(true, false, false),
};
const COLUMNS = ["Номер", "Сумма", "Остаток"];
const records = Array.from({ length: 8 }, (_, i) => [`СЧ-${i + 1}`, `${100 + i}`, `${200 + i}`]);
const locked = records[random(8)];
const [table, catcher] = document.querySelectorAll("table,textarea");
let selected = { record: records[0], column: 1 };
let editor = null;
let fresh = true;
let touched = [];
let stuck = false;

const cellOf = ({ record, column }) => table.rows[records.indexOf(record) + 1].cells[column];

function draw(anew) {
  if (anew) {
    const row = `<tr>${"<td role=gridcell tabindex=-1>".repeat(COLUMNS.length)}`;
    table.innerHTML = `<tr><th>${COLUMNS.join("<th>")}${row.repeat(records.length)}`;
  }
  for (const record of records) {
    record.forEach((text, column) => {
      const cell = cellOf({ record, column });
      if (cell.textContent !== text) cell.textContent = text;
      cell.ariaSelected = record === selected.record && column === selected.column;
    });
  }
}

const focus = () => ({ cell: cellOf(selected), grid: table, catcher })[habits.keysGoTo].focus();

function write({ record, column }, text) {
  touched.push(`${record[0]}/${COLUMNS[column]}`);
  if (record !== locked) record[column] = text;
}

function settle() {
  if (habits.sorts) records.sort((a, b) => a[1] - b[1]);
  fresh = true;
  draw(habits.redraws);
  focus();
}

function open(text) {
  const place = selected;
  const { x, y, width, height } = cellOf(place).getBoundingClientRect();
  editor = Object.assign(document.createElement("input"), { value: text ?? place.record[place.column] });
  editor.close = (keep) => {
    const closed = editor;
    editor = null;
    if (keep) write(place, closed.value);
    closed.remove();
    settle();
  };
  editor.style =
    habits.editor === "over"
      ? `position:fixed;left:${x}px;top:${y}px;width:${width}px;height:${height}px`
      : "width:80px";
  if (habits.editor === "over") document.body.append(editor);
  else cellOf(place).replaceChildren(editor);
  editor.focus();
}

table.addEventListener(habits.selectsOn, ({ target }) => {
  if (target.localName !== "td" || stuck) return;
  const place = { record: records[target.parentElement.rowIndex - 1], column: target.cellIndex };
  const select = () => {
    const moved = place.record !== selected.record || place.column !== selected.column;
    if (editor && !moved) return;
    editor?.close(true);
    [selected, fresh] = [place, true];
    draw(habits.redraws && moved);
    setTimeout(() => editor || focus());
  };
  if (habits.lateMs) setTimeout(select, habits.lateMs);
  else select();
});
table.addEventListener("dblclick", () => habits.editor === "none" || editor || open());

document.addEventListener("keydown", (event) => {
  const { key } = event;
  if (editor) {
    if (/^(Enter|Escape|Tab)$/.test(key)) editor.close(key !== "Escape");
    return;
  }
  if (key === "Delete") write(selected, "");
  if (key === "Enter" && habits.editor !== "none") open();
  else if (key === "Enter" || key === "Delete") settle();
  if (key.length > 1 || event.ctrlKey) return;
  event.preventDefault();
  if (habits.editor !== "none") return open(key);
  write(selected, (fresh ? "" : selected.record[selected.column]) + key);
  fresh = false;
  draw(false);
});
document.addEventListener("paste", (event) => {
  if (editor) return;
  event.preventDefault();
  write(selected, event.clipboardData.getData("text/plain").trim());
  settle();
});
draw(true);

/** Now and then the grid will not move its selection. */
window.disturb = () => {
  stuck = random(6) === 0;
};

/** The cells that have got input since the last account. What an open editor holds is not saved. */
window.account = () => {
  editor?.close(false);
  const cells = records.flatMap((record) => COLUMNS.map((name, column) => [`${record[0]}/${name}`, record[column]]));
  const account = { touched, values: Object.fromEntries(cells), story: JSON.stringify({ ...habits, stuck, locked }) };
  touched = [];
  return account;
};
