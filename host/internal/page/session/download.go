package session

import (
	"context"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/pagetext"
)

const (
	keptLateDownloads = 3
	keptDownloads     = 50
)

// WithheldNote is for a download that does not begin after another has. The debugger is not told of the browser's question.
const WithheldNote = "the browser may be asking the user to allow several downloads from this site (browser_handover)"

// Download is one that a tab began. The debugger knows its tab but not its path, and
// chrome.downloads the reverse, so the two are matched by address and time.
type Download struct {
	URL, Name string
	began     time.Time
	// action is the tab's latest when it began.
	action int
	// told has the clients that were given its outcome, each with the batch that has yet to deliver that. Tab.mu guards it.
	told map[int]*Batch
	// awaited has those of them that were given it by a wait.
	awaited map[int]bool
}

type downloadItem struct {
	URL       string    `json:"url"`
	FinalURL  string    `json:"finalUrl"`
	Filename  string    `json:"filename"`
	State     string    `json:"state"`
	Error     string    `json:"error"`
	StartTime time.Time `json:"startTime"`
}

// AwaitDownload returns the file's path once it is complete.
func (b *Browser) AwaitDownload(ctx context.Context, started Download) (path string, err error) {
	query := struct {
		StartedAfter string   `json:"startedAfter"`
		OrderBy      []string `json:"orderBy"`
	}{started.began.Add(-time.Minute).UTC().Format(time.RFC3339), []string{"-startTime"}}
	err = b.downloads.until(ctx, func() (bool, error) {
		var items []downloadItem
		if err := b.Call(ctx, "downloads.search", &items, query); err != nil {
			return false, err
		}
		var nearest *downloadItem
		for i, item := range items {
			same := item.URL == started.URL || item.FinalURL == started.URL
			if same && (nearest == nil || item.StartTime.Sub(started.began).Abs() < nearest.StartTime.Sub(started.began).Abs()) {
				nearest = &items[i]
			}
		}
		if nearest == nil {
			return false, nil
		}
		if nearest.State == "interrupted" {
			return false, broker.Errorf(broker.PageError, "the download of %s failed (%s). Start it again.", pagetext.Harmless(started.Name), pagetext.Harmless(nearest.Error))
		}
		path = nearest.Filename
		return nearest.State == "complete", nil
	})
	return path, err
}

// downloadBegun runs under mu.
func (t *Tab) downloadBegun(e *cdp.DownloadBegun) {
	started := Download{URL: e.URL, Name: e.SuggestedFilename, began: time.Now(), action: t.actions, told: map[int]*Batch{}, awaited: map[int]bool{}}
	t.downloads = append(t.downloads[max(0, len(t.downloads)+1-keptDownloads):], started)
	if late := slices.Index(t.lateDownloads, e.URL); late >= 0 {
		t.lateDownloads = slices.Delete(t.lateDownloads, late, late+1)
		return
	}
	for _, s := range t.subscriptions {
		s.seen.Downloads = append(s.seen.Downloads, started)
	}
}

// HasDownloaded reports whether the tab has begun any download, after which the browser may ask about the next.
func (t *Tab) HasDownloaded() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.downloads) > 0
}

// WithholdsDownload reports whether the latest action asked for a further download, which has not begun.
func (t *Tab) WithholdsDownload() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.downloads) > 0 && len(t.lateDownloads) > 0 && t.lateAction == t.actions
}

// NewDownload is the latest download that the call's client has not been told of, if any. known is the latest that it has.
func (t *Tab) NewDownload(op *Op) (untold, known *Download) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, download := range t.downloads {
		// A batch that clicks and then waits cannot know whether its click will be quick enough to report the file.
		if batch, told := download.told[op.Client]; !told || batch != nil && batch == op.Batch && download.action == t.actions {
			untold = &download
		} else {
			known = &download
		}
	}
	return untold, known
}

// JustReported is the download that the tab's latest action reported to the call's client, unless a wait has given it since.
func (t *Tab) JustReported(op *Op) *Download {
	_, known := t.NewDownload(op)
	t.mu.Lock()
	defer t.mu.Unlock()
	if known == nil || known.action != t.actions || known.awaited[op.Client] {
		return nil
	}
	return known
}

// TellDownload is AwaitDownload for a call whose result will give the outcome.
func (t *Tab) TellDownload(ctx context.Context, op *Op, started Download) (path string, err error) {
	path, err = t.browser.AwaitDownload(ctx, started)
	if err == nil || broker.HasCode(err, broker.PageError) {
		t.mu.Lock()
		defer t.mu.Unlock()
		if started.told[op.Client] = op.Batch; op.Tool == (broker.Wait{}).Tool() {
			started.told[op.Client], started.awaited[op.Client] = nil, true
		}
	}
	return path, err
}
