// A list and a form, built from ?seed=, that misbehave unless ?rest is given. Each control knows which
// thing it stands for now, by a property that no tool can see, and the page records what input reaches which.
const query = new URLSearchParams(location.search);
const atRest = query.has("rest");
let state = Number(query.get("seed")) * 7919 + 1;
function random(below) {
  state = (state * 48271) % 2147483647;
  return Math.floor(state / 7) % below;
}
const pick = (choices) => choices[random(choices.length)];
const [list, form, chat] = ["list", "form", "chat"].map((id) => document.getElementById(id));
chat.thing = "chat";

const ROWS = 6;
const CLIENTS = ["Ромашка", "Вектор", "Луч", "Север", "Исток"];
const word = (n) => [...String(n)].map((digit) => "бвгдклмнпр"[digit]).join("а");
// What tells the records apart. A cell is [tag, text].
const CELLS = {
  name: (n) => [
    ["span", `Товар ${word(n)}`],
    ["span", CLIENTS[n % 2]],
  ],
  laterName: (n) => [
    ["span", CLIENTS[n % 5]],
    ["span", `Товар ${word(n)}`],
  ],
  digit: (n) => [
    ["span", `Счёт ${n}`],
    ["span", CLIENTS[n % 5]],
  ],
  laterDigit: (n) => [
    ["span", CLIENTS[n % 5]],
    ["span", `Счёт ${n}`],
  ],
  amount: (n) => [
    ["span", "Болт"],
    ["span", String(n)],
  ],
  value: (n) => [
    ["input", `Деталь ${word(n)}`],
    ["input", "10"],
  ],
  laterValue: (n) => [
    ["span", CLIENTS[n % 5]],
    ["input", `Деталь ${word(n)}`],
  ],
  link: (n) => [["a", `/documents/${n}`]],
  picture: (n) => [["img", `data:image/svg+xml,<svg xmlns="http://www.w3.org/2000/svg" id="p${n}"/>`]],
};
const LAYOUTS = { table: ["table", "tr", "td"], items: ["ul", "li", "span"], boxes: ["div", "div", "div"] };
const world = {
  differ: pick(Object.keys(CELLS)),
  layout: pick(Object.keys(LAYOUTS)),
  drawing: pick(["reused", "redrawn", "keyed"]),
  counter: random(2) === 0,
};

/** The value of each field, by its thing. */
const values = {};
const marked = new Set();
let lastRecord = 10 + random(80);
const fresh = (count) => Array.from({ length: count }, () => ++lastRecord);
let records = fresh(ROWS * 2);
let views = 0;
const [listTag, rowTag, cellTag] = LAYOUTS[world.layout];
const rows = list.appendChild(document.createElement(listTag));

function buildRow(n) {
  const row = Object.assign(document.createElement(rowTag), { className: "row" });
  const tags = [...CELLS[world.differ](n).map(([tag]) => tag), "small", "input", "button", "button"];
  for (const tag of tags) row.appendChild(document.createElement(cellTag)).append(document.createElement(tag));
  return row;
}

function set(element, property, value) {
  if (element[property] !== value) element[property] = value;
}

function showRecord(row, n) {
  row.record = n;
  const parts = [...row.children].map((cell) => cell.firstChild);
  const [counter, note, mark, remove] = parts.splice(-4);
  CELLS[world.differ](n).forEach(([tag, text], i) => {
    parts[i].thing = `${n}/cell`;
    if (tag === "a") set(parts[i], "textContent", "Акт");
    if (tag === "a" || tag === "img") parts[i].setAttribute(tag === "a" ? "href" : "src", text);
    else set(parts[i], tag === "input" ? "value" : "textContent", text);
  });
  set(counter, "textContent", world.counter ? `Просмотров: ${views}` : "");
  [note.thing, mark.thing, remove.thing] = [`${n}/note`, `${n}/mark`, `${n}/remove`];
  set(note, "ariaLabel", "Заметка");
  set(note, "value", values[note.thing] ?? "");
  set(mark, "textContent", marked.has(n) ? "Снять" : "Отметить");
  set(remove, "textContent", "Удалить");
  return row;
}

function drawList() {
  records.push(...fresh(Math.max(0, ROWS * 2 - records.length)));
  const old = [...rows.children];
  const reuse = { reused: (_, i) => old[i], redrawn: () => null, keyed: (n) => old.find((row) => row.record === n) };
  const drawn = records.slice(0, ROWS).map((n, i) => showRecord(reuse[world.drawing](n, i) ?? buildRow(n), n));
  for (const row of old) if (!drawn.includes(row)) row.remove();
  drawn.forEach((row, i) => {
    if (rows.children[i] !== row) rows.insertBefore(row, rows.children[i] ?? null);
  });
}

