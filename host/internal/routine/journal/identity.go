package journal

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strconv"

	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// hash is 0 for an empty cell.
type hash uint64

const secretBits = 16

func hashOf(texts ...string) hash {
	var data []byte
	for _, text := range texts {
		data = append(append(strconv.AppendInt(data, int64(len(text)), 10), ':'), text...)
	}
	sum := sha256.Sum256(data)
	return hash(binary.BigEndian.Uint64(sum[:])>>1) | 1
}

// joined leaves the columns' names out, so that renaming one changes nothing.
func joined(hashes ...hash) hash {
	var data []byte
	for _, h := range hashes {
		data = binary.BigEndian.AppendUint64(data, uint64(h))
	}
	return hashOf(string(data))
}

func meaningOf(cell []value.Value) hash {
	if !slices.ContainsFunc(cell, func(v value.Value) bool { return !v.IsEmpty() }) {
		return 0
	}
	keys := make([]string, len(cell))
	for i, v := range cell {
		keys[i] = v.Key()
	}
	return hashOf(keys...)
}

// identity is all that is stored of a record's values.
type identity struct {
	// Cells stand for what each value means, and Also for the other reading of an example's that has two.
	Cells []hash `json:"cells,omitempty"`
	Also  []hash `json:"also,omitempty"`
	// Writing stands for how they were written, and Dates for the row's dates in other columns.
	Writing hash `json:"writing,omitempty"`
	Dates   hash `json:"dates,omitempty"`
	// Source stands for the table that it came from, and is 0 for an example. Number is its row there.
	Source hash `json:"source,omitempty"`
	Number int  `json:"number,omitempty"`
}

// Table is the records of one run.
type Table struct {
	Header []string
	// Numbers has the first row of each record.
	Numbers []int
	// Cell gives a record's value in a column of the Header, or those of its lines.
	Cell func(index, place int) []value.Value
	// Literal is set where only an equal record can be an earlier one, and then is: in a page's rows, and in rows that are only read.
	Literal bool
	// Printed gives the rows by number as format 1 knew them. It may be nil.
	Printed func(columns []string) map[int][]string
}

func (t *Table) places(columns []string) (places []int) {
	for _, column := range columns {
		places = append(places, table.IndexOf(t.Header, column))
	}
	return places
}

// isBlurred is false where the secret is all that tells two records apart.
func (k *Keying) isBlurred(column int) bool {
	name := k.Columns[column]
	return table.IndexOf(k.Secret, name) >= 0 && table.IndexOf(k.Key, name) < 0 && len(k.Secret) < len(k.Columns)
}

// cellsOf hashes every record under a keying whose columns are in those places. One that is nowhere gets 0.
func (t *Table) cellsOf(keying *Keying, places []int, reading func(value.Value) value.Value) [][]hash {
	all := make([][]hash, len(t.Numbers))
	for i := range all {
		all[i] = make([]hash, len(places))
	}
	for column, place := range places {
		blurred := keying.isBlurred(column)
		for i := 0; place >= 0 && i < len(all); i++ {
			cell := t.Cell(i, place)
			if reading != nil {
				cell = slices.Clone(cell)
				for line := range cell {
					cell[line] = reading(cell[line])
				}
			}
			if all[i][column] = meaningOf(cell); blurred {
				all[i][column] %= 1 << secretBits
			}
		}
	}
	return all
}

func (t *Table) identities(keying *Keying) []identity {
	places, secret := t.places(keying.Columns), t.places(keying.Secret)
	identities, whole := make([]identity, len(t.Numbers)), make([]hash, len(t.Numbers))
	for i, cells := range t.cellsOf(keying, places, nil) {
		var written, dates []string
		for place := range t.Header {
			for _, v := range t.Cell(i, place) {
				if kind := v.Kind(); !slices.Contains(places, place) && (kind == value.KindDate || kind == value.KindDateTime) {
					dates = append(dates, v.Key())
				}
			}
		}
		for _, place := range places {
			if !slices.Contains(secret, place) {
				for _, v := range t.Cell(i, place) {
					written = append(written, v.String())
				}
			}
		}
		identities[i], whole[i] = identity{Cells: cells, Writing: hashOf(written...), Number: t.Numbers[i]}, joined(cells...)
		if slices.Sort(dates); dates != nil {
			identities[i].Dates = hashOf(dates...)
		}
	}
	slices.Sort(whole)
	source := joined(whole...)
	for i := range identities {
		identities[i].Source = source
	}
	return identities
}
