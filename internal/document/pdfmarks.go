package document

import (
	"cmp"
	"errors"
	"strings"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"yandex-browser-mcp/internal/document/layout"
)

const ticked, unticked = "☒", "☐"

// takeMarks gives the words for what lies on a page and has no text of its own: a checkbox, and a value or a typed
// note that is left for the viewer to draw. drawn says that other annotations have text, which flattening brings out.
func (p *openPDF) takeMarks(page requests.Page) (marks []layout.Word, drawn bool, err error) {
	counted, err := p.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return nil, false, err
	}
	for i := counted.Count - 1; i >= 0; i-- {
		got, err := p.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: i})
		if err != nil {
			continue // an entry that is no annotation
		}
		mark, hasText := annotation{p, got.Annotation}.read()
		_, err = p.FPDFPage_CloseAnnot(&requests.FPDFPage_CloseAnnot{Annotation: got.Annotation})
		if drawn = drawn || hasText; mark.Text != "" {
			// A tick is often drawn as the character 4 of a font of symbols.
			_, removeErr := p.FPDFPage_RemoveAnnot(&requests.FPDFPage_RemoveAnnot{Page: page, Index: i})
			marks, err = append(marks, mark), errors.Join(err, removeErr)
		}
		if err != nil {
			return nil, false, err
		}
	}
	return marks, drawn, nil
}

type annotation struct {
	*openPDF
	ref references.FPDF_ANNOTATION
}

// entry is empty for a key that is absent.
func (a annotation) entry(key string) string {
	got, err := a.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: a.ref, Key: key})
	if err != nil {
		return ""
	}
	return strings.Join(strings.Fields(got.Value), " ")
}

func (a annotation) read() (mark layout.Word, drawn bool) {
	kind, kindErr := a.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: a.ref})
	flags, flagsErr := a.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: a.ref})
	place, placeErr := a.FPDFAnnot_GetRect(&requests.FPDFAnnot_GetRect{Annotation: a.ref})
	look, lookErr := a.FPDFAnnot_HasKey(&requests.FPDFAnnot_HasKey{Annotation: a.ref, Key: "AP"})
	if errors.Join(kindErr, flagsErr, placeErr, lookErr) != nil || flags.Flags&(enums.FPDF_ANNOT_FLAG_HIDDEN|enums.FPDF_ANNOT_FLAG_NOVIEW) != 0 {
		return mark, false
	}
	// Its box is made as high as a line, so that it joins one line only.
	const halfLine = 5
	middle := -float64(place.Rect.Top+place.Rect.Bottom) / 2
	mark.Box = layout.Box{Left: float64(place.Rect.Left), Right: float64(place.Rect.Right), Top: middle - halfLine, Bottom: middle + halfLine}
	isField := kind.Subtype == enums.FPDF_ANNOT_SUBTYPE_WIDGET
	state := a.entry("AS")
	if a.entry("FT") == "Btn" {
		state = cmp.Or(state, a.entry("V"))
	}
	switch {
	case !isField && kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_FREETEXT && kind.Subtype != enums.FPDF_ANNOT_SUBTYPE_STAMP:
	case isField && state == "Off":
		mark.Text = unticked
	case isField && state != "" && a.entry("FT") != "Tx":
		mark.Text = ticked
	case look.HasKey:
		drawn = true
	case isField:
		mark.Text = a.entry("V")
	default:
		mark.Text = a.entry("Contents")
	}
	return mark, drawn
}
