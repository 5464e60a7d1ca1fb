package reading

import (
	"strconv"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestFindReachesAFarRowCheaplyAndItsRefClicks(t *testing.T) {
	tab := harness.New(t).OpenHTML(bigTable(5000))
	number := func(text string) int {
		n, _ := strconv.Atoi(harness.Ref(t, text, "button", "Edit")[1:])
		return n
	}
	earlier := number(tab.Call("browser_find", args{"query": "| 1 |"}))
	text := tab.Call("browser_find", args{"query": "клиент 4321"})
	if spent := number(text) - earlier; spent > 1000 {
		t.Errorf("a search used up %d refs, which makes all later ones longer", spent)
	}
	harness.Contains(t, text, "| No | Client |", "| 4321 | Клиент 4321 |")
	// No token is shorter than a byte.
	if len(text) >= 300 {
		t.Errorf("the answer has %d bytes", len(text))
	}
	tab.Call("browser_click", args{"target": harness.Ref(t, text, "button", "Edit")})
	tab.Expect("window.clicked", 4321)
}

func TestFindIgnoresCaseAndYoAndGivesTheContext(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<h2>Архив</h2><p>Пусто</p><h2>Оплата</h2><p>Прочее</p><p>Ждёт СЧЁТ</p>
		<ul><li><div>Счет 7</div><div><button>Удалить</button></div><li><div>Акт 8</div><div><button>Скрыть</button></div></ul>
		<iframe src="` + harness.CrossSite(w.Site.Page(`<button>Новый счёт</button>`)) + `"></iframe>`)
	text := plain(bodyOf(tab.Call("browser_find", args{"query": "счет"})))
	inOrder(t, text, "## Оплата", "Ждёт СЧЁТ", "Счет 7", `button "Удалить" [e]`, `button "Новый счёт" [e]`)
	harness.Lacks(t, text, "Архив", "Прочее", "Скрыть")
	harness.Contains(t, tab.Call("browser_find", args{"query": `^(акт|счёт) \d$`, "regex": true}), "Счет 7", "Акт 8")
	harness.Contains(t, tab.Call("browser_find", args{"query": "договор"}), "no match")
}

func TestFindMatchesTextAcrossALink(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p>Read <a href="/terms">the "terms"</a> first.</p><p>Other</p>`)
	harness.Contains(t, tab.Call("browser_find", args{"query": `read the "terms" first`}), "Read link")
}

func TestARegexCannotHangAnything(t *testing.T) {
	tab := harness.New(t).OpenHTML("<p>" + strings.Repeat("a", 3000) + "!</p>")
	harness.Contains(t, tab.Call("browser_find", args{"query": `^(a+)+$`, "regex": true}), "no match")
	tab.Fail(broker.BadArgument, "browser_find", args{"query": "(a", "regex": true})
	tab.Fail(broker.BadArgument, "browser_find", args{"query": " "})
}
