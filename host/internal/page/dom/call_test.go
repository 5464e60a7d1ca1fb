package dom

import (
	"encoding/json"
	"log/slog"
	"testing"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/cdp/cdptest"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

func TestAModuleWhoseLoadWasDroppedIsSentAgain(t *testing.T) {
	extension := cdptest.New()
	loads := 0
	extension.Handle("Runtime.evaluate", func(json.RawMessage) (any, error) {
		loads++
		return nil, nil
	})
	extension.Handle("Runtime.callFunctionOn", func(json.RawMessage) (any, error) {
		answer := `"{\"missing\":true}"`
		if loads > 1 {
			answer = `"{\"value\":\"true\"}"`
		}
		return cdp.Evaluation{Result: cdp.Object{Value: json.RawMessage(answer)}}, nil
	})
	browser := session.NewBrowser(&cdp.Extension{Conn: extension, Log: slog.New(slog.DiscardHandler)}, session.Config{OnAttachment: func() {}})
	page := NewBrowser(browser, nil).NewPage(1)
	if err := page.Attach(t.Context()); err != nil {
		t.Fatal(err)
	}
	doc := &Document{Page: page, FrameID: cdptest.MainFrame, Session: page.Root(), loaded: script.Loaded{}}
	if frame, err := script.FocusedFrame(t.Context(), doc); frame != "true" || err != nil || loads != 2 {
		t.Errorf("got %q, %v, after %d loads", frame, err, loads)
	}
}
