package cdpguard

import (
	"encoding/json"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/sites"
)

// expect checks one command per line, written as a method and its params.
func expect(t *testing.T, rules sites.Rules, want broker.Code, commands string) {
	t.Helper()
	for command := range strings.Lines(strings.TrimSpace(commands)) {
		method, params, _ := strings.Cut(strings.TrimSpace(command), " ")
		err := Check(method, json.RawMessage(params), "https://crm.example/clients", rules)
		if want == "" && err != nil || want != "" && !broker.HasCode(err, want) {
			t.Errorf("%s %s: got %v, want %q", method, params, err, want)
		}
	}
}

func TestLocalFilesOtherTargetsAndDownloadPathsAreAlwaysRefused(t *testing.T) {
	expect(t, sites.Rules{}, broker.Denied, `
		Page.navigate {"url":"file:///tmp/a"}
		Page.navigate {"url":" FILE:///tmp/a"}
		Page.navigate {"url":"file:///tmp/a","URL":"https://crm.example"}
		Page.navigate {"url":"view-source:file:///tmp/a"}
		Target.createTarget {"url":"chrome-extension://abc/popup.html"}
		Network.loadNetworkResource {"url":"file:///tmp/a"}
		Fetch.continueRequest {"requestId":"1","url":"file:///tmp/a"}
		Target.attachToTarget {"targetId":"1"}
		Target.sendMessageToTarget {"message":"{}"}
		Target.closeTarget {"targetId":"1"}
		Page.setDownloadBehavior {"behavior":"allow"}
		Browser.setDownloadBehavior {"behavior":"allow"}
		Extensions.setStorageItems {}`)
	expect(t, sites.Rules{}, broker.BadArgument, "navigate\nPage.navigate [1]")
}

func TestOrdinaryCommandsPassWithoutRules(t *testing.T) {
	expect(t, sites.Rules{}, "", `
		Page.navigate {"url":"https://other.example"}
		Target.createTarget {"url":"about:blank"}
		Fetch.continueRequest {"requestId":"1"}
		Network.getAllCookies
		Page.captureScreenshot null`)
}

func TestSiteRulesKeepCommandsOnTheTabsOwnSite(t *testing.T) {
	rules, _ := sites.Compile(false, []string{"bank.example"})
	expect(t, rules, broker.Denied, `
		Page.navigate {"url":"https://bank.example"}
		Page.navigate {"url":"https://bank.example\\@crm.example"}
		Target.createTarget {"url":"https://bank.example"}
		Network.getAllCookies
		Network.getCookies
		Network.getCookies {"urls":["https://crm.example","https://bank.example"]}
		Network.setCookie {"url":"https://crm.example","domain":"bank.example"}
		Storage.getCookies
		Page.getNavigationHistory
		Page.captureScreenshot
		DOM.getDocument {"pierce":true}
		Runtime.evaluate {"expression":"1","contextId":7}
		Future.command`)
	expect(t, rules, "", `
		Page.navigate {"url":"https://crm.example/7"}
		Network.getCookies {"urls":["https://crm.example"]}
		Runtime.evaluate {"expression":"1"}
		DOM.getDocument {"pierce":false}
		Emulation.setEmulatedMedia {"media":"print"}`)
}

func TestOnlyCommandsThatUndoTheSetUpDisturb(t *testing.T) {
	if !Disturbs("Runtime.disable") || !Disturbs("Target.setAutoAttach") || Disturbs("Runtime.evaluate") {
		t.Fail()
	}
}
