// Package broker is the pipe between MCP servers and the hosts that browsers start:
// typed requests, error codes, the handshake, discovery, and Listen and Dial for each OS.
package broker

import (
	"context"
	"encoding/json"
)

// Caller is what a host needs to know of the MCP client behind a call.
type Caller struct {
	// Name is shown in the popup.
	Name string `json:"name,omitempty"`
	// CurrentTab is the tab of this browser that the client last used or opened.
	// The MCP server keeps it, so that it outlives a host.
	CurrentTab int `json:"currentTab,omitempty"`
	// ReadOnly makes the host refuse whatever changes a page.
	ReadOnly bool `json:"readOnly,omitempty"`
}

// Call is a request as a host receives it.
type Call struct {
	Caller Caller          `json:"caller"`
	Tool   string          `json:"tool"`
	Args   json.RawMessage `json:"args,omitempty"`

	// AnnounceInput tells the caller that input is about to reach the page, and returns once
	// that notice is written. If the host then dies, the caller knows whether input was sent.
	AnnounceInput func(context.Context) error `json:"-"`
	// TellProgress never blocks.
	TellProgress func(Progress) `json:"-"`
}

// Handler serves the calls of one connection. Calls run concurrently.
type Handler interface {
	// Begin is called in the order in which calls arrive and must not block, so a host can
	// queue them in that order. The function that it returns does the work, on a goroutine of
	// its own. ctx ends when the caller cancels or disconnects. A Result may come with an error.
	Begin(ctx context.Context, call Call) func() (Result, error)
	// Close is called once, after the connection's last call has returned.
	Close()
}

// Result is a host's answer. The host has already made all page text in it harmless.
type Result struct {
	// TabID is the tab that the call worked on. It becomes the client's current tab.
	TabID int `json:"tabId,omitempty"`
	// Summary follows "tab <id>" on the first line.
	Summary string `json:"summary,omitempty"`
	// AsAsked is set when the Summary tells the caller nothing that its call did not say. A batch then leaves it out.
	AsAsked bool `json:"asAsked,omitempty"`
	// Body is the lines below it, or the JSON of evaluate and cdp.
	Body string `json:"body,omitempty"`
	// Cursor continues a Body or an Image that was cut.
	Cursor string `json:"cursor,omitempty"`
	// Image is shown to the model.
	Image *Blob `json:"image,omitempty"`
	// File is the content for the request's path.
	File *Blob `json:"file,omitempty"`
	// Messages are the errors and confirmations that an action brought, which Body also shows.
	Messages []Message `json:"messages,omitempty"`
	// Steps are the steps of a batch that succeeded, in order. An error belongs to the next one.
	Steps []Result `json:"steps,omitempty"`
	// Elements are those that the call named, and Visit is where it ran. A routine is saved from them.
	Elements []Element `json:"elements,omitempty"`
	Visit    *Visit    `json:"visit,omitempty"`
	// Value is what the small target of a reading shows, as plain text.
	Value string `json:"value,omitempty"`
	// Recorded is what a person did during a Handover, as the calls that a client would have made.
	Recorded []PastCall `json:"recorded,omitempty"`
	// Unfinished is set when a Routine has rows that are not done.
	Unfinished bool `json:"unfinished,omitempty"`
	// Owned answers Locate.
	Owned bool `json:"owned,omitempty"`
	// Host answers Status.
	Host *HostStatus `json:"host,omitempty"`
}

// Message is something that tells how an action went. Its Text is the page's, made harmless, without refs.
type Message struct {
	Kind MessageKind `json:"kind"`
	Text string      `json:"text"`
}

// MessageKind is what a Message tells.
type MessageKind string

// The first three are text that the page showed, judged by its role, colour and words.
const (
	MessageError         MessageKind = "error"
	MessageConfirmation  MessageKind = "confirmation"
	MessageNotice        MessageKind = "notice"
	MessageException     MessageKind = "exception"
	MessageFailedRequest MessageKind = "failedRequest"
)

// Blob is binary content, or the rows of a CSV file.
type Blob struct {
	MIMEType string `json:"mimeType"`
	Data     []byte `json:"data"`
	// Rows stand in place of Data in the type text/csv, which the host writes out before it answers.
	Rows [][]string `json:"-"`
	// Note goes below the line that says where the file was saved.
	Note string `json:"note,omitempty"`
	// Replaces is the path to which an earlier call of the same reading saved a shorter version.
	Replaces string `json:"replaces,omitempty"`
}

// Browser describes one connected browser profile.
type Browser struct {
	// ID stays the same for a profile across restarts and changes of label.
	ID string `json:"id"`
	// Label is the user's name for the profile, at first like "yandex-3fa9".
	Label string `json:"label"`
	// Kind is yandex, chrome, chromium, edge, brave, vivaldi or opera.
	Kind             string `json:"kind"`
	Version          string `json:"version"`
	ExtensionID      string `json:"extensionId"`
	ExtensionVersion string `json:"extensionVersion"`
}

// HostStatus is a host's account of itself. It holds no page content.
type HostStatus struct {
	Browser Browser `json:"browser"`
	Version string  `json:"version"`
	PID     int     `json:"pid"`
	// Problem says why the host refuses every tool, such as an extension of another protocol.
	Problem      string `json:"problem,omitempty"`
	Paused       bool   `json:"paused"`
	ReadOnly     bool   `json:"readOnly"`
	Clients      int    `json:"clients"`
	AttachedTabs int    `json:"attachedTabs"`
	Goroutines   int    `json:"goroutines"`
	HeapBytes    uint64 `json:"heapBytes"`
	// NeedsConsent says that the host is paused until the user agrees on the extension's first-run page.
	NeedsConsent bool `json:"needsConsent,omitempty"`
}
