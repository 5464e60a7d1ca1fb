package broker

import (
	"encoding/json"
	"regexp"
	"time"
)

// Limits that both ends of the pipe apply.
const (
	MaxRequestBytes = 16 << 20
	MaxUploadBytes  = 100 << 20
	MaxTimeout      = 50 * time.Second
	DefaultMaxChars = 20_000
	MaxMaxChars     = 100_000
	MaxBatchSteps   = 50
)

// Request is the typed arguments of one call. JSON names are the tools' parameter names.
type Request interface {
	// Tool is the name under which the request travels.
	Tool() string
}

// Common holds what every tool accepts. Zero means absent.
type Common struct {
	TabID     int `json:"tabId,omitempty"`
	TimeoutMs int `json:"timeoutMs,omitempty"`
}

// Paging selects a part of a long text. With a Cursor, the other arguments are not needed.
type Paging struct {
	MaxChars int    `json:"maxChars,omitempty"`
	Cursor   string `json:"cursor,omitempty"`
}

// Output asks for Result.File instead of a body. The MCP server checks the path and writes the file.
type Output struct {
	Path      string `json:"path,omitempty"`
	Overwrite bool   `json:"overwrite,omitempty"`
}

// Place is an element or a point of the viewport screenshot.
type Place struct {
	Target string   `json:"target,omitempty"`
	X      *float64 `json:"x,omitempty"`
	Y      *float64 `json:"y,omitempty"`
}

var refPattern = regexp.MustCompile(`^e[0-9][0-9a-zA-Z]*$`)

// IsRef reports whether a target has the form of a ref.
func IsRef(target string) bool { return refPattern.MatchString(target) }

// Tabs lists one browser's tabs, whole: the MCP server joins the lists and pages them with Keep.
type Tabs struct {
	Common
	Paging
	Query string `json:"query,omitempty"`
}

// Open opens a page in a new tab.
type Open struct {
	Common
	URL    string `json:"url"`
	Active bool   `json:"active,omitempty"`
}

// Activate brings a tab to the front.
type Activate struct{ Common }

// Close closes a tab.
type Close struct{ Common }

// Navigate loads URL or moves through History: back, forward or reload.
type Navigate struct {
	Common
	URL     string `json:"url,omitempty"`
	History string `json:"history,omitempty"`
}

// Snapshot reads a page's text and controls.
type Snapshot struct {
	Common
	Paging
	Target    string `json:"target,omitempty"`
	Mode      string `json:"mode,omitempty"`
	Selectors bool   `json:"selectors,omitempty"`
}

// Find searches the whole snapshot.
type Find struct {
	Common
	Paging
	Query string `json:"query,omitempty"`
	Regex bool   `json:"regex,omitempty"`
}

// Read returns content without controls.
type Read struct {
	Common
	Paging
	Output
	Target string `json:"target,omitempty"`
	Format string `json:"format,omitempty"`
	Scroll bool   `json:"scroll,omitempty"`
}

// Screenshot captures an image or a PDF.
type Screenshot struct {
	Common
	Output
	Target   string `json:"target,omitempty"`
	FullPage bool   `json:"fullPage,omitempty"`
	Annotate bool   `json:"annotate,omitempty"`
	Format   string `json:"format,omitempty"`
	Cursor   string `json:"cursor,omitempty"`
}

// Logs returns console messages and requests.
type Logs struct {
	Common
	Paging
	Kind      string `json:"kind,omitempty"`
	Query     string `json:"query,omitempty"`
	RequestID string `json:"requestId,omitempty"`
}

// Wait returns when one condition holds.
type Wait struct {
	Common
	Paging
	Text     string `json:"text,omitempty"`
	Gone     string `json:"gone,omitempty"`
	URL      string `json:"url,omitempty"`
	Change   bool   `json:"change,omitempty"`
	Download bool   `json:"download,omitempty"`
	Target   string `json:"target,omitempty"`
}

// Click presses and releases a mouse button.
type Click struct {
	Common
	Place
	Button     string   `json:"button,omitempty"`
	ClickCount int      `json:"clickCount,omitempty"`
	Modifiers  []string `json:"modifiers,omitempty"`
}

// Type enters text.
type Type struct {
	Common
	Text    string `json:"text"`
	Target  string `json:"target,omitempty"`
	Replace bool   `json:"replace,omitempty"`
	At      string `json:"at,omitempty"`
	Submit  bool   `json:"submit,omitempty"`
	Paste   bool   `json:"paste,omitempty"`
}

// Press presses a key or a shortcut.
type Press struct {
	Common
	Key    string `json:"key"`
	Target string `json:"target,omitempty"`
	Repeat int    `json:"repeat,omitempty"`
}

// Scroll scrolls the page or an area of it.
type Scroll struct {
	Common
	Place
	DeltaX float64 `json:"deltaX,omitempty"`
	DeltaY float64 `json:"deltaY,omitempty"`
}

// Fill sets the fields of a form.
type Fill struct {
	Common
	Fields []Field `json:"fields"`
}

// Field is one field of a Fill.
type Field struct {
	Target string `json:"target"`
	Value  string `json:"value"`
}

// Hover moves the mouse.
type Hover struct {
	Common
	Place
}

// Drag drags from a place to To or to ToX, ToY.
type Drag struct {
	Common
	Place
	To  string   `json:"to,omitempty"`
	ToX *float64 `json:"toX,omitempty"`
	ToY *float64 `json:"toY,omitempty"`
}

// Upload gives files to the page. Paths are absolute, and the MCP server has checked them.
type Upload struct {
	Common
	Target string   `json:"target"`
	Paths  []string `json:"paths"`
}

// Dialog answers the open dialog.
type Dialog struct {
	Common
	Accept bool    `json:"accept"`
	Text   *string `json:"text,omitempty"`
}

// Batch runs steps on one tab with no other client's call between them.
type Batch struct {
	Common
	Steps []Step `json:"steps"`
}

// Step is one call of a Batch. Args is the JSON of that tool's Request.
type Step struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args,omitempty"`
}

// Handover asks the person to do a step.
type Handover struct {
	Common
	Message string `json:"message"`
}

// Evaluate runs JavaScript in the page's own world.
type Evaluate struct {
	Common
	Paging
	Expression string `json:"expression,omitempty"`
	Target     string `json:"target,omitempty"`
}

// CDP sends one DevTools protocol command.
type CDP struct {
	Common
	Paging
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
}

// Status asks a host about itself. It is not an MCP tool.
type Status struct{}

// Locate asks whether a tab, ref or cursor belongs to this host. It is not an MCP tool.
type Locate struct {
	TabID  int    `json:"tabId,omitempty"`
	Ref    string `json:"ref,omitempty"`
	Cursor string `json:"cursor,omitempty"`
}

// Keep stores a long text in a host and returns its first part. A Tabs request with the
// cursor continues it, from any connection. It is not an MCP tool.
type Keep struct {
	Text     string `json:"text"`
	MaxChars int    `json:"maxChars,omitempty"`
}

// Probe opens a blank tab, runs one debugger command in it and closes it. It is not an MCP tool.
type Probe struct{}
