package acting

import "testing"

func TestScrollingChangesNoField(t *testing.T) {
	w, tab := open(t, `<input id=amount type=number value=5 onwheel="void 0" style="position:fixed;left:0;top:0">
		<div id=stepper onwheel="count.value++" style="position:fixed;left:300px;top:0;padding:20px"><input id=count value=1></div>
		<canvas id=sheet width=300 height=300 onwheel="event.preventDefault(); window.turned = true" style="position:fixed;left:0;top:100px"></canvas>
		<div style="height:5000px"></div>`)
	tab.Eval("amount.focus()")
	tab.Call("browser_scroll", args{"x": 20, "y": 10, "deltaY": 100})
	tab.Expect("[amount.value, scrollY]", list{"5", 100})

	reader := w.NewClient("--read-only")
	for _, place := range []args{{"x": 20, "y": 10}, {"target": "#amount"}, {"target": "#stepper"}, {"target": "#count"}, {"x": 305, "y": 5}} {
		place["deltaY"] = 100
		reader.Call("browser_scroll", tab.Args(place))
	}
	tab.Expect("[amount.value, count.value, scrollY]", list{"5", "1", 600})
	reader.Call("browser_scroll", tab.Args(args{"target": "#sheet", "deltaY": 100}))
	tab.Expect("window.turned", true)
}
