package broker

import (
	"encoding/json"
	"time"

	"yandex-browser-mcp/internal/lazy"
)

// Limits that both ends of the pipe apply.
const (
	MaxRequestBytes = 16 << 20
	MaxUploadBytes  = 100 << 20
	MaxUploadFiles  = 1000
	MaxTimeout      = 50 * time.Second
	DefaultMaxChars = 20_000
	MaxMaxChars     = 100_000
	MaxBatchSteps   = 50
)

// descriptors has a line for each request.
var descriptors = []Descriptor{
	{Request: Tabs{}, Effect: Reads, Tabless: true},
	{Request: Open{}, Effect: Moves, Tabless: true},
	{Request: Activate{}, Effect: Moves, JumpsQueue: true},
	{Request: Close{}, Effect: Alters, JumpsQueue: true},
	{Request: Navigate{}, Effect: Moves},

	{Request: Snapshot{}, Effect: Reads},
	{Request: Find{}, Effect: Reads},
	{Request: Read{}, Effect: Reads},
	{Request: Screenshot{}, Effect: Reads},
	{Request: Logs{}, Effect: Reads},
	{Request: Wait{}, Effect: Reads, YieldsQueue: true},

	{Request: Click{}, Effect: Alters},
	{Request: Type{}, Effect: Alters},
	{Request: Press{}, Effect: Alters},
	{Request: Scroll{}, Effect: Scrolls},
	{Request: Fill{}, Effect: Alters},
	{Request: Hover{}, Effect: Alters},
	{Request: Drag{}, Effect: Alters},
	{Request: Upload{}, Effect: Alters},
	{Request: Dialog{}, Effect: Alters, JumpsQueue: true},
	{Request: Batch{}, Effect: Alters, Long: true},
	{Request: Handover{}, Effect: Moves, YieldsQueue: true, Long: true},
	{Request: Evaluate{}, Effect: Alters, Raw: true},
	{Request: CDP{}, Effect: Alters, Raw: true},
	{Request: Routine{}, Effect: Alters},

	{Request: Status{}, Effect: Reads, Tabless: true},
	{Request: Locate{}, Effect: Reads, Tabless: true},
	{Request: Keep{}, Effect: Reads, Tabless: true},
	{Request: Probe{}, Effect: Reads, Tabless: true},
	{Request: DescribeTargets{}, Effect: Reads},
}

// Request is the typed arguments of one call. JSON names are the tools' parameter names.
//
// A field's `broker` tag lists what the argument means to routing and to read-only mode: "element" if
// it names an element, and "changes" if giving it makes a reading tool change the page.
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
	Target string   `json:"target,omitempty" broker:"element"`
	X      *float64 `json:"x,omitempty"`
	Y      *float64 `json:"y,omitempty"`
}

var refPattern = lazy.Regexp(`^e[0-9][0-9a-zA-Z]*$`)

// IsRef reports whether a target has the form of a ref.
func IsRef(target string) bool { return refPattern().MatchString(target) }

// Tabs lists one browser's tabs, whole: the MCP server joins the lists and pages them with Keep.
type Tabs struct {
	Common
	Paging
	Query string `json:"query,omitempty"`
}

// Tool implements Request.
func (Tabs) Tool() string { return "browser_tabs" }

// Open opens a page in a new tab.
type Open struct {
	Common
	URL    string `json:"url"`
	Active bool   `json:"active,omitempty"`
}

// Tool implements Request.
func (Open) Tool() string { return "browser_open" }

// Activate brings a tab to the front.
type Activate struct{ Common }

// Tool implements Request.
func (Activate) Tool() string { return "browser_activate" }

// Close closes a tab.
type Close struct{ Common }

// Tool implements Request.
func (Close) Tool() string { return "browser_close" }

// Navigate loads URL or moves through History: back, forward or reload.
type Navigate struct {
	Common
	URL     string `json:"url,omitempty"`
	History string `json:"history,omitempty"`
}

// Tool implements Request.
func (Navigate) Tool() string { return "browser_navigate" }

// Snapshot reads a page's text and controls.
type Snapshot struct {
	Common
	Paging
	Target    string `json:"target,omitempty" broker:"element"`
	Mode      string `json:"mode,omitempty"`
	Selectors bool   `json:"selectors,omitempty"`
}

