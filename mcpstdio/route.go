package mcpstdio

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/tools"
)

const comebackPoll = 20 * time.Millisecond

var errNoBrowser = errors.New("no browser is connected")

// router finds the browser that one call is meant for.
type router struct {
	browsers *browsers
	options  Options
	caller   broker.Caller
	// name is the call's browser argument.
	name string
}

// patiently runs choose on the browsers that the call may use. While the one that it needs may be
// just restarting its host, it tries again.
func (r router) patiently(ctx context.Context, choose func(census) error) error {
	for {
		found, err := r.narrow(ctx, r.browsers.survey(ctx, r.caller))
		if err == nil {
			err = choose(found)
		}
		if err != nil && len(found.returning) > 0 && !broker.HasCode(err, broker.Ambiguous) {
			select {
			case <-time.After(comebackPoll):
				continue
			case <-ctx.Done():
			}
		}
		if errors.Is(err, errNoBrowser) {
			return r.notConnected(ctx, found)
		}
		return err
	}
}

func (r router) notConnected(ctx context.Context, found census) error {
	reason := "Open the browser, and run `yandex-browser-mcp doctor` if that does not help."
	if len(found.failures) > 0 {
		reason = fmt.Sprintf("Cause: %v.", found.failures[0])
	} else if r.options.Diagnose != nil {
		if diagnosis := r.options.Diagnose(ctx); diagnosis != "" {
			reason = diagnosis
		}
	}
	return broker.Errorf(broker.NotConnected, "Browser extension is not connected. %s", reason)
}

// narrow applies --browser and the call's browser argument.
func (r router) narrow(ctx context.Context, found census) (census, error) {
	if len(found.connected) == 0 {
		return found, errNoBrowser
	}
	for _, name := range []string{r.options.Browser, r.name} {
		if name == "" {
			continue
		}
		matches := r.named(ctx, found.connected, name)
		switch {
		case len(matches) == 0:
			return found, broker.Errorf(broker.NotConnected, "Browser extension is not connected in a browser called %s. Available: %s.",
				tools.Quote(name), labels(found.connected))
		case len(matches) > 1 && (name == r.name || r.name == ""):
			return found, broker.Errorf(broker.Ambiguous, "%s fits several browsers: %s. Use one's label; the user can change it in the extension's popup.",
				tools.Quote(name), labels(matches))
		}
		found.connected = matches
	}
	if r.options.Browser != "" || r.name != "" {
		found.returning = nil
	}
	return found, nil
}

// named returns the browsers with that label, else those of that kind.
func (r router) named(ctx context.Context, among []*browser, name string) []*browser {
	having := func(property func(*broker.Browser) string) []*browser {
		return slices.DeleteFunc(slices.Clone(among), func(b *browser) bool {
			return !strings.EqualFold(property(b.identity.Load()), strings.TrimSpace(name))
		})
	}
	match := func() []*browser {
		if labelled := having(func(b *broker.Browser) string { return b.Label }); len(labelled) > 0 {
			return labelled
		}
		return having(func(b *broker.Browser) string { return b.Kind })
	}
	// Confirming the likely one first spares a wait for any other that is frozen.
	if likely := match(); len(likely) == 1 {
		r.identify(ctx, likely)
		if slices.Equal(match(), likely) {
			return likely
		}
	}
	r.identify(ctx, among)
	return match()
}

// identify refreshes labels. A browser that does not answer keeps its old one.
func (r router) identify(ctx context.Context, among []*browser) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var questions sync.WaitGroup
	for _, b := range among {
		questions.Go(func() { _ = b.identify(ctx, r.caller) })
	}
	questions.Wait()
}

// route picks the browser of the call's cursor, tab or ref, else that of the current tab.
func (r router) route(ctx context.Context, address broker.Locate, t *tools.Tool, current tab) (chosen *browser, err error) {
	err = r.patiently(ctx, func(found census) (err error) {
		if address != (broker.Locate{}) {
			chosen, err = r.owner(ctx, found, address)
		} else {
			chosen, err = r.byCurrentTab(found, t, current)
		}
		return err
	})
	return chosen, err
}

func (r router) byCurrentTab(found census, t *tools.Tool, current tab) (*browser, error) {
	if b := withID(found.connected, current.browserID); b != nil {
		return b, nil
	}
	opens := t.Is(broker.Open{})
	switch {
	case current.id != 0 && r.name == "" && (!opens || slices.Contains(found.returning, current.browserID)):
		return nil, broker.Errorf(broker.NotConnected, "Browser extension is not connected in the browser of tab %d. "+
			"Open that browser again, or pick another tab with browser_tabs.", current.id)
	case len(found.connected) == 1:
		return found.connected[0], nil
	case opens || t.Effect() == broker.Reads:
		return nil, broker.Errorf(broker.Ambiguous, "several browsers are connected: %s. Pass browser, or first use a tab from browser_tabs.",
			labels(found.connected))
	default:
		return nil, broker.Errorf(broker.NoTab, "no tab is chosen yet. Pass a tabId from browser_tabs.")
	}
}

func (r router) owner(ctx context.Context, found census, address broker.Locate) (*browser, error) {
	if len(found.connected) == 1 && len(found.returning) == 0 {
		return found.connected[0], nil
	}
	owners, silent := r.locate(ctx, found.connected, address)
	switch {
	case len(owners) == 1:
		return owners[0], nil
	case len(owners) > 1:
		r.identify(ctx, owners)
		return nil, broker.Errorf(broker.Ambiguous, "tab %d exists in several browsers: %s. Pass browser too.", address.TabID, labels(owners))
	case len(silent) > 0:
		return nil, broker.Errorf(broker.Timeout, "browser %s does not answer, and no other has that tab. Try again. %s",
			labels(silent), broker.InputNote(false))
	case address.TabID != 0:
		return nil, broker.Errorf(broker.NoTab, "no connected browser has tab %d. Call browser_tabs to see what is open.", address.TabID)
	case address.Ref != "":
		return nil, broker.Errorf(broker.StaleRef, "no connected browser knows %s. Take a new snapshot.", tools.Shorten(address.Ref))
	default:
		return nil, broker.Errorf(broker.BadArgument, "the cursor is unknown or has expired. Repeat the call without it.")
	}
}

// locate asks all browsers at once. Only a tab's id can have more than one owner.
func (r router) locate(ctx context.Context, among []*browser, address broker.Locate) (owners, silent []*browser) {
	type claim struct {
		browser       *browser
		owned, silent bool
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	claims := make(chan claim, len(among))
	for _, b := range among {
		go func() {
			result, err := b.conn.Call(ctx, r.caller, address)
			claims <- claim{b, result.Owned, broker.HasCode(err, broker.Timeout) || broker.HasCode(err, broker.Detached)}
		}()
	}
	for range among {
		switch c := <-claims; {
		case c.owned && address.TabID == 0:
			return []*browser{c.browser}, nil
		case c.owned:
			owners = append(owners, c.browser)
		case c.silent:
			silent = append(silent, c.browser)
		}
	}
	return owners, silent
}

func labels(of []*browser) string {
	quoted := make([]string, len(of))
	for i, b := range of {
		quoted[i] = strconv.Quote(b.label())
	}
	slices.Sort(quoted)
	return strings.Join(quoted, ", ")
}
