package acting

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"sync"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// brief is the timeout of a call that is meant to give up.
const brief = 600

func TestAClickWaitsUntilItsElementIsReady(t *testing.T) {
	for name, c := range map[string]struct{ page, change string }{
		"there":     {``, `document.body.innerHTML = "<button id=go>Go</button>"`},
		"visible":   {`<button id=go hidden>Go</button>`, `go.hidden = false`},
		"enabled":   {`<button id=go disabled>Go</button>`, `go.disabled = false`},
		"uncovered": {`<button id=go>Go</button><div id=veil style="position:fixed;inset:0"></div>`, `veil.remove()`},
	} {
		t.Run(name, func(t *testing.T) {
			w, tab := open(t, "<body>"+c.page)
			tab.Call("browser_evaluate", args{"expression": "setTimeout(() => {" + c.change + "}, 300)"})
			w.Call("browser_click", args{"target": "#go"})
			expectHits(tab, "go")
		})
	}
}

func TestAClickWaitsUntilItsElementIsStill(t *testing.T) {
	_, tab := open(t, `<button id=go style="width:600px" onmousedown="window.moving = this.getAnimations().length">Go</button>`)
	tab.Call("browser_evaluate", args{"expression": `void go.animate({translate: ["0", "200px"]}, 500)`})
	tab.Call("browser_click", args{"target": "#go"})
	tab.Expect("[hits, moving]", list{list{"go"}, 0})
}

