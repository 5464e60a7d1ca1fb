package script

import (
	"context"
	"encoding/json"
	"time"

	"yandex-browser-mcp/broker"
)

// GridStep is the next input that work on a grid asks for, or else its Ending.
type GridStep struct {
	// Input is click, press, type, replace, set, quiet, lend or taken.
	Input     string
	ID, Times int
	Text      string
	Shift     float64
	// Progress says how far a long work has come.
	Progress string
	Ending   *GridEnding
}

// GridEnding is what a cell shows after a fill, or the Rows that were read.
type GridEnding struct {
	Mention, Shows, Remark string
	Rows                   [][]string
}

// UndrawnRows is what scrolling through one virtual grid has shown, as a snapshot's lines.
type UndrawnRows struct {
	Rows []struct {
		Line string
		Head bool
	}
	Whole bool
}

// ClaimsCell reports whether a cell is edited as a grid's, and is not just the box of an ordinary field.
func ClaimsCell(ctx context.Context, c Caller, id int, value string) (bool, error) {
	return ask[bool](ctx, c, "grid.claims", id, value)
}

// Sheets is the canvases of the spreadsheets in which the target, if there is one, may be a cell.
func Sheets(ctx context.Context, c Caller, target *broker.Description) ([]int, error) {
	return ask[[]int](ctx, c, "grid.sheets", target)
}

// FillCell begins to fill a cell, or the one that the target names in a sheet.
func FillCell(ctx context.Context, c Caller, id int, target *broker.Description, value string, action int) (GridStep, error) {
	return ask[GridStep](ctx, c, "grid.fill", id, target, value, action)
}

// ReadSheet begins to read a sheet, or the cells that the target names.
func ReadSheet(ctx context.Context, c Caller, id int, target *broker.Description) (GridStep, error) {
	return ask[GridStep](ctx, c, "grid.read", id, target)
}

// NextGridStep goes on with the last step's answer, or with the reason why it was not delivered.
func NextGridStep(ctx context.Context, c Caller, answer json.RawMessage, refusal *broker.Error) (GridStep, error) {
	return ask[GridStep](ctx, c, "grid.next", answer, refusal)
}

// LostCells words the cells of the last fill that no longer show their values.
func LostCells(ctx context.Context, c Caller) ([]string, error) {
	return ask[[]string](ctx, c, "grid.lost")
}

// JoinGrids makes the document's walks write grids as a person sees them.
func JoinGrids(ctx context.Context, c Caller) error { return tell(ctx, c, "tables.join") }

// Undrawn lists the virtual grids, and scrolls through them for that long at most.
func Undrawn(ctx context.Context, c Caller, limit time.Duration) ([]UndrawnRows, error) {
	return ask[[]UndrawnRows](ctx, c, "tables.undrawn", limit.Milliseconds())
}
