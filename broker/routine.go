package broker

import "encoding/json"

// The actions of a Routine.
const (
	ActionSave   = "save"
	ActionRun    = "run"
	ActionList   = "list"
	ActionShow   = "show"
	ActionDelete = "delete"
	ActionHelp   = "help"
	// ActionTally says how the rows of a run stand, for one whose host was lost.
	ActionTally = "tally"
)

// Routine is browser_routine, and the routine command.
type Routine struct {
	Common
	Action    string `json:"action"`
	Name      string `json:"name,omitempty"`
	Overwrite bool   `json:"overwrite,omitempty"`
	// Values has a text for each column, or a list of them for a document's lines.
	Values map[string]json.RawMessage `json:"values,omitempty"`
	From   *From                      `json:"from,omitempty"`
	Where  []string                   `json:"where,omitempty"`

	Last    int               `json:"last,omitempty"`
	Steps   []json.RawMessage `json:"steps,omitempty"`
	Key     []string          `json:"key,omitempty"`
	Exists  json.RawMessage   `json:"exists,omitempty"`
	Recover []json.RawMessage `json:"recover,omitempty"`

	// Rows and Report are absolute paths that have been checked.
	Rows    string   `json:"rows,omitempty"`
	Report  string   `json:"report,omitempty"`
	DryRun  bool     `json:"dryRun,omitempty"`
	Redo    []string `json:"redo,omitempty"`
	Done    []string `json:"done,omitempty"`
	PauseMs int      `json:"pauseMs,omitempty"`

	// The rest are no parameters: the server adds them.

	// Past is the client's calls, the oldest first, and Crowded is set if two of its tabs are in play.
	Past    []PastCall `json:"past,omitempty"`
	Crowded bool       `json:"crowded,omitempty"`
	// Folders are where the steps may read and write files.
	Folders Folders `json:"folders,omitzero"`
	// ByPerson runs to the end, and answers in full and in the person's language.
	ByPerson bool `json:"byPerson,omitempty"`
	Russian  bool `json:"russian,omitempty"`
}

// Tool implements Request.
func (Routine) Tool() string { return "browser_routine" }

// From names a table of the page, as the same arguments of a Read do.
type From struct {
	Target string `json:"target,omitempty"`
	Next   string `json:"next,omitempty"`
	Scroll bool   `json:"scroll,omitempty"`
}

// Folders are where files may lie.
type Folders struct {
	// Working is empty where the working directory is too wide to be a project's.
	Working string   `json:"working,omitempty"`
	Allowed []string `json:"allowed,omitempty"`
	// Granted are those of Allowed that the user named with --allow-dir.
	Granted []string `json:"granted,omitempty"`
	// Own is the installation, which a page's content must never replace.
	Own []string `json:"own,omitempty"`
	// Roots are those that the MCP client has open.
	Roots []string `json:"roots,omitempty"`
}

// PastCall is a call that a client has made. It has one step, unless it was a batch.
type PastCall struct {
	TabID int `json:"tabId,omitempty"`
	// Failed calls do not count for Last, but may have entered something.
	Failed bool       `json:"failed,omitempty"`
	Steps  []PastStep `json:"steps"`
	// Gap names what a person did that could not be recorded. Such a call has no steps.
	Gap string `json:"gap,omitempty"`
}

// PastStep keeps what a routine needs of a step's result, and none of its wording.
type PastStep struct {
	Step
	Visit    Visit     `json:"visit,omitzero"`
	Elements []Element `json:"elements,omitempty"`
	Messages []Message `json:"messages,omitempty"`
	Value    string    `json:"value,omitempty"`
}

// Visit is where a call found its tab and where it left it.
type Visit struct {
	// Address is empty if it holds a secret.
	Address   string `json:"address,omitempty"`
	Site      string `json:"site,omitempty"`
	SiteAfter string `json:"siteAfter,omitempty"`
	// Opened are the tabs that the page opened.
	Opened []int `json:"opened,omitempty"`
	// Wrote is set if the page sent something, and Doubtful if that was not answered well.
	Wrote    bool `json:"wrote,omitempty"`
	Doubtful bool `json:"doubtful,omitempty"`
}

// Progress is how far a routine's run has come.
type Progress struct {
	Name string `json:"name"`
	Done int    `json:"done"`
	// Settled counts the rows that need no more running.
	Settled int `json:"settled"`
	Total   int `json:"total"`
}
