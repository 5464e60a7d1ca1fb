package e2e

import (
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestARefInToChoosesTheTabOfADrag(t *testing.T) {
	w := harness.New(t)
	const board = `<p id=card onmousedown="window.taken = true">Card</p><button onmouseup="window.dropped = taken">Done</button>`
	meant, current := w.OpenHTML(board), w.OpenHTML(board)
	column := meant.Ref("button", "Done")
	current.Call("browser_snapshot", nil)
	w.Call("browser_drag", harness.Args{"target": "#card", "to": column})
	meant.Expect("window.dropped", true)
	current.Expect("window.taken", nil)
}
