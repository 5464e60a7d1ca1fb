import {
  Cascader,
  ConfigProvider,
  DatePicker,
  Form,
  Input,
  InputNumber,
  Radio,
  Select,
  Slider,
  Switch,
  TreeSelect,
} from "antd";
import ru from "antd/es/locale/ru_RU";
import "dayjs/locale/ru";
import { cities, mount, partners, payments, tags, usePeople } from "./form.jsx";

const options = (labels) => labels.map((label) => ({ label, value: `id:${label}` }));
const node = (label, ...children) => ({ label, value: label, children: children.length ? children : undefined });
const regions = [
  node("Россия", node("Тульская область", node("Тула"), node("Алексин")), node("Омская область", node("Омск"))),
  node("Беларусь", node("Минская область", node("Минск"))),
];
const departments = [node("Продажи", node("Опт"), node("Розница")), node("Финансы", node("Бухгалтерия"), node("Казна"))];

function Order({ set }) {
  const [people, search] = usePeople();
  const item = (name, label, control) => (
    <Form.Item name={name} label={label}>
      {control}
    </Form.Item>
  );
  const changed = (values) => {
    for (const [key, value] of Object.entries(values)) set(key)(value?.format?.("YYYY-MM-DD") ?? value);
  };
  return (
    <ConfigProvider locale={ru}>
      <Form style={{ width: 600 }} labelCol={{ span: 6 }} initialValues={{ city: "id:Уфа" }} onValuesChange={changed}>
        {item("name", "Имя", <Input />)}
        {item("city", "Город", <Select options={options(cities)} />)}
        {item("partner", "Контрагент", <Select options={options(partners)} />)}
        {item(
          "manager",
          "Менеджер",
          <Select showSearch={{ filterOption: false, onSearch: search }} options={options(people)} />,
        )}
        {item("tags", "Метки", <Select mode="multiple" options={options(tags)} />)}
        {item("region", "Регион", <Cascader options={regions} />)}
        {item("department", "Отдел", <TreeSelect treeData={departments} />)}
        {item("due", "Срок", <DatePicker format="DD.MM.YYYY" />)}
        {item("period", "Период", <DatePicker.RangePicker format="DD.MM.YYYY" />)}
        {item("amount", "Сумма", <InputNumber decimalSeparator="," />)}
        {item("discount", "Скидка", <Slider ariaLabelForHandle="Скидка" />)}
        {item("notify", "Уведомлять", <Switch />)}
        {item("payment", "Оплата", <Radio.Group options={payments} />)}
      </Form>
    </ConfigProvider>
  );
}

mount(Order, { city: "id:Уфа" });
