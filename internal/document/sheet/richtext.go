package sheet

import "slices"

const struckMark = "~~"

// richText marks the parts of an XLSX cell that would fuse with their neighbours: 5¹ is no 51, and a price
// that is struck out is no part of the new one.
type richText struct {
	struck, raised bool
	// start is where the part begins in the cell's text.
	start int
}

func endsInDigit(text string) bool {
	return text != "" && '0' <= text[len(text)-1] && text[len(text)-1] <= '9'
}

func (r *richText) open(w *walker, name string) {
	switch name {
	case "r":
		*r = richText{start: len(w.text)}
	case "strike":
		r.struck = w.attribute("val") == "" || w.flag("val")
	case "vertAlign":
		r.raised = w.attribute("val") == "superscript"
	}
}

func (r *richText) end(w *walker, name string) {
	switch {
	case name != "r" || len(w.text) <= r.start:
	case r.struck:
		w.text = append(slices.Insert(w.text, r.start, []byte(struckMark)...), struckMark...)
	case r.raised && endsInDigit(string(w.text[max(r.start-1, 0):r.start])):
		w.text = slices.Insert(w.text, r.start, '^')
	}
}
