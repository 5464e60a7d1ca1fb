package step

import (
	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/sites"
)

// visitOf says where a call ran and what it set off, given the tab's address before it.
func visitOf(t *tab, before string, traffic session.Traffic) *broker.Visit {
	visit := &broker.Visit{Site: sites.Site(before), Opened: traffic.Opened}
	if after := t.URL(); t.Browser().Rules().Allows(after) {
		visit.SiteAfter = sites.Site(after)
	}
	if visit.Site != "" && !sites.HoldsSecret(before) && t.Browser().Secrets().InAddress(before) == before {
		visit.Address = before
	}
	visit.Wrote, visit.Doubtful = session.Writes(traffic.Exchanges)
	return visit
}
