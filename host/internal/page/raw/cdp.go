package raw

import (
	"encoding/json"
	"errors"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/cdpguard"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/frames"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
)

// CDP implements browser_cdp.
func CDP(p *dom.Page, op *session.Op, request broker.CDP) (broker.Result, error) {
	if err := cdpguard.Check(request.Method, request.Params, p.URL(), p.Browser().Rules()); err != nil {
		return broker.Result{}, err
	}
	// Commands on the DOM, on pixels and on input see through frames.
	if slices.ContainsFunc(p.Frames(), func(f frames.Frame) bool { return !p.Browser().Rules().Allows(f.URL) }) {
		return broker.Result{}, broker.Errorf(broker.Denied,
			"the page has a frame of a site that the user's rules block, which a raw command could reach. Use the other tools here.")
	}
	if err := op.BeforeInput(); err != nil {
		return broker.Result{}, err
	}
	var params any
	if len(request.Params) > 0 {
		params = request.Params
	}
	ctx, cancel := op.Waiting()
	defer cancel()
	result := json.RawMessage("{}")
	err := p.Root().CallForAgent(ctx, request.Method, params, &result)
	if cdpguard.Disturbs(request.Method) {
		p.Release()
	}
	switch {
	case errors.Is(err, cdp.ErrBadCommand):
		return broker.Result{}, broker.Errorf(broker.BadArgument,
			"the browser does not take this command from an extension: %s. Check the method and its params.", pagetext.Harmless(err.Error()))
	case errors.Is(err, cdp.ErrNotAllowed):
		return broker.Result{}, broker.Errorf(broker.Denied, "the browser does not allow an extension this command. Use another tool.")
	case err != nil:
		return broker.Result{}, err
	}
	return p.Paged(op, paging.Source{Text: pagetext.JSON(result)})
}
