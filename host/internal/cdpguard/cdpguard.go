// Package cdpguard decides which raw DevTools commands an agent may send.
package cdpguard

import (
	"encoding/json"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/internal/lazy"
)

var methodForm = lazy.Regexp(`^[A-Z][A-Za-z]{1,40}\.[a-z][A-Za-z0-9]{1,80}$`)

// loading lists the commands that fetch or show their url parameter.
var loading = []string{
	"Page.navigate", "Target.createTarget", "Network.loadNetworkResource",
	"Fetch.continueRequest", "Network.continueInterceptedRequest",
}

// arguments is a map because a struct would match names in any case, and the browser does not.
type arguments map[string]json.RawMessage

func (a arguments) has(name string) bool {
	value, ok := a[name]
	return ok && string(value) != "null" && string(value) != "false"
}

// text returns "" for a value that is not a string, which no check accepts.
func (a arguments) text(name string) string {
	var text string
	if json.Unmarshal(a[name], &text) != nil {
		return ""
	}
	return text
}

// Check returns nil if the command may be sent to the tab that shows tabURL.
// File paths in params are the MCP server's to check.
func Check(method string, params json.RawMessage, tabURL string, rules sites.Rules) error {
	if !methodForm().MatchString(method) {
		return broker.Errorf(broker.BadArgument, "%.60q is not a CDP method. Write it as Domain.command, such as Page.getLayoutMetrics.", method)
	}
	var args arguments
	if len(params) > 0 && json.Unmarshal(params, &args) != nil {
		return broker.Errorf(broker.BadArgument, "params must be a JSON object.")
	}
	if err := checkAlways(method, args); err != nil {
		return err
	}
	if rules.Active() && !staysOnSite(method, args, tabURL, rules) {
		return broker.Errorf(broker.Denied,
			"the user has set site rules, and this %s could reach beyond the tab's own site. Use the other browser tools, which check each frame.", method)
	}
	return nil
}

func checkAlways(method string, args arguments) error {
	domain, command, _ := strings.Cut(method, ".")
	switch {
	case command == "setDownloadBehavior":
		return broker.Errorf(broker.Denied, "%s would change where files are saved. Download as the user does, and get the path with browser_wait.", method)
	case slices.Contains([]string{"Extensions", "PWA", "Tethering"}, domain):
		return broker.Errorf(broker.Denied, "%s acts on the browser and not on a page. Ask the user to do it.", method)
	case domain == "Target" && (args.has("targetId") ||
		!slices.Contains([]string{"createTarget", "getTargetInfo", "getTargets", "setAutoAttach"}, command)):
		return broker.Errorf(broker.Denied, "%s would reach another target. Pass that tab's tabId to a browser tool instead.", method)
	case slices.Contains(loading, method) && args.has("url") && !isWebURL(args.text("url")):
		return broker.Errorf(broker.Denied, "%s may load only http:// and https:// URLs and about:blank.", method)
	}
	return nil
}

func isWebURL(url string) bool {
	url = strings.ToLower(url)
	return url == "about:blank" || strings.HasPrefix(url, "http://") || strings.HasPrefix(url, "https://")
}

// Disturbs reports whether a command undoes the host's own set-up of a tab.
func Disturbs(method string) bool {
	switch method {
	case "Page.disable", "Runtime.disable", "Network.disable", "Log.disable", "Target.setAutoAttach",
		"Runtime.removeBinding", "Page.removeScriptToEvaluateOnNewDocument", "Page.setLifecycleEventsEnabled",
		"Page.stopScreencast", "Emulation.setFocusEmulationEnabled":
		return true
	}
	return false
}
