package office

import (
	"context"
	"errors"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/host/internal/step/template"
)

// recording is the person showing a job in a tab.
type recording struct {
	tabID   int
	message string
	// over is set, with the problem, if it ended with no steps.
	over    bool
	problem string
}

type recordingView struct {
	TabID   int    `json:"tabId"`
	Over    bool   `json:"over"`
	Problem string `json:"problem"`
}

func (o *Office) viewOfRecording() (under *recordingView, made *draftView) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if r := o.recording; r != nil {
		under = &recordingView{r.tabID, r.over, r.problem}
	}
	if o.draft != nil {
		made = o.draft.view(o.Words)
	}
	return under, made
}

// record is the same request that an agent makes with browser_handover, for as long as the person takes.
func (o *Office) record(ctx context.Context, r request) error {
	under := &recording{tabID: r.TabID, message: o.Words.Text("Do the job once for one row of your table, up to the site's confirmation. For a document with lines, enter one that has two.")}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.recording != nil && !o.recording.over {
		return refuse(o.Words.Text("A recording is under way already."))
	}
	o.recording = under
	asked := broker.Handover{Common: broker.Common{TabID: r.TabID}, Message: under.message, Record: true}
	o.working.Go(func() {
		defer o.Changed()
		for {
			event := o.Routines.Executor.Begin(ctx, o.origin(), asked.Tool(), template.Encode(asked, ""))()
			if !broker.HasCode(event.Err(), broker.Timeout) || ctx.Err() != nil {
				o.recorded(under, event.Result.Recorded, event.Err())
				return
			}
		}
	})
	return nil
}

func (o *Office) recorded(under *recording, made []broker.PastCall, err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	w := o.Words
	switch under.over = true; {
	case errors.Is(err, step.ErrDeclined):
		o.recording = nil
	case errors.Is(err, step.ErrPaused):
		under.problem = w.Text("The extension is paused. Press Resume in its popup, and record again.")
	case broker.HasCode(err, broker.NoTab):
		under.problem = w.Text("The tab was closed before you pressed Done.")
	case err != nil:
		under.problem = w.Sprintf("This tab cannot be recorded: %s", messageOf(err))
	case len(made) == 0:
		under.problem = w.Text("Nothing was done in the tab.")
	default:
		o.recording, o.draft = nil, newDraft(made)
	}
	if o.recording != nil || o.draft != nil {
		o.Routines.Executor.Browser().Fire("page.show")
	}
}

// endRecording is the page's own Done, with On, or else its Cancel.
func (o *Office) endRecording(_ context.Context, r request) error {
	o.mu.Lock()
	under := o.recording
	if under != nil && under.over {
		o.recording = nil
	}
	o.mu.Unlock()
	if under != nil {
		o.Routines.Executor.HandoverEnded(under.tabID, under.message, r.On)
		o.Routines.Executor.Browser().Fire("handover.hide", under.tabID)
	}
	return nil
}
