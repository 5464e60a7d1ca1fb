package session

import (
	"encoding/json"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/secrets"
)

// The functions through which the page script tells the value of a secret field, a message that it has just seen, and what a person does.
const (
	secretBinding   = "ybmcpSecret"
	sightingBinding = "ybmcpSighting"
	noteBinding     = "ybmcpNote"
)

// RememberSecrets adds to the values that no result shows.
func (t *Tab) RememberSecrets(values ...string) { t.browser.RememberSecrets(values...) }

// RememberSecrets also gives them to the extension, whose memory outlasts this host's.
func (b *Browser) RememberSecrets(values ...string) {
	if b.secrets.Remember(values...) {
		b.Fire("secrets.keep", b.Secrets().Texts())
	}
}

// Secrets is the values that no result shows. They are the whole browser's, since a login may open another tab.
func (b *Browser) Secrets() secrets.Known { return b.secrets.Known() }

// listenToScript gives the bindings to our world alone, so the site sees nothing of them.
func (t *Tab) listenToScript(sessionID string, world cdp.Context) {
	bind := func(name string) cdp.Command {
		return cdp.Command{Method: "Runtime.addBinding", Params: cdp.Params{"name": name, "executionContextName": world.Name}}
	}
	t.Session(sessionID).Fire(bind(secretBinding), bind(sightingBinding), bind(noteBinding))
}

func (t *Tab) hearSecret(method string, params json.RawMessage) {
	var call struct{ Name, Payload string }
	if method == "Runtime.bindingCalled" && json.Unmarshal(params, &call) == nil && call.Name == secretBinding {
		t.RememberSecrets(call.Payload)
	}
}
