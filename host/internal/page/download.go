package page

import (
	"context"
	"time"

	"yandex-browser-mcp/broker"
)

// download is one that a tab began. The debugger knows its tab but not its path, and
// chrome.downloads the reverse, so the two are matched by address and time.
type download struct {
	url, name string
	began     time.Time
}

type downloadItem struct {
	URL       string    `json:"url"`
	FinalURL  string    `json:"finalUrl"`
	Filename  string    `json:"filename"`
	State     string    `json:"state"`
	Error     string    `json:"error"`
	StartTime time.Time `json:"startTime"`
}

// awaitDownload returns the file's path once it is complete.
func (b *Browser) awaitDownload(ctx context.Context, started download) (path string, err error) {
	query := struct {
		StartedAfter string   `json:"startedAfter"`
		OrderBy      []string `json:"orderBy"`
	}{started.began.Add(-time.Minute).UTC().Format(time.RFC3339), []string{"-startTime"}}
	err = b.downloads.until(ctx, func() (bool, error) {
		var items []downloadItem
		if err := b.Link.Call(ctx, "downloads.search", &items, query); err != nil {
			return false, err
		}
		var nearest *downloadItem
		for i, item := range items {
			same := item.URL == started.url || item.FinalURL == started.url
			if same && (nearest == nil || item.StartTime.Sub(started.began).Abs() < nearest.StartTime.Sub(started.began).Abs()) {
				nearest = &items[i]
			}
		}
		if nearest == nil {
			return false, nil
		}
		if nearest.State == "interrupted" {
			return false, broker.Errorf(broker.PageError, "the download of %s failed (%s). Start it again.", harmless(started.name), harmless(nearest.Error))
		}
		path = nearest.Filename
		return nearest.State == "complete", nil
	})
	return path, err
}

func (t *Tab) waitForDownload(op *Op) (broker.Result, error) {
	ctx, cancel := op.waiting()
	defer cancel()
	var latest *download
	err := t.until(ctx, func(*attachment) bool {
		latest = t.download
		return latest != nil
	})
	if isTimeout(err) {
		return broker.Result{}, waitTimedOut("the tab has begun no download")
	}
	if err != nil {
		return broker.Result{}, err
	}
	path, err := t.browser.awaitDownload(ctx, *latest)
	if isTimeout(err) {
		err = broker.Errorf(broker.Timeout,
			"the download of %s is not complete; the browser may be asking the user where to save it. Wait again.", harmless(latest.name))
	}
	return broker.Result{Summary: "downloaded", Body: "download: " + harmless(path)}, err
}
