package broker

// Routine is browser_routine. The MCP server answers it, and sends a host one RoutineRow for each row.
type Routine struct{}

// Tool implements Request.
func (Routine) Tool() string { return "browser_routine" }

// RoutineRow runs one row of a routine as a batch, and judges it. It is not an MCP tool.
type RoutineRow struct {
	Common
	Steps []Step `json:"steps"`
	// Sites are the only ones that the steps may run on.
	Sites []string `json:"sites"`
	// Check is the wait that tells whether the row is done, or nil for a row that only reads.
	Check *RowCheck `json:"check,omitempty"`
	// Reload asks for the page to be loaded anew first, because an unfinished row may have left its input there.
	Reload   bool            `json:"reload,omitempty"`
	Progress RoutineProgress `json:"progress"`
}

// Tool implements Request.
func (RoutineRow) Tool() string { return "routine_row" }

// RowCheck says which step must be met, and by what.
type RowCheck struct {
	// Step and Since index the row's steps. Only what happens from Since on can meet Step, or fail it.
	Step  int `json:"step"`
	Since int `json:"since"`
	// NotErrors are the beginnings of messages that only look like errors.
	NotErrors []string `json:"notErrors,omitempty"`
}

// RoutineProgress is what the popup shows.
type RoutineProgress struct {
	Name  string `json:"name"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

// RowOutcome answers a RoutineRow.
type RowOutcome struct {
	// Failure ended the row early. A row may be Done all the same, if that came after its last wait.
	Failure *Error `json:"failure,omitempty"`
	Done    bool   `json:"done,omitempty"`
	// Entered is set once a step that may alter data has sent input.
	Entered bool `json:"entered,omitempty"`
	// Said is the page's own words on the row.
	Said     string   `json:"said,omitempty"`
	Obstacle Obstacle `json:"obstacle,omitempty"`
}

// Obstacle is what the next row would run into as well.
type Obstacle string

// The obstacles.
const (
	SignInPage       Obstacle = "signIn"
	UnansweredDialog Obstacle = "dialog"
	RateLimit        Obstacle = "rateLimit"
	OtherSite        Obstacle = "otherSite"
)

// Visit is where a call found its tab and where it left it, for a routine that is saved from the call.
type Visit struct {
	// Address is empty if it holds a secret.
	Address   string `json:"address,omitempty"`
	Site      string `json:"site,omitempty"`
	SiteAfter string `json:"siteAfter,omitempty"`
}
