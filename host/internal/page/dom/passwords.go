package dom

import (
	"context"
	"slices"
	"time"

	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/secrets"
)

// Passwords returns what the agent has typed as passwords and what is in password fields now.
func (p *Page) Passwords(ctx context.Context) secrets.Known {
	// Logs are wanted most when the page is stuck, so it gets little time to answer.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	perFrame, _ := InEachDocument(ctx, p, func(ctx context.Context, doc *Document) ([]string, error) {
		return script.PasswordValues(ctx, doc)
	})
	p.RememberSecrets(slices.Concat(perFrame...)...)
	return p.Browser().Secrets()
}
