package mcpstdio

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/tools"
)

// listPatience is how long the tabs of other browsers wait for those of a silent one.
const listPatience = 3 * time.Second

// listTabs joins the tab lists of all browsers. It calls started once the hosts have the request.
func (r router) listTabs(ctx context.Context, args tools.Args, started func()) (broker.Result, error) {
	var found census
	if err := r.patiently(ctx, func(c census) error { found = c; return nil }); err != nil {
		return broker.Result{}, err
	}
	lists, failures := r.askForTabs(ctx, found.connected, args, started)

	var lines, notes []string
	var keeper *browser
	for i, b := range found.connected {
		if failures[i] != nil {
			notes = append(notes, fmt.Sprintf("browser %q is not listed: %v", b.label(), failures[i]))
			continue
		}
		keeper = b
		if len(found.connected) == 1 {
			lines = append(lines, lists[i])
			notes = append(notes, fmt.Sprintf("browser=%q", b.label()))
		} else {
			lines = append(lines, labelled(lists[i], b.label()))
		}
	}
	if keeper == nil {
		return broker.Result{}, failures[0]
	}
	for _, failure := range found.failures {
		notes = append(notes, fmt.Sprintf("a browser is not listed: %v", failure))
	}
	text := joinLines(cmp.Or(joinLines(lines...), "no tabs match"), joinLines(notes...))
	if len(text) <= cmp.Or(args.Integer("maxChars"), broker.DefaultMaxChars) {
		return broker.Result{Body: text}, nil
	}
	return keeper.conn.Call(ctx, r.caller, broker.Keep{Text: text, MaxChars: args.Integer("maxChars")})
}

func (r router) askForTabs(ctx context.Context, among []*browser, args tools.Args, started func()) ([]string, []error) {
	if len(among) > 1 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, listPatience)
		defer cancel()
	}
	request := broker.Tabs{Common: broker.Common{TimeoutMs: args.Integer("timeoutMs")}, Query: args.Text("query")}
	lists, failures := make([]string, len(among)), make([]error, len(among))
	var answers sync.WaitGroup
	for i, b := range among {
		pending, err := b.conn.Start(ctx, r.caller, request)
		if err != nil {
			failures[i] = err
			continue
		}
		answers.Go(func() {
			result, err := pending.Wait(ctx)
			lists[i], failures[i] = strings.TrimRight(result.Body, "\n"), err
		})
	}
	started()
	r.identify(ctx, among)
	answers.Wait()
	return lists, failures
}

// labelled names the browser on each tab's line, so that any page of a long list can be read alone.
func labelled(list, label string) string {
	if list == "" || !unicode.IsDigit(rune(list[0])) {
		return fmt.Sprintf("%s browser=%q", cmp.Or(list, "no tabs match"), label)
	}
	suffix := fmt.Sprintf(" browser=%q", label)
	return strings.ReplaceAll(list, "\n", suffix+"\n") + suffix
}
