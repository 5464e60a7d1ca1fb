package dom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
)

const (
	listedMatches = 5
	// Recheck bounds a wait for a change, since styles and other frames change without telling.
	Recheck = 100 * time.Millisecond
	// countedMatches is where the page script stops counting.
	countedMatches = 200
	longestSeek    = 30 * time.Second
	// nearMissWait is how long a target is awaited on a page at rest that has something much like it.
	nearMissWait = time.Second
)

// nearMiss is a target that names nothing, on a page that is at rest and has what was probably meant.
type nearMiss struct{ error }

func (n nearMiss) Unwrap() error { return n.error }

// Match is a found element.
type Match struct {
	Element
	mention string
}

// Find waits until a target names exactly one visible element.
func (p *Page) Find(op *session.Op, target string) (Element, error) {
	var found Match
	err := p.Retry(op, target, func() (err error) {
		found, err = p.Locate(op.Ctx(), target, false)
		return err
	})
	return found.Element, err
}

// Retry repeats an attempt on a target, as the page changes, while the next may go better.
func (p *Page) Retry(op *session.Op, target string, attempt func() error) error {
	for stirred := time.Now(); ; {
		err := attempt()
		if len(p.Unanswered()) > 0 {
			stirred = time.Now()
		}
		if op.Impatient && errors.As(err, new(nearMiss)) && time.Since(stirred) >= nearMissWait {
			return err
		}
		stale := errors.Is(err, session.ErrDocumentGone) || broker.HasCode(err, broker.StaleRef)
		if stale && broker.IsRef(target) {
			if errors.Is(err, session.ErrDocumentGone) {
				return StaleRef(target)
			}
			return err
		}
		passing := stale || broker.HasCode(err, broker.NotFound) || broker.HasCode(err, broker.NotActionable)
		left := time.Until(op.FindBy())
		if !passing || errors.As(err, new(finalError)) || left <= 0 {
			if stale {
				return broker.Errorf(broker.NotActionable, "the page keeps replacing %s. Wait until it is at rest.", pagetext.Quote(target, 80))
			}
			return err
		}
		doc, err := p.MainDocument(op.Ctx())
		if err == nil {
			err = script.AwaitChange(op.Ctx(), doc, min(Recheck, left))
		}
		if err != nil && !errors.Is(err, session.ErrDocumentGone) {
			return err
		}
	}
}

// Locate looks for a target once.
func (p *Page) Locate(ctx context.Context, target string, hiddenFiles bool) (Match, error) {
	found, err := p.locate(ctx, target, hiddenFiles)
	if err == nil {
		NoteNamed(ctx, target, found.Element)
	}
	return found, err
}

func (p *Page) locate(ctx context.Context, target string, hiddenFiles bool) (Match, error) {
	if broker.IsRef(target) {
		found, err := p.elementOfRef(ctx, target)
		return Match{Element: found}, err
	}
	if strings.TrimSpace(strings.TrimPrefix(target, "text=")) == "" {
		return Match{}, broker.Errorf(broker.BadArgument, `the target is empty. Give a ref, button "Name", text=… or a CSS selector.`)
	}
	found, err := p.search(ctx, target, hiddenFiles)
	if err == nil && len(found.undrawn) > 0 {
		found, err = p.seek(ctx, target, hiddenFiles, found.undrawn)
	}
	quoted := pagetext.Quote(target, 120)
	switch {
	case err != nil:
		return Match{}, err
	case found.count == 1:
		return found.matches[0], nil
	case found.count == 0 && !found.restless && (found.misnamed || found.why == "" && found.hidden == 0 && len(found.nearest) > 0):
		return Match{}, nearMiss{found.notFound(quoted)}
	case found.count == 0:
		return Match{}, found.notFound(quoted)
	}
	count := fmt.Sprint(found.count)
	if found.count >= countedMatches {
		count += " or more"
	}
	var lines []string
	for _, candidate := range found.matches[:min(listedMatches, len(found.matches))] {
		lines = append(lines, candidate.Doc.Render(candidate.mention))
	}
	return Match{}, broker.Errorf(broker.Ambiguous, "%s matches %s visible elements. Use a ref:\n%s", quoted, count, strings.Join(lines, "\n"))
}

// Shows reports whether a target names anything visible now.
func (p *Page) Shows(ctx context.Context, target string) (bool, error) {
	found, err := p.locate(ctx, target, false)
	var state script.Described
	if err == nil {
		state, err = script.DescribeElement(ctx, found.Doc, found.ID)
	}
	switch {
	case broker.HasCode(err, broker.Ambiguous):
		return true, nil
	case broker.HasCode(err, broker.NotFound), broker.HasCode(err, broker.StaleRef) && broker.IsRef(target):
		return false, nil
	case broker.HasCode(err, broker.StaleRef):
		// It has just been found, so the page is drawing it anew.
		return true, nil
	}
	return state.Visible, err
}

