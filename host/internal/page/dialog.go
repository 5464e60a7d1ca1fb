package page

import (
	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/pagetext"
)

// dialog is an alert, confirm, prompt or "leave page?" that is open.
type dialog struct {
	kind, message, defaultText string
	session                    cdp.Session
	// blocked is set for a dialog from a frame that the site rules exclude.
	blocked bool
}

func (d *dialog) String() string {
	switch {
	case d.blocked:
		return d.kind + " from a site that the user's rules block"
	case d.kind == "beforeunload":
		return `beforeunload "Leave this page? Changes may not be saved."`
	case d.defaultText != "":
		return d.kind + " " + pagetext.Quote(d.message, 500) + " = " + pagetext.Quote(d.defaultText, 200)
	}
	return d.kind + " " + pagetext.Quote(d.message, 500)
}

func (d *dialog) blocks() error {
	return broker.Errorf(broker.DialogOpen, "%s is open and blocks the page. Answer it with browser_dialog.", d)
}

// Dialog implements browser_dialog. The tab's queue does not order it, but no other action can be running under a dialog.
func (t *Tab) Dialog(op *Op, request broker.Dialog) (broker.Result, error) {
	var open *dialog
	t.inspect(func(a *attachment) { open = a.dialog })
	if open == nil {
		return broker.Result{}, broker.Errorf(broker.NotFound, "no dialog is open in this tab. A dialog drawn by the page is clicked like anything else.")
	}
	if open.blocked {
		return broker.Result{}, broker.Errorf(broker.Denied, "the dialog is from a site that the user's rules block. Ask the user to answer it.")
	}
	// The action that the dialog cut short may still be writing its report.
	if err := t.until(op.Ctx, func(*attachment) bool { return t.effects == nil }); err != nil {
		return broker.Result{}, err
	}
	return t.act(op, func(a *action) error {
		a.summary = "dismissed " + open.String()
		params := cdp.Params{"accept": request.Accept}
		if request.Accept {
			a.summary = "accepted " + open.String()
			params["promptText"] = open.defaultText
			if request.Text != nil {
				params["promptText"] = *request.Text
			}
		}
		if err := a.listen(); err != nil {
			return err
		}
		t.inspect(func(attached *attachment) {
			if a.quiet = t.cutShort == 0; !a.quiet {
				a.id = t.cutShort
			}
			if open.kind == "beforeunload" && request.Accept {
				attached.main().requestedAt = a.effects.began
				a.effects.loads[attached.mainID] = true
			}
		})
		a.interceptChoosers()
		if err := open.session.Call(op.Ctx, "Page.handleJavaScriptDialog", params, nil); err != nil {
			return err
		}
		return t.until(op.Ctx, func(attached *attachment) bool { return attached.dialog != open })
	})
}
