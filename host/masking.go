package host

import (
	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/secrets"
)

// maskResult is the last step of every result: a page may repeat a secret anywhere. Addresses, titles
// and logs are masked earlier too, more keenly and before they are cut.
func maskResult(known secrets.Known, request broker.Request, result broker.Result) broker.Result {
	switch request := request.(type) {
	case broker.Evaluate, broker.CDP:
		// Programs parse these, and they are documented to see what the page sees.
		return result
	case broker.Batch:
		for i := range min(len(result.Steps), len(request.Steps)) {
			step, _ := broker.Describe(request.Steps[i].Tool)
			result.Steps[i] = maskResult(known, step.Request, result.Steps[i])
		}
	}
	result.Summary, result.Body = known.InText(result.Summary), known.InText(result.Body)
	return result
}

func maskError(known secrets.Known, err error) error {
	if err == nil {
		return nil
	}
	coded := broker.AsError(err)
	return &broker.Error{Code: coded.Code, Message: known.InText(coded.Message)}
}
