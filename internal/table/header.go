package table

import (
	"slices"
	"strings"

	"yandex-browser-mcp/internal/document/sheet"
)

const (
	// headerSearch is how many rows may stand above the header.
	headerSearch   = 30
	mostHeaderRows = 3
	// headerSample is how many rows show what the columns hold.
	headerSample = 50
)

// header is one row, or several that name the columns together.
type header struct{ rows, below []sheet.Row }

// findHeader looks through the sheets that are shown.
func (w wording) findHeader(sheets []sheet.Sheet, columns []string) (sheet.Sheet, header, error) {
	var source sheet.Sheet
	var found header
	var fitting, hidden []string
	for _, s := range sheets {
		switch h, ok := headerIn(s.Rows, columns); {
		case ok && s.Hidden:
			hidden = append(hidden, s.Name)
		case ok:
			source, found, fitting = s, h, append(fitting, s.Name)
		}
	}
	switch {
	case len(fitting) > 1:
		return source, found, w.doubt("the sheets %s all have the routine's columns. Hide the others, or save the one as its own file.", quoteAll(fitting))
	case len(fitting) == 1:
		return source, found, nil
	case len(hidden) > 0:
		return source, found, w.refuse("only a hidden sheet has the routine's columns: %s. Show it, and save the file.", quoteAll(hidden))
	}
	return source, found, w.errNoHeader(sheets, columns)
}

func headerIn(rows []sheet.Row, columns []string) (header, bool) {
	top, widest := rows[:min(len(rows), headerSearch)], 0
	for _, row := range top {
		widest = max(widest, countFilled(row.Cells))
	}
	for height := 1; height <= mostHeaderRows; height++ {
		for i := 0; i+height <= len(top); i++ {
			h := header{rows[i : i+height], rows[i+height:]}
			if len(h.missing(columns)) > 0 || len(columns) == 0 && countFilled(rows[i].Cells)*2 <= widest {
				continue
			}
			// A title such as «Клиент: | Ромашка» may have the one column's name, and the header then follows it.
			if h.isTitle(columns, top[i+height:]) {
				continue
			}
			for len(h.rows) < mostHeaderRows && h.goesOn() {
				h = header{rows[i : i+len(h.rows)+1], h.below[1:]}
			}
			return h, true
		}
	}
	return header{}, false
}

func (h header) isTitle(columns []string, later []sheet.Row) bool {
	return len(columns) == 1 && len(h.rows) == 1 && !h.goesOn() && slices.ContainsFunc(later, func(row sheet.Row) bool {
		return countFilled(row.Cells) > countFilled(h.rows[0].Cells) && len(header{rows: []sheet.Row{row}}.missing(columns)) == 0
	})
}

// goesOn is true if the next row belongs to the header: a cell of the header is merged into it, or it has only
// the parts of a name that spans columns, and words such as units above numbers.
func (h header) goesOn() bool {
	if len(h.below) < 2 {
		return false
	}
	last, next, body := h.rows[len(h.rows)-1], h.below[0], h.below[1:min(len(h.below), headerSample)]
	if next.Merged {
		return true
	}
	// A lone cell above a fuller row is a title.
	if countFilled(last.Cells) == 1 && countFilled(next.Cells) > 1 {
		return false
	}
	evidence := false
	for column, cell := range next.Cells {
		if cell.IsEmpty() || cell.String() == last.Cell(column).String() {
			continue
		}
		var seen [classes]int
		for _, row := range body {
			seen[classOf(row.Cell(column))]++
		}
		isPart := func(column int) bool { return last.Cell(column).IsEmpty() && !next.Cell(column).IsEmpty() }
		switch class := classOf(cell); {
		case class == figure || class == tick:
			return false
		case seen[figure]*2 > len(body) && (class == words || isPart(column) || isPart(column+1)):
			evidence = true
		case isPart(column):
			evidence = evidence || seen[blank]*2 < len(body)
		case !isPart(column + 1):
			return false
		}
	}
	// A record would not leave empty the first column, which the others fill, unless the header has no name there either.
	first := slices.IndexFunc(h.paths(), func(path []string) bool { return len(path) > 0 })
	return evidence && (next.Cell(first).IsEmpty() || next.Cell(first).String() == last.Cell(first).String() || last.Cell(first+1).IsEmpty())
}

