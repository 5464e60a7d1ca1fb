package step

import (
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
)

const (
	namedRows  = 3
	longestRow = 60
)

// onlyNews leaves to a batch's steps what the caller does not know.
func onlyNews(done []Event) []Event {
	news := slices.Clone(done)
	for i, event := range done {
		result := &news[i].Result
		if rows := rowsOf(result.Elements); event.Input && rows != "" {
			result.Summary, result.AsAsked = result.Summary+" (row "+rows+")", false
		}
		if event.Input && !namesItsElements(*result) {
			result.AsAsked = false
		}
		if i == 0 || event.Input {
			continue
		}
		before := done[i-1]
		// Two readings of one page have one title, and a wait finds the message that the step before it gave.
		if !before.Input && result.Body != "" && result.File == nil && result.Summary == before.Result.Summary {
			result.AsAsked = true
		}
		if before.Input && result.AsAsked && slices.Contains(strings.Split(before.Result.Body, "\n"), "+ "+result.Body) {
			result.Body = ""
		}
	}
	return news
}

// namesItsElements reports whether the caller knows what it aimed at. A selector, a point or the focus may be anything.
func namesItsElements(result broker.Result) bool {
	return len(result.Elements) > 0 && !slices.ContainsFunc(result.Elements, func(element broker.Element) bool {
		return !broker.IsRef(element.Given) && !broker.IsDescription(element.Given) && !strings.HasPrefix(element.Given, "text=")
	})
}

func rowsOf(elements []broker.Element) string {
	var rows []string
	for _, element := range elements {
		if row := pagetext.Quote(element.Row, longestRow); element.Row != "" && !slices.Contains(rows, row) {
			rows = append(rows, row)
		}
	}
	if len(rows) > namedRows {
		rows = append(rows[:namedRows], "…")
	}
	return strings.Join(rows, ", ")
}

// readSinceInput is the lines of the readings that end a batch, which show the page as it now is.
func readSinceInput(done []Event) (lines []string) {
	for _, event := range slices.Backward(done) {
		if event.Input {
			break
		}
		lines = append(lines, strings.Split(event.Result.Body, "\n")...)
	}
	return lines
}
