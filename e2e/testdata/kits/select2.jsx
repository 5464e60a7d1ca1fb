import IMask from "imask";
import Inputmask from "inputmask";
import select2 from "select2";
import "select2/dist/css/select2.css";
import { cities, partners, tags } from "./form.jsx";
import { $, draw, options } from "./jquery.jsx";

select2(window, $);
draw(
  {
    Имя: "<input id=who>",
    Сумма: "<input id=amount>",
    Срок: "<input id=due>",
    Период: "<input id=from> по <input id=to>",
    Город: `<select id=city>${options(cities)}</select>`,
    Контрагент: "<select id=partner></select>",
    Метки: `<select id=tags multiple>${options(tags)}</select>`,
    "": "<label><input type=checkbox id=notify> Уведомлять</label>",
  },
  () => ({
    name: $("#who").val(),
    amount: amount.typedValue,
    due: due.typedValue,
    period: [$("#from").val(), $("#to").val()],
    city: $("#city").val(),
    partner: $("#partner").val(),
    tags: $("#tags").val(),
    notify: $("#notify").prop("checked"),
  }),
);
const amount = IMask($("#amount")[0], { mask: Number, scale: 2, thousandsSeparator: " " });
const due = IMask($("#due")[0], { mask: Date });
Inputmask("99.99.9999").mask($("#from,#to").get());
$("#city,#tags").select2({ width: 300, minimumResultsForSearch: 10 });
const found = (term) => partners.filter((text) => text.includes(term)).map((text) => ({ id: text, text }));
const transport = ({ data }, done) => void setTimeout(done, 100, { results: found(data.term) });
$("#partner").select2({ width: 300, minimumInputLength: 2, ajax: { delay: 250, transport } });
