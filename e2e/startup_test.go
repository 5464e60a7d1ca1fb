package e2e

import (
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

func TestTheExtensionConnectsWhereStorageCannotBeRestricted(t *testing.T) {
	// Chromium 139 and older.
	w := harness.NewPrivate(t, harness.Options{Prepare: func(account *harness.Account, _ string) {
		editExtension(t, account, "worker/settings.js", "const VERSION", "chrome.storage.local.setAccessLevel = undefined;\nconst VERSION")
	}})
	var method string
	if err := w.Browser.InWorker("typeof chrome.storage.local.setAccessLevel", &method); err != nil || method != "undefined" {
		t.Fatalf("setAccessLevel is %s (%v)", method, err)
	}
	tab := w.OpenHTML(counterPage)
	tab.Call("browser_click", clickAdd)
	w.Configure(harness.Args{"paused": true})
	tab.Fail(broker.Denied, "browser_click", clickAdd)
	tab.Expect("clicks", 1)
}

func TestAFailureWhileTheWorkerStartsReachesThePopup(t *testing.T) {
	t.Run("and Reconnect tries again", func(t *testing.T) {
		w := harness.NewPrivate(t, harness.Options{Disconnected: true, Prepare: func(account *harness.Account, _ string) {
			editExtension(t, account, "host.json", "{", "damaged{")
		}})
		popup := openPopup(w)
		popup.WaitText("#reason", "The extension could not start")
		popup.WaitText("#detail", "SyntaxError")
		popup.WaitText("#report", "doctor --report")
		popup.waitBadge("!")
		editExtension(t, w.Account, "host.json", "damaged{", "{")
		popup.Click("#reconnect")
		popup.WaitText("#state", "Ready")
		popup.WaitText("#pause", "Pause")
	})
	for name, fault := range map[string]string{
		"if the browser lacks an API": "chrome.downloads.onCreated = undefined;",
		"if it hangs":                 "chrome.storage.local.get = () => new Promise(() => {});",
	} {
		t.Run(name, func(t *testing.T) {
			w := harness.NewPrivate(t, harness.Options{Disconnected: true, Prepare: func(account *harness.Account, _ string) {
				editExtension(t, account, "worker/settings.js", "const VERSION", fault+"\nconst VERSION")
			}})
			openPopup(w).WaitText("#reason", "The extension could not start")
		})
	}
}
