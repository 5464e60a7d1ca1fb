package reading

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const article = `<header>Site banner</header><nav><a href="/">Home</a></nav><main><h1>Как <em>это</em> работает</h1>
	<p>Some <b>bold </b>and <code>a*b</code>, a <a href="https://docs.example/a_(b)">link</a>,<br>2 * 3 and snake_case. <button>Share</button></p>
	<p># not a heading</p><ol start="3"><li>Three<ul><li>Nested</li></ul></li><li><p>Four</p></li></ol>
	<blockquote><p>Quoted</p><p>Twice</p></blockquote><pre class="language-go">if a {

	b()
}
</pre><img alt="Схема" src="https://docs.example/s.png"><input value="draft">
	<table><tr><th>Key<th>Value<tr><td>a|b<td>one<br>two</table></main><footer>Legal</footer>`

func TestAnArticleBecomesCleanMarkdown(t *testing.T) {
	tab := harness.New(t).OpenHTML(article)
	same(t, bodyOf(tab.Call("browser_read", nil)), strings.ReplaceAll(`
# Как *это* работает

Some **bold** and 'a*b', a [link](https://docs.example/a_%28b%29),
2 \* 3 and snake_case.

\# not a heading

3. Three
   - Nested
4. Four

> Quoted
>
> Twice

'''go
if a {

	b()
}
'''

![Схема](https://docs.example/s.png)

| Key | Value |
|---|---|
| a\|b | one<br>two |`, "'", "`"))
	harness.Contains(t, tab.Call("browser_read", args{"target": "body"}), "Site banner", "Home", "Legal")
	same(t, bodyOf(tab.Call("browser_read", args{"target": "input"})), "draft")
	harness.Contains(t, tab.Call("browser_read", args{"format": "text"}), "Some bold and a*b, a link,\n2 * 3", "Key\tValue\na|b\tone two")
	same(t, bodyOf(tab.Call("browser_read", args{"format": "html", "target": "h1"})), "<h1>Как <em>это</em> работает</h1>")
}

func TestReadGoesThroughFramesAndShadowRoots(t *testing.T) {
	w := harness.New(t)
	inner := harness.CrossSite(w.Site.Page(`<p>two</p><table><tr><th>a<th>b<tr><td>1<td>2</table>`))
	tab := w.OpenHTML(`<p>one</p><iframe src="` + inner + `"></iframe><div><template shadowrootmode="closed">three <slot></slot></template>four</div>`)
	for _, format := range []string{"markdown", "text", "html"} {
		inOrder(t, bodyOf(tab.Call("browser_read", args{"format": format})), "one", "two", "three", "four")
	}
	same(t, bodyOf(tab.Call("browser_read", args{"format": "csv"})), "a,b\n1,2")
	same(t, bodyOf(tab.Call("browser_read", args{"format": "csv", "target": "table"})), "a,b\n1,2")
}

