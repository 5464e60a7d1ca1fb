package documents

import (
	"errors"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestAPrintPreviewIsHandedToThePerson(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Headed: true})
	tab := w.OpenHTML(`<p>Счёт 81</p><button onclick="print()">Печать</button>`)
	harness.Contains(t, tab.Call("browser_click", args{"target": "button"}), "clicked", "dialog: print preview", "browser_handover", "format pdf")
	harness.Contains(t, tab.Fail(broker.DialogOpen, "browser_snapshot", nil), "asked to print")
	tab.Fail(broker.DialogOpen, "browser_dialog", args{"accept": false})

	preview := w.Find("chrome://print")
	preview.WaitFor(`document.readyState == "complete" && customElements.get("print-preview-app")`)
	_ = preview.TryCDP("Runtime.evaluate", args{"expression": `chrome.send("dialogClose")`}, nil)
	tab.Expect("1", 1)
	harness.Eventually(t, func() error {
		if result := tab.Try("browser_snapshot", nil); result.IsError {
			return errors.New(result.Text)
		}
		return nil
	})
	harness.Contains(t, tab.Call("browser_screenshot", args{"path": newPath(t, w, "счёт.pdf")}), "saved: ")
}