// Tool implements Request.
func (Snapshot) Tool() string { return "browser_snapshot" }

// Find searches the whole snapshot.
type Find struct {
	Common
	Paging
	Query string `json:"query,omitempty"`
	Regex bool   `json:"regex,omitempty"`
}

// Tool implements Request.
func (Find) Tool() string { return "browser_find" }

// Read returns content without controls.
type Read struct {
	Common
	Paging
	Output
	Target string `json:"target,omitempty" broker:"element"`
	Format string `json:"format,omitempty"`
	Scroll bool   `json:"scroll,omitempty"`
	// URL is fetched with the tab's login. Even a GET can change something on a site.
	URL string `json:"url,omitempty" broker:"changes"`
	// File is an absolute path that the MCP server has checked.
	File  string `json:"file,omitempty"`
	Pages string `json:"pages,omitempty"`
	// Next is the control that turns a table's pages.
	Next     string `json:"next,omitempty" broker:"element,changes"`
	MaxPages int    `json:"maxPages,omitempty"`
	// Compare is a table file to set this table against, by the column Key. The MCP server has checked its path.
	Compare string `json:"compare,omitempty"`
	Key     string `json:"key,omitempty"`
}

// Tool implements Request.
func (Read) Tool() string { return "browser_read" }

// Screenshot captures an image or a PDF.
type Screenshot struct {
	Common
	Output
	Target   string `json:"target,omitempty" broker:"element"`
	FullPage bool   `json:"fullPage,omitempty"`
	Annotate bool   `json:"annotate,omitempty"`
	Page     int    `json:"page,omitempty"`
	Format   string `json:"format,omitempty"`
	Cursor   string `json:"cursor,omitempty"`
}

// Tool implements Request.
func (Screenshot) Tool() string { return "browser_screenshot" }

// Logs returns console messages and requests.
type Logs struct {
	Common
	Paging
	Kind      string `json:"kind,omitempty"`
	Query     string `json:"query,omitempty"`
	RequestID string `json:"requestId,omitempty"`
	Failed    bool   `json:"failed,omitempty"`
}

// Tool implements Request.
func (Logs) Tool() string { return "browser_logs" }

// Wait returns when one condition holds.
type Wait struct {
	Common
	Paging
	Text     string `json:"text,omitempty"`
	Gone     string `json:"gone,omitempty"`
	URL      string `json:"url,omitempty"`
	Change   bool   `json:"change,omitempty"`
	Download bool   `json:"download,omitempty"`
	Ms       int    `json:"ms,omitempty"`
	Target   string `json:"target,omitempty" broker:"element"`
}

// Tool implements Request.
func (Wait) Tool() string { return "browser_wait" }

// TargetGoes reports whether it is the target itself that must go, as `gone: true` asks.
func (w Wait) TargetGoes() bool { return w.Gone == "true" && w.Target != "" }

// Click presses and releases a mouse button.
type Click struct {
	Common
	Place
	Button     string   `json:"button,omitempty"`
	ClickCount int      `json:"clickCount,omitempty"`
	Modifiers  []string `json:"modifiers,omitempty"`
}

// Tool implements Request.
func (Click) Tool() string { return "browser_click" }

// Type enters text.
type Type struct {
	Common
	Text    string `json:"text"`
	Target  string `json:"target,omitempty" broker:"element"`
	Replace bool   `json:"replace,omitempty"`
	At      string `json:"at,omitempty"`
	Submit  bool   `json:"submit,omitempty"`
	Paste   bool   `json:"paste,omitempty"`
}

// Tool implements Request.
func (Type) Tool() string { return "browser_type" }

// Press presses a key or a shortcut.
type Press struct {
	Common
	Key    string `json:"key"`
	Target string `json:"target,omitempty" broker:"element"`
	Repeat int    `json:"repeat,omitempty"`
}

// Tool implements Request.
func (Press) Tool() string { return "browser_press" }

// Scroll scrolls the page or an area of it.
type Scroll struct {
	Common
	Place
	DeltaX float64 `json:"deltaX,omitempty"`
	DeltaY float64 `json:"deltaY,omitempty"`
}

