// What the kits' forms share: their data, and a state that tests read as window.state.
import { useState } from "react";
import { createRoot } from "react-dom/client";

export const cities = ["Москва", "Омск", "Тулун", "Тула", "Уфа"];
export const tags = ["Срочно", "Опт", "Розница", "Экспорт"];
export const payments = ["Карта", "Наличные", "Счёт"];
export const partners = Array.from({ length: 300 }, (_, i) => `Контрагент ${i + 1}`);
const people = ["Иванов Пётр", "Иванова Анна", "Иванова Анна-Мария", "Петров Иван"];

/** The options of a search that answers late, as a server does, and the function that asks. */
export function usePeople() {
  const [found, setFound] = useState([]);
  const [timer] = useState({});
  const search = (text) => {
    clearTimeout(timer.id);
    const matches = (name) => text && name.toLowerCase().includes(text.toLowerCase());
    timer.id = setTimeout(() => setFound(people.filter(matches)), 300);
  };
  return [found, search];
}

export function mount(Form, initial) {
  function App() {
    const [state, setState] = useState(initial);
    window.state = state;
    return <Form state={state} set={(key) => (value) => setState((old) => ({ ...old, [key]: value }))} />;
  }
  createRoot(document.getElementById("root")).render(<App />);
}

/** A caption that nothing links to the field beside it. */
export function Line({ caption, children }) {
  return (
    <div style={{ display: "flex", margin: "8px 0", alignItems: "baseline" }}>
      <div style={{ width: 160 }}>{caption}</div>
      <div>{children}</div>
    </div>
  );
}
