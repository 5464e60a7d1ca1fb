package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"yandex-browser-mcp/internal/document"
	"yandex-browser-mcp/internal/document/sheettest"
	"yandex-browser-mcp/internal/value"
)

// keysOf gives the meaning of each row that would be entered.
func keysOf(t *testing.T, data []byte, columns []string) (rows []string) {
	t.Helper()
	table, err := Read(t.Context(), data, columns)
	if err != nil {
		return []string{err.Error()}
	}
	for _, row := range table.Rows {
		var keys []string
		for _, place := range table.Places(columns) {
			keys = append(keys, row.Cells[place].Key())
		}
		if row.Held == "" {
			rows = append(rows, strings.Join(keys, "|"))
		}
	}
	return rows
}

func TestOrdinaryVariationsOfASheetGiveTheSameRowsInEveryFormat(t *testing.T) {
	day := time.Date(2026, 12, 31, 0, 0, 0, 0, time.UTC)
	columns := []string{"Фирма", "Код", "Срок", "Сумма"}
	want := []string{`ооо"ромашка"|7|2026-12-31|1500.5`, `ооо"ромашка"|12|2026-12-31|-20`, "елка&ко|44525225|2027-01-01|0.25"}
	insert := func(at int, rows ...[]any) func(*sheettest.Sheet) {
		return func(s *sheettest.Sheet) { s.Rows = slices.Insert(s.Rows, at, rows...) }
	}
	eachRow := func(change func(row []any) []any) func(*sheettest.Sheet) {
		return func(s *sheettest.Sheet) {
			for i, row := range s.Rows {
				s.Rows[i] = change(row)
			}
		}
	}
	for variation, vary := range map[string]func(*sheettest.Sheet){
		"plain":           func(*sheettest.Sheet) {},
		"a title":         insert(0, []any{"Реестр за декабрь"}, []any{"Период:", day}, nil),
		"empty rows":      insert(2, nil, nil),
		"column numbers":  insert(1, []any{1, 2, 3, 4}),
		"units":           insert(1, []any{nil, nil, nil, "руб."}),
		"a heading":       insert(3, []any{"Новые клиенты"}),
		"the header anew": insert(3, []any{"Фирма", "Код", "Срок", "Сумма"}),
		"a foot":          insert(4, []any{"Итого за декабрь", nil, nil, 1480.75}, nil, []any{"Бухгалтер", nil, "Иванова"}),
		"a bare sum":      insert(4, []any{nil, nil, nil, 1480.75}),
		"a margin":        eachRow(func(row []any) []any { return append([]any{nil}, row...) }),
		"other order":     eachRow(func(row []any) []any { return []any{row[3], row[1], row[0], row[2]} }),
		"a note aside":    func(s *sheettest.Sheet) { s.Rows[2] = append(s.Rows[2], nil, "проверить") },
		"a loose header": func(s *sheettest.Sheet) {
			s.Rows[0] = []any{" ФИРМА ", "код", "Срок\n", "Сумма\u00a0"}
		},
		"typed as text": func(s *sheettest.Sheet) {
			s.Rows[1][2], s.Rows[1][3], s.Rows[2][2] = "31 декабря 2026 г.", "1\u00a0500,50 руб.", "2026-12-31"
		},
		"formats": func(s *sheettest.Sheet) {
			s.Rows[1][1] = sheettest.Number{Value: 7, Format: "000", Look: "007"}
			s.Rows[2][3] = sheettest.Number{Value: -20, Format: "#,##0.00;(#,##0.00)", Look: "(20,00)"}
		},
		"merged": func(s *sheettest.Sheet) { s.Rows[2][0], s.Merged = nil, [][2]int{{2, 0}} },
		"merged header": func(s *sheettest.Sheet) {
			s.Rows, s.Merged = slices.Insert(s.Rows, 1, []any{nil, nil, "оплаты", "без НДС"}), [][2]int{{1, 0}, {1, 1}}
		},
		"filtered": func(s *sheettest.Sheet) {
			s.Rows, s.Hidden = append(s.Rows, []any{"Скрытая", 5, day, 1}), []int{5}
		},
	} {
		s := sheettest.Sheet{Rows: [][]any{
			{"Фирма", "Код", "Срок", "Сумма"}, {`ООО "Ромашка"`, "007", day, 1500.5},
			{`ООО "Ромашка"`, 12, day, -20}, {"Ёлка\n& Ко", "044525225", day.AddDate(0, 0, 1), 0.25},
		}}
		vary(&s)
		for format, write := range sheettest.Formats() {
			// CSV keeps neither merging nor hiding.
			if format == "CSV" && (variation == "merged" || variation == "filtered") {
				continue
			}
			if got := keysOf(t, write(s), columns); !slices.Equal(got, want) {
				t.Errorf("%s in %s: %q", variation, format, got)
			}
		}
	}
}

