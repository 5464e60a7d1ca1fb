package script

import (
	"context"

	"yandex-browser-mcp/broker"
)

// Note is something that a person did in a document, or that it said to them.
type Note struct {
	// Kind is field, secret, click, again, press, upload, said, answer, gap or point.
	Kind string
	WrittenDown
	// Text is a field's value, a control's words, a key, a message, or the kind of gap.
	Text string
	Tone broker.MessageKind
	// Mark is the decimal mark that the page suggests for a field, if it does.
	Mark string
	// Field numbers, within the document, the field that the note is of. A click is on its Own box, or in its Popup.
	Field, Popup int
	Own, Toggle  bool
	Modifiers    []string
	Files        []string
	// Blank is set for a click on nothing that the page offers. An answer says that the page changed after it.
	Blank bool
	// Element is the one that was pointed at.
	Element int
}

// BeginRecording has the document send Notes, unless it does. With pointing, a click only names its element.
func BeginRecording(ctx context.Context, c Caller, id int64, pointing, isNew bool) error {
	return tell(ctx, c, "recorder.begin", id, pointing, isNew)
}

// EndRecording sends the value of the field that the person is in.
func EndRecording(ctx context.Context, c Caller) error { return tell(ctx, c, "recorder.end") }
