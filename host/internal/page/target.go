package page

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
)

const (
	listedMatches = 5
	// recheckMs bounds a wait for a change, since styles and other frames change without telling.
	recheckMs = 100
	// countedMatches is where the page script stops counting.
	countedMatches = 200
)

// match is a found element.
type match struct {
	element
	mention string
}

// find waits until a target names exactly one visible element.
func (t *Tab) find(op *Op, target string) (element, error) {
	var found match
	err := t.retry(op, target, func() (err error) {
		found, err = t.locate(op.Ctx, target, false)
		return err
	})
	return found.element, err
}

// retry repeats an attempt on a target, as the page changes, while the next may go better.
func (t *Tab) retry(op *Op, target string, attempt func() error) error {
	for {
		err := attempt()
		stale := errors.Is(err, errDocumentGone) || broker.HasCode(err, broker.StaleRef)
		if stale && broker.IsRef(target) {
			if errors.Is(err, errDocumentGone) {
				return StaleRef(target)
			}
			return err
		}
		passing := stale || broker.HasCode(err, broker.NotFound) || broker.HasCode(err, broker.NotActionable)
		left := time.Until(op.FindBy)
		if !passing || left <= 0 {
			if stale {
				return broker.Errorf(broker.NotActionable, "the page keeps replacing %s. Wait until it is at rest.", pagetext.Quote(target, 80))
			}
			return err
		}
		doc, err := t.mainDocument(op.Ctx)
		if err == nil {
			err = doc.call(op.Ctx, "targets.awaitChange", nil, min(recheckMs, left.Milliseconds()))
		}
		if err != nil && !errors.Is(err, errDocumentGone) {
			return err
		}
	}
}

// locate looks for a target once.
func (t *Tab) locate(ctx context.Context, target string, hiddenFiles bool) (match, error) {
	if broker.IsRef(target) {
		found, err := t.elementOfRef(ctx, target)
		return match{element: found}, err
	}
	if strings.TrimSpace(strings.TrimPrefix(target, "text=")) == "" {
		return match{}, broker.Errorf(broker.BadArgument, "the target is empty. Give a ref, text=… or a CSS selector.")
	}
	found, err := t.search(ctx, target, hiddenFiles)
	quoted := pagetext.Quote(target, 120)
	switch {
	case err != nil:
		return match{}, err
	case found.count == 1:
		return found.matches[0], nil
	case found.count == 0 && found.hidden > 0:
		return match{}, broker.Errorf(broker.NotFound,
			"%s matches only hidden elements. Open or hover what shows it, or pick a target from browser_snapshot.", quoted)
	case found.count == 0:
		return match{}, broker.Errorf(broker.NotFound, "nothing visible matches %s. Look for it with browser_find or browser_snapshot.", quoted)
	}
	count := fmt.Sprint(found.count)
	if found.count >= countedMatches {
		count += " or more"
	}
	var lines []string
	for _, candidate := range found.matches[:min(listedMatches, len(found.matches))] {
		lines = append(lines, candidate.doc.render(candidate.mention))
	}
	return match{}, broker.Errorf(broker.Ambiguous, "%s matches %s visible elements. Use a ref:\n%s", quoted, count, strings.Join(lines, "\n"))
}

type findings struct {
	matches       []match
	count, hidden int
}

func (t *Tab) search(ctx context.Context, target string, hiddenFiles bool) (findings, error) {
	perFrame, err := inEachDocument(ctx, t, func(ctx context.Context, doc *document) (findings, error) {
		var reply struct {
			Count, Hidden int
			Matches       []struct {
				ID      int
				Mention string
			}
		}
		if err := doc.call(ctx, "targets.search", &reply, target, hiddenFiles); err != nil {
			return findings{}, err
		}
		if reply.Count > 0 && !doc.isShown(ctx) {
			return findings{hidden: reply.Count}, nil
		}
		found := findings{count: reply.Count, hidden: reply.Hidden}
		for _, m := range reply.Matches {
			found.matches = append(found.matches, match{element{doc, m.ID}, m.Mention})
		}
		return found, nil
	})
	var all findings
	for _, found := range perFrame {
		all = findings{append(all.matches, found.matches...), all.count + found.count, all.hidden + found.hidden}
	}
	return all, err
}

// parent returns the document that holds this one's frame, or nil for the main document.
func (d *document) parent(ctx context.Context) (*document, error) {
	if d.parentID == "" {
		return nil, nil
	}
	parent, err := d.tab.documentOf(ctx, d.parentID)
	if err == nil {
		parent.learnFrames(ctx)
	}
	return parent, err
}

// isShown reports whether the frames that hold the document are all visible.
func (d *document) isShown(ctx context.Context) bool {
	for d.parentID != "" {
		shown := false
		parent, err := d.parent(ctx)
		if err != nil || parent.call(ctx, "targets.showsFrame", &shown, d.frameID) != nil || !shown {
			return false
		}
		d = parent
	}
	return true
}

func (t *Tab) elementOfRef(ctx context.Context, ref string) (element, error) {
	entry, ok := t.browser.refs.lookup(ref)
	if !ok {
		return element{}, StaleRef(ref)
	}
	if owner := entry.numbering.tab; owner != t {
		return element{}, broker.Errorf(broker.StaleRef,
			"%s is an element of tab %d, not of tab %d. Leave tabId out, or use a ref of this tab.", ref, owner.ID(), t.ID())
	}
	// Just after an attach, a cross-site frame may not have been announced yet.
	announced, cancel := context.WithTimeout(ctx, frameTimeout)
	defer cancel()
	_ = t.until(announced, func(a *attachment) bool { return a.frames[entry.numbering.frameID] != nil })
	doc, err := t.documentOf(ctx, entry.numbering.frameID)
	if errors.Is(err, errDocumentGone) || err == nil && doc.numbering != entry.numbering {
		return element{}, StaleRef(ref)
	}
	return element{doc, entry.element}, err
}
