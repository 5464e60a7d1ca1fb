// Package page reads and drives the documents of a tab: snapshots, targets, input and settling.
package page

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"
	"time"

	"yandex-browser-mcp/host/internal/paging"
	"yandex-browser-mcp/host/internal/refs"
	"yandex-browser-mcp/host/internal/relay"
	"yandex-browser-mcp/host/internal/sites"
)

// Browser is what the tabs of one browser profile share.
type Browser struct {
	Link  *relay.Link
	Texts *paging.Store

	config Config
	refs   *refTable
	script func() script
	// id tells this host's page script from an earlier host's.
	id        string
	rules     atomic.Pointer[sites.Rules]
	downloads signal
}

// Config is what a Browser needs from its host.
type Config struct {
	ExtensionID string
	Refs        *refs.Counter
	// IdleDetach is how long a tab stays attached after its last call.
	IdleDetach time.Duration
	// OnAttachment is told when a tab was attached or detached.
	OnAttachment func()
}

// NewBrowser makes a Browser that allows every site.
func NewBrowser(link *relay.Link, config Config) *Browser {
	browser := &Browser{
		Link:   link,
		Texts:  paging.NewStore(),
		config: config,
		refs:   newRefTable(config.Refs),
		script: sync.OnceValue(readScript),
		id:     rand.Text(),
	}
	browser.SetRules(sites.Rules{})
	return browser
}

// SetRules replaces the user's site rules.
func (b *Browser) SetRules(rules sites.Rules) { b.rules.Store(&rules) }

// Rules returns the user's site rules.
func (b *Browser) Rules() sites.Rules { return *b.rules.Load() }

// DownloadChanged wakes whoever waits for a download.
func (b *Browser) DownloadChanged() { b.downloads.raise() }

// signal wakes all its waiters each time that it is raised. The zero value is ready.
type signal struct {
	mu     sync.Mutex
	raised chan struct{}
}

// next must be called before the condition is checked, so that no change falls between the two.
func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.raised == nil {
		s.raised = make(chan struct{})
	}
	return s.raised
}

func (s *signal) raise() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.raised != nil {
		close(s.raised)
		s.raised = nil
	}
}

// until waits for check to report true or fail, checking again each time that the signal is raised.
func (s *signal) until(ctx context.Context, check func() (bool, error)) error {
	for {
		raised := s.next()
		if holds, err := check(); holds || err != nil {
			return err
		}
		select {
		case <-raised:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
