package broker

import (
	"errors"
	"fmt"
	"log/slog"
)

// Code is the first word of an error that an agent sees.
type Code string

// The error codes. Programs match on them, so none is ever renamed.
const (
	BadArgument    Code = "bad_argument"
	NotConnected   Code = "not_connected"
	NoTab          Code = "no_tab"
	RestrictedPage Code = "restricted_page"
	NotFound       Code = "not_found"
	Ambiguous      Code = "ambiguous"
	StaleRef       Code = "stale_ref"
	NotActionable  Code = "not_actionable"
	DialogOpen     Code = "dialog_open"
	Timeout        Code = "timeout"
	Detached       Code = "detached"
	PageError      Code = "page_error"
	Denied         Code = "denied"
	TooLarge       Code = "too_large"
	Busy           Code = "busy"
)

// Error says what happened and what to do next.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Field counts from 1 the field of a fill that could not be set, and NoOption says that its list lacks the value.
	// They are for wording the error in a person's language.
	Field    int  `json:"-"`
	NoOption bool `json:"-"`
}

// Reworded is the same error with another message.
func (e *Error) Reworded(message string) *Error {
	other := *e
	other.Message = message
	return &other
}

func (e *Error) Error() string { return string(e.Code) + ": " + e.Message }

// LogValue keeps the message, which may quote a page, out of the log.
func (e *Error) LogValue() slog.Value { return slog.StringValue(string(e.Code)) }

// Errorf makes an Error.
func Errorf(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// AsError finds the Error in err's chain. Any other failure becomes a PageError.
func AsError(err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return &Error{Code: PageError, Message: err.Error()}
}

// HasCode reports whether err is an Error with that code.
func HasCode(err error, code Code) bool {
	coded, ok := errors.AsType[*Error](err)
	return ok && coded.Code == code
}

// InputNote is the sentence that ends a Timeout or Detached message.
func InputNote(sent bool) string {
	if sent {
		return "Input had already been sent: look at the page before repeating it."
	}
	return "No input was sent."
}
