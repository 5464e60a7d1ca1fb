package reconcile

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

func tableOf(lines ...string) *table.Table {
	t := &table.Table{Header: strings.Split(lines[0], "|")}
	for i, line := range lines[1:] {
		row := table.Row{Number: i + 2}
		for text := range strings.SplitSeq(line, "|") {
			row.Cells = append(row.Cells, value.Parse(text))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func worded(o Outcome) string {
	words := []string{fmt.Sprint(o.Same, " same")}
	for _, d := range o.Differences {
		switch {
		case d.Left == nil:
			words = append(words, fmt.Sprint("right ", d.Right.Number))
		case d.Right == nil:
			words = append(words, fmt.Sprint("left ", d.Left.Number))
		default:
			words = append(words, fmt.Sprint(d.Left.Number, " and ", d.Right.Number, " in ", d.Columns[0].Name))
		}
	}
	return strings.Join(append(words, o.Unmatched...), ", ")
}

func TestTablesAreComparedByMeaning(t *testing.T) {
	for _, c := range []struct{ left, right, key, want string }{
		{"№|Сумма|Дата;1|1 500,50|04.03.2026", "Дата|№|сумма;2026-03-04|1|1500.5", "№", "1 same"},
		{"№|Сумма;1|10;2|20", "№|Сумма;2|-20;3|30", "№", "0 same, left 2, 3 and 2 in Сумма, right 3"},
		{"№|Оплачен;1|☑;2|", "№|Оплачен;1|да;2|нет", "№", "2 same"},
		{"№|Сумма;1|", "№|Сумма;1|0", "№", "0 same, 2 and 2 in Сумма"},
		{"Кому|Сумма;А|10;А|10", "Кому|Сумма;А|10", "", "1 same, left 3"},
		{"Кому|Сумма;А|10;А|20", "Кому|Сумма;А|25;А|10", "Кому", "1 same, 3 and 2 in Сумма"},
		{"№|Город;1|Тула", "№|Улица;1|Мира", "№", "1 same, Город, Улица"},
	} {
		outcome, ok := Tables(tableOf(strings.Split(c.left, ";")...), tableOf(strings.Split(c.right, ";")...), strings.Fields(c.key))
		if got := worded(outcome); !ok || got != c.want {
			t.Errorf("%s against %s: %s, want %s", c.left, c.right, got, c.want)
		}
	}
}

func TestEveryRowIsCountedOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() *table.Table {
		lines := []string{"№|Сумма"}
		for range random.IntN(12) {
			lines = append(lines, fmt.Sprint(random.IntN(5), "|", random.IntN(3)))
		}
		return tableOf(lines...)
	}
	for range 500 {
		left, right := some(), some()
		outcome, _ := Tables(left, right, []string{"№"})
		counts := [2]int{outcome.Same, outcome.Same}
		for _, d := range outcome.Differences {
			for side, row := range []*table.Row{d.Left, d.Right} {
				if row != nil {
					counts[side]++
				}
			}
		}
		if counts != [2]int{len(left.Rows), len(right.Rows)} {
			t.Fatalf("%v of %v and %v: %s", counts, left.Rows, right.Rows, worded(outcome))
		}
	}
}
