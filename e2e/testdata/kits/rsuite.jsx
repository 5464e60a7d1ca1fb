import "rsuite/dist/rsuite.css";
import { Checkbox, CustomProvider, DatePicker, DateRangePicker, Input, NumberInput, SelectPicker, TagPicker } from "rsuite";
import { ruRU } from "rsuite/locales";
import { cities, Line, mount, partners, tags } from "./form.jsx";

const options = (labels) => labels.map((label) => ({ label, value: label }));

function Order({ set }) {
  const line = (caption, key, Control, more) => (
    <Line caption={caption}>
      <Control style={{ width: 300 }} onChange={set(key)} {...more} />
    </Line>
  );
  return (
    <CustomProvider locale={ruRU}>
      {line("Имя", "name", Input)}
      {line("Сумма", "amount", NumberInput)}
      {line("Срок", "due", DatePicker)}
      {line("Период", "period", DateRangePicker)}
      {line("Город", "city", SelectPicker, { data: options(cities), searchable: false, defaultValue: "Уфа" })}
      {line("Контрагент", "partner", SelectPicker, { data: options(partners), virtualized: true })}
      {line("Метки", "tags", TagPicker, { data: options(tags), defaultValue: ["Розница"] })}
      <Checkbox onChange={(_, checked) => set("notify")(checked)}>Уведомлять</Checkbox>
    </CustomProvider>
  );
}

mount(Order, { city: "Уфа", tags: ["Розница"] });
