package cdpguard

import (
	"encoding/json"
	"slices"
	"strings"

	"yandex-browser-mcp/host/internal/sites"
)

// withinPage lists the commands that see no more than the top document's own scripts could.
// Input, screenshots and whole-tree dumps are absent because they cross into frames.
var withinPage = strings.Fields(`
	Runtime.enable Runtime.disable Runtime.evaluate Runtime.callFunctionOn Runtime.awaitPromise
	Runtime.getProperties Runtime.releaseObject Runtime.releaseObjectGroup Runtime.getHeapUsage
	Runtime.globalLexicalScopeNames
	DOM.enable DOM.disable DOM.getDocument DOM.querySelector DOM.querySelectorAll DOM.describeNode
	DOM.getAttributes DOM.getOuterHTML DOM.getBoxModel DOM.getContentQuads DOM.requestNode DOM.resolveNode
	DOM.focus DOM.scrollIntoViewIfNeeded DOM.setAttributeValue DOM.removeAttribute DOM.setFileInputFiles
	CSS.enable CSS.disable CSS.getComputedStyleForNode CSS.getMatchedStylesForNode CSS.getInlineStylesForNode
	Accessibility.enable Accessibility.disable Accessibility.getFullAXTree Accessibility.getPartialAXTree
	DOMDebugger.getEventListeners
	Page.enable Page.disable Page.reload Page.stopLoading Page.getLayoutMetrics Page.bringToFront
	Network.enable Network.disable Network.setCacheDisabled Network.emulateNetworkConditions
	Performance.enable Performance.disable Performance.getMetrics Log.enable Log.disable Log.clear
`)

// elsewhere lists the parameters that can name another frame, or the extension's own world.
var elsewhere = []string{
	"contextId", "uniqueContextId", "executionContextId", "frameId", "backendNodeId", "pierce", "scriptToEvaluateOnLoad",
}

func staysOnSite(method string, args arguments, tabURL string, rules sites.Rules) bool {
	own := func(url string) bool {
		return isWebURL(url) && sites.Site(url) != "" && sites.Site(url) == sites.Site(tabURL) && rules.Allows(url)
	}
	if slices.ContainsFunc(elsewhere, args.has) {
		return false
	}
	switch method {
	case "Page.navigate":
		return own(args.text("url"))
	case "Network.setCookie", "Network.deleteCookies":
		return own(args.text("url")) && !args.has("domain")
	case "Network.getCookies":
		// Without urls it answers for every frame of the tab.
		var urls []string
		return json.Unmarshal(args["urls"], &urls) == nil && len(urls) > 0 &&
			!slices.ContainsFunc(urls, func(url string) bool { return !own(url) })
	case "Storage.getUsageAndQuota":
		return own(args.text("origin"))
	}
	return strings.HasPrefix(method, "Emulation.") || slices.Contains(withinPage, method)
}
