package session

import (
	"encoding/json"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/secrets"
)

// secretBinding is the function through which the page script tells the value of a secret field.
const secretBinding = "ybmcpSecret"

// RememberSecrets adds to the values that no result shows.
func (t *Tab) RememberSecrets(values ...string) { t.browser.secrets.Remember(values...) }

// Secrets is the values that no result shows. They are the whole browser's, since a login may open another tab.
func (b *Browser) Secrets() secrets.Known { return b.secrets.Known() }

// listenForSecrets gives the binding to our world alone, so the site sees nothing of it.
func (t *Tab) listenForSecrets(sessionID string, world cdp.Context) {
	t.Session(sessionID).Fire(cdp.Command{
		Method: "Runtime.addBinding", Params: cdp.Params{"name": secretBinding, "executionContextName": world.Name},
	})
}

func (t *Tab) hearSecret(method string, params json.RawMessage) {
	var call struct{ Name, Payload string }
	if method == "Runtime.bindingCalled" && json.Unmarshal(params, &call) == nil && call.Name == secretBinding {
		t.RememberSecrets(call.Payload)
	}
}
