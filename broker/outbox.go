package broker

import (
	"io"
	"sync"
)

// maxBacklogBytes is how much may wait for a peer that does not read.
const maxBacklogBytes = 512 << 20

// outbox writes frames in order, so that no sender ever waits for a slow peer.
type outbox struct {
	wake chan struct{}

	mu      sync.Mutex
	queue   []parcel
	backlog int
}

type parcel struct {
	frame   []byte
	written chan struct{}
}

func newOutbox() *outbox { return &outbox{wake: make(chan struct{}, 1)} }

// post queues a frame. The channel closes once it is written; ok is false if the backlog is full.
func (o *outbox) post(frame []byte) (written <-chan struct{}, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.backlog+len(frame) > maxBacklogBytes {
		return nil, false
	}
	next := parcel{frame: frame, written: make(chan struct{})}
	o.queue = append(o.queue, next)
	o.backlog += len(frame)
	select {
	case o.wake <- struct{}{}:
	default:
	}
	return next.written, true
}

// notify queues a message that is nothing but a type and an id.
func (o *outbox) notify(kind messageType, id uint64) (written <-chan struct{}, ok bool) {
	frame, err := encodeFrame(message{Type: kind, ID: id}, maxHelloBytes)
	if err != nil {
		return nil, false
	}
	return o.post(frame)
}

// drain writes to w until done closes or a write fails.
func (o *outbox) drain(w io.Writer, done <-chan struct{}) {
	for {
		select {
		case <-o.wake:
		case <-done:
			return
		}
		o.mu.Lock()
		parcels := o.queue
		o.queue = nil
		o.mu.Unlock()
		for _, next := range parcels {
			if _, err := w.Write(next.frame); err != nil {
				return
			}
			close(next.written)
			o.mu.Lock()
			o.backlog -= len(next.frame)
			o.mu.Unlock()
		}
	}
}
