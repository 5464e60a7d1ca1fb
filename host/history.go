package host

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/secrets"
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/host/internal/step"
	"yandex-browser-mcp/internal/history"
	"yandex-browser-mcp/internal/sentence"
)

// longestValue is how many characters of a value the history keeps.
const longestValue = 500

// Did implements step.User.
func (h *host) Did(done step.Deed) {
	deeds := sentence.DeedsOf(done.Request)
	descriptor, _ := broker.Describe(done.Request.Tool())
	changed := done.Input && descriptor.Effect == broker.Alters
	switch {
	case done.Private:
		return
	case !changed && done.Origin.Routine == "" && done.Failure == nil:
		h.activity.note(h.words.Done(sentence.Deed{Tool: done.Request.Tool()}), done.Site)
		return
	// A run closes only the tabs that it has opened.
	case !changed, done.Origin.Routine != "" && done.Request.Tool() == broker.Close{}.Tool():
		return
	}
	var entries []history.Entry
	for _, deed := range deeds {
		at := slices.IndexFunc(done.Result.Elements, func(e broker.Element) bool { return e.Given == deed.Target })
		// A fill that stopped has not come to its later fields.
		if at < 0 && done.Failure != nil && len(entries) > 0 {
			break
		}
		entries = append(entries, history.Entry{
			At: time.Now(), Agent: done.Origin.Caller.Name, Routine: done.Origin.Routine, Site: done.Site, Deed: h.asShown(deed, done.Result.Elements, at),
		})
	}
	if len(entries) == 0 {
		return
	}
	var said []string
	for _, message := range done.Result.Messages {
		if message.Kind != broker.MessageException && message.Kind != broker.MessageFailedRequest {
			said = append(said, message.Text)
		}
	}
	last := &entries[len(entries)-1]
	last.Said, last.Failed = h.masked(strings.Join(said, "; ")), done.Failure != nil
	for _, entry := range entries {
		h.activity.note(entry.What(h.words), entry.Site)
	}
	h.browser.Dropped("an entry of the history", h.history.Add(entries...))
}

// asShown names a deed's element in words, and hides its value unless the field is known to be no secret one.
func (h *host) asShown(deed sentence.Deed, elements []broker.Element, at int) sentence.Deed {
	element := broker.Element{Secret: true}
	if at >= 0 {
		element = elements[at]
	}
	deed.Target = h.masked(cmp.Or(element.Written, deed.Target))
	// A password may be typed one key at a time.
	isCharacter := deed.Tool == broker.Press{}.Tool() && len([]rune(strings.TrimPrefix(deed.Value, "Shift+"))) == 1
	if deed.Enters() && element.Secret || isCharacter {
		deed.Value = sites.Mask
	} else if deed.Value = h.masked(deed.Value); deed.Enters() {
		deed.Was = h.masked(element.Was)
	}
	return deed
}

func (h *host) masked(text string) string {
	runes := []rune(secrets.WithoutCards(h.browser.Secrets().InData(text)))
	if len(runes) > longestValue {
		return string(runes[:longestValue]) + "…"
	}
	return string(runes)
}

func (h *host) forgetOldHistory(ctx context.Context) {
	for hourly := time.Tick(time.Hour); ; {
		h.browser.Dropped("the deleting of old history", h.history.Forget(time.Now().Add(-history.Kept)))
		select {
		case <-hourly:
		case <-ctx.Done():
			return
		}
	}
}
