import {
  Autocomplete,
  Button,
  Checkbox,
  ComboBox,
  CurrencyInput,
  DatePicker,
  DateRangePicker,
  Input,
  MaskedInput,
  RadioGroup,
  Select,
  Switcher,
  Textarea,
  Toggle,
  TokenInput,
  TokenInputType,
} from "@skbkontur/react-ui";
import { cities, Line, mount, partners, payments, tags } from "./form.jsx";

const search = (labels, text) => labels.filter((label) => label.toLowerCase().includes(text.toLowerCase())).slice(0, 8);
const late = (items) => new Promise((resolve) => setTimeout(resolve, 300, items));
const findPartners = (text) => late(search(partners, text).map((label) => ({ label, value: `id:${label}` })));

function Order({ state, set }) {
  const bind = (key) => ({ value: state[key], onValueChange: set(key) });
  const tick = (key) => ({ checked: state[key], onValueChange: set(key) });
  return (
    <div style={{ font: "14px Arial" }}>
      <Line caption="Название">
        <Input {...bind("name")} />
      </Line>
      <Line caption="Контрагент">
        <ComboBox {...bind("partner")} placeholder="Начните вводить" getItems={findPartners} />
      </Line>
      <Line caption="Сумма">
        <CurrencyInput {...bind("amount")} fractionDigits={2} />
      </Line>
      <Line caption="Дата">
        <DatePicker {...bind("due")} />
      </Line>
      <Line caption="Метки">
        <TokenInput
          type={TokenInputType.Combined}
          selectedItems={state.tags}
          onValueChange={set("tags")}
          getItems={(text) => late(search(tags, text))}
          width={350}
        />
      </Line>
      <Line caption="Телефон">
        <MaskedInput mask="+7 (999) 999-99-99" {...bind("phone")} />
      </Line>
      <Line caption="Город">
        <Select items={cities} {...bind("city")} width={250} />
      </Line>
      <Line caption="Улица">
        <Autocomplete source={["Ленина", "Ленинградская", "Мира"]} {...bind("street")} />
      </Line>
      <Line>
        <Checkbox {...tick("vat")}>С НДС</Checkbox>
      </Line>
      <Line>
        <Toggle {...tick("notify")}>Отправить по ЭДО</Toggle>
      </Line>
      <Line caption="Оплата">
        <RadioGroup inline items={payments} {...bind("payment")} />
      </Line>
      <Line caption="Вид">
        <Switcher items={["Товар", "Услуга"]} {...bind("kind")} />
      </Line>
      <Line caption="Период">
        <DateRangePicker>
          <DateRangePicker.Start {...bind("from")} />
          <DateRangePicker.Separator />
          <DateRangePicker.End {...bind("to")} />
        </DateRangePicker>
      </Line>
      <Line caption="Комментарий">
        <Textarea {...bind("note")} />
      </Line>
      <Button use="primary">Сохранить</Button>
    </div>
  );
}

const blank = { name: "", phone: "", street: "", from: "", to: "", note: "", vat: false, notify: false };
mount(Order, { ...blank, partner: null, city: null, amount: 1200, due: "15.01.2026", tags: ["Розница"], kind: "Товар" });
