package journal

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/internal/value"
)

// tableOf takes a header and rows, with ";" between cells and " / " between lines.
func tableOf(text string) *Table {
	lines := strings.Split(text, " / ")
	t := &Table{Header: strings.Split(lines[0], ";")}
	for i := range lines[1:] {
		t.Numbers = append(t.Numbers, i+2)
	}
	t.Cell = func(index, place int) []value.Value {
		return []value.Value{value.Parse(strings.Split(lines[index+1], ";")[place])}
	}
	return t
}

func reopen(t *testing.T, path string) *Journal {
	t.Helper()
	j, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(j.Close)
	return j
}

// run does the rows that are due, and tells how it found each.
func run(t *testing.T, path string, keying Keying, text string) string {
	t.Helper()
	j := reopen(t, path)
	var found []string
	for _, e := range j.Match(keying, tableOf(text)) {
		word := string(e.State)
		if e.State == Held {
			word = fmt.Sprint([]string{"", "other", "near", "repeated", "byHand"}[e.Hold.Kind], e.Hold.Columns)
		}
		if e.State.IsDue() {
			word = "new"
			if err := j.Set(Done, e); err != nil {
				t.Fatal(err)
			}
		}
		found = append(found, strings.TrimSuffix(word, "[]"))
	}
	return strings.Join(found, " ")
}

func TestARowIsFoundAgainByItsMeaningAndHeldWhenInDoubt(t *testing.T) {
	const first = "Кто;Сумма;Дата / Альфа;1500,50;31.12.2026 / Бета;007;01.02.2027 / Гамма;3;15.03.2027"
	for name, test := range map[string]struct {
		columns, key, later []string
		second, want        string
	}{
		"spelled another way": {second: "Дата;кто;Сумма / 2027-02-01;БЕТА;7 / 2026-12-31;альфа;1500.5", want: "done done"},
		"added to":            {second: first + " / Дельта;3;15.03.2027 / Гамма;3;15.03.2027", want: "done done done new new"},
		"one cell corrected":  {second: strings.Replace(first, "1500,50", "1600", 1), want: "near[Сумма] done done"},
		"corrected alone":     {second: "Кто;Сумма;Дата / Альфа;1600;31.12.2026", want: "near[Сумма]"},
		"the next month": {
			columns: []string{"Кто", "Сумма"}, second: "Кто;Сумма / Альфа;1500,50 / Дельта;9 / Омега;10", want: "repeated new new",
		},
		"the same payments on other days": {
			columns: []string{"Кто", "Сумма"}, second: strings.ReplaceAll(first, ".202", ".203"), want: "repeated repeated repeated",
		},
		"a key in another table": {key: []string{"Кто"}, second: "Кто;Сумма;Дата / Альфа;1500,5;31.12.2026 / Бета;8;02.02.2027 / Дельта;3;15.03.2027", want: "done other[Сумма Дата] new"},
		"a column more":          {columns: []string{"Кто", "Сумма"}, later: []string{"Кто", "Сумма", "Дата"}, second: first, want: "done done done"},
		"a column renamed":       {later: []string{"Имя", "Сумма", "Дата"}, second: strings.Replace(first, "Кто", "Имя", 1), want: "done done done"},
		"a column dropped":       {later: []string{"Кто", "Сумма"}, second: "Кто;Сумма / Альфа;1500,50", want: "repeated"},
	} {
		path, keying := filepath.Join(t.TempDir(), "j"), Keying{Columns: []string{"Кто", "Сумма", "Дата"}, Key: test.key}
		if test.columns != nil {
			keying.Columns = test.columns
		}
		run(t, path, keying, first)
		if test.later != nil {
			keying.Columns = test.later
		}
		if got := run(t, path, keying, test.second); got != test.want {
			t.Errorf("%s: %s, want %s", name, got, test.want)
		}
		if got, want := run(t, path, keying, test.second), strings.ReplaceAll(test.want, "new", "done"); got != want {
			t.Errorf("%s, once more: %s, want %s", name, got, want)
		}
	}
}

func TestWhatWasEnteredByHandIsNotEnteredAgain(t *testing.T) {
	path, keying := filepath.Join(t.TempDir(), "j"), Keying{Columns: []string{"Кто", "Сумма"}}
	j := reopen(t, path)
	for range 2 {
		if _, err := j.AddExample(keying, tableOf("Кто;Сумма / Бета;1,500"), false); err != nil {
			t.Fatal(err)
		}
	}
	if err := j.AddByHand(map[string][]string{"Кто": {"Альфа"}, "Сумма": {"5"}}); err != nil {
		t.Fatal(err)
	}
	if got := run(t, path, keying, "Кто;Сумма / альфа;5,0 / Бета;1500 / Гамма;5 / Бета;1500"); got != "byHand example new new" {
		t.Error(got)
	}
}

func TestNoRowIsDueTwiceHoweverItsTableIsSortedAndGrows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		path, keying := filepath.Join(t.TempDir(), "j"), Keying{Columns: []string{"А", "Б"}}
		var rows []string
		for range 4 {
			added := 1 + random.IntN(5)
			for range added {
				rows = append(rows, fmt.Sprintf("к%d;%d", random.IntN(4), random.IntN(3)))
			}
			random.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
			got := run(t, path, keying, "А;Б / "+strings.Join(rows, " / "))
			if strings.Count(got, "new") != added || strings.Count(got, "done") != len(rows)-added {
				t.Fatalf("%d of %q were added: %s", added, rows, got)
			}
		}
	}
}

func TestALineThatWasCutShortIsDroppedAndADamagedOneRefused(t *testing.T) {
	path, keying := filepath.Join(t.TempDir(), "j"), Keying{Columns: []string{"А"}}
	run(t, path, keying, "А / x")
	whole, _ := os.ReadFile(path)
	for tail, want := range map[string]string{`{"id":2,"sta`: "", "{\"id\":9}\n": "line 3", "{\"format\":3}\n": "newer release"} {
		if err := os.WriteFile(path, slices.Concat(whole, []byte(tail)), 0o600); err != nil {
			t.Fatal(err)
		}
		if want == "" {
			if got := run(t, path, keying, "А / x / y") + " " + run(t, path, keying, "А / x / y"); got != "done new done done" {
				t.Error(got)
			}
		} else if _, err := Open(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", tail, err)
		}
	}
}
