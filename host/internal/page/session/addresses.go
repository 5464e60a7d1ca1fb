package session

import (
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// BlankPage is where a new tab begins.
const BlankPage = "about:blank"

// TitleLength is where a title is cut.
const TitleLength = 120

// Destination is the address that an agent may go to for what it wrote.
func (b *Browser) Destination(written string) (string, error) {
	url, err := sites.Normalize(written)
	if err == nil && !b.Rules().Allows(url) {
		err = broker.Errorf(broker.Denied,
			"the user's site rules do not allow %s. Only the user can change them, in the extension's popup.", pagetext.Harmless(sites.Site(url)))
	}
	return url, err
}

// CheckURL refuses the browser's own pages, local files, and what the user's site rules exclude.
func (b *Browser) CheckURL(url string) error {
	if !b.Rules().Allows(url) {
		return broker.Errorf(broker.Denied,
			"the user's site rules do not allow the site that this tab is on. Only the user can change them, in the extension's popup.")
	}
	if !IsWebPage(url) {
		scheme, _, _ := strings.Cut(url, ":")
		return broker.Errorf(broker.RestrictedPage,
			"the tab shows a %s: page, which cannot be read or driven. Use browser_navigate with a url, or another tab.", scheme)
	}
	return nil
}

// IsWebPage reports whether the debugger may be used at an address.
func IsWebPage(url string) bool {
	scheme, rest, _ := strings.Cut(url, ":")
	switch scheme {
	case "http", "https", "data", "":
		return true
	case "blob":
		return IsWebPage(rest) || strings.HasPrefix(rest, "null/")
	}
	return strings.HasPrefix(url, "about:blank") || strings.HasPrefix(url, "about:srcdoc")
}

// ShowURL writes an address for a result, unless the site rules exclude it.
func (b *Browser) ShowURL(url string) string {
	if !b.Rules().Allows(url) {
		return "(a site that the user's rules block)"
	}
	return pagetext.Harmless(sites.Readable(b.Secrets().InAddress(url)))
}

// TitleOf writes a tab's title, unless the site rules exclude it.
func (b *Browser) TitleOf(tab cdp.Tab) string {
	if !b.Rules().Allows(tab.Address()) {
		return ""
	}
	// A page with no title has its address for one, query and all.
	if tab.Title == "" || strings.Contains(tab.Address(), tab.Title) && strings.Contains(tab.Title, "/") {
		return `""`
	}
	// A blank page has no address of its own, so the site that wrote it may be a blocked one.
	if strings.HasPrefix(tab.Address(), "about:") && b.Rules().Active() {
		return `""`
	}
	return b.ShowTitle(tab.Title)
}

// ShowTitle writes a title for a result.
func (b *Browser) ShowTitle(title string) string {
	return pagetext.Quote(b.Secrets().InData(title), TitleLength)
}

// Searchable is what a query may match in a tab: what Describe shows, and the same uncut and as the browser spells it.
func (b *Browser) Searchable(tab cdp.Tab) string {
	text := b.Describe(tab)
	if b.Rules().Allows(tab.Address()) {
		text += " " + sites.MaskQuery(b.Secrets().InAddress(tab.Address()), sites.PasswordLike)
	}
	if title := b.TitleOf(tab); title != "" && title != `""` {
		text += " " + b.Secrets().InData(tab.Title)
	}
	return text
}

// Describe writes a tab's title and address, unless the site rules exclude it.
func (b *Browser) Describe(tab cdp.Tab) string {
	return strings.TrimSpace(b.TitleOf(tab) + " " + b.ShowURL(tab.Address()))
}

// ShowRequest writes a request for a result. It leaves out the site where that is the page's own.
func (t *Tab) ShowRequest(method, url string) string {
	shown := t.browser.ShowURL(url)
	if origin := t.Main().SiteWorld.Origin; origin != "" && strings.HasPrefix(url, origin+"/") {
		if _, rest, found := strings.Cut(shown, "://"); found {
			shown = rest[max(0, strings.IndexByte(rest, '/')):]
		}
	}
	return pagetext.Harmless(method) + " " + shown
}
