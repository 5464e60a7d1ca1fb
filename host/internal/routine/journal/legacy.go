package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"yandex-browser-mcp/internal/lazy"
)

// legacy is the part of a journal that has format 1. It has one hash for a whole row, of the text that was entered, so
// a row can be taken over only when a table brings it again.
type legacy struct {
	keyings [][]string
	// states has the rows that no record has taken over.
	states map[string]State
	// example names the example's row, and values has a hash of each of its values.
	example string
	values  []string
}

func (old *legacy) apply(l line) {
	if l.Columns != nil {
		old.keyings = append(old.keyings, l.Columns)
	}
	if l.Values != nil {
		old.example, old.values = l.Row, l.Values
	}
	switch {
	case l.Row == "":
	case l.State.IsDone():
		old.states[l.Row] = l.State
	case l.State.IsDue():
		old.states[l.Row] = Due
	default:
		// What format 1 calls failed may be on the site.
		old.states[l.Row] = Unknown
	}
}

var groupedNumber = lazy.Regexp(`^-?(?:\d{1,3}(?: \d{3})+|\d+)(?:[.,]\d+)?$`)

func oldName(texts ...string) string {
	sum := sha256.New()
	for _, text := range texts {
		text = strings.Join(strings.Fields(norm.NFC.String(text)), " ")
		if day, err := time.Parse("2.1.2006", text); err == nil {
			text = day.Format(time.DateOnly)
		} else if groupedNumber().MatchString(text) {
			text = strings.Replace(strings.ReplaceAll(text, " ", ""), ",", ".", 1)
		}
		sum.Write([]byte(strconv.Itoa(len(text)) + ":" + text))
	}
	return hex.EncodeToString(sum.Sum(nil)[:12])
}

func (old *legacy) match(present *Keying, t *Table, entries []*Entry) {
	for _, columns := range slices.Backward(old.keyings) {
		if len(old.states) == 0 {
			return
		}
		if slices.Contains(t.places(columns), -1) {
			// As many columns under other names are taken for the same ones, renamed.
			if len(columns) != len(present.Columns) {
				continue
			}
			columns = present.Columns
		}
		written := map[int][]string{}
		for i, number := range t.Numbers {
			for _, place := range t.places(columns) {
				written[number] = append(written[number], t.Cell(i, place)[0].String())
			}
		}
		if t.Printed != nil {
			old.matchTexts(t.Printed(columns), entries)
		}
		old.matchTexts(written, entries)
		old.holdLikeExample(written, entries)
	}
}

func (old *legacy) matchTexts(texts map[int][]string, entries []*Entry) {
	seen, taken := map[string]int{}, map[string]bool{}
	for _, e := range entries {
		taken[e.adopts] = true
	}
	for _, e := range entries {
		if texts[e.Number] == nil {
			continue
		}
		name := oldName(texts[e.Number]...)
		if seen[name]++; seen[name] > 1 {
			name += "-" + strconv.Itoa(seen[name])
		}
		if state, known := old.states[name]; known && e.isOpen() && !taken[name] {
			e.State, e.adopts, e.OldName = state, name, name
		}
	}
}

func (old *legacy) holdLikeExample(texts map[int][]string, entries []*Entry) {
	if _, open := old.states[old.example]; !open || slices.ContainsFunc(entries, func(e *Entry) bool { return e.adopts == old.example }) {
		return
	}
	var best *Entry
	most := len(old.values) / 2
	for _, e := range entries {
		same := 0
		for column, text := range texts[e.Number] {
			if column < len(old.values) && oldName(text) == old.values[column] {
				same++
			}
		}
		if same > most {
			best, most = e, same
		} else if same == most {
			best = nil
		}
	}
	if best != nil && best.isOpen() {
		best.State, best.Hold, best.adopts = Held, Hold{Kind: Near}, old.example
	}
}

// Lacks names the columns by which rows of format 1 were known, if the table cannot be looked up without them.
func (j *Journal) Lacks(keying Keying, t *Table) (columns []string) {
	for _, earlier := range j.legacy.keyings {
		renamed := len(earlier) == len(keying.Columns) || slices.ContainsFunc(j.legacy.keyings, func(other []string) bool {
			return len(other) == len(earlier) && !slices.Contains(t.places(other), -1)
		})
		for i, place := range t.places(earlier) {
			if place < 0 && !renamed && len(j.legacy.states) > 0 {
				columns = append(columns, earlier[i])
			}
		}
	}
	return columns
}

// Adopt stores the entries that only format 1 knows, so that they are found by meaning from now on.
func (j *Journal) Adopt(entries []*Entry) error {
	for _, state := range []State{Done, Example, Due, Unknown} {
		adopted := slices.DeleteFunc(slices.Clone(entries), func(e *Entry) bool { return e.adopts == "" || e.State != state })
		if len(adopted) == 0 {
			continue
		}
		if err := j.Set(state, adopted...); err != nil {
			return err
		}
	}
	return nil
}
