package step

import (
	"context"
	"sync"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/record"
	"yandex-browser-mcp/internal/files"
)

var (
	// ErrDeclined ends a handover that the person has turned down.
	ErrDeclined  = broker.Errorf(broker.Denied, "the user declined the step, or closed its window. Ask them how to go on.")
	errWithdrawn = broker.Errorf(broker.Busy, "another call on this tab replaced or withdrew the request before the user answered. Look at the page, and ask again if need be.")
)

// handover is a step that the person has been asked to do. It outlasts the call that asked,
// since a login can take longer than a client waits.
type handover struct {
	message string
	// recording is nil unless the person's steps, or their click, are asked for.
	recording *record.Recording
	// shownFor is the id that the extension knows the window by. A discard gives the tab another.
	shownFor int
	ended    chan struct{}
	// failure may be read once ended is closed, and is nil if the person pressed Done.
	failure error
}

func (h *handover) isOver() bool {
	select {
	case <-h.ended:
		return true
	default:
		return false
	}
}

// handoverSlot holds a tab's latest handover. Its window is opened and closed under the lock,
// so the extension hears of each change in the order in which it was made.
type handoverSlot struct {
	mu     sync.Mutex
	latest *handover
}

// find returns the handover with this message, whose answer may have come between two calls.
func (s *handoverSlot) find(message string) *handover {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest == nil || s.latest.message != message {
		return nil
	}
	return s.latest
}

// show puts a message before the person, in place of any other.
func (s *handoverSlot) show(extension cdp.Conn, tabID int, request broker.Handover, recording *record.Recording) (*handover, cdp.Pending) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest != nil && s.latest.message == request.Message && recording == nil {
		return s.latest, nil
	}
	s.withdraw(extension, errWithdrawn)
	s.latest = &handover{message: request.Message, recording: recording, shownFor: tabID, ended: make(chan struct{})}
	kind := "step"
	if request.Record {
		kind = "record"
	} else if request.Point {
		kind = "point"
	}
	return s.latest, extension.Start("handover.show", tabID, request.Message, kind)
}

// answer takes the person's word on a message, which may have been replaced meanwhile.
func (s *handoverSlot) answer(message string, done bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if asked := s.latest; asked != nil && asked.message == message && !asked.isOver() {
		if !done {
			asked.failure = ErrDeclined
		}
		close(asked.ended)
	}
}

// release forgets a handover that its call is through with, and withdraws it if it has no answer.
func (s *handoverSlot) release(extension cdp.Conn, asked *handover) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.latest == asked {
		s.withdraw(extension, errWithdrawn)
	}
}

func (s *handoverSlot) tabClosed(extension cdp.Conn, tabID int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.withdraw(extension, cdp.NoSuchTab(tabID))
}

// withdraw needs the lock.
func (s *handoverSlot) withdraw(extension cdp.Conn, reason error) {
	if asked := s.latest; asked != nil && !asked.isOver() {
		extension.Fire("handover.hide", asked.shownFor)
		asked.failure = reason
		close(asked.ended)
	}
	if asked := s.latest; asked != nil && asked.recording != nil {
		go asked.recording.Stop(context.Background())
	}
	s.latest = nil
}

// HandoverEnded takes the person's answer to the message that was shown for a tab.
func (e *Executor) HandoverEnded(tabID int, message string, done bool) {
	if t := e.knownTab(tabID); t != nil {
		t.handover.answer(message, done)
	}
}

func handOver(c *call, request broker.Handover) (broker.Result, error) {
	asked, err := c.askPerson(request)
	if err != nil {
		return broker.Result{}, err
	}
	ctx, cancel := context.WithDeadline(c.op.Ctx(), c.op.Deadline())
	defer cancel()
	var pointed <-chan struct{}
	if asked.recording != nil {
		pointed = asked.recording.Pointed()
	}
	select {
	case <-pointed:
	case <-asked.ended:
		err = asked.failure
	case <-ctx.Done():
		if err = context.Cause(c.op.Ctx()); err == nil {
			return broker.Result{}, broker.Errorf(broker.Timeout,
				"the user has not pressed Done yet, and still sees the message. Call again with the same message to keep waiting.")
		}
	}
	c.tab.handover.release(c.executor.browser, asked)
	if err != nil {
		return broker.Result{}, err
	}
	info, err := c.executor.browser.Tab(c.op.Ctx(), c.tab.ID())
	result := broker.Result{Summary: "the user says it is done: " + c.executor.browser.Describe(info)}
	if err != nil || asked.recording == nil {
		return result, err
	}
	// The person may have answered at the last moment of the call.
	ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), findTimeout)
	defer cancel()
	return withRecording(ctx, result, asked.recording, request.Point)
}

// askPerson shows the tab and the message, unless an earlier call has.
func (c *call) askPerson(request broker.Handover) (*handover, error) {
	slot, extension := &c.tab.handover, c.executor.browser
	if asked := slot.find(request.Message); asked != nil {
		_, err := c.allowedTab()
		return asked, err
	}
	if _, err := activateTab(c, broker.Activate{}); err != nil {
		return nil, err
	}
	var recording *record.Recording
	if request.Record || request.Point {
		var err error
		if recording, err = record.Start(c.op.Ctx(), watchedTabs{c.executor, c.Origin}, c.tab.ID(), request.Point, files.Downloads()); err != nil {
			return nil, err
		}
	}
	asked, opening := slot.show(extension, c.tab.ID(), request, recording)
	if opening == nil {
		return asked, nil
	}
	// A tab that closed meanwhile has ended the handover with a better reason than the browser's.
	if err := opening.Wait(c.op.Ctx(), nil); err != nil && !asked.isOver() {
		slot.release(extension, asked)
		return nil, err
	}
	return asked, nil
}
