package routines

import (
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func enterByHand(tab *harness.Tab, name, code string) {
	tab.Call("browser_batch", args{"steps": list{click("#new"), fill("#name", name, "#code", code), click("#save"), await("Сохранено")}})
}

func TestARowThatWentInIsNotEnteredAgainHoweverItComesBack(t *testing.T) {
	c := newCRM(t)
	tab := c.Open(c.url)
	enterByHand(tab, "Омега", "5")
	enterByHand(tab, "ООО Ромашка", "0100000001")
	c.saveWith(tab, args{"last": 1, "values": args{"Имя": "ООО Ромашка", "Код": "0100000001"}})

	rows := c.rows("Омега;5,0", "ооо  ромашка;100000001", "Альфа;1500,50", "Бета;31.12.2026", "Гамма;7")
	harness.Contains(t, c.run(args{"rows": rows}), "4 of 5 rows done", "done before this run: row 3", "row 2 held: its values were put into the form before")
	harness.Contains(t, c.run(args{"rows": rows, "done": "held"}), "5 of 5 rows done", "nothing was sent")

	rows = c.rows("АЛЬФА;1500.5", "Бета;2026-12-31", "Гамма;8")
	harness.Contains(t, c.run(args{"rows": rows}), "2 of 3 rows done", "row 4 held: it may be a correction", "differs only in: Код")

	rows = c.rows("Альфа;1500,50", "Дельта;11", "Эта;12")
	harness.Contains(t, c.run(args{"rows": rows}), "2 of 3 rows done", "row 2 held: an equal row of another table")
	harness.Contains(t, c.run(args{"rows": rows, "redo": "held"}), "3 of 3 rows done")
	harness.Contains(t, c.run(args{"rows": rows}), "3 of 3 rows done", "nothing was sent")
	c.expect("Омега;5", "ООО Ромашка;0100000001", "Альфа;1500,50", "Бета;31.12.2026", "Гамма;7", "Дельта;11", "Эта;12", "Альфа;1500,50")
}

func TestAJobThatIsSavedUnderANewNameDoesNotEnterTheOldOnesRows(t *testing.T) {
	c := newCRM(t)
	tab := c.save(c.url, crmSteps)
	c.run(args{"rows": c.rows("Анна;001", "Пётр;002")})
	old := c.name
	c.name += " 2"
	c.saveWith(tab, args{"steps": crmSteps})
	rows := c.rows("Анна;1", "Пётр;002", "Иван;003")
	harness.Contains(t, c.run(args{"rows": rows}), "1 of 3 rows done", "held: the routine «"+old+"» does the same job")
	harness.Contains(t, c.run(args{"rows": rows, "done": "2", "redo": "3"}), "3 of 3 rows done")
	c.expect("Анна;001", "Пётр;002", "Иван;003", "Пётр;002")
}

func TestAKeyTellsARecordFromItsCorrectionAndSavingAgainKeepsWhatIsDone(t *testing.T) {
	c := newCRM(t)
	tab := c.save(c.url, crmSteps)
	c.run(args{"rows": c.rows("Анна;001")})
	c.saveWith(tab, args{"key": list{"Код"}})
	harness.Contains(t, c.run(args{"rows": c.rows("Анна Ли;1", "Анна;002", "Пётр;2", "Иван;")}), "1 of 4 rows done",
		"row 2 held: a record with this key was entered", "other values in: Имя", "row 4 held: it has the same key as row 3", "row 5 held: its key is empty")
	c.expect("Анна;001", "Анна;002")
}
