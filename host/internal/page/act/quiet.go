package act

import (
	"time"

	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
)

// AwaitQuiet waits, in the middle of an action, for the requests that it has started and for the page to draw their answers.
func (a *Action) AwaitQuiet(doc *dom.Document) error {
	ctx, cancel := a.Op.Waiting()
	defer cancel()
	for limit := time.Now().Add(settleCap); ; {
		before := a.Effects().Count
		if err := script.AwaitFrame(ctx, a.After(doc)); err != nil {
			return err
		}
		waited, err := a.await(limit, false)
		if err != nil || !waited && a.Effects().Count == before || time.Now().After(limit) {
			return err
		}
	}
}
