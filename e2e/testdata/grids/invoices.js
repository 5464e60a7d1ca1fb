// The same invoices for every grid. A page gives its kit's own model as window.records().

export const CITIES = ["Москва", "Тула", "Тулун", "Омск", "Уфа", "Казань", "Пермь", "Самара", "Сочи", "Тверь"];
export const COLUMNS = {
  num: "Номер",
  client: "Клиент",
  city: "Город",
  amount: "Сумма",
  date: "Дата",
  paid: "Оплачен",
};

const NAMES = ["Ромашка", "Вектор", "Альфа", "Север", "Гранит", "Лотос", "Меридиан"];
const two = (number) => String(number).padStart(2, "0");

export function invoices(count = 300) {
  return Array.from({ length: count }, (_, at) => at + 1).map((n) => ({
    num: `СЧ-${String(n).padStart(4, "0")}`,
    client: `${["ООО", "АО", "ИП"][n % 3]} ${NAMES[n % NAMES.length]}-${n}`,
    city: CITIES[(n * 7) % CITIES.length],
    amount: ((n * 7919) % 90000) + 1000 + (n % 4) / 4,
    date: `2026-${two((n % 12) + 1)}-${two((n % 28) + 1)}`,
    paid: n % 3 === 0,
  }));
}

export const rubles = (amount) =>
  typeof amount === "number" ? amount.toLocaleString("ru-RU", { minimumFractionDigits: 2 }) : (amount ?? "");

export const dotted = (date) => (date ?? "").split("-").reverse().join(".");

export function addButton(add) {
  const button = Object.assign(document.createElement("button"), { textContent: "Добавить", onclick: add });
  document.getElementById("root").before(button);
}
