package widgets

import (
	"testing"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// byRefs names fields by role and name, and takes all their refs from one snapshot.
func byRefs(t *testing.T, tab *harness.Tab, rows ...[3]string) args {
	t.Helper()
	snapshot := tab.Call("browser_snapshot", nil)
	var pairs []string
	for _, row := range rows {
		pairs = append(pairs, harness.Ref(t, snapshot, row[0], row[1]), row[2])
	}
	return fields(pairs...)
}

// fillWhole also holds the answer to 400 tokens, at a cautious two characters each.
func fillWhole(t *testing.T, tab *harness.Tab, rows ...[3]string) {
	t.Helper()
	answer := tab.Call("browser_fill", byRefs(t, tab, rows...))
	harness.Contains(t, answer, "filled 12 fields")
	if size := utf8.RuneCountInString(answer); size > 800 {
		t.Errorf("the answer has %d characters", size)
	}
}

func refusesAndKeepsTheCity(t *testing.T, tab *harness.Tab, city any) {
	t.Helper()
	refusal := tab.Fail(broker.BadArgument, "browser_fill", byRefs(t, tab, [3]string{"combobox", "Город", "Тул"}))
	harness.Contains(t, refusal, `The nearest: "Тула", "Тулун"`, "keeps its old value")
	tab.Expect(`[state.city, document.querySelectorAll("[aria-expanded=true][role=combobox]").length]`, list{city, 0})
}

func TestOneFillSetsAGravityUIForm(t *testing.T) {
	tab := harness.New(t).OpenKit("gravity")
	fillWhole(t, tab, [][3]string{
		{"textbox", "Имя", "Анна"}, {"combobox", "Город", "Тула"}, {"combobox", "Контрагент", "Контрагент 25"},
		{"combobox", "Метки", "Опт, Срочно"}, {"combobox", "Срок", "2027-04-03"}, {"spinbutton", "Сумма", "1500,5"},
		{"slider", "Скидка", "15"}, {"switch", "Уведомлять", "true"}, {"checkbox", "Согласовано", "да"},
		{"radio", "Карта", "Счёт"}, {"radio", "Почта", "true"}, {"textbox", "Заметка", "раз\nдва"},
	}...)
	tab.Expect("state", args{
		"name": "Анна", "city": list{"id:Тула"}, "partner": list{"id:Контрагент 25"}, "tags": list{"id:Опт", "id:Срочно"},
		"due": "2027-04-03", "amount": 1500.5, "discount": 15, "notify": true, "agreed": true, "payment": "id:Счёт",
		"delivery": "id:Почта", "note": "раз\nдва",
	})

	tab.Call("browser_fill", byRefs(t, tab, [3]string{"combobox", "Метки", "Срочно"}, [3]string{"combobox", "Срок", "29.02.2028"}))
	tab.Expect("[state.tags, state.due]", list{list{"id:Срочно"}, "2028-02-29"})
	refusesAndKeepsTheCity(t, tab, list{"id:Тула"})
}

func TestOneFillSetsAnAntDesignForm(t *testing.T) {
	tab := harness.New(t).OpenKit("antd")
	fillWhole(t, tab, [][3]string{
		{"textbox", "Имя", "Анна"}, {"combobox", "Город", "Тула"}, {"combobox", "Контрагент", "Контрагент 125"},
		{"combobox", "Менеджер", "Иванова Анна"}, {"combobox", "Метки", "Опт, Срочно"},
		{"combobox", "Регион", "Россия / Тульская область / Алексин"}, {"combobox", "Отдел", "Казна"},
		{"textbox", "Срок", "2027-04-03"}, {"spinbutton", "Сумма", "1500.5"}, {"slider", "Скидка", "85"},
		{"switch", "Уведомлять", "true"}, {"radio", "Карта", "Наличные"},
	}...)
	tab.Expect("state", args{
		"name": "Анна", "city": "id:Тула", "partner": "id:Контрагент 125", "manager": "id:Иванова Анна",
		"tags": list{"id:Опт", "id:Срочно"}, "region": list{"Россия", "Тульская область", "Алексин"}, "department": "Казна",
		"due": "2027-04-03", "amount": 1500.5, "discount": 85, "notify": true, "payment": "Наличные",
	})

	tab.Call("browser_fill", byRefs(t, tab, [][3]string{
		{"combobox", "Контрагент", "Контрагент 2"}, {"combobox", "Метки", "Срочно, Экспорт"},
		{"combobox", "Отдел", "Продажи / Опт"}, {"textbox", "Срок", "7 марта 1985"},
	}...))
	tab.Expect("[state.partner, state.tags, state.department, state.due]",
		list{"id:Контрагент 2", list{"id:Срочно", "id:Экспорт"}, "Опт", "1985-03-07"})
	refusesAndKeepsTheCity(t, tab, "id:Тула")
}

func TestOneFillSetsAMUIForm(t *testing.T) {
	tab := harness.New(t).OpenKit("mui")
	fillWhole(t, tab, [][3]string{
		{"textbox", "Имя", "Анна"}, {"combobox", "Город", "Тула"}, {"combobox", "Контрагент", "Контрагент 125"},
		{"combobox", "Менеджер", "Иванова Анна"}, {"combobox", "Метки", "Опт, Срочно"}, {"combobox", "Филиалы", "Омск, Тула"},
		{"spinbutton", "День", "2027-04-03"}, {"spinbutton", "Сумма", "1500,5"}, {"slider", "Скидка", "15"},
		{"switch", "Уведомлять", "true"}, {"checkbox", "Согласовано", "true"}, {"radio", "Карта", "Счёт"},
	}...)
	tab.Expect("state", args{
		"name": "Анна", "city": "id:Тула", "partner": "Контрагент 125", "manager": "Иванова Анна",
		"tags": list{"id:Опт", "id:Срочно"}, "branches": list{"Омск", "Тула"}, "due": "2027-04-03", "amount": "1500.5",
		"discount": 15, "notify": true, "agreed": true, "payment": "Счёт",
	})

	tab.Call("browser_fill", byRefs(t, tab, [][3]string{
		{"combobox", "Метки", "Экспорт"}, {"combobox", "Филиалы", ""}, {"spinbutton", "Год", "31.12.2028"},
	}...))
	tab.Expect("[state.tags, state.branches, state.due]", list{list{"id:Экспорт"}, list{}, "2028-12-31"})
	tab.Fail(broker.BadArgument, "browser_fill", byRefs(t, tab, [3]string{"combobox", "Контрагент", "Контрагент 999"}))
	tab.Expect("state.partner", "Контрагент 125")
	refusesAndKeepsTheCity(t, tab, "id:Тула")
}

var invoice = []string{
	`textbox "Название"`, "ООО «Ромашка»", `"Контрагент"`, "Контрагент 125", `"Сумма"`, "1500,5", `"Дата"`, "2027-04-03",
	`"Метки"`, "Опт, Срочно", `"Город"`, "Тула", `"С НДС"`, "да", `"Отправить по ЭДО"`, "да", `"Оплата"`, "Счёт", `"Вид"`, "Услуга",
	`"Период"`, "01.02.2027 - 15.03.2027", `"Комментарий"`, "раз\nдва",
}

func fillInvoice(t *testing.T, kit string, more ...string) *harness.Tab {
	t.Helper()
	tab := harness.New(t).OpenKit(kit)
	tab.Call("browser_fill", fields(append(invoice, more...)...))
	tab.Expect("[state.name, state.partner, Number(state.amount), state.due, state.tags, state.city, state.vat, state.notify,"+
		"state.payment, state.kind, state.period ?? [state.from, state.to], state.note].map("+plainly+")",
		list{
			"ООО «Ромашка»", "Контрагент 125", "1500.5", "2027-04-03", "Опт,Срочно", "Тула", "true", "true", "Счёт", "Услуга",
			"2027-02-01,2027-03-15", "раз\nдва",
		})
	return tab
}

func TestOneFillSetsAKonturFormByItsCaptions(t *testing.T) {
	tab := fillInvoice(t, "kontur", `"Телефон"`, "9161234567", `"Улица"`, "Ленина")
	tab.Expect("[state.phone, state.street]", list{"+7 (916) 123-45-67", "Ленина"})
}

func TestOneFillSetsAVKUIFormByItsCaptions(t *testing.T) {
	tab := fillInvoice(t, "vkui", `"Копии"`, "Анна, Пётр", `"Скидка"`, "15")
	tab.Expect("[state.copies.map((chip) => chip.label), state.discount]", list{list{"Анна", "Пётр"}, 15})
}
