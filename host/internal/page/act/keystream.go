package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/act/report"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

const (
	// firstKeys are sent before it is known how quick the document is.
	firstKeys = 6
	// keysInFlight lets a quick page take a burst between two frames. The guard holds back what waits for over a second.
	keysInFlight = 24
	// slowKey is the time for one key beyond which a page gets them one by one.
	slowKey = 40 * time.Millisecond
	// lostKey is when a key that the browser has not acknowledged is no longer taken to be on its way.
	lostKey = 5 * time.Second
)

// stroke is one key or one insertion, and how much of the whole it is.
type stroke struct {
	commands []cdp.Command
	size     int
}

// keyStream is the strokes for one KeyTarget, and how far they have got.
type keyStream struct {
	strokes     []stroke
	sent, acked int
	window      int
	// total is the size of the whole, in units.
	total int
	unit  string
	// barred is the other frames' documents, which hold back any key that comes to them.
	barred []*dom.Document
	frames int
	// witnessed is the action's count of witnessed input before these strokes.
	witnessed int
}

// heldBack is the error of input that was cut short. Unlike a dialog or a navigation after the last key, it is a failure.
type heldBack struct{ coded *broker.Error }

func (h heldBack) Error() string { return h.coded.Error() }
func (h heldBack) Unwrap() error { return h.coded }

func isHeldBack(err error) bool {
	_, held := errors.AsType[heldBack](err)
	return held
}

// forestalled makes a failure of a dialog or a navigation that came before the action's real work.
func (a *Action) forestalled(err error, undone string) error {
	switch {
	case !a.Op.Sent() || isHeldBack(err):
	case broker.HasCode(err, broker.DialogOpen):
		return heldBack{broker.Errorf(broker.DialogOpen, "%s %s.", broker.AsError(err).Message, undone)}
	case errors.Is(err, session.ErrDocumentGone):
		return heldBack{broker.Errorf(broker.NotActionable, "the page navigated. %s.", undone)}
	}
	return err
}

// progress words how much of the whole is in the first strokes.
func (s *keyStream) progress(strokes int) string {
	done := 0
	for _, stroke := range s.strokes[:min(strokes, len(s.strokes))] {
		done += stroke.size
	}
	return fmt.Sprintf("%d of %s went in", done, report.Count(s.total, s.unit))
}

func (a *Action) sendStrokes(target KeyTarget, strokes ...stroke) error {
	s := target.stream
	s.strokes = append(s.strokes, strokes...)
	waiting, cancel := a.Op.Waiting()
	defer cancel()
	inFlight, acks := make(chan cdp.Pending, keysInFlight), make(chan error, keysInFlight)
	defer close(inFlight)
	// The keys outlive a call that is cut short.
	ctx, stop := context.WithCancel(context.WithoutCancel(a.Op.Ctx()))
	defer func() { time.AfterFunc(lostKey, stop) }()
	arrived := a.Page.KeysOnTheirWay()
	go func() {
		defer arrived()
		for pending := range inFlight {
			acks <- pending.Wait(ctx, nil)
		}
	}()
	for s.acked < len(s.strokes) {
		if s.sent < len(s.strokes) && s.sent-s.acked < s.window {
			if err := a.beforeStroke(waiting, target); err != nil {
				return a.interrupted(target, err, acks)
			}
			a.lastInput = time.Now()
			inFlight <- a.Page.Root().StartAll(s.strokes[s.sent].commands...)
			s.sent++
			continue
		}
		began := time.Now()
		select {
		case err := <-acks:
			if err != nil {
				return a.interrupted(target, err, acks)
			}
			if s.acked++; time.Since(began) > slowKey {
				s.window = 1
			} else if s.window == firstKeys {
				s.window = keysInFlight
			}
			target.Doc.QuickAtKeys.Store(s.window == keysInFlight)
		case <-waiting.Done():
			return a.interrupted(target, context.Cause(waiting), acks)
		}
	}
	return nil
}

func (a *Action) beforeStroke(ctx context.Context, target KeyTarget) error {
	s := target.stream
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case s.sent > 0 && a.Effects().Left:
		return session.ErrDocumentGone
	case s.sent > 0 && target.Slow:
		if err := script.NextFrame(ctx, a.After(target.Doc)); err != nil {
			return err
		}
	}
	if err := target.Doc.Check(); err != nil {
		return err
	}
	if err := a.barOtherFrames(target); err != nil {
		return err
	}
	return a.Begin()
}

// barOtherFrames runs again whenever frames have come or gone.
func (a *Action) barOtherFrames(target KeyTarget) error {
	s, frames := target.stream, len(a.Page.FrameIDs())
	if frames == s.frames || target.roams {
		return nil
	}
	barred, err := dom.InEachDocument(a.Op.Ctx(), a.Page, func(ctx context.Context, doc *dom.Document) (*dom.Document, error) {
		if doc == target.Doc || slices.Contains(s.barred, doc) {
			return doc, nil
		}
		return doc, script.BarKeys(ctx, doc)
	})
	s.frames, s.barred = frames, slices.DeleteFunc(barred, func(doc *dom.Document) bool { return doc == target.Doc })
	return err
}

// interrupted says why the strokes stopped and how many went in, unless the page has only answered a press's last key.
func (a *Action) interrupted(target KeyTarget, cause error, acks <-chan error) error {
	s := target.stream
	dialog := broker.HasCode(cause, broker.DialogOpen)
	if !a.Op.Sent() {
		return cause
	}
	if !target.typing && (dialog || errors.Is(cause, session.ErrDocumentGone) || a.tabClosed(cause)) {
		switch {
		case dialog && a.unwitnessed(target.Doc, s.witnessed+s.sent):
			return a.cutShort(cause, s.progress(a.Effects().Witnessed-s.witnessed))
		case s.sent < len(s.strokes):
			return a.cutShort(cause, s.progress(s.sent))
		}
		return cause
	}
	most := s.sent
	if dialog {
		outwaitDialog()
		most = min(most, s.acked+len(acks)+1)
	}
	progress := "At most " + s.progress(most)
	if !dialog && !errors.Is(cause, session.ErrDocumentGone) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(a.Op.Ctx()), session.Grace/2)
		defer cancel()
		if outcome, err := script.FinishKeys(ctx, target.Doc, nil, false); err == nil && outcome.Guarded {
			progress = s.progress(outcome.Entered)
		}
	}
	return a.cutShort(cause, progress)
}

func (a *Action) cutShort(cause error, progress string) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.Op.Ctx()), session.Grace/4)
	defer cancel()
	var coded *broker.Error
	switch {
	case errors.Is(cause, session.ErrDocumentGone):
		coded = broker.Errorf(broker.NotActionable, "the page navigated while keys were being sent.")
	case session.IsTimeout(cause):
		coded = broker.Errorf(broker.Timeout, "the page takes keys too slowly for the time allowed.")
	case errors.Is(cause, context.Canceled):
		coded = broker.Errorf(broker.Detached, "the call was cancelled.")
	default:
		coded = broker.AsError(a.Page.Explain(ctx, cause))
	}
	return heldBack{broker.Errorf(coded.Code, "%s %s, and the rest was held back.", coded.Message, progress)}
}
