package acting

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestButtonsCountsAndModifiersReachThePage(t *testing.T) {
	_, tab := open(t, `<div id=go style="padding:30px">Go</div>`)
	tab.Call("browser_click", args{"target": "#go", "clickCount": 2})
	tab.Expect(`[seen("click", "detail"), seen("dblclick", "isTrusted")]`, list{list{"1", "2"}, list{"true"}})
	tab.Call("browser_click", args{"target": "#go", "button": "right"})
	tab.Expect(`seen("contextmenu", "button", "defaultPrevented")`, list{"2 true"})
	tab.Call("browser_click", args{"target": "#go", "button": "middle"})
	tab.Expect(`seen("auxclick", "button").at(-1)`, "1")
	tab.Call("browser_click", args{"x": 40, "y": 30, "modifiers": list{"Shift", "Alt"}})
	tab.Expect(`seen("click", "clientX", "clientY", "shiftKey", "altKey", "ctrlKey").at(-1)`, "40 30 true true false")
}

func TestHoverOpensAMenuWhoseItemCanThenBeClicked(t *testing.T) {
	_, tab := open(t, `<style>nav button {display:none} nav:hover button {display:block}</style><nav><span>Меню</span><button id=quit>Выйти</button></nav>`)
	result := tab.Call("browser_hover", args{"target": "text=Меню"})
	expectHits(tab)
	tab.Call("browser_click", args{"target": harness.Ref(t, result, "button", "Выйти")})
	expectHits(tab, "quit")
}

func TestScrollMovesThePageOrTheAreaThereAndSaysWhereItEnds(t *testing.T) {
	_, tab := open(t, `<style>* {scroll-behavior:smooth}</style>
		<div id=area style="width:300px;height:200px;overflow:auto"><p id=content style="width:1000px;height:1000px;margin:0">text</p></div>
		<div style="height:4000px"></div><p id=last>Last</p>`)
	const position = "[scrollY, area.scrollLeft, area.scrollTop]"
	harness.Contains(t, tab.Call("browser_scroll", args{"target": "#area", "deltaY": 250}), "250")
	tab.Expect(position, list{0, 0, 250})
	tab.Call("browser_scroll", args{"x": 100, "y": 100, "deltaX": 120})
	tab.Expect(position, list{0, 120, 250})
	harness.Contains(t, tab.Call("browser_scroll", args{"target": "#content", "deltaY": 5000}), "end")
	tab.Expect("[scrollY, area.scrollTop + area.clientHeight]", list{0, 1000})
	harness.Contains(t, tab.Call("browser_scroll", args{"deltaY": 700}), "700")
	tab.Expect("scrollY", 700)
	tab.Call("browser_scroll", args{"target": "#last"})
	tab.Expect("last.getBoundingClientRect().bottom <= innerHeight", true)
}

func TestScrollWithoutAPlaceMovesTheMainAreaOfAnApp(t *testing.T) {
	_, tab := open(t, `<body style="margin:0;height:100vh;overflow:hidden;display:flex">
		<nav id=side style="width:200px;overflow:auto"><p style="height:3000px"></nav><main id=main style="flex:1;overflow:auto"><p style="height:3000px"></main>`)
	tab.Call("browser_scroll", args{"deltaY": 400})
	tab.Expect("[side.scrollTop, main.scrollTop]", list{0, 400})
}

func TestScrollReachesAFrameAndACanvasThatListensForTheWheel(t *testing.T) {
	w := harness.New(t)
	inner := harness.CrossSite(w.Site.Page(`<p id=long style="height:3000px">text</p>`))
	tab := w.OpenHTML(iframe(inner, "") + `<canvas id=map onwheel="window.turned = [event.deltaY, event.isTrusted]; return false"></canvas>`)
	tab.Call("browser_scroll", args{"target": "#map", "deltaY": 120})
	tab.Expect("window.turned", list{120, true})
	harness.Contains(t, tab.Call("browser_scroll", args{"x": 100, "y": 100, "deltaY": 333}), "333")
	w.Find(inner).Expect("scrollY", 333)
}

const board = `<div id=card draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'счёт 81')" style="width:100px;padding:20px">Card</div>
	<div id=gap style="height:100px"></div>
	<div id=done ondragover="return false" ondrop="window.dropped = [event.dataTransfer.getData('text/plain'), event.isTrusted]" style="padding:40px">Done</div>`

