package script

// The kinds of Change. A line that was rewritten is Added.
const (
	Added   = "added"
	Removed = "removed"
	Moved   = "moved"
)

// Change is one line by which a document differs from a baseline.
type Change struct {
	ID         int
	Kind, Text string
	// Rank is higher the nearer the change is to an action's outcome.
	Rank int
	// Tone and Words are set for a message: an error, a confirmation or a notice.
	Tone, Words string
}

// Line is the change as a result lists it, but for its refs.
func (c Change) Line() string {
	switch c.Kind {
	case Removed:
		return "- " + c.Text
	case Moved:
		return "~ moved: " + c.Text
	}
	return "+ " + c.Text
}

// Outcome is the first of the changes that an action or a batch made to one document.
type Outcome struct {
	Changes []Change
	// More is set when there are other lines that are new, and Removed counts all that went away.
	More    bool
	Removed int
	// View is set when a page, its main part, a dialog or a form is new, and Partial when it goes on beyond what was looked at.
	View, Partial bool
}