func TestCSVKeepsColumnsThroughSpansQuotesAndLineBreaks(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<table id="native"><tr><th rowspan="2">Кто<th colspan="2">Сумма<th hidden>x<tr><th>План<th>Факт
		<tr hidden><td>gone<tr><td>ООО "Ромашка", Тула<td>раз<br>два<td><input value="5"><tr><td colspan="2">Итого<td><a href="/sum">5</a></table>
		<div id="aria" role="grid"><div role="row"><span role="columnheader" aria-colspan="2">A</span><span role="columnheader">B</span></div>
		<div role="rowgroup"><div role="row"><span role="gridcell">1</span><span role="gridcell" aria-colindex="3">3</span></div></div></div><p>text`)
	same(t, bodyOf(tab.Call("browser_read", args{"format": "csv", "target": "#native"})), `
Кто,Сумма,
,План,Факт
"ООО ""Ромашка"", Тула","раз
два",5
Итого,,5`)
	choices := refPattern.FindAllStringSubmatch(tab.Fail(broker.Ambiguous, "browser_read", args{"format": "csv"}), -1)
	if len(choices) != 2 {
		t.Fatalf("%d tables are offered", len(choices))
	}
	same(t, bodyOf(tab.Call("browser_read", args{"format": "csv", "target": choices[1][1]})), "A,,B\n1,,3")
	tab.Fail(broker.NotFound, "browser_read", args{"format": "csv", "target": "p"})
}

func savedRows(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	text, marked := strings.CutPrefix(string(content), "\ufeff")
	if err != nil || !marked {
		t.Fatalf("Excel needs a byte order mark to read %s as UTF-8: %v", path, err)
	}
	reader := csv.NewReader(strings.NewReader(text))
	if header, _, _ := strings.Cut(text, "\n"); strings.Contains(header, ";") {
		reader.Comma = ';'
	}
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return numbered(len(rows), func(n int) string { return strings.Join(rows[n-1], " ") })
}

func TestASavedCSVIsSafeToOpenInExcel(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<table><tr><th>Имя<th>Итог<tr><td>=1+2<td>-5<tr><td>@cmd<td>-2+3<tr><td>more: [e1]<td>3.5</table>`)
	path := filepath.Join(w.WorkDir, "итоги.csv")
	harness.Lacks(t, tab.Call("browser_read", args{"format": "csv", "path": path}), "Имя")
	same(t, savedRows(t, path), "Имя Итог\n'=1+2 -5\n'@cmd '-2+3\nmore: [e1] 3.5")
	if !tab.Try("browser_read", args{"path": path}).IsError {
		t.Error("the file was replaced without overwrite")
	}
}

func gridRows(rows, columns int, separator string) string {
	cells := func(prefix string) string {
		return strings.ReplaceAll(numbered(columns, func(c int) string { return fmt.Sprint(prefix, c) }), "\n", separator)
	}
	return cells("H") + "\n" + numbered(rows, func(r int) string { return cells(fmt.Sprintf("r%dc", r)) })
}

func TestAllRowsOfAVirtualGridComeOutOnce(t *testing.T) {
	tab := openGrid(harness.New(t), 5000, 3, "")
	harness.Contains(t, tab.Call("browser_read", args{"format": "csv"}), "5001 rows", "scroll")
	tab.Eval(`api.ensureIndexVisible(700, "top"); api.setFocusedCell(702, api.getColumns()[0])`)
	before := tab.Eval("api.getVerticalPixelRange().top")
	same(t, whole(t, tab, "browser_read", args{"format": "csv", "scroll": true, "maxChars": 50_000}), gridRows(5000, 3, ","))
	tab.Expect("api.getVerticalPixelRange().top", before)
}

func TestAWideVirtualGridComesOutWithAllItsColumns(t *testing.T) {
	w := harness.New(t)
	tab := openGrid(w, 70, 30, `columnDefs[0].pinned = "left"; columnDefs[29].pinned = "right"`)
	path := filepath.Join(w.WorkDir, "wide.csv")
	tab.Call("browser_read", args{"format": "csv", "scroll": true, "path": path, "timeoutMs": 50_000})
	same(t, savedRows(t, path), gridRows(70, 30, " "))
	tab.Expect("api.getHorizontalPixelRange().left", 0)
}

// recyclingList reuses a few elements for all rows, late and out of order. Rows repeat in threes.
const recyclingList = `<h1>Log</h1><div id="list" style="height:400px;overflow:auto"><div id="track" style="position:relative;height:9000px"></div></div><script>
	const pool = Array.from({length: 18}, () => track.appendChild(document.createElement("div")));
	function draw() {
		const first = Math.max(0, Math.min(Math.floor(list.scrollTop / 30) - 1, 300 - pool.length));
		for (let n = first; n < first + pool.length; n++) {
			const row = pool[n % pool.length];
			row.style = "position:absolute;height:30px;top:" + n * 30 + "px";
			row.textContent = "item " + Math.floor(n / 3);
		}
	}
	list.onscroll = () => setTimeout(draw, 30);
	draw()</script>`

func recycledRows() string {
	return numbered(300, func(n int) string { return fmt.Sprint("item ", (n-1)/3) })
}