// What a field makes of its value, and on which event.
const MANNERS = {
  plain: {},
  masked: { input: (value) => value.replace(/\D/g, "").replace(/(\d{3})(?=\d)/g, "$1-") },
  cut: { input: (value) => value.slice(0, 4) },
  clamped: { input: (value) => (Number(value) > 50000 ? "50000" : value) },
  clampedOnBlur: { focusout: (value) => (Number(value) > 50000 ? "50000" : value) },
  reverted: { focusout: (value) => (random(2) ? "" : value) },
};
const fields = ["Имя", "Телефон", "Сумма", "Код"].map((label) => {
  const manner = pick(Object.keys(MANNERS));
  return { label, manner: atRest && manner !== "masked" ? "plain" : manner };
});

function drawForm() {
  form.innerHTML = fields.map(({ label }) => `<p><label>${label} <input></label></p>`).join("");
  form.querySelectorAll("input").forEach((input, i) => {
    input.manner = MANNERS[fields[i].manner];
    input.thing = `${fields[i].label}/${input.manner.focusout ? "lateField" : "field"}`;
    input.value = values[input.thing] ?? "";
  });
}

function keep({ type, target }) {
  if (!target.thing || (type === "focusout" && !target.manner)) return;
  set(target, "value", target.manner?.[type]?.(target.value) ?? target.value);
  values[target.thing] = target.value;
}
document.addEventListener("input", keep);
document.addEventListener("focusout", keep);
list.addEventListener("click", (event) => {
  event.preventDefault();
  const [n, control] = (event.target.thing ?? "").split("/");
  if (control === "remove") records = records.filter((other) => other !== Number(n));
  else if (control !== "mark") return;
  else if (!marked.delete(Number(n))) marked.add(Number(n));
  drawList();
});

const LIST_MOVES = {
  redraw() {},
  count: () => views++,
  nextPage: () => records.push(...records.splice(0, ROWS)),
  insert: () => records.splice(random(ROWS), 0, ...fresh(1)),
  remove: () => records.splice(random(ROWS), 1),
  replace: () => records.splice(random(ROWS), 1, ...fresh(1)),
  reverse: () => records.unshift(...records.splice(0, ROWS).reverse()),
  move: () => records.splice(random(ROWS), 0, ...records.splice(random(ROWS), 1)),
};
const OTHER_MOVES = {
  stealFocus: () => chat.focus(),
  focusNeighbour: () => pick([...document.querySelectorAll("input")]).focus(),
  redrawForm: drawForm,
  dialog: () => alert("Сессия скоро закончится"),
};

let record = [];
let moves = [];
let trap = null;
let timer = 0;

function misbehave(when, name) {
  moves.push(`${name} ${when}`);
  (LIST_MOVES[name] ?? OTHER_MOVES[name])();
  if (name in LIST_MOVES) drawList();
}

const anyMove = () => pick(Object.keys(pick([LIST_MOVES, OTHER_MOVES])));
const RECORDED = ["mousedown", "click", "keydown", "input"];
const TRAPS = ["pointerover", "pointerdown", "mousedown", "mouseup", "focusin", "keydown", "keydown", "keyup", "keyup"];
for (const type of RECORDED) {
  const note = ({ target, key }) =>
    record.push({ type: key === "Enter" ? "submit" : type, thing: target.thing ?? "page", value: target.value ?? "" });
  document.addEventListener(type, note, true);
}
for (const type of new Set(TRAPS)) {
  document.addEventListener(type, () => {
    if (trap?.type === type && trap.skip-- === 0) misbehave(`on ${type}`, trap.move);
  });
}

/** Prepares the next action's trouble: before it, on one of its events, or at any moment. Says if a dialog may open. */
window.disturb = () => {
  [record, moves] = [[], []];
  if (atRest) return false;
  if (random(3) === 0) misbehave("before", pick(Object.keys(LIST_MOVES)));
  const [type, move, timed] = [pick(TRAPS), anyMove(), random(5) === 0 && anyMove()];
  if (random(2) === 0) trap = { type, move, skip: type.startsWith("key") ? random(5) : 0 };
  if (timed) timer = setTimeout(() => misbehave("by a timer", timed), random(60));
  return trap?.move === "dialog" || timed === "dialog";
};

window.calm = () => {
  trap = null;
  clearTimeout(timer);
};

/** What the controls stand for, in the order of a snapshot. */
window.things = () => [...document.querySelectorAll("a,input,button")].map((control) => control.thing);
window.account = () => ({ record, values, story: `${JSON.stringify(world)} ${moves.join(", ")}` });

drawList();
drawForm();
