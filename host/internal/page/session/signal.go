package session

import (
	"context"
	"sync"
)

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
