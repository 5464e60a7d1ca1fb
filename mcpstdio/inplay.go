package mcpstdio

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"yandex-browser-mcp/broker"
)

// listedTabs is how many of the tabs in play are kept, and named in a refusal.
const listedTabs = 10

// tabsInPlay are those that the connection has opened or acted in. One connection may carry several
// conversations, so with two of them "the tab last used" may be another conversation's.
type tabsInPlay struct {
	mu   sync.Mutex
	tabs []tab
}

func (p *tabsInPlay) add(used tab) {
	if used.id == 0 {
		return
	}
	p.remove(used)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tabs = append(p.tabs[max(0, len(p.tabs)+1-listedTabs):], used)
}

func (p *tabsInPlay) remove(gone tab) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tabs = slices.DeleteFunc(slices.Clone(p.tabs), func(other tab) bool { return other == gone })
}

// crowd has a line for each tab in play, if two or more of them are still open.
func (p *tabsInPlay) crowd(ctx context.Context, routes router) (lines []string) {
	p.mu.Lock()
	tabs := p.tabs
	p.mu.Unlock()
	if len(tabs) < 2 {
		return nil
	}
	found, _ := routes.narrow(ctx, routes.browsers.survey(ctx, routes.caller)) // routing tells of a browser that is not there
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	seen := map[tab]bool{}
	for _, each := range tabs {
		b := withID(found.connected, each.browserID)
		if b == nil {
			continue
		}
		// A browser that does not answer may still have the tab.
		result, err := b.conn.Call(ctx, routes.caller, broker.Locate{TabID: each.id})
		if err != nil && b.conn.Lost() {
			continue
		}
		if err == nil && !result.Owned {
			p.remove(each)
			continue
		}
		// A discarded tab has two ids.
		if result.TabID != 0 {
			each.id = result.TabID
		}
		if !seen[each] {
			seen[each], lines = true, append(lines, fmt.Sprintf("%d %s", each.id, result.Summary))
		}
	}
	if len(lines) < 2 {
		return nil
	}
	return lines
}

// refuseGuess is for a change that names neither its tab nor a ref.
func (s *server) refuseGuess(ctx context.Context, tool string, routes router) error {
	if s.options.RequireTab {
		return broker.Errorf(broker.NoTab, "the server runs with --require-tab, so %s needs a tabId, or a ref as its target. %s", tool, broker.InputNote(false))
	}
	// An earlier call may have yet to tell which tab it opened.
	if _, err := s.current.get(ctx); err != nil {
		return err
	}
	if lines := s.inPlay.crowd(ctx, routes); lines != nil {
		return broker.Errorf(broker.Ambiguous, "%d tabs are in play, so a change must name its tab. %s Pass tabId, one of:\n%s",
			len(lines), broker.InputNote(false), joinLines(lines...))
	}
	return nil
}
