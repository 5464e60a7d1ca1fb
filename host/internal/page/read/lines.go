package read

import "strings"

// lineWriter joins the lines of a text that is produced in steps.
type lineWriter struct {
	text    strings.Builder
	started bool
}

func (w *lineWriter) add(lines string) {
	if lines == "" {
		return
	}
	if w.started {
		w.text.WriteByte('\n')
	}
	w.started = true
	w.text.WriteString(lines)
}

// take returns what was added since the last take.
func (w *lineWriter) take() string {
	text := w.text.String()
	w.text.Reset()
	return text
}
