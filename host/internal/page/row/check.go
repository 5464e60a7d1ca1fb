// Package row judges one row of a routine: whether its check was met by something that happened
// during the row, and what the page said.
package row

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

const (
	// recheck bounds a wait for the main document's next change, since frames and requests count too.
	recheck = 100 * time.Millisecond
	// stretch is shorter than a toast stays.
	stretch = 500 * time.Millisecond
	// breather leaves a page that never rests some time for itself.
	breather = 10 * time.Millisecond
)

// Check follows a row from the step that sends it to the wait that judges it.
type Check struct {
	page      *dom.Page
	wait      broker.Wait
	notErrors []string
	// id tells this row's marks in the page from an earlier row's.
	id int64
	// sent is nil until the first Mark.
	sent *session.Subscription
	// wasThere is set if the text that is to go was seen, and alerted if an alert had the check's very words.
	wasThere, alerted bool
	askedPassword     bool
	messages          []broker.Message
	// line is the words that met the check.
	line string
}

// NewCheck makes the check of one row. It must be closed.
func NewCheck(page *dom.Page, wait broker.Wait, notErrors []string) *Check {
	return &Check{page: page, wait: wait, notErrors: notErrors, id: time.Now().UnixMicro()}
}

// Close stops following the tab.
func (c *Check) Close() {
	if c.sent != nil {
		c.sent.Close()
	}
}

