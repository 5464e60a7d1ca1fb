package session

import (
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
)

// Note is something that a person may have done in a tab. It has one of Script, Answer and Loaded.
type Note struct {
	// Script is what the page script of that frame has told.
	Script, FrameID string
	// World tells the frame's documents apart.
	World int
	// Answer closed a dialog. Loaded is set for a page that was asked for in the browser, and not by the page before it.
	Answer *broker.Dialog
	Loaded bool

	At  time.Time
	URL string
	// Exchanges and Opened count what the Tap had seen by then.
	Exchanges, Opened int
}

func (tap *Tap) addNote(a *attachment, note Note) {
	if len(tap.seen.Notes) == keptExchanges {
		tap.seen.Overflowed = true
		return
	}
	note.At, note.URL = time.Now(), a.frames.Main().URL
	note.Exchanges, note.Opened = len(tap.seen.Exchanges), len(tap.seen.Opened)
	tap.seen.Notes = append(tap.seen.Notes, note)
}

func (tap *Tap) noteLoad(a *attachment) {
	if !tap.pageAsked {
		tap.addNote(a, Note{Loaded: true})
	}
	tap.documents, tap.pageAsked = tap.documents+1, false
}

func (tap *Tap) noteAnswer(a *attachment, closed *cdp.DialogClosed) {
	answer := &broker.Dialog{Accept: closed.Result}
	if a.dialog != nil && a.dialog.Kind == "prompt" && closed.Result {
		answer.Text = &closed.UserInput
	}
	tap.addNote(a, Note{Answer: answer})
}