// Tool implements Request.
func (Scroll) Tool() string { return "browser_scroll" }

// Fill sets the fields of a form.
type Fill struct {
	Common
	Fields []Field `json:"fields"`
}

// Tool implements Request.
func (Fill) Tool() string { return "browser_fill" }

// Field is one field of a Fill.
type Field struct {
	Target string `json:"target" broker:"element"`
	Value  string `json:"value"`
}

// Hover moves the mouse.
type Hover struct {
	Common
	Place
}

// Tool implements Request.
func (Hover) Tool() string { return "browser_hover" }

// Drag drags from a place to To or to ToX, ToY.
type Drag struct {
	Common
	Place
	To  string   `json:"to,omitempty" broker:"element"`
	ToX *float64 `json:"toX,omitempty"`
	ToY *float64 `json:"toY,omitempty"`
	// Position is before, after or into To.
	Position string `json:"position,omitempty"`
	// DeltaX and DeltaY stand in for a destination.
	DeltaX float64 `json:"deltaX,omitempty"`
	DeltaY float64 `json:"deltaY,omitempty"`
	Via    []Pixel `json:"via,omitempty"`
}

// Pixel is a point of the viewport screenshot.
type Pixel struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Tool implements Request.
func (Drag) Tool() string { return "browser_drag" }

// Upload gives files to the page. Paths are absolute, and the MCP server has checked them.
type Upload struct {
	Common
	Target string   `json:"target" broker:"element"`
	Paths  []string `json:"paths"`
}

// Tool implements Request.
func (Upload) Tool() string { return "browser_upload" }

// Dialog answers the open dialog.
type Dialog struct {
	Common
	Accept bool    `json:"accept"`
	Text   *string `json:"text,omitempty"`
}

// Tool implements Request.
func (Dialog) Tool() string { return "browser_dialog" }

// Batch runs steps on one tab with no other client's call between them.
type Batch struct {
	Common
	Steps []Step `json:"steps"`
}

// Tool implements Request.
func (Batch) Tool() string { return "browser_batch" }

// Step is one call of a Batch. Args is the JSON of that tool's Request.
type Step struct {
	Tool string          `json:"tool"`
	Args json.RawMessage `json:"args,omitempty"`
}

// Handover asks the person to do a step.
type Handover struct {
	Common
	Message string `json:"message"`
	// Record notes what they do, and Point has them click on an element.
	Record bool `json:"record,omitempty"`
	Point  bool `json:"point,omitempty"`
}

// Tool implements Request.
func (Handover) Tool() string { return "browser_handover" }

// Evaluate runs JavaScript in the page's own world.
type Evaluate struct {
	Common
	Paging
	Expression string `json:"expression,omitempty"`
	Target     string `json:"target,omitempty" broker:"element"`
}

// Tool implements Request.
func (Evaluate) Tool() string { return "browser_evaluate" }

// CDP sends one DevTools protocol command.
type CDP struct {
	Common
	Paging
	Method string          `json:"method,omitempty"`
	Params json.RawMessage `json:"params,omitempty"`
}

// Tool implements Request.
func (CDP) Tool() string { return "browser_cdp" }

// Status asks a host about itself. It is not an MCP tool.
type Status struct{}

// Tool implements Request.
func (Status) Tool() string { return "status" }

// Locate asks whether a tab, ref or cursor belongs to this host. It is not an MCP tool.
type Locate struct {
	TabID  int    `json:"tabId,omitempty"`
	Ref    string `json:"ref,omitempty"`
	Cursor string `json:"cursor,omitempty"`
}

// Tool implements Request.
func (Locate) Tool() string { return "locate" }

// Keep stores a long text in a host and returns its first part. A Tabs request with the
// cursor continues it, from any connection. It is not an MCP tool.
type Keep struct {
	Text     string `json:"text"`
	MaxChars int    `json:"maxChars,omitempty"`
}

// Tool implements Request.
func (Keep) Tool() string { return "keep" }

// Probe opens a blank tab, runs one debugger command in it and closes it. It is not an MCP tool.
type Probe struct{}

// Tool implements Request.
func (Probe) Tool() string { return "probe" }
