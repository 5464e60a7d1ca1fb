package form

import (
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/act"
	"yandex-browser-mcp/host/internal/page/act/grid"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
)

// asCell is the way of a field that is a grid's cell, which the package grid sets and reads back.
const asCell = "cell"

func planCell(a *act.Action, field broker.Field) (fieldPlan, error) {
	found, claimed, err := grid.Locate(a.Op.Ctx(), a.Page, field)
	switch {
	case err != nil:
		return fieldPlan{}, err
	case claimed:
		return fieldPlan{found.Doc, script.FieldPlan{ID: found.ID, How: asCell, Unseen: true}}, nil
	}
	return planElement(a, found, field.Value, true)
}

func setCell(a *act.Action, field *filled) error {
	ending, err := grid.Fill(a, field.Element(), field.given, Set)
	if err == nil {
		field.Mention, field.Shows, field.Remark = field.Doc.Render(ending.Mention), ending.Shows, ending.Remark
	}
	return err
}

func reviewCells(a *act.Action, fields []*filled) error {
	var seen []*dom.Document
	for _, field := range fields {
		if field.How != asCell || slices.Contains(seen, field.Doc) {
			continue
		}
		seen = append(seen, field.Doc)
		if err := grid.Review(a, field.Doc); err != nil {
			return err
		}
	}
	return nil
}
