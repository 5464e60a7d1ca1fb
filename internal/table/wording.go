package table

import (
	"fmt"
	"strconv"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/i18n"
)

// wording is in English, unless a person is to read it.
type wording struct{ i18n.Language }

// In has the notes and refusals worded in that language.
func In(language i18n.Language) Option { return func(r *reading) { r.Language = language } }

func (w wording) refuse(format string, args ...any) error {
	return &broker.Error{Code: broker.BadArgument, Message: w.Sprintf(format, args...)}
}

func (w wording) doubt(format string, args ...any) error {
	return &broker.Error{Code: broker.Ambiguous, Message: w.Sprintf(format, args...)}
}

// unreadable words the failure of a file's parser, which knows only English.
func (w wording) unreadable(err error) error {
	cause := broker.AsError(err)
	if !w.IsRussian() {
		return err
	}
	if known := w.Text(cause.Message); known != cause.Message {
		return &broker.Error{Code: cause.Code, Message: known}
	}
	return &broker.Error{Code: cause.Code, Message: w.Sprintf("the file cannot be read. Open it in a spreadsheet, and save it as XLSX. (%s)", cause.Message)}
}

func quoteAll(names []string) string {
	quoted := make([]string, 0, len(names))
	for _, name := range names[:min(len(names), 30)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	return strings.Join(quoted, ", ")
}

func inBrackets(notes []string) string {
	if len(notes) == 0 {
		return ""
	}
	return " (" + strings.Join(notes, "; ") + ")"
}

func (w wording) rowList(numbers []int, limit int) string { return RowList(w.Language, numbers, limit) }

// RowList writes "rows 2, 5-9", with that many ranges at most.
func RowList(w i18n.Language, numbers []int, limit int) string {
	var ranges []string
	for i := 0; i < len(numbers); i++ {
		if len(ranges) == limit {
			ranges = append(ranges, w.Sprintf("and %d more", len(numbers)-i))
			break
		}
		first := i
		for i+1 < len(numbers) && numbers[i+1] == numbers[i]+1 {
			i++
		}
		text := strconv.Itoa(numbers[first])
		if i > first {
			text += "-" + strconv.Itoa(numbers[i])
		}
		ranges = append(ranges, text)
	}
	if len(numbers) == 1 {
		return w.Sprintf("row %s", ranges[0])
	}
	return w.Sprintf("rows %s", strings.Join(ranges, ", "))
}
