package step

import (
	"context"
	"slices"
	"sync"

	"yandex-browser-mcp/broker"
)

const maxQueued = 256

// queue gives a tab's calls their turns, in the order in which they joined.
type queue struct {
	mu sync.Mutex
	// turns[0] is the running call's, and is closed.
	turns []chan struct{}
}

// place is a call's position in a queue. It must be left, whether or not its turn came.
type place struct {
	queue *queue
	turn  chan struct{}
}

func (q *queue) join() (*place, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.turns) > maxQueued {
		return nil, broker.Errorf(broker.Busy, "%d calls are already queued on this tab. Wait for their answers.", maxQueued)
	}
	turn := make(chan struct{})
	if len(q.turns) == 0 {
		close(turn)
	}
	q.turns = append(q.turns, turn)
	return &place{q, turn}, nil
}

func (p *place) wait(ctx context.Context) error {
	select {
	case <-p.turn:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// leave may be called more than once.
func (p *place) leave() {
	q := p.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	at := slices.Index(q.turns, p.turn)
	if at < 0 {
		return
	}
	q.turns = slices.Delete(q.turns, at, at+1)
	if at == 0 && len(q.turns) > 0 {
		close(q.turns[0])
	}
}
