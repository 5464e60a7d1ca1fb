package grid

import (
	"context"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
)

// CellNamed is the description of a target that names a cell, or else nil.
func CellNamed(target string) *broker.Description {
	if !broker.IsDescription(target) {
		return nil
	}
	described, err := broker.ParseDescription(target)
	if err != nil || described.Role != "cell" || described.Cell != "" {
		return nil
	}
	return &described
}

// Locate finds the cell that a target names, or the canvas of the sheet that it is in. Claimed is false for a cell
// that is only the box of an ordinary field.
func Locate(ctx context.Context, p *dom.Page, field broker.Field) (found dom.Element, claimed bool, err error) {
	match, err := p.Locate(ctx, field.Target, false)
	if err == nil {
		claimed, err = script.ClaimsCell(ctx, match.Doc, match.ID, field.Value)
		return match.Element, claimed, err
	}
	if !broker.HasCode(err, broker.NotFound) {
		return found, false, err
	}
	sheet, sheetErr := SheetOf(ctx, p, field.Target)
	if sheet.Doc == nil && sheetErr == nil {
		return found, false, err
	}
	return sheet, true, sheetErr
}

// SheetOf is the canvas of the tab's one sheet, or the zero element if there is none.
func SheetOf(ctx context.Context, p *dom.Page, target string) (dom.Element, error) {
	perFrame, err := dom.InEachDocument(ctx, p, func(ctx context.Context, doc *dom.Document) (sheets []dom.Element, err error) {
		ids, err := script.Sheets(ctx, doc, CellNamed(target))
		for _, id := range ids {
			if doc.IsShown(ctx) {
				sheets = append(sheets, dom.Element{Doc: doc, ID: id})
			}
		}
		return sheets, err
	})
	switch sheets := slices.Concat(perFrame...); {
	case err != nil || len(sheets) == 0:
		return dom.Element{}, err
	case len(sheets) > 1:
		return dom.Element{}, broker.Errorf(broker.Ambiguous, "the page shows %d sheets, and a cell's name does not say which is meant.", len(sheets))
	default:
		return sheets[0], nil
	}
}

// Fill sets a cell or a block, commits it and reads it back.
func Fill(a *act.Action, cell dom.Element, field broker.Field, set Setter) (script.GridEnding, error) {
	return work{a, cell.Doc, set}.run(script.FillCell(a.Op.Ctx(), cell.Doc, cell.ID, CellNamed(field.Target), field.Value, a.ID()))
}

// Review fails if a later field has undone a cell of the action's in that document.
func Review(a *act.Action, doc *dom.Document) error {
	lost, err := script.LostCells(a.Op.Ctx(), a.After(doc))
	if len(lost) == 0 {
		return err
	}
	return broker.Errorf(broker.NotActionable, "%s. The page or a later field changed that: see whether the page says why.",
		doc.Render(strings.Join(lost[:min(len(lost), 3)], "; ")))
}

// Read copies the cells that a target names, or else the whole sheet. Its Mention is their address.
func Read(p *dom.Page, op *session.Op, sheet dom.Element, target string) (read script.GridEnding, err error) {
	if op.ReadOnly {
		return read, broker.Errorf(broker.Denied, "a sheet on a canvas is read by selecting its cells with keys, which read-only mode forbids. See it with browser_screenshot.")
	}
	_, err = act.Run(p, op, func(a *act.Action) (err error) {
		read, err = work{Action: a, doc: sheet.Doc}.run(script.ReadSheet(op.Ctx(), sheet.Doc, sheet.ID, CellNamed(target)))
		return err
	})
	if err == nil && read.Mention == "" {
		err = broker.Errorf(broker.NotActionable, "the page cut in before the sheet was read. Look at it, and read again.")
	}
	return read, err
}
