package extract

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/doctext"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/internal/reconcile"
	"yandex-browser-mcp/internal/table"
)

// keyColumns reads a key of one column, or of several with + between them.
func keyColumns(key string) (columns []string) {
	for name := range strings.SplitSeq(key, " + ") {
		if name = strings.TrimSpace(name); name != "" {
			columns = append(columns, name)
		}
	}
	return columns
}

// named says which of the two tables an error is about.
func named(name string, err error) error {
	if err == nil || session.IsTimeout(err) {
		return err
	}
	coded := broker.AsError(err)
	return broker.Errorf(coded.Code, "%s: %s", pagetext.Harmless(name), coded.Message)
}

// counterpart reads the file to compare with.
func counterpart(op *session.Op, request broker.Read) (*table.Table, error) {
	file, err := loadFile(request.Compare)
	if err != nil {
		return nil, err
	}
	key := keyColumns(request.Key)
	t, err := table.Read(op.Ctx(), file.Data, key)
	return t, named(file.Name, err)
}

func comparePage(p *dom.Page, op *session.Op, request broker.Read) (broker.Result, error) {
	// A file that cannot be read is told of before any page is turned.
	right, err := counterpart(op, request)
	if err != nil {
		return broker.Result{}, err
	}
	shown, err := Table(p, op, request)
	if err != nil {
		return broker.Result{}, err
	}
	left, err := table.FromText(shown.Rows, keyColumns(request.Key))
	if err != nil {
		return broker.Result{}, named("the page's table", err)
	}
	result, err := origin{browser: p.Browser(), tabID: p.ID()}.differences(op, request, side{"the page", left}, right)
	if shown.Doubt != "" {
		result.Summary += ". The page's table may not be whole, so a row that it seems to lack may be there: " + shown.Doubt
	}
	return result, err
}

func (o origin) compareFile(op *session.Op, file doctext.File, name string, request broker.Read) (broker.Result, error) {
	var left *table.Table
	read := make(chan error, 1)
	go func() {
		var err error
		left, err = table.Read(op.Ctx(), file.Data, keyColumns(request.Key))
		read <- named(name, err)
	}()
	right, err := counterpart(op, request)
	if leftErr := <-read; leftErr != nil {
		return broker.Result{}, leftErr
	}
	if err != nil {
		return broker.Result{}, err
	}
	return o.differences(op, request, side{name, left}, right)
}

type side struct {
	name string
	*table.Table
}

func (o origin) differences(op *session.Op, request broker.Read, left side, other *table.Table) (broker.Result, error) {
	right := side{filepath.Base(request.Compare), other}
	if right.name == left.name {
		right.name = request.Compare
	}
	outcome, ok := reconcile.Tables(left.Table, right.Table, keyColumns(request.Key))
	if !ok {
		return broker.Result{}, broker.Errorf(broker.BadArgument, "the tables share no column: %s. Give the columns the same headings.",
			pagetext.Quote(strings.Join(outcome.Unmatched, ", "), 400))
	}
	rows, counts := differenceRows(outcome, left, right)
	var result broker.Result
	var err error
	if len(rows) > 1 || op.Path != "" {
		result, err = o.deliverRows(op, rows, request.Format)
	}
	summary := fmt.Sprintf("compared %s (%s) with %s (%s): %d the same, %d differ, %d only in %s, %d only in %s",
		left.name, doctext.Count(len(left.Rows), "row"), right.name, doctext.Count(len(right.Rows), "row"),
		outcome.Same, counts[0], counts[1], left.name, counts[2], right.name)
	if len(outcome.Unmatched) > 0 {
		summary += "; not compared, since one side lacks them: " + strings.Join(outcome.Unmatched, ", ")
	}
	for _, s := range []side{left, right} {
		for _, note := range s.Notes {
			summary += "; " + s.name + ": " + note
		}
	}
	result.Summary = pagetext.Harmless(summary)
	return result, err
}

// differenceRows has a line for each cell that differs and each row that is missing. It counts the records that differ,
// and those that each side has alone.
func differenceRows(outcome reconcile.Outcome, left, right side) (rows [][]string, counts [3]int) {
	header := []string{"difference"}
	for _, column := range outcome.Key {
		header = append(header, column.Name)
	}
	rows = append(rows, append(header, "column", left.name, right.name, "row in "+right.name))
	for _, d := range outcome.Differences {
		var key []string
		for _, column := range outcome.Key {
			if d.Left != nil {
				key = append(key, d.Left.Cells[column.Left].String())
			} else {
				key = append(key, d.Right.Cells[column.Right].String())
			}
		}
		add := func(kind string, rest ...string) { rows = append(rows, slices.Concat([]string{kind}, key, rest)) }
		switch {
		case d.Right == nil:
			counts[1]++
			add("only in "+left.name, "", wholeRow(d.Left), "", "")
		case d.Left == nil:
			counts[2]++
			add("only in "+right.name, "", "", wholeRow(d.Right), strconv.Itoa(d.Right.Number))
		default:
			counts[0]++
			for _, c := range d.Columns {
				add("differs", c.Name, d.Left.Cells[c.Left].String(), d.Right.Cells[c.Right].String(), strconv.Itoa(d.Right.Number))
			}
		}
	}
	return rows, counts
}

func wholeRow(row *table.Row) string {
	var texts []string
	for _, cell := range row.Cells {
		if !cell.IsEmpty() {
			texts = append(texts, cell.String())
		}
	}
	return strings.Join(texts, "; ")
}
