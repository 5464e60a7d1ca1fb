package dom

import (
	"context"
	"sync"

	"yandex-browser-mcp/host/internal/page/session"
)

// preparation readies a page that has just loaded for the snapshot that nearly always follows. It
// runs after the call has answered, while the agent is thinking.
type preparation struct {
	done   chan struct{}
	cancel context.CancelFunc
}

// Prepare begins a preparation.
func (p *Page) Prepare() {
	ctx, cancel := context.WithTimeout(context.Background(), FrameTimeout)
	running := &preparation{make(chan struct{}), cancel}
	p.preparing.Store(running)
	go func() {
		defer close(running.done)
		defer cancel()
		// Whatever fails here is done again by the call that needs it.
		p.prepare(ctx)
	}()
}

// prepare asks for the listeners while the script is being installed, since neither needs the other.
func (p *Page) prepare(ctx context.Context) {
	main, err := p.AllowedFrame(ctx, p.Main().ID)
	if err != nil {
		return
	}
	var (
		group     sync.WaitGroup
		object    string
		listeners []listener
	)
	group.Go(func() {
		object = documentIn(ctx, p.Session(main.SessionID), main.SiteWorld)
		listeners = listenersUnder(ctx, p.Session(main.SessionID), object)
	})
	doc, err := p.MainDocument(ctx)
	group.Wait()
	if err != nil || doc.SiteWorld() != main.SiteWorld {
		return
	}
	doc.mu.Lock()
	doc.pageDocument = object
	doc.mu.Unlock()
	doc.tellListeners(ctx, doc.NoWait(), listeners)
}

// endPreparation keeps a call from doing the same work beside it, and spares a page that is being left.
func (p *Page) endPreparation(ctx context.Context, need session.Need) {
	running := p.preparing.Load()
	switch {
	case running == nil:
	case need == session.NeedAnyPage:
		running.cancel()
	case need == session.NeedPage:
		select {
		case <-running.done:
		case <-ctx.Done():
		}
	}
}
