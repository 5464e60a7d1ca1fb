package row

import (
	"context"
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// LongestValue is the most bytes of a reading that may be one value.
const LongestValue = 2000

// ShownIn is what a target shows now.
func ShownIn(ctx context.Context, p *dom.Page, target string) (script.Shown, error) {
	found, err := p.Locate(ctx, target, false)
	if err != nil {
		return script.Shown{}, err
	}
	return script.ShownIn(ctx, found.Doc, found.ID)
}

// TextOf is what a target shows, as a result may give it. It is empty if that cannot be told.
func TextOf(ctx context.Context, p *dom.Page, target string) string {
	shown, _ := ShownIn(ctx, p, target)
	if shown.Secret {
		return sites.Mask
	}
	return pagetext.Harmless(shown.Text)
}

// IsVisible is also true of a target that fits several elements.
func IsVisible(ctx context.Context, p *dom.Page, target string) (bool, error) {
	found, err := p.Locate(ctx, target, false)
	switch {
	case broker.HasCode(err, broker.Ambiguous):
		return true, nil
	case broker.HasCode(err, broker.NotFound):
		return false, nil
	case err != nil:
		return false, err
	}
	state, err := script.DescribeElement(ctx, found.Doc, found.ID)
	return state.Visible, err
}

// AsksPassword reports whether the page shows a form for signing in. A page that does not answer shows none.
func AsksPassword(ctx context.Context, p *dom.Page) bool {
	asks, _ := dom.InEachDocument(ctx, p, func(ctx context.Context, doc *dom.Document) (bool, error) {
		asks, err := script.AsksPassword(ctx, doc)
		return asks && doc.IsShown(ctx), err
	})
	return slices.Contains(asks, true)
}

// LoadedAt is when the page began to load, in milliseconds.
func LoadedAt(ctx context.Context, p *dom.Page) (int64, error) {
	main, err := p.MainDocument(ctx)
	if err != nil {
		return 0, err
	}
	return script.LoadedAt(ctx, main)
}

// LineWith is the first line of the page that has a text.
func LineWith(ctx context.Context, p *dom.Page, wait broker.Wait) string {
	lines, _, _ := (&Check{page: p, wait: wait}).linesAnew(ctx)
	if len(lines) == 0 {
		return ""
	}
	return lines[0]
}
