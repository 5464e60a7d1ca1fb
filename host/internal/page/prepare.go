package page

import "context"

// preparation readies a page that has just loaded for the look that nearly always follows. It
// runs after the call has answered, while the agent is thinking.
type preparation struct {
	done   chan struct{}
	cancel context.CancelFunc
}

func (t *Tab) prepare() {
	ctx, cancel := context.WithTimeout(context.Background(), frameTimeout)
	running := &preparation{make(chan struct{}), cancel}
	t.preparing.Store(running)
	go func() {
		defer close(running.done)
		defer cancel()
		// Whatever fails here is done again by the call that needs it.
		if doc, err := t.mainDocument(ctx); err == nil {
			doc.learnListeners(ctx)
		}
	}()
}

// endPreparation keeps a call from doing the same work beside it, and spares a page that is being left.
func (t *Tab) endPreparation(ctx context.Context, need Need) {
	running := t.preparing.Load()
	switch {
	case running == nil:
	case need == NeedAnyPage:
		running.cancel()
	case need == NeedPage:
		select {
		case <-running.done:
		case <-ctx.Done():
		}
	}
}
