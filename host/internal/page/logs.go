package page

import (
	"context"
	"slices"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/logs"
	"yandex-browser-mcp/host/internal/paging"
)

const keptSecrets = 50

// Logs implements browser_logs.
func (t *Tab) Logs(op *Op, request broker.Logs) (broker.Result, error) {
	view := logs.View{Allows: t.browser.Rules().Allows, Secrets: t.passwords(op.Ctx)}
	var text string
	if request.RequestID == "" {
		text = t.log.List(request.Kind, request.Query, view)
	} else {
		var err error
		text, err = t.log.Detail(request.RequestID, view, func(sessionID, requestID string) (string, bool, error) {
			session := t.root()
			session.ID = sessionID
			var reply struct {
				Body          string
				Base64Encoded bool
			}
			ctx, cancel := context.WithTimeout(op.Ctx, 2*frameTimeout)
			defer cancel()
			err := session.Call(ctx, "Network.getResponseBody", cdp.Params{"requestId": requestID}, &reply)
			return reply.Body, reply.Base64Encoded, err
		})
		if err != nil {
			return broker.Result{}, err
		}
	}
	result, err := t.paged(op, paging.Source{Text: text})
	result.Summary = "logs"
	if text == "" {
		result.Summary = "no log entries; only what happens while the agent is attached is recorded"
	}
	return result, err
}

// passwords returns what the agent has typed as passwords and what is in password fields now.
func (t *Tab) passwords(ctx context.Context) []string {
	// Logs are wanted most when the page is stuck, so it gets little time to answer.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	perFrame, _ := inEachDocument(ctx, t, func(ctx context.Context, doc *document) (values []string, err error) {
		err = doc.call(ctx, "secrets.passwordValues", &values)
		return values, err
	})
	t.rememberSecrets(slices.Concat(perFrame...)...)
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.secrets)
}

func (t *Tab) rememberSecrets(values ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, value := range values {
		if value != "" && !slices.Contains(t.secrets, value) {
			t.secrets = append(t.secrets, value)
		}
	}
	t.secrets = t.secrets[max(0, len(t.secrets)-keptSecrets):]
}
