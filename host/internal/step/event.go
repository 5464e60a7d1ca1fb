package step

import (
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/secrets"
)

// Event is what came of one step. No secret is left in it.
type Event struct {
	// Request is what was asked for. It is nil if that could not be read.
	Request broker.Request
	// Result is what was aimed at, seen and read. A failure keeps none of its words of success.
	Result  broker.Result
	Failure *broker.Error
	// Input is set if something that may change the page went to it.
	Input bool
}

// Err is the Failure as an error.
func (e Event) Err() error {
	if e.Failure == nil {
		return nil
	}
	return e.Failure
}

// masked hides the secrets that a page may repeat anywhere. Addresses, titles and logs are masked earlier too, more
// keenly and before they are cut.
func (e Event) masked(known secrets.Known) Event {
	if e.Failure != nil {
		e.Failure = e.Failure.Reworded(known.InText(e.Failure.Message))
	}
	// Programs parse these answers, and they are documented to see what the page sees.
	if descriptor, _ := broker.Describe(e.Request.Tool()); descriptor.Raw {
		return e
	}
	e.Result.Summary, e.Result.Body = known.InText(e.Result.Summary), known.InText(e.Result.Body)
	e.Result.Value = known.InText(e.Result.Value)
	e.Result.Messages = slices.Clone(e.Result.Messages)
	for i, message := range e.Result.Messages {
		e.Result.Messages[i].Text = known.InText(message.Text)
	}
	return e
}