type findings struct {
	matches             []Match
	count, hidden, rank int
	nearest             []string
	why                 string
	misnamed, restless  bool
	// undrawn is the documents with a grid that may have the target among the rows that it has not drawn.
	undrawn []*Document
}

func (f findings) notFound(quoted string) error {
	nearest := ""
	if len(f.nearest) > 0 {
		nearest = " The nearest:\n" + strings.Join(f.nearest[:min(listedMatches, len(f.nearest))], "\n")
	}
	switch {
	case f.why != "":
		return broker.Errorf(broker.NotFound, "nothing matches %s: %s", quoted, f.why)
	case f.hidden > 0:
		return broker.Errorf(broker.NotFound,
			"%s matches only hidden elements. Open or hover what shows it, or pick a target from browser_snapshot.%s", quoted, nearest)
	}
	return broker.Errorf(broker.NotFound, "nothing visible matches %s.%s", quoted, cmp.Or(nearest, " Look for it with browser_find or browser_snapshot."))
}

// seek scrolls those documents' grids to the target, and looks again.
func (p *Page) seek(ctx context.Context, target string, hiddenFiles bool, documents []*Document) (findings, error) {
	described, err := broker.ParseDescription(target)
	for _, doc := range documents {
		limit := longestSeek
		if deadline, ok := ctx.Deadline(); ok {
			limit = min(limit, time.Until(deadline)*2/3)
		}
		if err == nil {
			err = script.SeekTarget(ctx, doc, described, limit)
		}
	}
	if err != nil {
		return findings{}, err
	}
	return p.search(ctx, target, hiddenFiles)
}

func (p *Page) search(ctx context.Context, target string, hiddenFiles bool) (findings, error) {
	perFrame, err := InEachDocument(ctx, p, func(ctx context.Context, doc *Document) (findings, error) {
		reply, err := script.SearchTarget(ctx, doc, target, hiddenFiles)
		if err != nil {
			return findings{}, err
		}
		if reply.Count > 0 && !doc.IsShown(ctx) {
			return findings{hidden: reply.Count}, nil
		}
		found := findings{count: reply.Count, hidden: reply.Hidden, rank: reply.Rank, why: doc.Render(reply.Why)}
		found.misnamed, found.restless = reply.Misnamed, !reply.AtRest
		if reply.Count == 0 && (reply.Misnamed || len(reply.Nearest) > 0) && !doc.IsShown(ctx) {
			return findings{hidden: reply.Hidden}, nil
		}
		if reply.Undrawn {
			found.undrawn = []*Document{doc}
		}
		for _, mention := range reply.Nearest {
			found.nearest = append(found.nearest, doc.Render(mention))
		}
		for _, m := range reply.Matches {
			found.matches = append(found.matches, Match{Element{doc, m.ID}, m.Mention})
		}
		return found, nil
	})
	var all findings
	for _, found := range perFrame {
		all.why, all.undrawn = cmp.Or(all.why, found.why), append(all.undrawn, found.undrawn...)
		all.misnamed, all.restless = all.misnamed || found.misnamed, all.restless || found.restless
		switch {
		case found.rank > all.rank:
			found.undrawn = all.undrawn
			all = found
		case found.rank == all.rank:
			all.matches, all.nearest = append(all.matches, found.matches...), append(all.nearest, found.nearest...)
			all.count, all.hidden = all.count+found.count, all.hidden+found.hidden
		}
	}
	return all, err
}

func (p *Page) elementOfRef(ctx context.Context, ref string) (Element, error) {
	entry, ok := p.browser.refs.lookup(ref)
	if !ok {
		return Element{}, StaleRef(ref)
	}
	if owner := entry.numbering.page; owner != p {
		return Element{}, broker.Errorf(broker.StaleRef,
			"%s is an element of tab %d, not of tab %d. Leave tabId out, or use a ref of this tab.", ref, owner.ID(), p.ID())
	}
	// Just after an attach, a cross-site frame may not have been announced yet.
	announced, cancel := context.WithTimeout(ctx, FrameTimeout)
	defer cancel()
	_ = p.Until(announced, func() bool { return p.HasFrame(entry.numbering.frameID) })
	doc, err := p.DocumentOf(ctx, entry.numbering.frameID)
	if errors.Is(err, session.ErrDocumentGone) || err == nil && doc.numbering != entry.numbering {
		return Element{}, StaleRef(ref)
	}
	return Element{doc, entry.element}, err
}

// ScopeOf finds a target that narrows a reading. Without one, the scope is the zero element.
func (p *Page) ScopeOf(op *session.Op, target string) (Element, error) {
	if target == "" {
		return Element{}, nil
	}
	return p.Find(op, target)
}

// RootOf is where a reading starts: the target, or else the main document as a whole.
func (p *Page) RootOf(op *session.Op, target string) (Element, error) {
	if target != "" {
		return p.Find(op, target)
	}
	doc, err := p.MainDocument(op.Ctx())
	return Element{Doc: doc}, err
}