// paths gives each column's names from the top down. A name also stands over the unnamed columns to its right that have one below.
func (h header) paths() [][]string {
	width := 0
	for _, row := range h.rows {
		width = max(width, len(row.Cells))
	}
	paths := make([][]string, width)
	for level, row := range h.rows {
		spanning := ""
		for column := range paths {
			namedBelow := slices.ContainsFunc(h.rows[level+1:], func(row sheet.Row) bool { return !row.Cell(column).IsEmpty() })
			startsGroup := level > 0 && !h.rows[level-1].Cell(column).IsEmpty()
			if cell := row.Cell(column); !cell.IsEmpty() || !namedBelow || startsGroup {
				spanning = tidy(cell.String())
			}
			if spanning != "" && !slices.Contains(paths[column], spanning) {
				paths[column] = append(paths[column], spanning)
			}
		}
	}
	return paths
}

func joined(paths [][]string) []string {
	names := make([]string, len(paths))
	for i, path := range paths {
		names[i] = strings.Join(path, " ")
	}
	return names
}

// namings are the ways to name the columns: in full, and then by what is written in one row of the header.
func (h header) namings() [][]string {
	namings := [][]string{joined(h.paths())}
	for _, row := range h.rows {
		if len(h.rows) > 1 {
			namings = append(namings, joined(header{rows: []sheet.Row{row}}.paths()))
		}
	}
	return namings
}

func (h header) missing(columns []string) []string {
	all := slices.Concat(h.namings()...)
	for i, name := range all {
		all[i] = foldColumn(name)
	}
	return slices.DeleteFunc(slices.Clone(columns), func(name string) bool { return slices.Contains(all, foldColumn(name)) })
}

// names calls each column in full, or by the part of its name that the routine uses.
func (h header) names(w wording, columns []string) (names, notes []string, err error) {
	namings := h.namings()
	names = slices.Clone(namings[0])
	if len(h.rows) > 1 {
		notes = append(notes, w.Sprintf("the header is rows %d-%d", h.rows[0].Number, h.rows[len(h.rows)-1].Number))
	}
	for _, name := range columns {
		naming := slices.IndexFunc(namings, func(naming []string) bool { return IndexOf(naming, name) >= 0 })
		if naming < 0 {
			return nil, nil, w.errDouble(name)
		}
		if err := w.checkDoubles(namings[naming], []string{name}); err != nil {
			return nil, nil, err
		}
		if place := IndexOf(namings[naming], name); naming > 0 {
			names[place] = namings[naming][place]
			notes = append(notes, w.Sprintf("column %q is %.80q", name, namings[0][place]))
		}
	}
	for _, name := range columns {
		if IndexOf(names, name) < 0 {
			return nil, nil, w.refuse("%q and another of the routine's columns are two names of one column. Use its full name for both.", name)
		}
	}
	return names, notes, nil
}

func (w wording) errNoHeader(sheets []sheet.Sheet, columns []string) error {
	var nearest, missing []string
	garbled := false
	for _, s := range sheets {
		for i := 0; i < min(len(s.Rows), headerSearch) && !s.Hidden; i++ {
			h := header{s.Rows[i : i+1], s.Rows[i+1:]}
			if h.goesOn() {
				h.rows = s.Rows[i : i+2]
			}
			names, lacks := slices.DeleteFunc(joined(h.paths()), func(name string) bool { return name == "" }), h.missing(columns)
			if nearest == nil || len(lacks) < len(missing) || len(lacks) == len(missing) && len(names) > len(nearest) {
				nearest, missing = names, lacks
				garbled = slices.ContainsFunc(s.Faults, func(f sheet.Fault) bool { return f.Damage == sheet.Garbled && f.Row == s.Rows[i].Number })
			}
		}
	}
	switch {
	case nearest == nil:
		return w.refuse("the file is empty. Save it again.")
	case garbled:
		return w.refuse("the file's header %s. %s", w.Text(sheet.Garbled.Cause()), w.Text(sheet.Garbled.Cure()))
	}
	return w.refuse("the file has no column %s. Its header seems to be: %s. Rename the column in the file or the routine.", quoteAll(missing), quoteAll(nearest))
}