func TestScrollCollectsARecyclingListWithEqualRows(t *testing.T) {
	tab := harness.New(t).OpenHTML(recyclingList)
	tab.Eval("list.scrollTop = 1234")
	same(t, bodyOf(tab.Call("browser_read", args{"scroll": true, "target": "#list"})), recycledRows())
	tab.Expect("list.scrollTop", 1234)
}

func TestScrollReturnsWhatItHasWhenTimeRunsOut(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenBackground(w.Site.Page(recyclingList))
	tab.Call("browser_snapshot", nil)
	_, first, cursor := split(tab.Call("browser_read", args{"scroll": true, "target": "#list", "timeoutMs": 1000}))
	if cursor == "" {
		t.Fatal("there is no cursor")
	}
	tab.Expect("list.scrollTop", 0)
	same(t, strings.TrimPrefix(first+"\n"+whole(t, tab, "browser_read", args{"cursor": cursor}), "\n"), recycledRows())
}

func TestASavedListThatRanOutOfTimeGoesOnInAnotherFile(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenBackground(w.Site.Page(recyclingList))
	tab.Call("browser_snapshot", nil)
	folder, err := os.MkdirTemp(w.WorkDir, "list")
	if err != nil {
		t.Fatal(err)
	}
	paths := []string{filepath.Join(folder, "first.md"), filepath.Join(folder, "rest.md")}
	answer := tab.Call("browser_read", args{"scroll": true, "target": "#list", "timeoutMs": 1000, "path": paths[0]})
	harness.Contains(t, answer, "only a part")
	_, _, cursor := split(answer)
	harness.Contains(t, tab.Try("browser_read", args{"cursor": cursor}).Text, "bad_argument", "Pass it with the path")
	harness.Lacks(t, tab.Call("browser_read", args{"cursor": cursor, "path": paths[1]}), "only a part")
	var joined []byte
	for _, path := range paths {
		part, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		joined = append(joined, part...)
	}
	same(t, strings.TrimSpace(string(joined)), recycledRows())
}

func TestScrollFollowsALazyFeedToItsEnd(t *testing.T) {
	w := harness.New(t)
	w.Site.HandleFunc("/posts", func(rw http.ResponseWriter, r *http.Request) {
		var from int
		if _, err := fmt.Sscan(r.URL.RawQuery, &from); err == nil && from < 100 {
			_, _ = fmt.Fprint(rw, numbered(20, func(n int) string { return fmt.Sprintf("<li style='height:60px'>post %d</li>", from+n) }))
		}
	})
	for name, when := range map[string]string{"later": "(show) => setTimeout(show, 150)", "before the next frame": "(show) => show()"} {
		t.Run(name, func(t *testing.T) {
			tab := w.OpenHTML(`<h1 style="position:sticky;top:0">Feed</h1><ul id="feed"></ul><p id="sign">Загрузка…</p><p>The end</p><script>
				new IntersectionObserver(async ([entry]) => {
					if (!entry.isIntersecting) return;
					const posts = await (await fetch("/posts?" + feed.children.length)).text();
					(` + when + `)(() => posts ? feed.insertAdjacentHTML("beforeend", posts) : sign.remove());
				}).observe(sign)</script>`)
			same(t, bodyOf(tab.Call("browser_read", args{"scroll": true})),
				"# Feed\n"+numbered(100, func(n int) string { return fmt.Sprint("- post ", n) })+"\nThe end")
			tab.Expect("scrollY", 0)
		})
	}
}

func TestScrollSaysWhenAListNeverStoppedLoading(t *testing.T) {
	posts := numbered(40, func(n int) string { return fmt.Sprintf("<li style='height:60px'>post %d</li>", n) })
	tab := harness.New(t).OpenHTML(`<ul>` + posts + `</ul><p>Loading more…</p>`)
	harness.Contains(t, tab.Call("browser_read", args{"scroll": true}), "- post 40", "still says that it is loading")
}

