package table

import (
	"strings"
	"testing"
)

// checkShapes takes tables whose lines that are no records begin with "!".
func checkShapes(t *testing.T, key []string, tables ...string) {
	t.Helper()
	for _, text := range tables {
		var rows [][]string
		lines := strings.Split(text, "\n")
		for _, line := range lines {
			rows = append(rows, strings.Split(strings.TrimPrefix(line, "!"), ";"))
		}
		table, err := FromText(rows, rows[0], Key(key...))
		if err != nil || len(table.Rows) != len(lines)-1 {
			t.Errorf("%q: %s", text, told(table, err))
			continue
		}
		for _, row := range table.Rows {
			if line := lines[row.Number-1]; strings.HasPrefix(line, "!") != (row.Held != "") {
				t.Errorf("%q in %q: held is %q", line, text, row.Held)
			}
		}
	}
}

const firms = "Название;ИНН;Сумма\nООО А;7701000001;100\nООО Б;7701000002;200\n"

func TestALineThatIsNoRecordIsHeldWhateverItsWords(t *testing.T) {
	checkShapes(t, nil,
		firms+"!Итого за декабрь;;300",
		firms+"!Жиыны;;300\n!из них НДС;;50\n!Главный бухгалтер;;Иванова И. И.",
		firms+"!;;300",
		firms+"!;;299",
		firms+"!Итого;;299",
		firms+"!Раздел 2;;\nООО В;7701000003;50",
		firms+"!Директор;________;Петров",
		firms+"!Наименование;Код;Рублей\nООО В;7701000003;50",
		"Название;ИНН;Сумма\n!1;2;3\nООО А;7701000001;100\nООО Б;7701000002;200",
		"Название;Сумма\n!1;2\nА;100\nБ;250",
		"Название;Сумма\nА;100,50\nБ;200,25\n!За месяц;300,75",
		"Название;Сумма\nА;100\nБ;200\nВ;400\n!За месяц;700",
		"Название;Сумма\nА;100\nБ;200\n!Главный бухгалтер;Иванова",
		"Название;Сумма\n!Москва;\nА;100\nБ;200\nВ;50\n!Тула;\nГ;7\nД;9",
		"Название;ИНН;Сумма\n!Москва;;300\nА;7701000001;100\nБ;7701000002;200\n!Тула;;75\nВ;7701000003;50\nГ;7701000004;25",
		"Дата;Кому;За что;Дебет;Кредит\n01.12.2026;А;аренда;100;\n02.12.2026;Б;связь;;40\n03.12.2026;В;вода;15;\n!Обороты;;;115;40",
		"Сумма\n101\n102\n250\n!453",
		"Имя;Город;Почта\nАнна;Тула;a@a.ru\n!Бывшие клиенты;;\nПётр;Тверь;p@a.ru",
	)
}

func TestAnOrdinaryRecordIsNotHeld(t *testing.T) {
	checkShapes(t, nil,
		firms+"ООО В;7701000003;300",
		firms+"ИП Иванов;;70",
		firms+"ООО В;7701000003;",
		firms+"ООО В;нет;70\nООО Г;б/н;80",
		firms+"Total Energies;7701000003;70",
		"Название;Сумма\nА;100\nБ;200\nВ;300",
		"№;Имя;Город\n1;Анна;Тула\n2;Пётр;Тверь\n3;Иван;",
		"Имя;Согласие\nАнна;да\nПётр;\nИван;да\nОлег;1",
		"Имя;Заметка\nАнна;звонить\nПётр;\nИван;\nОлег;писать",
		"Имя;Телефон;Почта;Город\nАнна;+7 900 000-00-01;;\nПётр;;p@a.ru;\nИван;;;Тула\nОлег;;;",
		"Счёт\n1\n2\n3\n6",
		"Счёт\n101\n102\n203\n500",
		"Имя;Код\nАнна;1\nПётр;\nИван;нет кода\nОлег;5\nЯн;7\nЕва;",
		"Товар;Штук\nА;1\nБ;1\nВ;1\nГ;3",
	)
}

func TestADocumentsFurtherLinesAreRecordsButItsTotalIsNot(t *testing.T) {
	const invoices = "Номер;Дата;Клиент;Товар;Цена\nСЧ-1;01.12.2026;А;Ручка;10\nСЧ-2;02.12.2026;Б;Клей;20\n"
	checkShapes(t, []string{"Номер"},
		invoices+";;;Тушь;30",
		invoices+";;;Тушь;",
		invoices+"СЧ-2;;;Тушь;5",
		invoices+";;;Тушь;5\n;;;Папка;7\nСЧ-3;03.12.2026;В;Скотч;9",
		invoices+"!;;;;30",
		invoices+";;;Тушь;5\n!;;;Итого по счетам;35",
		invoices+";;;Тушь;5\n!;;;Бухгалтер;Иванова",
	)
}

func TestALineOfACSVFileThatEndsEarlyIsHeld(t *testing.T) {
	if got := read(t, []byte(firms+"ООО В;77010"), "Название"); got != "2[ООО А] 3[ООО Б] 4[ООО В]"+heldShort {
		t.Error(got)
	}
}
