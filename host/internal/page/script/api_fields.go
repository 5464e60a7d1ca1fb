package script

import "context"

// FieldPlan is how one field gets its value. How is type, toggle, set, or a kind of widget for StartWidget.
type FieldPlan struct {
	ID                  int
	How, Mention, Value string
	Unseen              bool
}

// WidgetStep is the next input that a widget needs, or else how setting it ended.
type WidgetStep struct {
	// Input is click, enter, type, press or quiet.
	Input         string
	ID, Times     int
	Mention, Text string
	Replace       bool
	// Decides is set for the click that makes the choice, which the page may answer by leaving.
	Decides bool
	Ending  *WidgetEnding
	// GaveUp is set when the widget cannot do without a step that was not delivered.
	GaveUp bool
}

// WidgetEnding is what a widget shows once it is set. Reading is nil if it has taken the value as plain text.
type WidgetEnding struct {
	Reading *string
	Remark  string
}

// FilledField is a field to read again. Reading is what it showed once it was set, if that may differ from Value.
type FilledField struct {
	ID      int     `json:"id"`
	How     string  `json:"how"`
	Value   string  `json:"value"`
	Reading *string `json:"reading"`
}

// FieldReview is what became of a FilledField. Shows is empty for text that is just as it was given.
type FieldReview struct {
	// Differs is set when the field has the value, but writes it another way.
	Gone, Lost, Differs bool
	Shows               string
}

// PlanField checks a value and changes nothing.
func PlanField(ctx context.Context, c Caller, id int, value string, cells bool) (FieldPlan, error) {
	return ask[FieldPlan](ctx, c, "fields.plan", id, value, cells)
}

// SetField sets a select or a picker of the browser's own, and returns what it should now show.
func SetField(ctx context.Context, c Caller, id int, value string) (string, error) {
	return ask[string](ctx, c, "fields.set", id, value)
}

// StartWidget begins to set a control that the page draws.
func StartWidget(ctx context.Context, c Caller, plan FieldPlan) (WidgetStep, error) {
	return ask[WidgetStep](ctx, c, "fields.start", plan.ID, plan.How, plan.Value)
}

// NextWidgetStep goes on after a step, which was delivered or not.
func NextWidgetStep(ctx context.Context, c Caller, delivered bool) (WidgetStep, error) {
	return ask[WidgetStep](ctx, c, "fields.nextStep", delivered)
}

// ListOpened reports whether a field that has been typed into now has a list of options.
func ListOpened(ctx context.Context, c Caller, id int) (bool, error) {
	return ask[bool](ctx, c, "fields.listOpened", id)
}

// ReadField is what a field shows. A toggle shows true, false or mixed.
func ReadField(ctx context.Context, c Caller, id int, how string) (string, error) {
	return ask[string](ctx, c, "fields.read", id, how)
}

// CommitField leaves the focused text field, which reports its change only then. ReviewFields gives it the focus back.
func CommitField(ctx context.Context, c Caller) error {
	return c.Call(ctx, "fields.commit", nil)
}

// ReviewFields reads fields again, and answers in their order.
func ReviewFields(ctx context.Context, c Caller, fields []FilledField) ([]FieldReview, error) {
	return ask[[]FieldReview](ctx, c, "fields.review", fields)
}
