package reading

import (
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestSnapshotIsOneDocumentAcrossFramesShadowRootsAndSlots(t *testing.T) {
	w := harness.New(t)
	deepest := w.Site.Page(`<p>four</p><button onclick="top.postMessage('deep', '*')">Deep</button>`)
	foreign := harness.CrossSite(w.Site.Page(`<p>three</p><iframe src="` + deepest + `"></iframe><p>five</p>`))
	own := w.Site.Page(`<p>two</p><iframe title="Foreign" width=400 height=300 src="` + foreign + `"></iframe><p>six</p>`)
	tab := w.OpenHTML(`<p>one</p><iframe width=500 height=450 src="` + own + `"></iframe>
		<div><template shadowrootmode="open"><p>seven</p><slot name="b"></slot><slot name="a"></slot>
			<div><template shadowrootmode="closed"><p>ten</p><slot></slot><button>Closed</button></template><p>eleven</p></div>
		</template><p slot="a">nine</p><p slot="b">eight</p><p>unslotted</p></div><p>twelve</p>
		<script>onmessage = (event) => window.heard = event.data</script>`)
	text := tab.Call("browser_snapshot", nil)
	inOrder(t, text, "one", "two", `frame "Foreign"`, "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", `button "Closed" [`, "twelve")
	harness.Lacks(t, text, "unslotted")
	tab.Call("browser_click", args{"target": harness.Ref(t, text, "button", "Deep")})
	tab.WaitFor(`window.heard === "deep"`)
}

func TestAFrameThatCannotBeReadIsNamed(t *testing.T) {
	w := harness.New(t)
	w.Site.HandleFunc("/private", func(rw http.ResponseWriter, _ *http.Request) {
		rw.Header().Set("X-Frame-Options", "DENY")
		_, _ = io.WriteString(rw, "private words")
	})
	w.Configure(args{"blockedSites": []string{"bank.test"}})
	tab := w.OpenHTML(`<iframe title="Refused" src="` + harness.CrossSite(w.Site.URL("/private")) + `"></iframe>
		<iframe title="Bank" src="` + harness.OnHost("bank.test", w.Site.Page("balance")) + `"></iframe>
		<iframe title="Boxed" sandbox srcdoc="no scripts here"></iframe><p>after</p>`)
	text := snapshotOf(tab, nil)
	inOrder(t, text, `frame "Refused" [e]`, "could not load", `frame "Bank" [e]`, "block", `frame "Boxed" [e]`, "no scripts here", "after")
	harness.Lacks(t, text, "balance", "private words")
	for _, format := range []string{"markdown", "text", "html"} {
		text = tab.Call("browser_read", args{"format": format})
		inOrder(t, text, "could not load", "block", "no scripts here", "after")
		harness.Lacks(t, text, "balance", "private words")
	}
}

func TestControlsShowTheirValuesAndStates(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<h1>Анна</h1>
		<p><label>Комментарий <textarea>Ждёт
"счёт"</textarea></label>
		<p><label for="p">Пароль</label><input id="p" type="password" value="hunter2">
		<p><label><input type="checkbox" checked> VIP</label>
		<p><label><input type="radio"> Нал</label>
		<p><input aria-label="Имя" required>
		<p><input aria-label="ИНН" value="1" aria-invalid="true" aria-errormessage="why"><span id="why">Мало цифр</span>
		<p><input id="mail" placeholder="Почта" value="a">
		<p><select aria-label="Город"><option>Тула<option selected>Омск<option>Уфа</select>
		<p><button aria-expanded="true">Меню</button>
		<p><button disabled>Сохранить</button>
		<div role="tab" aria-selected="true">Счета</div>
		<details><summary>Ещё</summary>folded</details>
		<script>mail.setCustomValidity("Нужна собака"); mail.focus()</script>`)
	same(t, snapshotOf(tab, nil), `
# Анна
textbox "Комментарий" [e] = "Ждёт\n\"счёт\"" multiline
textbox "Пароль" [e] password, filled
checkbox "VIP" [e] checked
radio "Нал" [e]
textbox "Имя" [e] required
textbox "ИНН" [e] = "1" invalid "Мало цифр"
Мало цифр
textbox "Почта" [e] = "a" invalid "Нужна собака" focused
combobox "Город" [e] = "Омск" (or Тула; Уфа)
button "Меню" [e] expanded
button "Сохранить" [e] disabled
tab "Счета" [e] selected
button "Ещё" [e] collapsed`)
}

func TestControlsThatSitesBuildGetOneRefEach(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id="app">
		<div id="heard"><span><b>Listener</b></span></div>
		<div style="cursor:pointer"><div><span>Pointer</span></div></div>
		<p><button><i class="fa fa-trash"></i></button>
		<p><button><svg width=9 height=9><title>Close</title></svg></button>
		<p><input id="agree" type="checkbox" hidden><label for="agree">I agree</label>
		<p><button><span aria-hidden="true">delete</span></button>
		<ul><li><input type="checkbox"><div>Buy milk</div><li><div>Paid</div><input type="checkbox"><div>Sent</div></ul>
		<div role="textbox" title="Omsk" aria-readonly="true">Omsk</div><div><canvas onclick=""></canvas></div>
		<div><svg>` + strings.Repeat(`<rect width=9 height=9 style="cursor:pointer" />`, 50) + `</svg></div>
		<div contenteditable aria-label="Letter"><p>Dear <b>Anna</b></p></div>
		<div style="cursor:pointer"><div id="wrap"><button>Wrapped</button></div></div></div>
		<script>for (const e of [app, heard, wrap]) e.addEventListener("click", () => {})</script>`)
	same(t, snapshotOf(tab, nil), `
clickable "Listener" [e]
clickable "Pointer" [e]
button [e] (trash)
button "Close" [e]
checkbox "I agree" [e]
button [e] (delete)
checkbox [e] Buy milk
Paid
checkbox [e]
Sent
textbox [e] = "Omsk" readonly
canvas [e]
drawing [e] (with clickable shapes)
textbox "Letter" [e] = "Dear Anna" multiline
button "Wrapped" [e]`)
	tab.Call("browser_click", args{"target": tab.Ref("checkbox", "I agree")})
	tab.Expect("agree.checked", true)
}