func TestAClickFindsAPointThatReachesItsElement(t *testing.T) {
	const tall = `<div style="height:2000px"></div>`
	for name, page := range map[string]string{
		"far below": tall + `<button id=go>Go</button>` + tall,
		"under a sticky header": `<header style="position:sticky;top:0;height:65vh;background:gray;z-index:1"></header>` + tall +
			`<button id=go>Go</button>` + tall + `<script>go.scrollIntoView()</script>`,
		"under a fixed footer": tall + `<button id=go>Go</button>` + tall + `<footer style="position:fixed;inset:35vh 0 0;background:gray"></footer>`,
		"in nested scrollers": `<div style="height:200px;overflow:auto">` + tall + `<div style="width:200px;overflow:auto">
			<button id=go style="margin-left:1500px">Go</button></div></div>`,
		"with smooth scrolling":  `<style>html {scroll-behavior:smooth}</style>` + tall + `<button id=go>Go</button>`,
		"covered in the centre":  `<button id=go style="width:300px;height:90px">Go</button><div style="position:absolute;left:50px;top:0;width:400px;height:200px"></div>`,
		"a link on two lines":    `<p style="width:20ch;font:16px/3 monospace">aaaaaaaaaaaaaaaa <a id=go href="#">bb cc</a> dddddddddddddddd</p>`,
		"rotated and scaled":     `<div style="margin:200px;transform:rotate(45deg) scale(.6);width:300px"><button id=go style="width:300px;height:14px"></button></div>`,
		"under CSS zoom":         `<div style="zoom:1.7;margin:100px"><button id=go>Go</button></div>`,
		"taller than the window": `<div id=go style="height:5000px">Go</div>`,
		"without a box":          `<a id=go href="#" style="display:contents"><b>Go</b></a>`,
		"around a float":         `<a id=go href="#"><b style="float:left">Go</b></a>`,
		"in a shadow root":       `<div><template shadowrootmode=open><button id=go><slot></slot></button></template><b>Go</b></div>`,
		"in a drawing":           `<svg width=200 height=200><circle id=go cx=100 cy=100 r=70 fill=none stroke=black stroke-width=40 /></svg>`,
		"in a modal dialog":      `<dialog><button id=go>Go</button></dialog><script>document.querySelector("dialog").showModal()</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, page)
			tab.Call("browser_click", args{"target": "#go"})
			expectHits(tab, "go")
		})
	}
}

func TestTheAreasOfAnImageMapAreControlsWhereTheirPictureIs(t *testing.T) {
	_, tab := open(t, `<map name=rooms hidden>
			<area id=hall alt=Hall href=#hall coords="0,0,100,50">
			<area id=pool alt=Pool href=#pool shape=circle coords="200, 100, 30">
			<area id=stairs alt=Stairs href=#stairs shape=poly coords="0,100 10,100 10,190 120,190 120,200 0,200">
			<area id=lift alt=Lift onclick="" coords="260,0,300,40"></map>
		<map name=unused><area alt=Cellar href=#cellar shape=default></map><img usemap=#unused hidden>
		<p>Floor 2</p><div style="height:2000px"></div>
		<img alt=Plan usemap=#rooms width=300 height=200 style="scale:.8"
			src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">`)
	snapshot := tab.Call("browser_snapshot", nil)
	harness.Contains(t, snapshot, "Floor 2\nimg \"Plan\" link \"Hall\"")
	harness.Lacks(t, snapshot, "Cellar")
	for _, target := range []string{
		harness.Ref(t, snapshot, "link", "Stairs"), "text=Pool", "#hall", harness.Ref(t, snapshot, "clickable", "Lift"),
	} {
		tab.Eval("scrollTo(0, 0)")
		tab.Call("browser_click", args{"target": target})
	}
	expectHits(tab, "stairs", "pool", "hall", "lift")
	harness.Contains(t, tab.Call("browser_screenshot", args{"target": "#hall"}), "80×40")
}

func TestAClickReachesIntoAClosedShadowRoot(t *testing.T) {
	_, tab := open(t, `<div><template shadowrootmode=closed><button>No</button><button onclick="window.pressed = event.isTrusted">Go</button></template></div>`)
	tab.Call("browser_click", args{"target": tab.Ref("button", "Go")})
	tab.Expect("window.pressed", true)
}

func TestAClickReachesThroughFramesWithBordersAndTransforms(t *testing.T) {
	for name, style := range map[string]string{
		"plain":   "",
		"border":  "border:30px solid;padding:25px",
		"scaled":  "transform:scale(.6)",
		"rotated": "transform:rotate(25deg)",
		"zoomed":  "zoom:1.3",
		"far":     "margin-top:2500px",
	} {
		for site, address := range map[string]func(string) string{"same site": func(url string) string { return url }, "cross-site": harness.CrossSite} {
			t.Run(name+" "+site, func(t *testing.T) {
				w := harness.New(t)
				inner := w.Site.Page(recorder + `<button id=go style="margin:500px 0 0 120px;width:14px;height:14px"></button>`)
				middle := address(w.Site.Page(recorder + iframe(inner, "margin:40px;"+style)))
				tab := w.OpenHTML(recorder + iframe(middle, "margin:60px;width:600px;height:400px;"+style))
				tab.Call("browser_click", args{"target": "#go"})
				expectHits(tab, "go")
			})
		}
	}
}

func TestAControlsOwnLabelOrDecorationIsNotACover(t *testing.T) {
	for name, page := range map[string]string{
		"label on top":  `<input id=box type=checkbox><label for=box style="position:absolute;left:0;top:0;padding:20px">VIP</label>`,
		"hidden input":  `<label><input id=box type=checkbox hidden>VIP</label>`,
		"clipped input": `<label><input id=box type=checkbox style="position:absolute;clip:rect(0 0 0 0);width:1px;height:1px">VIP</label>`,
		"drawn box":     `<label style="position:relative"><input id=box type=checkbox><i style="position:absolute;inset:-5px"></i>VIP</label>`,
		"sibling mark":  `<span style="position:relative" onclick="box.checked = true"><input id=box type=checkbox aria-label=VIP><i style="position:absolute;inset:-2px"></i></span>`,
	} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, page)
			tab.Call("browser_click", args{"target": tab.Ref("checkbox", "VIP")})
			tab.Expect("box.checked", true)
		})
	}
}

