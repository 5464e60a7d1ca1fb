import "@vkontakte/vkui/dist/vkui.css";
import {
  AdaptivityProvider,
  AppRoot,
  Button,
  Checkbox,
  ChipsInput,
  ChipsSelect,
  ConfigProvider,
  CustomSelect,
  DateInput,
  DateRangeInput,
  FormItem,
  Input,
  Radio,
  RadioGroup,
  SegmentedControl,
  Select,
  SimpleCell,
  Slider,
  Switch,
  Textarea,
} from "@vkontakte/vkui";
import { cities, mount, partners, payments, tags } from "./form.jsx";

const options = (labels) => labels.map((label) => ({ label, value: label }));

function Order({ state, set }) {
  const bind = (id) => ({ id, value: state[id], onChange: set(id) });
  const text = (id) => ({ ...bind(id), onChange: (event) => set(id)(event.target.value) });
  const select = (id) => ({ ...bind(id), placeholder: "Не выбран", onChange: (_, value) => set(id)(value) });
  const tick = (key) => ({ checked: state[key], onChange: (event) => set(key)(event.target.checked) });
  const item = (caption, control) => (
    <FormItem top={caption} htmlFor={control.props.id}>
      {control}
    </FormItem>
  );
  const radios = payments.map((name) => (
    <Radio key={name} name="payment" checked={state.payment === name} onChange={() => set("payment")(name)}>
      {name}
    </Radio>
  ));
  return (
    <ConfigProvider locale="ru" colorScheme="light">
      <AdaptivityProvider>
        <AppRoot mode="embedded">
          <div style={{ display: "grid", gridTemplateColumns: "420px 420px" }}>
            {item("Название", <Input {...text("name")} />)}
            {item("Контрагент", <CustomSelect searchable options={options(partners)} {...select("partner")} />)}
            {item("Сумма", <Input type="number" step="0.01" {...text("amount")} />)}
            {item("Дата", <DateInput {...bind("due")} />)}
            {item("Метки", <ChipsSelect options={options(tags)} {...bind("tags")} />)}
            {item("Копии", <ChipsInput {...bind("copies")} />)}
            {item("Город", <Select options={options(cities)} {...select("city")} />)}
            {item("Период", <DateRangeInput {...bind("period")} />)}
            <Checkbox {...tick("vat")}>С НДС</Checkbox>
            <SimpleCell Component="label" after={<Switch {...tick("notify")} />}>
              Отправить по ЭДО
            </SimpleCell>
            {item("Оплата", <RadioGroup mode="horizontal">{radios}</RadioGroup>)}
            {item(
              "Вид",
              <SegmentedControl options={options(["Товар", "Услуга"])} value={state.kind} onChange={set("kind")} />,
            )}
            {item(
              <span id="discount">Скидка</span>,
              <Slider aria-labelledby="discount" max={50} step={5} value={state.discount} onChange={set("discount")} />,
            )}
            {item("Комментарий", <Textarea {...text("note")} />)}
            <Button>Сохранить</Button>
          </div>
        </AppRoot>
      </AdaptivityProvider>
    </ConfigProvider>
  );
}

const blank = { name: "", amount: "", note: "", partner: null, city: null, period: null, vat: false, notify: false };
mount(Order, { ...blank, due: new Date(2026, 0, 15), tags: options(["Розница"]), copies: [], kind: "Товар", discount: 0 });