func TestTablesAreRowsAndLinksShowAnAddressWhereItHelps(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<table><tr><th>Дата<th>Счёт<th></tr>
		<tr><td>12.03<td><div>Счёт</div><div>81|2</div><td><a href="/bill/81">Открыть</a></table>
		<p>See <a href="https://docs.example/guide">the guide</a> or <a href="/cart"><svg width=9 height=9></svg></a>`)
	harness.Contains(t, snapshotOf(tab, nil), "| Дата | Счёт | |\n| 12.03 | Счёт 81\\|2 | link \"Открыть\" [e] |\n",
		`See link "the guide" [e] docs.example`, "link [e] /cart")
}

const hiddenTexts = `<p>shown</p><p hidden>unseen 1</p><p style="visibility:hidden">unseen 2 <b style="visibility:visible">undone</b></p>
	<p style="opacity:0">unseen 3</p><div style="height:0;overflow:hidden">unseen 4<button>unseen 5</button></div>
	<p style="position:absolute;left:-9999px">unseen 6</p><p style="font-size:0">unseen 7</p>
	<p style="position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)">unseen 8</p>
	<details><summary>more</summary>unseen 9</details><template>unseen 10</template><script>"unseen 11"</script>
	<input type="hidden" value="unseen 12"><iframe hidden srcdoc="unseen 13"></iframe><dialog>unseen 14</dialog>
	<p style="transform:scale(0)">unseen 15</p><p style="position:absolute;clip-path:inset(50%)">unseen 16</p>
	<div style="overflow:hidden"><div style="transform:translateX(101%)"><a href="/">unseen 17</a></div></div>
	<p style="position:absolute;top:-9999px">unseen 18</p><div hidden="until-found">unseen 19</div>
	<div style="position:fixed;top:0;left:100%;width:200px">unseen 20<b style="position:absolute;right:220px">handle</b></div>
	<p aria-hidden="true">decoration</p>`

func TestHiddenTextStaysOut(t *testing.T) {
	tab := harness.New(t).OpenHTML(hiddenTexts)
	for _, tool := range []string{"browser_snapshot", "browser_read"} {
		text := tab.Call(tool, nil)
		harness.Contains(t, text, "shown", "undone", "handle", "decoration")
		harness.Lacks(t, text, "unseen")
	}
	harness.Lacks(t, bodyOf(tab.Call("browser_find", args{"query": "unseen"})), "unseen ")
}

func TestAnOpenModalComesFirst(t *testing.T) {
	w := harness.New(t)
	for _, modal := range []string{
		`<dialog id="d">Sure? <button>Yes</button></dialog><script>d.showModal()</script>`,
		`<div role="dialog" aria-modal="true">Sure? <button>Yes</button></div>`,
		`<div style="position:fixed;inset:0;background:#0008;display:grid;place-items:center"><div>Sure? <button>Yes</button></div></div>`,
		`<div><template shadowrootmode="open"><dialog>Sure? <button>Yes</button></dialog></template></div>
			<script>document.querySelector("div").shadowRoot.firstChild.showModal()</script>`,
	} {
		text := snapshotOf(w.OpenHTML(`<h1>Clients</h1><button>Delete</button>`+modal), nil)
		inOrder(t, text, "Sure?", `button "Yes"`, "covers", `button "Delete"`)
		if strings.Count(text, "Sure?") != 1 {
			t.Errorf("the modal is there twice:\n%s", text)
		}
	}
}

func TestScrollableAreasAndCanvasesHaveRefs(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id="feed" aria-label="Feed" style="height:50px;overflow:auto"><p style="height:900px">news</p></div>
		<div style="overflow:auto">fits</div><canvas aria-label="Chart"></canvas>`)
	same(t, snapshotOf(tab, nil), "scrollable \"Feed\" [e]\nnews\nfits\ncanvas \"Chart\" [e]")
	tab.Call("browser_scroll", args{"target": tab.Ref("scrollable", "Feed"), "deltaY": 100})
	tab.Expect("feed.scrollTop", 100)
}

