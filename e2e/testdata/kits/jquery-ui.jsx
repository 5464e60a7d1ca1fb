import { cities, partners, tags } from "./form.jsx";
import { $, draw, options } from "./jquery.jsx";
import "jquery-ui/dist/jquery-ui.js";
import "jquery-ui/dist/themes/base/jquery-ui.css";

let partner;
const day = (id) => $(id).datepicker("getDate");
draw(
  {
    Имя: "<input id=who>",
    Сумма: "<input id=amount>",
    Срок: "<input id=due>",
    Период: "<input id=from> по <input id=to>",
    Город: `<select id=city>${options(cities)}</select>`,
    Контрагент: "<input id=partner>",
    Метки: `<span id=tags>${tags.map((tag) => `<label>${tag}<input type=checkbox value=${tag}></label>`).join("")}</span>`,
    "": "<label>Уведомлять<input type=checkbox id=notify></label>",
  },
  () => ({
    name: $("#who").val(),
    amount: $("#amount").spinner("value"),
    due: day("#due"),
    period: [day("#from"), day("#to")],
    city: $("#city").val(),
    partner,
    tags: [...$("#tags :checked")].map((box) => box.value),
    notify: $("#notify").prop("checked"),
  }),
);
$("#amount").spinner({ step: 0.01 });
$("#due,#from,#to").datepicker({ dateFormat: "dd.mm.yy" });
$("#city").selectmenu();
$("#partner").autocomplete({ source: partners, select: (_, { item }) => void (partner = item.value) });
$(":checkbox").checkboxradio();