func TestACoveredElementIsNotClickedAndTheCoverIsNamed(t *testing.T) {
	const banner = `<div id=banner style="position:fixed;inset:0;background:white">Мы используем cookie</div>`
	w := harness.New(t)
	framed := iframe(harness.CrossSite(w.Site.Page(recorder+`<button id=go>Go</button>`)), "")
	for _, page := range []string{`<button id=go>Go</button>`, framed} {
		tab := w.OpenHTML(recorder + page + banner)
		refusal := tab.Fail(broker.NotActionable, "browser_click", args{"target": "#go", "timeoutMs": 2 * brief})
		tab.Expect("[hits, events.length]", list{list{}, 0})
		tab.Call("browser_click", args{"target": refAt(t, refusal, "Мы используем cookie")})
		expectHits(tab, "banner")
	}
}

func TestACoverThatAppearsUnderThePointerGetsNoPress(t *testing.T) {
	_, tab := open(t, `<button id=go onmouseover="trap.hidden = false">Go</button>
		<button id=trap hidden style="position:fixed;inset:0;width:100%;height:100%" onpointerdown="window.sprung = true" onclick="window.sprung = true">Delete all</button>`)
	tab.Fail(broker.NotActionable, "browser_click", args{"target": "#go", "timeoutMs": 2 * brief})
	tab.Expect("window.sprung", nil)
}

func TestAButtonInsideTheTargetIsNotPressedInItsPlace(t *testing.T) {
	_, tab := open(t, `<div id=row style="width:400px;padding:10px;text-align:center;cursor:pointer">Анна <button id=remove style="width:120px">Delete</button> Пример</div>`)
	tab.Call("browser_click", args{"target": "#row"})
	expectHits(tab, "row")
}

func TestATargetThatCannotBeClickedSaysWhyAndNothingIsSent(t *testing.T) {
	_, tab := open(t, `<button>Twin</button><button>Twin</button><button id=off disabled>Off</button>
		<fieldset disabled><button id=within>Within</button></fieldset><div id=aria role=button aria-disabled=true>Aria</div><button id=old>Old</button>`)
	old := tab.Ref("button", "Old")
	tab.Eval(`old.remove()`)
	for target, code := range map[string]broker.Code{
		"#missing": broker.NotFound, "text=Twi": broker.NotFound, "a[": broker.BadArgument, old: broker.StaleRef,
		"#off": broker.NotActionable, "#within": broker.NotActionable, "#aria": broker.NotActionable,
	} {
		tab.Fail(code, "browser_click", args{"target": target, "timeoutMs": brief})
	}
	tab.Fail(broker.BadArgument, "browser_click", args{"x": 5000, "y": 10})
	if choices := tab.Fail(broker.Ambiguous, "browser_click", args{"target": "text=twin", "timeoutMs": brief}); len(refForm.FindAllString(choices, -1)) != 2 {
		t.Error("the two candidates are not listed with refs")
	}
	tab.Expect("events.length", 0)
}

func TestAnAmbiguousTargetListsEachMatchWithItsRow(t *testing.T) {
	_, tab := open(t, `<ul><li>Аня <button>Удалить</button><li>Боря <button>Удалить</button></ul>`)
	choices := tab.Fail(broker.Ambiguous, "browser_click", args{"target": "text=Удалить"})
	harness.Contains(t, choices, `] beside "Аня"`, `] beside "Боря"`)
}

func TestARowRecycledForAnotherRecordIsStale(t *testing.T) {
	_, tab := open(t, `<ul><li><span id=who>Анна</span> <button>Удалить</button></li><li><span>Борис</span> <button>Удалить</button></li></ul>`)
	ref := refAt(t, tab.Call("browser_snapshot", nil), "Анна")
	tab.Eval(`who.textContent = "Вера"`)
	tab.Fail(broker.StaleRef, "browser_click", args{"target": ref})
	expectHits(tab)
}

