package act

import (
	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
)

// Dialog implements browser_dialog. The tab's queue does not order it, so that it gets through to a tab that is stuck.
func Dialog(p *dom.Page, op *session.Op, request broker.Dialog) (broker.Result, error) {
	open := p.Dialog()
	if open == nil {
		return broker.Result{}, broker.Errorf(broker.NotFound, "no dialog is open in this tab. A dialog drawn by the page is clicked like anything else.")
	}
	if open.Kind == session.PrintPreview {
		return broker.Result{}, open.Blocks()
	}
	if open.Blocked {
		return broker.Result{}, broker.Errorf(broker.Denied, "the dialog is from a site that the user's rules block. Ask the user to answer it.")
	}
	return Run(p, op, func(a *Action) error {
		a.Summary = "dismissed " + open.String()
		params := cdp.Params{"accept": request.Accept}
		if request.Accept {
			a.Summary = "accepted " + open.String()
			params["promptText"] = open.DefaultText
			if request.Text != nil {
				params["promptText"] = *request.Text
			}
		}
		if err := a.listen(); err != nil {
			return err
		}
		if a.quiet = a.turn.CutShort == 0; !a.quiet {
			a.turn.ID = a.turn.CutShort
		}
		if open.Kind == "beforeunload" && request.Accept {
			a.subscription.ExpectNavigation()
		}
		a.interceptChoosers()
		return p.Answer(op.Ctx(), open, params)
	})
}