func TestAnHTML5DragCarriesItsData(t *testing.T) {
	for name, style := range map[string]string{"near": "", "far": "<style>#gap {margin:1500px 0}</style>"} {
		t.Run(name, func(t *testing.T) {
			_, tab := open(t, board+style)
			harness.Contains(t, tab.Fail(broker.NotActionable, "browser_drag", args{"target": "#card", "to": "#gap"}), "nothing there accepted")
			harness.Lacks(t, tab.Call("browser_drag", args{"target": "#card", "to": "#done"}), "nothing there accepted")
			tab.Expect("window.dropped", list{"счёт 81", true})
			tab.Call("browser_click", args{"target": "#done"})
			expectHits(tab, "done")
		})
	}
}

func TestAPointerDragMovesInStepsWithTheButtonHeld(t *testing.T) {
	_, tab := open(t, `<canvas id=pad width=600 height=400 onpointermove="if (event.buttons === 1) moves++"></canvas><script>window.moves = 0</script>`)
	tab.Call("browser_drag", args{"x": 50, "y": 60, "toX": 400, "toY": 300})
	tab.Expect(`[seen("mousedown", "clientX", "clientY"), seen("mouseup", "clientX", "clientY"), moves > 2]`, list{list{"50 60"}, list{"400 300"}, true})
}

func TestADragToNowhereNeverBegins(t *testing.T) {
	_, tab := open(t, board)
	tab.Fail(broker.NotFound, "browser_drag", args{"target": "#card", "to": "#missing", "timeoutMs": brief})
	tab.Expect("events.length", 0)
}

func TestInputThatCannotDoWhatItLooksLikeSaysSo(t *testing.T) {
	_, tab := open(t, `<p onmousedown="this.innerHTML += ''"><button>Go</button></p><select><option>a</select>`)
	harness.Contains(t, tab.Call("browser_click", args{"target": "button"}), "no click event")
	expectHits(tab)
	harness.Contains(t, tab.Call("browser_press", args{"key": "F5"}), "not the browser")
	harness.Contains(t, tab.Call("browser_click", args{"target": "select"}), "browser_fill")
}

func TestAFeedThatGrowsIsNotSaidToHaveEnded(t *testing.T) {
	w, tab := open(t, `<div id=feed style="height:2000px"></div><script>
		addEventListener("scroll", () => fetch("/more").then(() => { feed.style.height = "4000px" }), {once: true})</script>`)
	serveSlowly(w, "/more", "")
	harness.Lacks(t, tab.Call("browser_scroll", args{"deltaY": 9000}), "the end")
	harness.Contains(t, tab.Call("browser_scroll", args{"deltaY": 9000}), "the end")
}

func TestScrollingToATargetShowsItOrFails(t *testing.T) {
	_, tab := open(t, `<map name=city><area id=port alt=Port href=#port coords="2700,2500,2740,2540"></map>
		<img id=plan usemap=#city width=4000 height=4000 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
		<div id=boxless style="display:contents"><p id=inner>Boxless</p></div><div id=anchor></div><div style="height:3000px"></div>
		<button id=leaving>Leaving</button><button id=drawer style="position:fixed;top:0">Drawer</button>`)
	tab.Call("browser_scroll", args{"target": "#port"})
	tab.Expect(`(({x, y}) => document.elementFromPoint(x + 2720, y + 2520)?.id)(plan.getBoundingClientRect())`, "port")
	for target, shown := range map[string]string{"#boxless": "inner", "#anchor": "anchor"} {
		tab.Eval("scrollTo(0, 0)")
		tab.Call("browser_scroll", args{"target": target})
		tab.Expect(`(({top}) => top > 0 && top < innerHeight)(`+shown+`.getBoundingClientRect())`, true)
	}
	tab.Eval("scrollTo(0, 0)")
	harness.Contains(t, tab.Call("browser_screenshot", args{"target": "#port"}), "40×40")
	tab.Call("browser_click", args{"target": "#port"})
	expectHits(tab, "port")

	leaving, drawer := tab.Ref("button", "Leaving"), tab.Ref("button", "Drawer")
	tab.Eval(`leaving.hidden = true; drawer.style.left = "100vw"`)
	tab.Fail(broker.NotActionable, "browser_scroll", args{"target": leaving})
	tab.Fail(broker.NotActionable, "browser_scroll", args{"target": drawer})
}
