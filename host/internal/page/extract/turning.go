package extract

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
)

const (
	defaultMaxPages = 1000
	maxTableBytes   = 16 << 20
	// rowsWait is how long a page that is asking its server for nothing may take to show new rows.
	rowsWait = 3 * time.Second
	// controlWait is how long the control may stay away or disabled after the rows have come.
	controlWait = time.Second
	// pressTime is the least of a call's time in which another page is begun.
	pressTime = time.Second

	nothingNew = "ended: pressing next brought nothing new"
)

// turning reads a table by pressing the control that turns its pages. It outlasts a call.
type turning struct {
	page    *dom.Page
	request broker.Read

	rowsFrame, controlFrame string
	rowsPlace, controlPlace script.PagedPlace
	// lastDocument showed the last page.
	lastDocument *dom.Document
	collected    *collection
	// pressed is set from a press until its rows are in, so that a call which ends between the two skips no page.
	pressed bool
	// ending says why the run is over, and atEnd that this is because the pager has no more.
	ending string
	atEnd  bool
	// text is the rows that have been worded for a result, and worded is how many.
	text   string
	worded int
}

func turnPages(p *dom.Page, op *session.Op, request broker.Read) (broker.Result, error) {
	t := &turning{page: p, request: request, collected: newCollection()}
	if err := t.begin(op); err != nil {
		return broker.Result{}, err
	}
	return Continuation{t, 0}.Resume(op)
}

func (t *turning) begin(op *session.Op) error {
	ctx := op.Ctx()
	control, err := t.firstControl(op)
	if err != nil {
		return err
	}
	root, err := t.page.ScopeOf(op, t.request.Target)
	if err != nil {
		return err
	}
	root.Doc = cmp.Or(root.Doc, control.Doc)
	t.rowsFrame, t.controlFrame = root.Doc.FrameID, control.Doc.FrameID
	if t.controlPlace, err = script.PlaceOfControl(ctx, control.Doc, control.ID); err != nil {
		return err
	}
	if t.rowsFrame != t.controlFrame {
		control.ID = 0
	}
	if t.rowsPlace, err = script.PlaceOfRows(ctx, root.Doc, root.ID, control.ID); err != nil {
		return err
	}
	return t.awaitRows(op, nil)
}

func (t *turning) firstControl(op *session.Op) (dom.Element, error) {
	control, err := t.page.Find(op, t.request.Next)
	if !broker.HasCode(err, broker.Ambiguous) {
		return control, err
	}
	if above, below, ok := t.page.Pair(op.Ctx(), t.request.Next); ok {
		if twins, _ := script.AreTwins(op.Ctx(), above.Doc, above.ID, below.ID); twins {
			return below, nil
		}
	}
	return control, err
}

// advance turns pages until the run ends, the call's time does, or enough says so.
func (t *turning) advance(op *session.Op, enough func() bool) error {
	for first := true; t.ending == "" && !enough() && (first || time.Until(op.Deadline()) > pressTime); first = false {
		switch err := t.turn(op); {
		case err == nil:
		case session.IsTimeout(err):
			return nil
		case errors.Is(err, context.Canceled) || op.Permit() != nil:
			return err
		default:
			// What was collected is not lost to a fault on a later page.
			t.ending = "stopped before the end, by " + strings.TrimSuffix(broker.AsError(t.page.Explain(op.Ctx(), err)).Error(), ".")
		}
	}
	return nil
}

func (t *turning) turn(op *session.Op) error {
	effects := t.page.Subscribe()
	defer effects.Close()
	if !t.pressed {
		ref, err := t.awaitControl(op)
		switch {
		case err != nil || t.ending != "":
			return err
		case t.collected.pages >= cmp.Or(t.request.MaxPages, defaultMaxPages):
			t.ending = "stopped at maxPages, and there are more"
			return nil
		case t.collected.bytes > maxTableBytes:
			t.ending = fmt.Sprintf("stopped at %d MiB, and there are more: call again with another path", maxTableBytes>>20)
			return nil
		}
		if err := t.press(op, ref); err != nil {
			return err
		}
	}
	return t.awaitRows(op, effects)
}

// press counts as done if any input went out, since pressing twice would skip a page.
func (t *turning) press(op *session.Op, ref string) error {
	call := op.Call
	call.Announce = func(context.Context) error { return op.BeforeInput() }
	step := session.NewOp(op.Ctx(), call, time.Now().Add(rowsWait))
	_, err := act.Click(t.page, step, broker.Click{Place: broker.Place{Target: ref}})
	t.pressed = step.Sent()
	if !t.pressed && broker.HasCode(err, broker.StaleRef) {
		// The pager was drawn anew under the aim, and is looked for again.
		return nil
	}
	return err
}