func TestModesAndTargetNarrowASnapshot(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<h1>Top</h1><p>Intro</p><button>First</button><div style="height:3000px"></div>
		<form><p>Far text</p><input aria-label="Far"></form><div style="position:fixed;top:0;right:0">Pinned</div>`)
	same(t, snapshotOf(tab, args{"mode": "controls"}), "# Top\nbutton \"First\" [e]\ntextbox \"Far\" [e]")
	same(t, snapshotOf(tab, args{"mode": "viewport"}), "# Top\nIntro\nbutton \"First\" [e]\nPinned")
	same(t, snapshotOf(tab, args{"target": "form"}), "Far text\ntextbox \"Far\" [e]")
	tab.Eval("scrollTo(0, 9999)")
	same(t, snapshotOf(tab, args{"mode": "viewport"}), "Far text\ntextbox \"Far\" [e]\nPinned")
	tab.Fail(broker.BadArgument, "browser_snapshot", args{"mode": "everything"})
	tab.Fail(broker.BadArgument, "browser_snapshot", args{"target": "div[["})
	tab.Fail(broker.NotFound, "browser_snapshot", args{"target": "aside", "timeoutMs": 300})
}

func TestChangesAreEachClientsOwn(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<p>Stays</p><p id="old">Leaves</p><input id="box" type="checkbox" aria-label="VIP">`)
	other := w.NewClient()
	tab.Call("browser_snapshot", nil)
	other.Call("browser_snapshot", tab.Args(nil))
	tab.Eval(`old.remove(); box.checked = true; document.body.insertAdjacentHTML("beforeend", "<button>New</button>")`)
	changes := args{"mode": "changes"}
	for _, text := range []string{snapshotOf(tab, changes), plain(other.Call("browser_snapshot", tab.Args(changes)))} {
		harness.Contains(t, text, `checkbox "VIP" [e] checked`, `button "New" [e]`, "- Leaves")
		harness.Lacks(t, text, "Stays")
	}
	harness.Contains(t, tab.Call("browser_snapshot", changes), "no change")
}