// The list is reordered, rebuilt or relabelled every few milliseconds, with lulls so that some clicks can land.
const restlessList = `<ul id=rows></ul><script>
	window.pressed = [];
	let seed = 7;
	const random = (below) => (seed = seed * 48271 % 2147483647) % below;
	const label = (row, n) => { row.dataset.n = n; row.firstChild.textContent = "Row " + n; return row; };
	const build = (n) => label(Object.assign(document.createElement("li"), {innerHTML: "<button></button>"}), n);
	rows.append(...[0, 1, 2, 3, 4, 5, 6, 7].map(build));
	rows.addEventListener("click", (event) => pressed.push(Number(event.target.closest("li")?.dataset.n ?? -1)));
	(function churn() {
		const a = rows.children[random(8)], b = rows.children[random(8)], n = a.dataset.n;
		const kind = random(3);
		if (kind === 0) b.after(a);
		if (kind === 1) a.replaceWith(build(n));
		if (kind === 2) { label(a, b.dataset.n); label(b, n); }
		setTimeout(churn, random(6) ? 3 : 40);
	})();
</script>`

// clickRows clicks rows by text, selector and ref in turn, and returns those that were reported as clicked.
func clickRows(t *testing.T, agent *harness.Client, tab *harness.Tab, random *rand.Rand, clicks int) []int {
	landed := []int{}
	for i := range clicks {
		row := random.IntN(8)
		target := fmt.Sprintf("text=Row %d", row)
		switch i % 3 {
		case 1:
			target = fmt.Sprintf(`[data-n="%d"] button`, row)
		case 2:
			snapshot, _ := agent.Do(t.Context(), "browser_snapshot", tab.Args(nil))
			if match := regexp.MustCompile(fmt.Sprintf(`"Row %d" \[(\w+)\]`, row)).FindStringSubmatch(snapshot.Text); match != nil {
				target = match[1]
			}
		}
		result, err := agent.Do(t.Context(), "browser_click", tab.Args(args{"target": target}))
		switch {
		case err != nil || result.Code() == broker.Timeout:
			t.Errorf("click %d: %v %s", i, err, result.Text)
			return landed
		case !result.IsError:
			landed = append(landed, row)
		}
	}
	return landed
}

var restlessClicks = flag.Int("restless.clicks", 120, "how many clicks are made in a list that keeps changing")

func TestNoClickInARestlessListHitsAnotherRow(t *testing.T) {
	w := harness.New(t)
	agent := w.Agent()
	// Most of a click's time here is waiting for frames, so several tabs share the work.
	var tabs [4]*harness.Tab
	var landed [len(tabs)][]int
	var clicking sync.WaitGroup
	for i := range tabs {
		tabs[i] = w.OpenHTML(restlessList)
	}
	for i, tab := range tabs {
		clicking.Go(func() {
			landed[i] = clickRows(t, agent, tab, rand.New(rand.NewPCG(4, uint64(i))), *restlessClicks/len(tabs))
		})
	}
	clicking.Wait()
	total := 0
	for i, tab := range tabs {
		tab.Expect("pressed", landed[i])
		total += len(landed[i])
	}
	t.Logf("%d of %d clicks landed", total, *restlessClicks)
	if total < *restlessClicks/5 {
		t.Error("too few clicks landed to show anything")
	}
}

func TestAClickOnAFrameGoesToWhatLiesThereAndOnACardAroundOneDoesNot(t *testing.T) {
	w := harness.New(t)
	inner := harness.CrossSite(w.Site.Page(recorder + `<button id=play style="position:fixed;inset:0;width:100%">Play</button>`))
	tab := w.OpenHTML(recorder + `<div id=card style="width:300px;padding:60px">` + iframe(inner, "") + `</div>`)
	harness.Contains(t, tab.Call("browser_click", args{"target": "iframe"}), `clicked button "Play"`)
	expectHits(tab, "play")
	tab.Call("browser_click", args{"target": "#card"})
	expectHits(tab, "play", "card")
}

func TestAClickableBoxKeepsItsRefWhenItsLabelChanges(t *testing.T) {
	_, tab := open(t, `<div id=toggle onclick="this.textContent = 'Выключить'">Включить</div><div>Звук</div>`)
	ref := refAt(t, tab.Call("browser_snapshot", nil), "Включить")
	tab.Call("browser_click", args{"target": ref})
	tab.Call("browser_click", args{"target": ref})
	expectHits(tab, "toggle", "toggle")
}
