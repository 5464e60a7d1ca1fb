// Package row is what a routine's row asks of its page: what happened since it was sent, and what the page shows. It judges nothing.
package row

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// Lack is what a check that is not met lacks. Stored results hold these, so none may be renamed.
type Lack string

// The lacks.
const (
	Absent     Lack = "absent"
	LeftOver   Lack = "leftOver"
	StillThere Lack = "stillThere"
	NeverThere Lack = "neverThere"
	NoAddress  Lack = "noAddress"
	NoDownload Lack = "noDownload"
	Loading    Lack = "loading"
)

// Check follows one tab from the step that sends a row to the wait that judges it.
type Check struct {
	page *dom.Page
	wait broker.Wait
	// id tells this row's marks in the page from an earlier row's.
	id   int64
	sent *session.Subscription
	// standing are the errors that the page showed before the row was sent.
	standing []string
	marked   bool
	// wasThere is set if the text that is to go was seen, and askedPassword if a sign-in form was.
	wasThere, askedPassword bool
	version                 int
}

// Look is what a page shows of a check.
type Look struct {
	// Lines have the check's words anew. Met is set for a check of another kind.
	Lines []string
	Met   bool
	Lack  Lack
	// Errors are those of a document that has not been looked at before.
	Errors []string
	// SignIn is set if a sign-in form has come. It makes anything go, and often has the awaited address in its own.
	SignIn bool
}

// NewCheck begins to follow a tab. The Check must be closed.
func NewCheck(page *dom.Page, wait broker.Wait) *Check {
	return &Check{page: page, wait: wait, id: time.Now().UnixMicro(), sent: page.Subscribe()}
}

// Close stops following the tab.
func (c *Check) Close() { c.sent.Close() }

// Mark comes before each change from the sending step on, and notes what would meet the check already.
// It returns the errors of a document that has come since the last one.
func (c *Check) Mark(ctx context.Context) (shown []string, err error) {
	if shown, err = c.watch(ctx); err != nil {
		return nil, err
	}
	if !c.marked {
		c.marked, c.standing, shown = true, shown, nil
		c.askedPassword = AsksPassword(ctx, c.page)
	}
	switch {
	case c.wait.URL != "" || c.wait.Download:
	case c.wait.Gone != "":
		if !c.wasThere {
			c.wasThere, err = c.isThere(ctx)
		}
	default:
		_, err = inScope(ctx, c, func(ctx context.Context, doc *dom.Document, scope int) (struct{}, error) {
			return struct{}{}, script.MarkOld(ctx, doc, c.id, c.wait.Text, scope)
		})
	}
	return shown, err
}

func (c *Check) watch(ctx context.Context) ([]string, error) {
	found, err := dom.InEachDocument(ctx, c.page, func(ctx context.Context, doc *dom.Document) ([]string, error) {
		shown, err := script.WatchErrors(ctx, doc, c.id)
		if len(shown) > 0 && !doc.IsShown(ctx) {
			shown = nil
		}
		return shown, err
	})
	return slices.DeleteFunc(slices.Concat(found...), func(text string) bool { return slices.Contains(c.standing, text) }), err
}

// inScope asks each document, with the check's target as its scope.
func inScope[T any](ctx context.Context, c *Check, ask func(context.Context, *dom.Document, int) (T, error)) ([]T, error) {
	var target dom.Match
	if c.wait.Target != "" {
		var err error
		if target, err = c.page.Locate(ctx, c.wait.Target, false); err != nil && !broker.HasCode(err, broker.NotFound) {
			return nil, err
		}
	}
	return dom.InEachDocument(ctx, c.page, func(ctx context.Context, doc *dom.Document) (T, error) {
		if c.wait.Target != "" && target.Doc != doc {
			return ask(ctx, doc, script.NoScope)
		}
		return ask(ctx, doc, target.ID)
	})
}

