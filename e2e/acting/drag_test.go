package acting

import (
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const columns = `<style>.c{float:left;width:300px;margin:8px}.h{height:40px;text-align:center}.l{height:300px}.k{height:50px;line-height:50px}</style>
	<div class=c><div class=h>Новые</div><div class=l id=fresh><div class=k id=k draggable=true>Карточка</div></div></div>
	<div class=c><div class=h>Очередь</div><div class=l id=queue></div></div><div class=c><div class=h>В работе</div><div class=l id=work></div></div>`

func TestACardCrossesAListOnItsWayAndAnyOtherLandingIsAnError(t *testing.T) {
	_, tab := open(t, columns+`<script>divert = null; document.ondragover = document.ondrop = (e) => e.preventDefault();
		for (const l of document.querySelectorAll('.l')) l.ondragover = () => { if (k.parentNode != (divert ?? l)) (divert ?? l).append(k) }</script>`)
	harness.Contains(t, tab.Call("browser_drag", args{"target": "text=Карточка", "to": "text=В работе"}), `1 of 1 under "В работе"`)
	tab.Expect("k.parentNode.id", "work")
	tab.Eval("divert = queue; 0")
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_drag", args{"target": "text=Карточка", "to": "text=Новые"}), `under "Очередь"`)
}

// sortAll makes the same moves in any list of six items, А to Е, and checks the order after each.
func sortAll(t *testing.T, tab *harness.Tab, order string) {
	t.Helper()
	for _, move := range []struct{ item, position, to, want string }{
		{"А", "", "Д", "БВГДАЕ"},
		{"А", "", "В", "БАВГДЕ"},
		{"Б", "before", "Д", "АВГБДЕ"},
		{"Е", "after", "А", "АЕВГБД"},
	} {
		tab.Call("browser_drag", args{"target": "text=Дело " + move.item, "to": "text=Дело " + move.to, "position": move.position})
		tab.Expect(order, move.want)
	}
}

func items(tag string) (html string) {
	for _, letter := range strings.Split("АБВГДЕ", "") {
		html += "<" + tag + " class=item>Дело " + letter + "</" + tag + ">"
	}
	return html
}

const shownOrder = `[...document.querySelectorAll('.item')].map((item) => item.textContent.at(-1)).join('')`

func TestSortablesTakeAnItemInEachDirection(t *testing.T) {
	const list, grid = `.item{height:40px;margin:3px}`, `.item{float:left;width:100px;height:70px;margin:3px}`
	for name, c := range map[string]struct{ style, start string }{
		"jQuery UI list":  {list, `$(box).sortable()`},
		"jQuery UI grid":  {grid, `$(box).sortable()`},
		"SortableJS list": {list, `Sortable.create(box, {animation: 50})`},
		"by halves": {list, `for (const item of box.children) item.draggable = true; box.ondragstart = (e) => held = e.target; box.ondragover = () => false;
			box.ondrop = (e) => { const {top, height} = e.target.getBoundingClientRect(); e.target[e.y < top + height / 2 ? 'before' : 'after'](held) }`},
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.New(t)
			tab := w.OpenHTML(`<style>#box{list-style:none;padding:0;width:330px;min-height:160px}` + c.style + `</style><ul id=box>` + items("li") + `</ul>
				<script src="` + w.Site.NPM("jquery", "dist/jquery.min.js") + `"></script><script src="` + w.Site.NPM("jquery-ui", "dist/jquery-ui.min.js") + `"></script>
				<script src="` + w.Site.NPM("sortablejs", "Sortable.min.js") + `"></script><script>` + c.start + `</script>`)
			sortAll(t, tab, shownOrder)
		})
	}
}

func TestAListThatShiftsItsItemsOnlyOnTheScreenIsSortedByItsHandles(t *testing.T) {
	// Such a list goes by the item's middle, which is far from a handle at its top or its foot.
	for _, style := range []string{`height: 40`, `height: 70`, `height: 18, paddingTop: 52`} {
		t.Run(style, func(t *testing.T) { sortAll(t, shiftingList(t, style), "order") })
	}
}