// Mark comes before each change from the sending step on, and notes what would meet the check already.
func (c *Check) Mark(op *session.Op) error {
	first := c.sent == nil
	if first {
		c.sent = c.page.Subscribe()
	}
	if dialog := c.page.Dialog(); dialog != nil {
		c.alerted = c.alerted || dialog.Alerts(c.wait.Text)
		return nil
	}
	_, err := c.page.Use(op, session.NeedPage, func(op *session.Op) (_ broker.Result, err error) {
		ctx := op.Ctx()
		if first && c.wait.Text == "" {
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
		return broker.Result{}, err
	})
	return err
}

// Note takes in what a step brought, once the row is being sent.
func (c *Check) Note(messages []broker.Message) {
	if c.sent != nil {
		c.messages = append(c.messages, messages...)
	}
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
	found, err := inScope(ctx, c, func(ctx context.Context, doc *dom.Document, scope int) (bool, error) {
		if scope == script.NoScope {
			return false, nil
		}
		search, err := script.SeekText(ctx, doc, c.wait.Gone, scope)
		return search.Found && doc.IsShown(ctx), err
	})
	return slices.Contains(found, true), err
}

// unmet says what the check still lacks, or is empty.
func (c *Check) unmet(ctx context.Context, effects session.Effects) (string, error) {
	switch url := c.page.URL(); {
	case c.alerted:
		c.line = pagetext.Harmless(c.wait.Text)
		return "", nil
	case c.wait.Download && len(effects.Downloads) == 0:
		return "the row began no download", nil
	case c.wait.Download:
		_, err := c.page.Browser().AwaitDownload(ctx, effects.Downloads[len(effects.Downloads)-1])
		return "", err
	case c.wait.URL != "":
		arrived := strings.Contains(url, c.wait.URL) || strings.Contains(sites.Readable(url), c.wait.URL)
		if arrived && (effects.Committed || url != effects.URLBefore) {
			return "", nil
		}
		return "the row did not lead to an address with " + pagetext.Quote(c.wait.URL, 80), nil
	case c.wait.Gone != "" && !c.wasThere:
		return pagetext.Quote(c.wait.Gone, 80) + " was not there to begin with", nil
	case c.wait.Gone != "":
		there, err := c.isThere(ctx)
		if there || err != nil {
			return pagetext.Quote(c.wait.Gone, 80) + " is still there", err
		}
		return "", nil
	}
	return c.notAnew(ctx)
}

func (c *Check) notAnew(ctx context.Context) (string, error) {
	looks, err := inScope(ctx, c, func(ctx context.Context, doc *dom.Document, scope int) (script.Anew, error) {
		look, err := script.LookForAnew(ctx, doc, c.id, c.wait.Text, scope)
		if look.LeftOver && !doc.IsShown(ctx) {
			look = script.Anew{}
		}
		return look, err
	})
	sought := pagetext.Quote(c.wait.Text, 80)
	if c.wait.Text == "" {
		sought = pagetext.Quote(c.wait.Target, 80)
	}
	lack := sought + " did not appear"
	for _, look := range looks {
		if look.Anew && err == nil {
			c.line = pagetext.Harmless(look.Line)
			return "", nil
		}
		if look.LeftOver {
			lack = sought + " was there before this row, and was not shown anew"
		}
	}
	return lack, err
}

// verdict says whether the row is settled. If it is not, or is refused, lack says why.
func (c *Check) verdict(ctx context.Context) (settled bool, lack string, err error) {
	effects := c.sent.Effects()
	if effects.Navigating() {
		return false, "the page was still loading", nil
	}
	lack, err = c.unmet(ctx, effects)
	if errors.Is(err, session.ErrDocumentGone) {
		return false, "the page was still loading", nil
	}
	if err != nil {
		return false, "", err
	}
	effects = c.sent.Effects()
	if failure := FailedRequest(c.page, effects); failure != "" {
		return true, failure, nil
	}
	// A page may say "Saved" before its server has answered.
	unanswered := func(o session.Outstanding) bool {
		return o.URL != "" && o.Method != http.MethodGet && o.Expires.IsZero()
	}
	if i := slices.IndexFunc(effects.Outstanding, unanswered); i >= 0 {
		return false, c.page.ShowRequest(effects.Outstanding[i].Method, effects.Outstanding[i].URL) + " was not answered", nil
	}
	switch {
	case len(c.errors()) > 0:
		return true, "it showed an error", nil
	case lack == "" && c.wait.Text == "" && !c.askedPassword && AsksPassword(ctx, c.page):
		// A sign-in page makes anything go, and often has the awaited address in its own.
		return true, "a sign-in page came instead", nil
	}
	return lack == "", lack, nil
}

// Await is the check's step. It fails unless the row is done.
func (c *Check) Await(op *session.Op) (broker.Result, error) {
	settled, lack, err := c.verdict(op.Ctx())
	// What has met the check may have come since the last action, and an error with it.
	for unread := lack == ""; err == nil && (unread || !settled && time.Now().Before(op.Deadline())); unread = false {
		// As an action, a stretch of the wait learns of the messages that come late, before they fade.
		result, actionErr := act.Run(c.page, op, func(a *act.Action) error {
			if err := a.Begin(); err != nil || settled {
				return err
			}
			settled, lack, err = c.poll(op, lack)
			return err
		})
		// Time may run out between two stretches.
		if err == nil && !session.IsTimeout(actionErr) {
			err = actionErr
		}
		if c.Note(result.Messages); (lack == "" || !settled) && len(c.errors()) > 0 {
			settled, lack = true, "it showed an error"
		}
	}
	switch {
	case err != nil:
		return broker.Result{}, err
	case lack != "":
		return broker.Result{}, broker.Errorf(broker.PageError, "%s.", lack)
	}
	return broker.Result{Summary: "the check is met"}, nil
}

// poll asks for a verdict after each change, for one stretch.
func (c *Check) poll(op *session.Op, lack string) (bool, string, error) {
	ctx, cancel := op.Waiting()
	defer cancel()
	for end := time.Now().Add(stretch); time.Now().Before(end); {
		version := 0
		main, mainErr := c.page.MainDocument(ctx)
		if mainErr == nil {
			version, mainErr = script.WatchAll(ctx, main)
		}
		settled, latest, err := c.verdict(ctx)
		if ctx.Err() != nil && op.Ctx().Err() == nil && !settled {
			break
		}
		if lack = latest; settled || err != nil {
			return settled, lack, err
		}
		if mainErr == nil {
			_ = script.NextChange(ctx, main, version, recheck)
		}
		if _ = session.Sleep(ctx, breather); op.Ctx().Err() != nil {
			return false, "", context.Cause(op.Ctx())
		}
	}
	return false, lack, nil
}

func (c *Check) errors() (texts []string) {
	for _, message := range c.messages {
		expected := slices.ContainsFunc(c.notErrors, func(start string) bool {
			return start != "" && strings.HasPrefix(pagetext.Fold(message.Text), pagetext.Fold(start))
		})
		if message.Kind == broker.MessageError && !expected {
			texts = append(texts, message.Text)
		}
	}
	return texts
}

// saidEnd is how many characters are kept of each end of a long message.
const saidEnd = 120

// Said is the page's words on the row: its errors, else what met the check, else whatever it announced.
func (c *Check) Said() string {
	texts := c.errors()
	if len(texts) == 0 && c.line != "" {
		texts = []string{c.line}
	}
	if len(texts) == 0 {
		for _, message := range c.messages {
			if message.Kind != broker.MessageFailedRequest {
				texts = append(texts, message.Text)
			}
		}
	}
	if len(texts) == 0 {
		return ""
	}
	// A long message may repeat the request first, and give the reason last.
	said := []rune(strings.Join(slices.Compact(texts), "; "))
	if len(said) > 2*saidEnd {
		said = slices.Concat(said[:saidEnd], []rune(" … "), said[len(said)-saidEnd:])
	}
	return pagetext.Quote(string(said), 0)
}
