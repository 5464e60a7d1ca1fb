package reading

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestPagingGivesEachRowOfABigTableOnce(t *testing.T) {
	tab := harness.New(t).OpenHTML(bigTable(5000))
	same(t, plain(whole(t, tab, "browser_snapshot", args{"maxChars": 50_000})),
		"# Orders\n| No | Client | Sum | Card | Action |\n"+numbered(5000, func(n int) string {
			return fmt.Sprintf(`| %d | Клиент %d | %d.00 | link "Open" [e] | button "Edit" [e] |`, n, n, n*7)
		}))
}

func TestACursorGoesOnFromTheSameElementOrSaysThatItCannot(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<div id="list">` + numbered(3000, func(n int) string { return fmt.Sprintf("<p>line %d</p>", n) }) + "</div>")
	for _, tool := range []string{"browser_snapshot", "browser_read"} {
		_, first, cursor := split(tab.Call(tool, args{"maxChars": 500}))
		tab.Eval(`list.insertAdjacentHTML("afterbegin", "<p>inserted</p>")`)
		_, second, _ := split(w.NewClient().Call(tool, args{"cursor": cursor, "maxChars": broker.MaxMaxChars}))
		same(t, strings.Join(regexp.MustCompile(`line \d+|inserted`).FindAllString(first+"\n"+second, -1), "\n"),
			numbered(3000, func(n int) string { return fmt.Sprint("line ", n) }))
		tab.Eval(`list.firstChild.remove()`)

		_, _, cursor = split(tab.Call(tool, args{"maxChars": 500}))
		tab.Eval(`list.replaceWith(list.cloneNode(true))`)
		harness.Contains(t, tab.Fail(broker.StaleRef, tool, args{"cursor": cursor, "maxChars": broker.MaxMaxChars}), "cursor")
		tab.Fail(broker.BadArgument, tool, args{"cursor": "nonsense"})
		tab.Fail(broker.BadArgument, tool, args{"cursor": cursor + "1"})
	}
}

func TestACursorFailsAtOnceUnderADialog(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<button onclick="alert('Stop')">Ask</button>` + numbered(3000, func(n int) string { return fmt.Sprintf("<p>line %d</p>", n) }))
	_, _, cursor := split(tab.Call("browser_snapshot", args{"maxChars": 500}))
	tab.Call("browser_click", args{"target": "text=Ask"})
	tab.Fail(broker.DialogOpen, "browser_snapshot", args{"cursor": cursor})
	tab.Call("browser_dialog", args{"accept": true})
	harness.Contains(t, tab.Call("browser_snapshot", args{"cursor": cursor}), "line 1000")
}

// randomPage builds its text by script, since HTML cannot carry a lone surrogate.
func randomPage(random *rand.Rand, frame string) string {
	words := []string{"word", "ёжик", "😀", "👨‍👩‍👧", `\ud83d`, `\ude00`, "e\u0301", "[e12]", "more: ", `\n`, " ", " ", "|", `\"`, "漢字", `\u0001`, `\u2028`}
	tags := []string{"p", "h2", "button", "li", "pre", "span", "td", "textarea", "div", "b"}
	var script strings.Builder
	for range 10 + random.IntN(40) {
		var text strings.Builder
		for range 1 + random.IntN([]int{4, 4, 30, 400}[random.IntN(4)]) {
			text.WriteString(words[random.IntN(len(words))])
		}
		fmt.Fprintf(&script, "add(%q, \"%s\", %t);\n", tags[random.IntN(len(tags))], text.String(), random.IntN(4) == 0)
	}
	return `<div id="before"></div><iframe src="` + frame + `"></iframe><p>end</p><script>function add(tag, text, nest) {
		const parent = nest && before.lastElementChild || before;
		parent.appendChild(document.createElement(tag)).append(text);
	}` + script.String() + "</script>"
}

func TestPartsOfAnySizeJoinToTheWholeText(t *testing.T) {
	w := harness.New(t)
	random := rand.New(rand.NewPCG(3, 14))
	for range 4 {
		tab := w.OpenHTML(randomPage(random, harness.CrossSite(w.Site.Page(randomPage(random, "about:blank")))))
		for _, call := range []struct {
			tool string
			with args
		}{
			{"browser_snapshot", args{}}, {"browser_read", args{}}, {"browser_read", args{"format": "html"}}, {"browser_find", args{"query": "ежик"}},
		} {
			call.with["maxChars"] = broker.MaxMaxChars
			unpaged := whole(t, tab, call.tool, call.with)
			if !utf8.ValidString(unpaged) || strings.ContainsAny(unpaged, "\x00\x01\x02\x03\x04\x05\u2028") || !strings.Contains(unpaged, "ёжик") {
				t.Fatalf("%s gave malformed text: %q", call.tool, unpaged)
			}
			for _, size := range []int{100 + random.IntN(100), 300 + random.IntN(5000)} {
				call.with["maxChars"] = size
				same(t, whole(t, tab, call.tool, call.with), unpaged)
			}
		}
		tab.Close()
	}
}

func TestHugePagesGiveABoundedFirstPart(t *testing.T) {
	for name, page := range map[string]struct{ build, starts string }{
		// Containment spares the browser a layout that would take longer than all the other tests.
		"500,000 elements": {`document.body.innerHTML = ("<div style='content-visibility:auto;contain-intrinsic-size:9000px'>" +
			"<p>cell <b>bold</b></p>".repeat(500) + "</div>").repeat(500)`, "cell"},
		"5,000 levels": {`let at = document.body;
			for (let i = 0; i < 5000; i++) { at = at.appendChild(document.createElement("div")); at.style.display = "contents"; at.append("level " + i + " ") }`, "level 0 level 1 "},
		"a 20 MB text node": {`document.body.innerHTML = "<p>start</p><div style='height:9000px'></div><div id=far style='content-visibility:auto'></div>";
			far.append("слово word ".repeat(2e6))`, "start"},
	} {
		t.Run(name, func(t *testing.T) {
			tab := harness.New(t).OpenHTML("<body>")
			tab.Eval("{" + page.build + "}; 0")
			for _, tool := range []string{"browser_snapshot", "browser_read"} {
				_, body, cursor := split(tab.Call(tool, args{"timeoutMs": 50_000}))
				if size := utf8.RuneCountInString(body); !strings.HasPrefix(body, page.starts) || cursor == "" || size > broker.DefaultMaxChars || size < 10_000 {
					t.Errorf("%s gave %d characters and the cursor %q", tool, size, cursor)
				}
			}
			tab.Expect("1 + 1", 2)
		})
	}
}
