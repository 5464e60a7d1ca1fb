package identity

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestMisbehavingGridsGetNoInputInAnotherCell(t *testing.T) {
	const perPage = 6
	counts := map[string]int{}
	for page := range max(*actionCount/5/perPage, 6) {
		seed := *firstSeed + uint64(page)
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := harness.New(t)
			tab, random := w.Open(w.Site.URL(fmt.Sprint("/grid.html?seed=", seed))), rand.New(rand.NewPCG(seed, 1))
			for range perPage {
				counts[actOnCell(t, tab, random)]++
			}
		})
	}
	if t.Logf("outcomes: %v", counts); counts["ok"] < counts["refused"] {
		t.Error("most actions were refused, so the run shows little")
	}
}

func actOnCell(t *testing.T, tab *harness.Tab, random *rand.Rand) (outcome string) {
	t.Helper()
	row, column := fmt.Sprint("СЧ-", 1+random.IntN(8)), []string{"Сумма", "Остаток"}[random.IntN(2)]
	target, text := fmt.Sprintf("cell %q in %q", column, row), strconv.Itoa(1000+random.IntN(9000))
	fill := action{tool: "browser_fill", args: args{"fields": []args{{"target": target, "value": text}}}}
	next := []action{
		fill, fill,
		{tool: "browser_type", args: args{"target": target, "text": text, "replace": true, "submit": true}},
		{tool: "browser_type", args: args{"target": target, "text": text, "paste": true}},
		{tool: "browser_press", args: args{"target": target, "key": "Delete"}},
	}[random.IntN(5)]
	tab.Eval("disturb()")
	result := tab.Try(next.tool, next.args)
	var page struct {
		Touched []string
		Values  map[string]string
		Story   string
	}
	tab.EvalInto("account()", &page)
	cell := row + "/" + column
	switch {
	case slices.ContainsFunc(page.Touched, func(other string) bool { return other != cell }):
		t.Errorf("input for %s went to %v, with %s: %s", cell, page.Touched, page.Story, result.Text)
	case result.IsError:
		return "refused"
	case next.tool == fill.tool && page.Values[cell] != text:
		t.Errorf("%s holds %q, with %s: %s", cell, page.Values[cell], page.Story, result.Text)
	}
	return "ok"
}
