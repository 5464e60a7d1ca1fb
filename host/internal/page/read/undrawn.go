package read

import (
	"context"
	"strings"
	"time"

	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

const (
	longestSweep  = 10 * time.Second
	undrawnListed = 20
)

// searchUndrawn says that a virtual grid has more rows than a walk sees. Where the walk has found nothing, it scrolls through them.
func (s *lineSearch) searchUndrawn(op *session.Op, documents []*dom.Document, scrolls bool) (lines []string, note string) {
	var limit time.Duration
	if scrolls {
		limit = min(longestSweep, time.Until(op.Deadline())/2)
	}
	for _, doc := range documents {
		grids, err := script.Undrawn(op.Ctx(), doc, limit)
		doc.Page.Browser().Dropped("the rows that are not drawn", err)
		for _, grid := range grids {
			if !grid.Whole {
				note = " (a grid has rows that are not drawn and were not searched; browser_read with scroll reads them)"
			}
			header := ""
			for _, row := range grid.Rows {
				switch {
				case row.Head && header == "":
					header = doc.Render(row.Line) + "\n"
				case !row.Head && s.match(row.Line) != nil:
					lines, header = append(lines, strings.TrimPrefix(header, "\n")+doc.Render(row.Line)), "\n"
				}
			}
		}
	}
	if len(lines) > undrawnListed {
		lines = append(lines[:undrawnListed], "… and more: browser_read with scroll reads them all")
	}
	if len(lines) > 0 {
		note += ` in rows that are not drawn; cell "Column" in "words" is a target there`
	}
	return lines, note
}

// startWalkOf walks again if the script has met a grid, and did not have the code that writes one.
func startWalkOf(ctx context.Context, doc *dom.Document, options script.WalkOptions, want int) (script.WalkStep, error) {
	step, err := script.StartWalk(ctx, doc, options, want)
	if err != nil || !step.Grids || doc.KnowsGrids.Swap(true) {
		return step, err
	}
	if err := script.JoinGrids(ctx, doc); err != nil {
		doc.KnowsGrids.Store(false)
		return step, err
	}
	return script.StartWalk(ctx, doc, options, want)
}
