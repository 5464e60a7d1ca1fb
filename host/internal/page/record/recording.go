// Package record watches a person do a job in a tab, and in those that it opens, and gives the calls that an agent would have made.
package record

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/sites"
)

// recheck bounds the time in which a frame that no event has announced goes unrecorded.
const recheck = 500 * time.Millisecond

// Tabs are those that a recording may watch.
type Tabs interface {
	// Page returns a tab that calls can be made on.
	Page(id int) *dom.Page
	// Look runs a function on its page, under the user's limits.
	Look(ctx context.Context, id int, look func(context.Context) error) error
	// Leave is told that the recording is through with it.
	Leave(id int)
}

// Recording runs until Stop.
type Recording struct {
	tabs     Tabs
	id       int64
	pointing bool
	// uploads is the folder in which a file that was chosen is expected, since a page is not told its path.
	uploads  string
	stop     context.CancelFunc
	watching sync.WaitGroup
	pointed  chan struct{}
	point    func()
	stopped  sync.Once
	made     []broker.PastCall

	mu      sync.Mutex
	watched []*watchedTab
}

type watchedTab struct {
	*dom.Page
	tap *session.Tap
	// lost and closed say when it could no longer be watched.
	lost, closed time.Time
	// seen is set once it has been watched at all.
	seen bool
}

// Start begins to record a tab, and returns once its present documents are watched. With pointing, it waits for one click.
func Start(ctx context.Context, tabs Tabs, tabID int, pointing bool, uploads string) (*Recording, error) {
	r := &Recording{tabs: tabs, id: time.Now().UnixMicro(), pointing: pointing, uploads: uploads, pointed: make(chan struct{})}
	r.point = sync.OnceFunc(func() { close(r.pointed) })
	t := r.add(tabID)
	if err := r.begin(ctx, t, false); err != nil {
		t.tap.Close()
		return nil, err
	}
	ctx, r.stop = context.WithCancel(context.WithoutCancel(ctx))
	t.seen = true
	r.watching.Go(func() { r.watch(ctx, t) })
	return r, nil
}

// Pointed is closed once the person has pointed at an element.
func (r *Recording) Pointed() <-chan struct{} { return r.pointed }

func (r *Recording) add(tabID int) *watchedTab {
	page := r.tabs.Page(tabID)
	t := &watchedTab{Page: page, tap: page.Tap()}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watched = append(r.watched, t)
	return t
}

func (r *Recording) begin(ctx context.Context, t *watchedTab, isNew bool) error {
	return r.tabs.Look(ctx, t.ID(), func(ctx context.Context) error {
		_, err := dom.InEachDocument(ctx, t.Page, func(ctx context.Context, doc *dom.Document) (struct{}, error) {
			return struct{}{}, script.BeginRecording(ctx, doc, r.id, r.pointing, isNew)
		})
		return err
	})
}

// watch has each new document recorded, and follows into the tabs that the page opens.
func (r *Recording) watch(ctx context.Context, t *watchedTab) {
	for followed := 0; ctx.Err() == nil; {
		documents := t.tap.Seen().Documents
		switch err := r.begin(ctx, t, true); {
		case err == nil:
			t.seen = true
		case broker.HasCode(err, broker.NoTab):
			t.closed = time.Now()
			return
		case broker.HasCode(err, broker.Denied) && t.lost.IsZero() && ctx.Err() == nil:
			t.lost = time.Now()
		}
		waiting, cancel := context.WithTimeout(ctx, recheck)
		var seen session.Traffic
		hasNews := func() bool {
			seen = t.tap.Seen()
			return seen.Documents != documents || len(seen.Opened) > followed || r.heardPoint(seen)
		}
		if err := t.Until(waiting, hasNews); err != nil {
			<-waiting.Done()
		}
		cancel()
		for ; followed < len(seen.Opened); followed++ {
			opened := r.add(seen.Opened[followed])
			r.watching.Go(func() { r.watch(ctx, opened) })
		}
		if r.heardPoint(seen) {
			r.point()
			return
		}
	}
}

func noteOf(heard session.Note) (note script.Note) {
	_ = json.Unmarshal([]byte(heard.Script), &note) // what the browser tells of has no script's note
	return note
}

func (r *Recording) heardPoint(seen session.Traffic) bool {
	return r.pointing && slices.ContainsFunc(seen.Notes, func(heard session.Note) bool { return noteOf(heard).Kind == "point" })
}

// Stop ends the recording, and gives what was done. It may be called more than once.
func (r *Recording) Stop(ctx context.Context) []broker.PastCall {
	r.stopped.Do(func() { r.made = r.finish(ctx) })
	return r.made
}

