package row

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// OnSites reports whether an address is on one of a routine's sites, which a person may have written in any form.
func OnSites(url string, allowed []string) bool {
	site := sites.Site(url)
	return site != "" && slices.ContainsFunc(allowed, func(written string) bool {
		address, err := sites.Normalize(written)
		return written == site || err == nil && sites.Site(address) == site
	})
}

// AsksPassword reports whether the page shows a field for signing in. A page that does not answer shows none.
func AsksPassword(ctx context.Context, p *dom.Page) bool {
	asks, _ := dom.InEachDocument(ctx, p, func(ctx context.Context, doc *dom.Document) (bool, error) {
		asks, err := script.AsksPassword(ctx, doc)
		return asks && doc.IsShown(ctx), err
	})
	return slices.Contains(asks, true)
}

// FailedLoad words the failure of the page's own request, or is empty.
func FailedLoad(effects session.Effects) string {
	switch {
	case effects.Status >= http.StatusBadRequest:
		return fmt.Sprintf("the site answered HTTP %d", effects.Status)
	case effects.NetError != "":
		return "the page did not load: " + pagetext.Harmless(effects.NetError)
	}
	return ""
}

// FailedRequest words a failure of the row's own requests, or is empty. A look-up that found nothing
// is none, and neither is another site that cannot be reached, as a counter often cannot.
func FailedRequest(p *dom.Page, effects session.Effects) string {
	for _, failed := range effects.Failures {
		foundNothing := failed.Method == http.MethodGet && failed.Status == http.StatusNotFound
		if !foundNothing && (failed.Status != 0 || domainOf(failed.URL) == domainOf(effects.URLBefore)) {
			return p.ShowRequest(failed.Method, failed.URL) + " failed: " + pagetext.Harmless(failed.How)
		}
	}
	return FailedLoad(effects)
}

// domainOf is the last two labels of an address's name.
func domainOf(url string) string {
	name, _, _ := strings.Cut(sites.Site(url), ":")
	labels := strings.Split(name, ".")
	return strings.Join(labels[max(0, len(labels)-2):], ".")
}

// ObstacleIn finds in a row's effects an answer that the next row would get too.
func ObstacleIn(effects session.Effects) broker.Obstacle {
	answered := func(status int) bool {
		return effects.Status == status || slices.ContainsFunc(effects.Failures, func(failed session.FailedRequest) bool {
			return failed.Status == status && (failed.Method != http.MethodGet || domainOf(failed.URL) == domainOf(effects.URLBefore))
		})
	}
	switch {
	case answered(http.StatusTooManyRequests):
		return broker.RateLimit
	case answered(http.StatusUnauthorized):
		return broker.SignInPage
	}
	return ""
}
