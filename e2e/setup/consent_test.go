package setup

import (
	"path/filepath"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

func TestTheCommandsNameALackOfConsent(t *testing.T) {
	harness.Executable(t)
	account := newAccount(t)
	profile := filepath.Join(account.Dir, "profile")
	wait := func(status int, timeout string) string {
		return run(t, status, account.Command(t, "install", "--user-data-dir", profile, "--wait", "--timeout", timeout))
	}
	run(t, 0, account.Command(t, "install", "--user-data-dir", profile))
	browser := openBrowser(t, account, profile)
	harness.Contains(t, wait(0, harness.Patience.String()), "All is ready. You need no agent")
	answer := func(agreed string) {
		inExtension(t, browser, `new Promise((resolve) => {
			const port = chrome.runtime.connect({name: "popup"});
			port.onMessage.addListener(({consent, link}) => consent.given === `+agreed+` && link.state === "connected" && resolve(true));
			port.postMessage({type: "consent", agreed: `+agreed+`});
		})`)
	}

	answer("false")
	harness.Contains(t, run(t, 1, account.Command(t, "doctor", "--json")), "needs_consent", "Read and decide")
	harness.Contains(t, wait(1, "1s"), "waiting for your consent", "one step is left", "Read and decide")
	answer("true")
	wait(0, harness.Patience.String())
}
