import "@gravity-ui/uikit/styles/styles.css";
import { DatePicker, RangeDatePicker } from "@gravity-ui/date-components";
import { settings } from "@gravity-ui/date-utils";
import {
  Checkbox,
  NumberInput,
  RadioGroup,
  SegmentedRadioGroup,
  Select,
  Slider,
  Switch,
  TextArea,
  TextInput,
  ThemeProvider,
} from "@gravity-ui/uikit";
import { cities, mount, partners, payments, tags } from "./form.jsx";

const options = (labels) => labels.map((content) => ({ content, value: `id:${content}` }));

function Order({ state, set }) {
  const row = (id, label, control) => (
    <div style={{ display: "grid", gridTemplateColumns: "150px 400px", margin: 12 }}>
      <label id={`${id}-label`} htmlFor={id}>
        {label}
      </label>
      {control}
    </div>
  );
  const select = (id, labels, more) => (
    <Select id={id} width="max" options={options(labels)} value={state[id] ?? []} onUpdate={set(id)} {...more} />
  );
  const setDay = (day) => set("due")(day?.format("YYYY-MM-DD"));
  const setPeriod = (days) => set("period")([days?.start, days?.end]);
  return (
    <ThemeProvider theme="light" lang="ru">
      {row("name", "Имя", <TextInput id="name" onUpdate={set("name")} />)}
      {row("city", "Город", select("city", cities))}
      {row("partner", "Контрагент", select("partner", partners, { filterable: true }))}
      {row("tags", "Метки", select("tags", tags, { multiple: true }))}
      {row("due", "Срок", <DatePicker id="due" format="DD.MM.YYYY" onUpdate={setDay} />)}
      {row("period", "Период", <RangeDatePicker id="period" format="DD.MM.YYYY" onUpdate={setPeriod} />)}
      {row("amount", "Сумма", <NumberInput id="amount" allowDecimal onUpdate={set("amount")} />)}
      {row("discount", "Скидка", <Slider aria-label="Скидка" onUpdate={set("discount")} />)}
      {row("notify", "", <Switch content="Уведомлять" onUpdate={set("notify")} />)}
      {row("agreed", "", <Checkbox content="Согласовано" onUpdate={set("agreed")} />)}
      {row(
        "payment",
        "Оплата",
        <RadioGroup aria-labelledby="payment-label" options={options(payments)} onUpdate={set("payment")} />,
      )}
      {row(
        "delivery",
        "Доставка",
        <SegmentedRadioGroup
          aria-labelledby="delivery-label"
          options={options(["Курьер", "Почта"])}
          onUpdate={set("delivery")}
        />,
      )}
      {row("note", "Заметка", <TextArea id="note" onUpdate={set("note")} />)}
    </ThemeProvider>
  );
}

settings.loadLocale("ru").then(() => {
  settings.setLocale("ru");
  mount(Order, { city: ["id:Уфа"] });
});