func shiftingList(t *testing.T, style string) *harness.Tab {
	t.Helper()
	return harness.New(t).OpenApp(`
		import { DndContext, closestCenter } from "@dnd-kit/core";
		import { SortableContext, arrayMove, useSortable } from "@dnd-kit/sortable";
		import { useState } from "react";
		import { createRoot } from "react-dom/client";
		function Item({ id }) {
			const { setNodeRef, listeners, attributes, transform } = useSortable({ id });
			return <div ref={setNodeRef} className="item" style={{ ` + style + `, transform: transform ? "translateY(" + transform.y + "px)" : undefined }}>
				<span {...listeners} {...attributes}>Дело {id}</span></div>;
		}
		function App() {
			const [order, setOrder] = useState([..."АБВГДЕ"]);
			window.order = order.join("");
			const drop = ({ active, over }) => setOrder(arrayMove(order, order.indexOf(active.id), order.indexOf(over.id)));
			return <DndContext collisionDetection={closestCenter} onDragEnd={drop} accessibility={{ announcements: { onDragStart() {}, onDragOver() {}, onDragEnd() {}, onDragCancel() {} } }}>
				<div><SortableContext items={order}>{order.map((id) => <Item key={id} id={id} />)}</SortableContext></div></DndContext>;
		}
		createRoot(root).render(<App />);`)
}

func TestAnItemGoesToItsPlaceInAnotherList(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<style>.list{float:left;width:200px;min-height:300px;margin:8px}.item{height:40px}</style>
		<div class=list><div class=item>Дело Я</div><div class=item>Дело Ю</div></div><div class=list></div><div class=list>` + items("div") + `</div>
		<script src="` + w.Site.NPM("sortablejs", "Sortable.min.js") + `"></script>
		<script>for (const list of document.querySelectorAll('.list')) Sortable.create(list, {group: 'all'})</script>`)
	tab.Call("browser_drag", args{"target": "text=Дело Я", "to": "text=Дело В", "position": "before"})
	tab.Call("browser_drag", args{"target": "text=Дело Ю", "to": "text=Дело Г", "position": "after"})
	tab.Expect(shownOrder, "АБЯВГЮДЕ")
}

func TestADragGoesByDeltasAndThroughPoints(t *testing.T) {
	_, tab := open(t, `<div id=grip style="position:absolute;left:100px;top:100px;width:20px;height:20px">+</div>
		<script>path = []; onpointermove = (e) => e.buttons && path.push(e.x + ' ' + e.y)</script>`)
	tab.Call("browser_drag", args{"target": "#grip", "deltaX": 150, "deltaY": -30, "via": list{args{"x": 200, "y": 300}}})
	tab.Expect(`[path.includes('200 300'), seen("mouseup", "clientX", "clientY")]`, list{true, list{"260 80"}})
	tab.Fail(broker.BadArgument, "browser_drag", args{"target": "#grip", "to": "body", "deltaX": 5})
	tab.Fail(broker.BadArgument, "browser_drag", args{"target": "#grip", "deltaX": 5, "position": "after"})
}

func TestATileThatIsPlacedByCoordinatesIsJudgedByThem(t *testing.T) {
	_, tab := open(t, `<style>.tile {user-select:none;position:absolute;width:200px;height:200px} h4 {margin:0}</style>
		<div style="position:relative;height:500px"><div class=tile id=a style="left:0;top:0"><h4>Продажи</h4></div>
		<div class=tile style="left:400px;top:0"><h4>Остатки</h4></div><div class=tile style="left:400px;top:250px"><h4>Звонки</h4></div></div>
		<script>let from; lowest = 500;
		a.onpointerdown = (e) => from = {x: e.x - a.offsetLeft, y: e.y - a.offsetTop};
		onpointerup = () => from = null;
		const snap = (at) => Math.round(at / 50) * 50 + "px";
		onpointermove = (e) => from && Object.assign(a.style, {left: snap(e.x - from.x), top: snap(Math.min(lowest, e.y - from.y))})</script>`)
	harness.Contains(t, tab.Call("browser_drag", args{"target": "text=Продажи", "to": "text=Остатки"}), "it is now where that was")
	tab.Expect("[a.offsetLeft, a.offsetTop]", list{400, 0})
	tab.Eval(`a.style.left = 0; lowest = 100`)
	harness.Contains(t, tab.Fail(broker.NotActionable, "browser_drag", args{"target": "text=Продажи", "to": "text=Звонки"}), "150 px above")
}