// FuzzAValueKeepsItsMeaning writes random values in every format and every spelling. Equal keys of cells make equal keys of rows.
func FuzzAValueKeepsItsMeaning(f *testing.F) {
	for seed := range uint64(2) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		columns := []string{"Имя", "Счёт", "Сумма", "Дата", "Момент", "Флаг"}
		typed := sheettest.Sheet{Rows: [][]any{{"Имя", "Счёт", "Сумма", "Дата", "Момент", "Флаг"}}}
		var values [][]value.Value
		for i := range 200 {
			name := []string{"Анна", `"Луч" ООО`, "a;b,c", "=1+1", "-Пётр", "<b>&", "две\nстроки", "_x0041"}[random.IntN(8)] + fmt.Sprint(" я", i)
			account, yes := fmt.Sprintf("0%019d", random.Int64()), random.IntN(2) == 0
			decimal := value.Shift(fmt.Sprint(random.Int64N(2e12)>>random.IntN(40)*int64(1-i%2*2)), -random.IntN(6))
			amount, _ := strconv.ParseFloat(decimal, 64)
			moment := time.Unix(random.Int64N(4e7)*60, 0).UTC()
			day := moment.Truncate(24 * time.Hour)
			typed.Rows = append(typed.Rows, []any{name, account, amount, day, moment, yes})
			values = append(values, []value.Value{value.Text(name), value.Text(account), value.Decimal(decimal),
				value.OfTime(day, false), value.OfTime(moment, true), value.OfBool(yes)})
		}
		var want []string
		for _, row := range values {
			var keys []string
			for _, v := range row {
				keys = append(keys, v.Key())
			}
			want = append(want, strings.Join(keys, "|"))
		}
		check := func(way string, data []byte) {
			got := keysOf(t, data, columns)
			for i := range want {
				if i >= len(got) || got[i] != want[i] {
					t.Errorf("%s: %s became %q", way, want[i], got[min(i, len(got)-1)])
					return
				}
			}
		}
		for format, write := range sheettest.Formats() {
			check(format, write(typed))
		}
		for _, spelling := range value.Spellings() {
			rows := [][]string{columns}
			for _, row := range values {
				cells := make([]string, len(row))
				for i, v := range row {
					// A spelling of the day alone, or of the time alone, leaves the rest out on purpose.
					hasDay, hasClock := strings.Contains(spelling, "31"), strings.Contains(spelling, ":")
					if cells[i] = v.String(); v.Kind() != value.KindDateTime || hasDay && hasClock {
						cells[i] = v.Spell(spelling)
					}
				}
				rows = append(rows, cells)
			}
			book, err := document.WriteXLSX(rows)
			text, textErr := document.WriteCSV(rows, ',')
			if err != nil || textErr != nil {
				t.Fatal(err, textErr)
			}
			check("our XLSX, "+spelling, book)
			check("our CSV, "+spelling, text)
		}
	})
}