func TestEachSelectorMatchesItsControlAlone(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<button id="1 a">A</button><br><button id="twin">B</button><br><button id="twin">C</button>
		<ul><li><button>D</button><li><button name="e&quot;">E</button></ul>`)
	found := regexp.MustCompile(`button "(\w)" \[e\] css=(.+)`).FindAllStringSubmatch(snapshotOf(tab, args{"selectors": true}), -1)
	if len(found) != 5 {
		t.Fatalf("%d of 5 buttons have a selector", len(found))
	}
	for _, match := range found {
		tab.Expect(`[...document.querySelectorAll(`+harness.JSON(match[2])+`)].map((e) => e.textContent)`, match[1:2])
	}
}

func TestTabsThatAreNotPagesSayWhatTheyAre(t *testing.T) {
	w := harness.New(t)
	serve := func(path, kind, content string) string {
		w.Site.HandleFunc(path, func(rw http.ResponseWriter, _ *http.Request) {
			rw.Header().Set("Content-Type", kind)
			_, _ = io.WriteString(rw, content)
		})
		return w.Site.URL(path)
	}
	const gif = "GIF89a\x01\x00\x01\x00\x80\x00\x00\x00\x00\x00\xff\xff\xff,\x00\x00\x00\x00\x01\x00\x01\x00\x00\x02\x02D\x01\x00;"
	const pdf = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>"
	w.NeedPDFEngine(t)
	for url, says := range map[string]string{
		serve("/a", "image/gif", gif):       "image",
		serve("/b", "application/pdf", pdf): "PDF",
		"http://nowhere.invalid/":           "error page",
	} {
		tab := w.Open(url)
		for _, tool := range []string{"browser_snapshot", "browser_read"} {
			harness.Contains(t, tab.Try(tool, nil).Text, says)
		}
	}
}

func TestFieldsNamedLikeDOMMembersDoNoHarm(t *testing.T) {
	var fields strings.Builder
	for name := range strings.FieldsSeq("id role children localName nodeType matches getAttribute nextSibling firstChild childNodes parentNode parentElement") {
		fields.WriteString(`<input type="hidden" name="` + name + `">`)
	}
	tab := harness.New(t).OpenHTML(`<p>Before</p><form onsubmit="window.sent = true; return false">` + fields.String() + `Inside <button>Send</button></form><p>After</p>`)
	same(t, snapshotOf(tab, nil), "Before\nInside button \"Send\" [e]\nAfter")
	for _, with := range []args{nil, {"format": "html"}} {
		inOrder(t, tab.Call("browser_read", with), "Before", "Inside", "After")
	}
	harness.Contains(t, snapshotOf(tab, args{"selectors": true}), "css=body>form>button")
	harness.Contains(t, tab.Call("browser_find", args{"query": "inside"}), "Send")
	tab.Call("browser_click", args{"target": "text=Send"})
	tab.Expect("window.sent", true)
}

func TestTypographyThatChangesTheMeaningIsKept(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<p><del>2000</del> 1500 for 10<sup>2</sup></p><table><tr><th aria-sort="ascending">A<th>B<th>C<th>D
		<tr aria-selected="true"><td rowspan="2">1<td colspan="2">2<td>4</table>`)
	same(t, snapshotOf(tab, nil), "~~2000~~ 1500 for 10^2\n| (ascending) A | B | C | D |\n| (2 rows) 1 | 2 | | 4 | selected")
	harness.Contains(t, tab.Call("browser_read", args{"format": "text"}), "~~2000~~ 1500 for 10^2")
}

func TestOnlyAPageThatIsStillArrivingIsCalledLoading(t *testing.T) {
	w := harness.New(t)
	w.Site.HandleFunc("/never", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	for blocker, arriving := range map[string]bool{`<img src="/never">`: false, `<script src="/never"></script>`: true} {
		tab := w.OpenHTML("<p>blank</p>")
		tab.CDP("Page.navigate", args{"url": w.Site.Page("<p id=top>top</p>" + blocker + "<p>bottom</p>")}, nil)
		tab.WaitFor(`document.getElementById("top") && (document.readyState === "loading") === ` + harness.JSON(arriving))
		if text := tab.Call("browser_snapshot", nil); strings.Contains(text, "still loading") != arriving {
			t.Errorf("with %s:\n%s", blocker, text)
		}
		tab.Close()
	}
}
