package session

import (
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
)

// print() blocks the page until its preview is closed, and the debugger has no event for that. So a
// listener in a world of its own, which the site cannot see, reports the page's print events.
const (
	listenerWorld = "ybmcpListeners"
	printBinding  = "ybmcpPrint"
	// document.open() removes a window's listeners, and pages often write what they print.
	printListener = `{
const report = (event) => event.isTrusted && ` + printBinding + `(event.type);
const listen = () => { addEventListener("beforeprint", report); addEventListener("afterprint", report); };
listen();
new MutationObserver(listen).observe(document, {childList: true});
}`
	// previewAfter tells a preview from printing that ends by itself, as in a kiosk.
	previewAfter = 200 * time.Millisecond
)

// PrintPreview is the Kind of a Dialog that only the user can answer.
const PrintPreview = "print preview"

// PrintAdvice follows any word of a print preview.
const PrintAdvice = "only the user can close it, or print or save the PDF there: ask with browser_handover. " +
	"Once it is closed, browser_screenshot with format pdf saves the page as it prints"

func watchPrinting() []cdp.Command {
	return []cdp.Command{
		{Method: "Runtime.addBinding", Params: cdp.Params{"name": printBinding, "executionContextName": listenerWorld}},
		{Method: "Page.addScriptToEvaluateOnNewDocument", Params: cdp.Params{"source": printListener, "worldName": listenerWorld, "runImmediately": true}},
	}
}

// printEvent takes in the listener's word. The caller holds mu.
func (t *Tab) printEvent(a *attachment, e *cdp.BindingCalled) {
	if e.Name != printBinding {
		return
	}
	if e.Payload == "afterprint" {
		a.endPrinting()
		return
	}
	for op := range t.leases {
		// Printing to a PDF sends the page the same events.
		if op.Tool == (broker.Screenshot{}).Tool() || op.Tool == (broker.CDP{}).Tool() {
			return
		}
	}
	preview := &Dialog{Kind: PrintPreview}
	a.printing, t.printedAt = preview, time.Now()
	time.AfterFunc(previewAfter, func() {
		t.inspect(func(a *attachment) {
			if a.printing == preview && a.dialog == nil {
				a.dialog = preview
				t.interrupt(preview.Blocks())
			}
		})
		t.changed.raise()
	})
}

func (a *attachment) endPrinting() {
	if a.dialog == a.printing {
		a.dialog = nil
	}
	a.printing = nil
}

// PrintedSince reports whether the page has asked to print since then.
func (t *Tab) PrintedSince(then time.Time) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.printedAt.After(then)
}
