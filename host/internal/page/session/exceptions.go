package session

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

const (
	// exceptionMemory is how long an exception that the page threw by itself is expected again.
	exceptionMemory = 3 * time.Second
	keptExceptions  = 20
)

// Exception is one that the page did not catch. Its Text is the page's own.
type Exception struct {
	Text string
	// Site is the frame's address, and Source the script's.
	Site, Source string
}

// exceptionHistory tells the exceptions that an action caused from those that the page keeps throwing by itself.
type exceptionHistory struct{ habits map[string]habit }

func (h *exceptionHistory) thrown(e *cdp.ConsoleEntry, site string, listeners []*Subscription) {
	details := e.ExceptionDetails
	if details.Text == "" || strings.HasPrefix(details.URL, "chrome-extension:") {
		return
	}
	text := details.Exception.Description
	if text == "" && details.Exception.Value != nil {
		text = fmt.Sprint(details.Exception.Value)
	}
	text, _, _ = strings.Cut(cmp.Or(text, details.Text), "\n    at ")
	known := h.habits[text]
	if time.Since(known.last) > exceptionMemory {
		known.count = 0
	}
	if len(listeners) == 0 || known.count >= 2 {
		if h.habits == nil || len(h.habits) > keptExceptions {
			h.habits = map[string]habit{}
		}
		h.habits[text] = habit{known.count + 1, time.Now()}
		return
	}
	for _, s := range listeners {
		if !s.seen.Committed && len(s.seen.Exceptions) < keptExceptions {
			s.seen.Exceptions = append(s.seen.Exceptions, Exception{text, site, details.URL})
		}
	}
}
