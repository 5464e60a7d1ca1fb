import "element-plus/dist/index.css";
import "dayjs/locale/ru";
import ElementPlus, { ElCheckbox, ElDatePicker, ElForm, ElFormItem, ElInput, ElInputNumber, ElSelect } from "element-plus";
import ru from "element-plus/es/locale/lang/ru";
import { createApp, h, reactive } from "vue";
import { cities, partners, tags } from "./form.jsx";

const state = reactive({ city: "Уфа", tags: ["Розница"] });
window.state = state;
const options = (labels) => labels.map((label) => ({ label, value: label }));
const item = (label, key, control, more) =>
  h(ElFormItem, { label }, () => h(control, { modelValue: state[key], "onUpdate:modelValue": (value) => (state[key] = value), ...more }));

const render = () =>
  h(ElForm, { labelWidth: 160, style: "width:600px" }, () => [
    item("Имя", "name", ElInput),
    item("Сумма", "amount", ElInputNumber, { precision: 2 }),
    item("Срок", "due", ElDatePicker, { format: "DD.MM.YYYY" }),
    item("Период", "period", ElDatePicker, { type: "daterange", format: "DD.MM.YYYY" }),
    item("Город", "city", ElSelect, { options: options(cities) }),
    item("Контрагент", "partner", ElSelect, { options: options(partners), filterable: true }),
    item("Метки", "tags", ElSelect, { options: options(tags), multiple: true }),
    item("", "notify", ElCheckbox, { label: "Уведомлять" }),
  ]);
createApp({ render }).use(ElementPlus, { locale: ru }).mount("#root");