func (c *Check) isThere(ctx context.Context) (bool, error) {
	if c.wait.TargetGoes() {
		return c.page.Shows(ctx, c.wait.Target)
	}
	found, err := inScope(ctx, c, func(ctx context.Context, doc *dom.Document, scope int) (bool, error) {
		if scope == script.NoScope {
			return false, nil
		}
		search, err := script.SeekText(ctx, doc, c.wait.Gone, scope)
		return search.Found && doc.IsShown(ctx), err
	})
	return slices.Contains(found, true), err
}

// Look asks the page once.
func (c *Check) Look(ctx context.Context) (look Look, err error) {
	effects := c.sent.Effects()
	if effects.Navigating() {
		return Look{Lack: Loading}, nil
	}
	if main, err := c.page.MainDocument(ctx); err == nil {
		c.version, _ = script.WatchAll(ctx, main)
	}
	if look.Errors, err = c.watch(ctx); err == nil {
		look.Lines, look.Lack, err = c.lack(ctx, effects)
	}
	if errors.Is(err, session.ErrDocumentGone) || broker.HasCode(err, broker.StaleRef) {
		return Look{Lack: Loading, Errors: look.Errors}, nil
	}
	if look.Met = look.Lack == "" && c.wait.Text == ""; c.wait.Text == "" {
		look.Lines = nil
	}
	look.SignIn = err == nil && look.Lines == nil && !c.askedPassword && AsksPassword(ctx, c.page)
	return look, err
}

func unless(met bool, lack Lack) Lack {
	if met {
		return ""
	}
	return lack
}

func (c *Check) lack(ctx context.Context, effects session.Effects) (lines []string, lack Lack, err error) {
	switch url := c.page.URL(); {
	case c.wait.Download:
		if len(effects.Downloads) > 0 {
			_, err = c.page.Browser().AwaitDownload(ctx, effects.Downloads[len(effects.Downloads)-1])
		}
		return nil, unless(len(effects.Downloads) > 0 && err == nil, NoDownload), err
	case c.wait.URL != "":
		arrived := strings.Contains(url, c.wait.URL) || strings.Contains(sites.Readable(url), c.wait.URL)
		return nil, unless(arrived && (effects.Committed || url != effects.URLBefore), NoAddress), nil
	case c.wait.Gone != "" && !c.wasThere:
		return nil, NeverThere, nil
	case c.wait.Gone != "":
		there, err := c.isThere(ctx)
		return nil, unless(!there && err == nil, StillThere), err
	}
	return c.linesAnew(ctx)
}

func (c *Check) linesAnew(ctx context.Context) (lines []string, lack Lack, err error) {
	looks, err := inScope(ctx, c, func(ctx context.Context, doc *dom.Document, scope int) (script.Anew, error) {
		look, err := script.LookForAnew(ctx, doc, c.id, c.wait.Text, scope)
		if look.LeftOver && !doc.IsShown(ctx) {
			look = script.Anew{}
		}
		return look, err
	})
	lack = Absent
	for _, look := range looks {
		for _, line := range look.Lines {
			lines = append(lines, pagetext.Harmless(line))
		}
		if look.LeftOver {
			lack = LeftOver
		}
	}
	return lines, unless(len(lines) > 0 && err == nil, lack), err
}

const (
	// recheck bounds a wait for the main document's next change, since frames and requests count too.
	recheck = 50 * time.Millisecond
	// breather leaves a page that never rests some time for itself.
	breather = 10 * time.Millisecond
)

// AwaitChange returns when another Look is worth its cost.
func (c *Check) AwaitChange(ctx context.Context) {
	if c.sent.Effects().Navigating() {
		_ = session.Sleep(ctx, recheck)
		return
	}
	if main, err := c.page.MainDocument(ctx); err == nil {
		_ = script.NextChange(ctx, main, c.version, recheck)
	}
	_ = session.Sleep(ctx, breather)
}
