package mcpstdio

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/home"
)

const (
	// patience is how long one silent host may delay a call that another could serve.
	patience = time.Second
	// comeback is how long after losing a host calls wait for the extension to start the next.
	comeback = 2 * time.Second
)

// browser is a connection to one browser profile's host.
type browser struct {
	conn     *broker.Conn
	identity atomic.Pointer[broker.Browser]
}

func (b *browser) id() string { return b.identity.Load().ID }

func (b *browser) label() string { return b.identity.Load().Label }

// identify asks who the browser is. The user can change its label at any time.
func (b *browser) identify(ctx context.Context, caller broker.Caller) error {
	result, err := b.conn.Call(ctx, caller, broker.Status{})
	if err != nil {
		return err
	}
	if result.Host == nil {
		return errors.New("the host does not say which browser it serves")
	}
	b.identity.Store(&result.Host.Browser)
	return nil
}

// link is one attempt to connect to an announced host. Its outcome is set when ready closes.
type link struct {
	ready   chan struct{}
	started time.Time
	// earlier is why the attempt before this one failed.
	earlier error

	browser *browser
	failure error
}

func (l *link) settled() bool {
	select {
	case <-l.ready:
		return true
	default:
		return false
	}
}

// browsers keeps a connection to every running host. It looks for them on each call, and so
// costs nothing between calls.
type browsers struct {
	dir     home.Dir
	version string
	log     *slog.Logger
	dials   sync.WaitGroup

	mu    sync.Mutex
	links map[string]*link
	// lost holds when each browser's host was found missing, by browser ID.
	lost map[string]time.Time
}

// census is the browsers as one call finds them.
type census struct {
	connected []*browser
	// failures are those of hosts that run but cannot be used.
	failures []error
	// returning holds the IDs of browsers that were lost a moment ago.
	returning []string
}

func newBrowsers(dir home.Dir, version string, log *slog.Logger) *browsers {
	return &browsers{dir: dir, version: version, log: log, links: map[string]*link{}, lost: map[string]time.Time{}}
}

func (bs *browsers) survey(ctx context.Context, caller broker.Caller) census {
	names, err := broker.Announced(bs.dir)
	if err != nil {
		bs.log.Warn("cannot list the hosts", "error", err)
		return census{failures: []error{err}}
	}
	links := bs.relink(ctx, caller, names)
	var found census
	for _, l := range links {
		l.await(ctx, len(links) == 1)
		switch {
		case !l.settled():
			found.failures = append(found.failures, errors.New("a browser's host does not answer; restart that browser if it lasts"))
		case l.browser != nil:
			found.connected = append(found.connected, l.browser)
		case !errors.Is(l.failure, broker.ErrGone):
			found.failures = append(found.failures, l.failure)
		}
	}
	slices.SortFunc(found.connected, func(a, b *browser) int { return strings.Compare(a.label()+a.id(), b.label()+b.id()) })

	bs.mu.Lock()
	defer bs.mu.Unlock()
	maps.DeleteFunc(bs.lost, func(id string, at time.Time) bool {
		return time.Since(at) > comeback || withID(found.connected, id) != nil
	})
	found.returning = slices.Collect(maps.Keys(bs.lost))
	return found
}

// await gives a host all the time that it takes only when there is no other.
func (l *link) await(ctx context.Context, alone bool) {
	if l.settled() {
		return
	}
	if !alone {
		wait := patience
		if errors.Is(l.earlier, context.DeadlineExceeded) {
			wait = 0
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, l.started.Add(wait))
		defer cancel()
	}
	select {
	case <-l.ready:
	case <-ctx.Done():
	}
}

// relink drops the links that have ended and starts one for each announced host that has none.
func (bs *browsers) relink(ctx context.Context, caller broker.Caller, names []string) []*link {
	bs.mu.Lock()
	defer bs.mu.Unlock()
	failed := map[string]error{}
	for name, l := range bs.links {
		if !l.settled() || l.browser != nil && !l.browser.conn.Lost() {
			continue
		}
		if l.browser != nil {
			bs.log.Warn("lost a host", "browser", l.browser.identity.Load().Kind)
			bs.lost[l.browser.id()] = time.Now()
			_ = l.browser.conn.Close()
		}
		failed[name] = l.failure
		delete(bs.links, name)
	}
	for _, name := range names {
		if bs.links[name] != nil {
			continue
		}
		l := &link{ready: make(chan struct{}), started: time.Now(), earlier: failed[name]}
		bs.links[name] = l
		bs.dials.Go(func() {
			defer close(l.ready)
			l.browser, l.failure = bs.connect(context.WithoutCancel(ctx), caller, name)
			bs.logLink(name, l)
		})
	}
	return slices.Collect(maps.Values(bs.links))
}

func (bs *browsers) connect(ctx context.Context, caller broker.Caller, name string) (*browser, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*patience)
	defer cancel()
	conn, err := broker.Dial(ctx, bs.dir, name, bs.version)
	if err != nil {
		return nil, err
	}
	b := &browser{conn: conn}
	if err := b.identify(ctx, caller); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return b, nil
}

func (bs *browsers) close() {
	bs.dials.Wait()
	bs.mu.Lock()
	defer bs.mu.Unlock()
	for _, l := range bs.links {
		if l.settled() && l.browser != nil {
			_ = l.browser.conn.Close()
		}
	}
}

func withID(among []*browser, id string) *browser {
	if i := slices.IndexFunc(among, func(b *browser) bool { return b.id() == id }); i >= 0 {
		return among[i]
	}
	return nil
}