func (r *Recording) finish(ctx context.Context) []broker.PastCall {
	r.stop()
	r.watching.Wait()
	var deeds []deed
	for i, t := range r.watched {
		// A page that has only just come may hold the confirmation. A tab that no longer answers has sent what it had.
		_ = r.begin(ctx, t, true)
		err := r.tabs.Look(ctx, t.ID(), func(ctx context.Context) error {
			_, err := dom.InEachDocument(ctx, t.Page, func(ctx context.Context, doc *dom.Document) (struct{}, error) {
				return struct{}{}, script.EndRecording(ctx, doc)
			})
			return err
		})
		t.tap.Close()
		seen := t.tap.Seen()
		for at := range seen.Notes {
			deeds = append(deeds, r.deedOf(t, seen, at))
		}
		if !t.lost.IsZero() || !t.seen || seen.Overflowed {
			deeds = append(deeds, deed{Note: script.Note{Kind: "gap", Text: GapLost}, order: cmp.Or(t.lost, t.closed, time.Now())})
		}
		// Its closing may have been noticed late, and belongs right after the last thing that was done in it.
		if i > 0 && broker.HasCode(err, broker.NoTab) && len(seen.Notes) > 0 {
			deeds = append(deeds, deed{Note: script.Note{Kind: "close"}, tabID: t.ID(), request: broker.Close{}, order: seen.Notes[len(seen.Notes)-1].At.Add(1)})
		}
	}
	for _, t := range r.watched {
		r.tabs.Leave(t.ID())
	}
	slices.SortStableFunc(deeds, func(a, b deed) int { return a.order.Compare(b.order) })
	return calls(withoutIdleClicks(withEffects(fold(deeds), deeds)))
}

// Pointee is the element that was pointed at.
func (r *Recording) Pointee(ctx context.Context) (mention string, err error) {
	for _, t := range r.watched {
		for _, heard := range t.tap.Seen().Notes {
			if note := noteOf(heard); note.Kind == "point" {
				err = r.tabs.Look(ctx, t.ID(), func(ctx context.Context) error {
					doc, err := t.DocumentOf(ctx, heard.FrameID)
					if err != nil {
						return err
					}
					described, err := script.DescribeElement(ctx, doc, note.Element)
					mention = doc.Render(described.Mention)
					return err
				})
				return mention, err
			}
		}
	}
	return "", nil
}

func (r *Recording) deedOf(t *watchedTab, seen session.Traffic, at int) deed {
	heard, browser := seen.Notes[at], t.Browser()
	d := deed{Note: noteOf(heard), tabID: t.ID(), document: fmt.Sprint(t.ID(), heard.FrameID, heard.World), order: heard.At}
	d.visit = broker.Visit{Site: sites.Site(heard.URL), SiteAfter: sites.Site(cmp.Or(t.URL(), heard.URL))}
	if !sites.HoldsSecret(heard.URL) && browser.Secrets().InAddress(heard.URL) == heard.URL {
		d.visit.Address = heard.URL
	}
	until := session.Note{Exchanges: len(seen.Exchanges), Opened: len(seen.Opened)}
	if at+1 < len(seen.Notes) {
		until, d.visit.SiteAfter = seen.Notes[at+1], sites.Site(seen.Notes[at+1].URL)
	}
	d.visit.Opened = seen.Opened[heard.Opened:until.Opened]
	d.visit.Wrote, d.visit.Doubtful = session.Writes(seen.Exchanges[heard.Exchanges:until.Exchanges])
	for i, name := range d.Files {
		d.Files[i] = filepath.Join(r.uploads, filepath.Base(name))
	}
	switch {
	case heard.Answer != nil:
		d.Kind, d.request = "dialog", *heard.Answer
	case heard.Loaded && at == 0 && t != r.watched[0]:
		// A tab that has just been opened is still on its way to its first page.
	case heard.Loaded && d.visit.Address != "" && browser.Rules().Allows(heard.URL):
		d.Kind, d.request = "load", broker.Navigate{URL: heard.URL}
	case heard.Loaded:
		d.Kind, d.Text = "gap", GapLost
	case d.Kind == "field" && browser.Secrets().InText(d.Text) != d.Text:
		d.Kind, d.Text = "secret", ""
	case d.Kind == "said":
		d.Text = browser.Secrets().InText(d.Text)
	}
	return d
}

// withEffects gives each deed that is kept what the tab did until the next.
func withEffects(kept, all []deed) []deed {
	for _, d := range all {
		at := -1
		for i, earlier := range kept {
			if earlier.tabID == d.tabID && !earlier.order.After(d.order) {
				at = i
			}
		}
		if at < 0 || kept[at].order.Equal(d.order) {
			continue
		}
		visit := &kept[at].visit
		visit.Opened, visit.SiteAfter = slices.Concat(visit.Opened, d.visit.Opened), cmp.Or(d.visit.SiteAfter, visit.SiteAfter)
		visit.Wrote, visit.Doubtful = visit.Wrote || d.visit.Wrote, visit.Doubtful || d.visit.Doubtful
	}
	return kept
}
