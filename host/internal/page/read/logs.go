package read

import (
	"context"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/logs"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/paging"
)

// Logs implements browser_logs.
func Logs(p *dom.Page, op *session.Op, request broker.Logs) (broker.Result, error) {
	view := logs.View{Allows: p.Browser().Rules().Allows, Secrets: p.Passwords(op.Ctx())}
	var text string
	if request.RequestID == "" {
		text = p.Log().List(logs.Filter{Kind: request.Kind, Query: request.Query, Failed: request.Failed}, view)
	} else {
		var err error
		text, err = p.Log().Detail(request.RequestID, view, func(sessionID, requestID string) (string, bool, error) {
			var reply struct {
				Body          string
				Base64Encoded bool
			}
			ctx, cancel := context.WithTimeout(op.Ctx(), 2*dom.FrameTimeout)
			defer cancel()
			err := p.Session(sessionID).Call(ctx, "Network.getResponseBody", cdp.Params{"requestId": requestID}, &reply)
			return reply.Body, reply.Base64Encoded, err
		})
		if err != nil {
			return broker.Result{}, err
		}
	}
	result, err := p.Paged(op, paging.Source{Text: text})
	result.Summary = "logs"
	if text == "" {
		result.Summary = "no log entries; only what happens while the agent is attached is recorded"
	}
	return result, err
}