// awaitControl returns the control's ref, or ends the run.
func (t *turning) awaitControl(op *session.Op) (string, error) {
	for giveUp := time.Now().Add(controlWait); ; {
		doc, control, err := t.findControl(op.Ctx())
		switch {
		case err != nil && !passing(err):
			return "", err
		case err == nil && control.Mark != "" && !control.Spent:
			return strings.Trim(doc.Render(control.Mark), "[] "), nil
		case time.Now().After(giveUp) && control.Spent:
			t.ending, t.atEnd = "ended: next is disabled", true
			return "", nil
		case time.Now().After(giveUp):
			t.ending, t.atEnd = "ended: next is gone", true
			return "", nil
		}
		if err := pause(op); err != nil {
			return "", err
		}
	}
}

// findControl goes by the target while that names one element, and otherwise by where the control stood.
func (t *turning) findControl(ctx context.Context) (*dom.Document, script.PageControl, error) {
	if !broker.IsRef(t.request.Next) {
		if found, err := t.page.Locate(ctx, t.request.Next, false); err == nil {
			control, err := script.ControlAt(ctx, found.Doc, t.controlPlace, found.ID, t.collected.pages)
			return found.Doc, control, err
		}
	}
	doc, err := t.page.DocumentOf(ctx, t.controlFrame)
	if err != nil {
		return nil, script.PageControl{}, err
	}
	control, err := script.ControlAt(ctx, doc, t.controlPlace, 0, t.collected.pages)
	return doc, control, err
}

// awaitRows collects the next page once it has stopped changing, or ends the run. The first page has no effects.
func (t *turning) awaitRows(op *session.Op, effects *session.Subscription) error {
	if effects != nil && !t.pressed {
		return nil
	}
	var previous script.PageOfRows
	for giveUp := time.Now().Add(rowsWait); ; {
		var happened session.Effects
		if effects != nil {
			happened = effects.Effects()
		}
		doc, page, err := t.look(op.Ctx())
		if err != nil && !passing(err) {
			return err
		}
		late, fetching := time.Now().After(giveUp), len(happened.Outstanding) > 0
		// A page may read just as the one before did. Its number comes sooner than its rows, so that counts only late.
		isNew := page.Found && (t.collected.isNew(page) || (late || doc != t.lastDocument) && t.collected.isNextByNumber(page))
		atRest := !page.Busy && !showsPlaceholder(page) && sameRows(page.Rows, previous.Rows)
		switch {
		case isNew && (atRest && !fetching || late && !page.Busy && (!showsPlaceholder(page) || !fetching && effects == nil)), late && effects == nil:
			t.collected.add(page, doc == t.lastDocument)
			t.pressed, t.lastDocument = false, doc
			return nil
		case late && !fetching && !page.Busy:
			t.ending = t.whyNoRows(page, happened)
			return nil
		case !isNew && fetching:
			giveUp = time.Now().Add(rowsWait)
		}
		previous = page
		if err := pause(op); err != nil {
			return err
		}
	}
}

func (t *turning) look(ctx context.Context) (*dom.Document, script.PageOfRows, error) {
	doc, err := t.page.DocumentOf(ctx, t.rowsFrame)
	if err != nil {
		return nil, script.PageOfRows{}, err
	}
	page, err := script.RowsAt(ctx, doc, t.rowsPlace, t.controlPlace)
	frame, _ := t.page.Frame(t.rowsFrame)
	page.Busy = page.Busy || frame.Loading && frame.ParsedAt.IsZero()
	return doc, page, err
}

// showsPlaceholder recognises "Loading…" or "No data" in place of a table's rows.
func showsPlaceholder(page script.PageOfRows) bool {
	if len(page.Rows) != 1 || page.Rows[0].Columns != nil {
		return false
	}
	cells := page.Rows[0].Cells
	return len(cells) > 1 && !slices.ContainsFunc(cells[1:], func(cell string) bool { return cell != "" })
}

func (t *turning) whyNoRows(page script.PageOfRows, happened session.Effects) string {
	const early = "stopped before the end, it seems: "
	switch {
	case len(happened.Failures) > 0:
		failed := happened.Failures[0]
		return early + t.page.ShowRequest(failed.Method, failed.URL) + " " + pagetext.Harmless(failed.How)
	case happened.Status >= 400:
		return fmt.Sprintf("%sthe next page is HTTP %d", early, happened.Status)
	case !page.Found:
		return early + "the rows are gone from " + t.page.Browser().ShowURL(t.page.URL())
	case showsPlaceholder(page):
		t.atEnd = true
		return "ended: the next page shows only " + pagetext.Quote(page.Rows[0].Cells[0], 60)
	}
	return nothingNew
}

// passing reports whether a failure comes of the page being replaced just now.
func passing(err error) bool {
	return errors.Is(err, session.ErrDocumentGone) || broker.HasCode(err, broker.StaleRef)
}

func pause(op *session.Op) error {
	if session.OutOfTime(op.Ctx()) {
		return context.DeadlineExceeded
	}
	return session.Sleep(op.Ctx(), dom.Recheck/2)
}
