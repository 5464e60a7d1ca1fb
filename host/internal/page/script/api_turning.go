package script

import (
	"context"
	"encoding/json"
)

// PagedPlace finds a table, a list or a control again on another page, which may be another document.
type PagedPlace = json.RawMessage

// PageControl is the control that turns the page. Mark is its ref mark, or "" if it is gone.
type PageControl struct {
	Mark  string
	Spent bool
}

// PageOfRows is what a table or list shows now.
type PageOfRows struct {
	// Partial is set for a virtual grid that there was no time to scroll through.
	Found, Busy, Partial bool
	Pager                Pager
	Head, Foot           [][]string
	Rows                 []PagedRow
}

// Pager is what a pager says. Zero means that it does not.
type Pager struct {
	// Current and Highest are numbers of pages. From is the number of this page's first row, and Total counts all rows.
	Current, Highest, From, Total int
}

// PagedRow is a row or an item. An item's Columns name its Cells.
type PagedRow struct {
	Cells, Columns []string
	Links          string
	Element        int
}

// PlaceOfControl describes the control that turns the page.
func PlaceOfControl(ctx context.Context, c Caller, control int) (PagedPlace, error) {
	return ask[PagedPlace](ctx, c, "turning.placeOfControl", control)
}

// PlaceOfRows describes the table or list in root, or with a root of 0 the one nearest to the control.
func PlaceOfRows(ctx context.Context, c Caller, root, control int) (PagedPlace, error) {
	return ask[PagedPlace](ctx, c, "turning.placeOfRows", root, control)
}

// ControlAt looks at that element, or with an element of 0 at the one in the place. Of a numbered pager, it takes the link to the page after that one.
func ControlAt(ctx context.Context, c Caller, place PagedPlace, element, page int) (PageControl, error) {
	return ask[PageControl](ctx, c, "turning.control", place, element, page)
}

// RowsAt reads the rows in a place, without one that holds the control.
func RowsAt(ctx context.Context, c Caller, place, control PagedPlace) (PageOfRows, error) {
	return ask[PageOfRows](ctx, c, "turning.rows", place, control)
}

// AreTwins reports whether two controls are one pager's, shown above and below the same rows.
func AreTwins(ctx context.Context, c Caller, first, second int) (bool, error) {
	return ask[bool](ctx, c, "turning.areTwins", first, second)
}