func TestScrollCollectsAVirtualTableThatDoesNotNumberItsRows(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id="view" style="height:300px;overflow:auto;overflow-anchor:none"><table style="border-spacing:0">
		<thead style="position:sticky;top:0"><tr><th>H1<th>H2<tbody id="rows"></table></div><script>
		(view.onscroll = () => {
			const first = Math.min(Math.floor(view.scrollTop / 25), 186);
			const spacer = (count) => "<tr style='height:" + count * 25 + "px'></tr>";
			rows.innerHTML = spacer(first) + Array.from({length: 14}, (_, i) =>
				"<tr style='height:25px'><td>r" + (first + i + 1) + "c1<td>r" + (first + i + 1) + "c2").join("") + spacer(186 - first);
		})()</script>`)
	same(t, bodyOf(tab.Call("browser_read", args{"scroll": true, "format": "csv"})), gridRows(200, 2, ","))
}

func TestScrollKeepsAGridsGroupedHeadersAndPinnedRowsInPlace(t *testing.T) {
	tab := openGrid(harness.New(t), 120, 2, `options.columnDefs = [{headerName: "Both", children: columnDefs}];
		options.pinnedTopRowData = [{n: "Top"}]; options.pinnedBottomRowData = [{n: "Sum"}]`)
	want := "Both,\n" + strings.Replace(gridRows(120, 2, ","), "\n", "\nrTopc1,rTopc2\n", 1) + "\nrSumc1,rSumc2"
	same(t, bodyOf(tab.Call("browser_read", args{"format": "csv", "scroll": true})), want)
	harness.Contains(t, tab.Call("browser_read", args{"scroll": true}), "| r1c1 | r1c2 |", "| r120c1 | r120c2 |")
}

func TestScrollFindsTheListOfAnAppByItself(t *testing.T) {
	w := harness.New(t)
	messages := numbered(60, func(n int) string { return fmt.Sprint("message ", n) })
	for name, page := range map[string]string{
		"growing upwards": `<div style="height:300px;overflow:auto;display:flex;flex-direction:column-reverse"><div><div>` +
			strings.ReplaceAll(messages, "\n", "</div><div>") + `</div></div></div>`,
		"of uneven rows, in a frame": `<iframe width=900 height=600 src="` + harness.CrossSite(w.Site.Page(`
			<div id="view" style="height:400px;overflow:auto;overflow-anchor:none"><div id="track" style="box-sizing:border-box;height:4800px"></div></div><script>
			const heights = Array.from({length: 60}, (_, i) => [20, 70, 150][i % 3]);
			(view.onscroll = () => {
				let [first, top] = [0, 0];
				while (top + heights[first] <= view.scrollTop) top += heights[first++];
				track.style.paddingTop = top + "px";
				track.innerHTML = heights.slice(first, first + 8).map((h, i) => "<div style='height:" + h + "px'>message " + (first + i + 1) + "</div>").join("");
			})()</script>`)) + `"></iframe>`,
	} {
		t.Log(name)
		same(t, bodyOf(w.OpenHTML(page).Call("browser_read", args{"scroll": true})), messages)
	}
}

func TestScrollWaitsForRowsAndCellsThatAreDrawnLate(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<div id="view" role="grid" aria-rowcount="41" style="height:300px;overflow:auto"><div id="track" style="position:relative;height:1230px"></div></div><script>
		const cell = (n, c) => "<span role=gridcell>" + (n ? "r" + n + "c" : "H") + c + "</span>";
		const soon = (late, draw) => late ? setTimeout(() => requestAnimationFrame(draw), 150) : draw();
		const drawn = new Set();
		(view.onscroll = () => {
			for (let n = Math.floor(view.scrollTop / 30); n <= Math.min(40, view.scrollTop / 30 + 12); n++) {
				if (drawn.has(n)) continue;
				drawn.add(n);
				soon(n % 7 === 5, () => {
					track.insertAdjacentHTML("beforeend", "<div role=row style='position:absolute;height:30px;top:" + n * 30 + "px' aria-rowindex=" + (n + 1) + ">" + cell(n, 1));
					const row = track.lastChild;
					soon(n % 7 === 2, () => row.insertAdjacentHTML("beforeend", cell(n, 2)));
				});
			}
		})()</script>`)
	same(t, bodyOf(tab.Call("browser_read", args{"scroll": true, "format": "csv"})), gridRows(40, 2, ","))
}
