package journal

import (
	"fmt"
	"slices"
	"time"

	"yandex-browser-mcp/internal/table"
	"yandex-browser-mcp/internal/value"
)

// Entry is a table's record, and what the journal knows of it.
type Entry struct {
	State State
	// Hold says why the State is Held.
	Hold Hold
	// Record is its number in the journal, or 0, and At is when it got its State.
	Record int
	At     time.Time
	// Name is the same wherever the record stands in its table, and OldName is what format 1 called it, if it knew it.
	Name, OldName string

	identity
	keying   *Keying
	isStored bool
	adopts   string
}

// Hold is why a record may be one that was entered before.
type Hold struct {
	Kind HoldKind
	// Columns are those that differ from the earlier record, which was run At that time.
	Columns []string
	At      time.Time
	// Routine is the twin's name.
	Routine string
}

// HoldKind is a kind of Hold.
type HoldKind int

// The kinds of Hold.
const (
	// OtherValues has the key of an earlier record.
	OtherValues HoldKind = iota + 1
	// Near is almost a record that its table no longer has.
	Near
	// Repeated equals a record of another table, as next month's payment may.
	Repeated
	// ByHand has values that the client put into the form before its example.
	ByHand
	// ByTwin is known to another routine that does the same job.
	ByTwin
)

// Match finds the table's records in the journal.
func (j *Journal) Match(keying Keying, t *Table) []*Entry {
	entries, seen := make([]*Entry, len(t.Numbers)), make(map[hash]int, len(t.Numbers))
	for i, identity := range t.identities(&keying) {
		whole := joined(identity.Cells...)
		seen[whole]++
		entries[i] = &Entry{identity: identity, keying: &keying, Name: fmt.Sprintf("%016x-%d", whole, seen[whole])}
	}
	if len(keying.Columns) == 0 {
		return entries
	}
	matchers := j.matchers(&keying, t, entries)
	for _, m := range matchers {
		m.matchEqual()
	}
	j.legacy.match(&keying, t, entries)
	if !t.Literal {
		for _, m := range matchers {
			m.holdNear()
		}
		j.holdByHand(&keying, entries)
	}
	return entries
}

// matcher compares a table with the records that were known by one list of columns.
type matcher struct {
	*Table
	entries []*Entry
	keying  *Keying
	records []*record
	// cells are the entries' under that keying. shared are its columns that the table has, and key those of the present key.
	cells       [][]hash
	shared, key []int
	taken       map[*record]*Entry
	// continued are the sources that this table is a later version of.
	continued map[hash]bool
}

// matchers has one for each keying, the latest first.
func (j *Journal) matchers(present *Keying, t *Table, entries []*Entry) (matchers []*matcher) {
	byKeying := map[*Keying]*matcher{}
	for _, r := range slices.Backward(j.records) {
		m := byKeying[r.keying]
		if m == nil {
			same := func(m *matcher) bool {
				return slices.Equal(m.keying.Columns, r.keying.Columns) && slices.Equal(m.keying.Secret, r.keying.Secret) && slices.Equal(m.keying.Key, r.keying.Key)
			}
			if i := slices.IndexFunc(matchers, same); i >= 0 {
				m = matchers[i]
			} else {
				m = newMatcher(r.keying, present, t, entries)
				matchers = append(matchers, m)
			}
			byKeying[r.keying] = m
		}
		m.records = append(m.records, r)
	}
	return slices.DeleteFunc(matchers, func(m *matcher) bool { return len(m.shared) == 0 })
}

func newMatcher(keying, present *Keying, t *Table, entries []*Entry) *matcher {
	m := &matcher{Table: t, entries: entries, keying: keying, taken: map[*record]*Entry{}, continued: map[hash]bool{}}
	places := t.places(keying.Columns)
	for column := range places {
		// As many columns under other names are taken for the same ones, renamed.
		if places[column] < 0 && len(places) == len(present.Columns) && table.IndexOf(keying.Columns, present.Columns[column]) < 0 {
			places[column] = table.IndexOf(t.Header, present.Columns[column])
		}
		if places[column] >= 0 {
			m.shared = append(m.shared, column)
		}
	}
	for _, place := range t.places(present.Key) {
		m.key = append(m.key, slices.Index(places, place))
	}
	if slices.Contains(m.key, -1) {
		m.key = nil
	}
	m.cells = t.cellsOf(keying, places, nil)
	return m
}

func pick(cells []hash, columns []int) hash {
	picked := make([]hash, len(columns))
	for i, column := range columns {
		picked[i] = cells[column]
	}
	return joined(picked...)
}

func (m *matcher) differing(index int, r *record) (columns []string) {
	for _, column := range m.shared {
		if cell := m.cells[index][column]; cell != r.Cells[column] && (r.Also == nil || cell != r.Also[column]) {
			columns = append(columns, m.keying.Columns[column])
		}
	}
	return columns
}

func (e *Entry) isOpen() bool { return e.Record == 0 && e.State == Fresh }

func (e *Entry) take(r *record) { e.Record, e.State, e.At = r.ID, r.State, time.Unix(r.At, 0) }

func (e *Entry) hold(kind HoldKind, r *record, columns []string) {
	e.State, e.Hold = Held, Hold{Kind: kind, Columns: columns, At: time.Unix(r.At, 0)}
}

func (r *record) mayBeOnSite() bool { return r.State.IsDone() || r.State.IsUnknown() }

// pair gives each open entry a record with the same values in those columns, and the same mark.
func (m *matcher) pair(columns []int, mark func(identity) hash) {
	free := map[[2]hash][]*record{}
	for _, r := range m.records {
		for _, cells := range [][]hash{r.Cells, r.Also} {
			if m.taken[r] == nil && cells != nil {
				sought := [2]hash{pick(cells, columns), mark(r.identity)}
				free[sought] = append(free[sought], r)
			}
		}
	}
	for i, e := range m.entries {
		if len(free) == 0 || !e.isOpen() {
			continue
		}
		sought := [2]hash{pick(m.cells[i], columns), mark(e.identity)}
		for e.isOpen() && len(free[sought]) > 0 {
			r := free[sought][0]
			if free[sought] = free[sought][1:]; m.taken[r] == nil {
				m.taken[r] = e
				e.take(r)
			}
		}
	}
}

// matchEqual pairs the likeliest first, since equal rows are counted and each goes in once.
func (m *matcher) matchEqual() {
	m.pair(m.shared, func(i identity) hash { return i.Writing ^ i.Dates ^ i.Source ^ hash(i.Number) })
	m.pair(m.shared, func(i identity) hash { return i.Writing ^ i.Dates })
	m.pair(m.shared, func(i identity) hash { return i.Dates })
	m.pair(m.shared, func(identity) hash { return 0 })
	if m.key != nil {
		m.pair(m.key, func(identity) hash { return 0 })
	}
	size, found := map[hash]int{}, map[hash]int{}
	for _, r := range m.records {
		if size[r.Source]++; m.taken[r] != nil {
			found[r.Source]++
		}
	}
	for source, count := range found {
		m.continued[source] = 2*count > min(size[source], len(m.entries)) || source == m.entries[0].Source
	}
	for i, e := range m.entries {
		if r := m.recordOf(e); r != nil {
			m.judgePair(i, r)
		}
	}
}

func (m *matcher) recordOf(e *Entry) *record {
	at, found := slices.BinarySearchFunc(m.records, e.Record, func(r *record, id int) int { return id - r.ID })
	if !found {
		return nil
	}
	return m.records[at]
}

func (m *matcher) judgePair(index int, r *record) {
	e, differing := m.entries[index], m.differing(index, r)
	otherDates := e.Dates != 0 && r.Dates != 0 && e.Dates != r.Dates
	partial := len(m.shared) < len(m.keying.Columns)
	switch {
	case differing != nil && (!r.mayBeOnSite() || m.Literal):
		e.State = Due
	case differing != nil:
		e.hold(OtherValues, r, differing)
	case m.key != nil || m.Literal || !r.State.IsDone():
	case partial || r.Source != 0 && (otherDates || !m.continued[r.Source]):
		e.Record = 0
		e.hold(Repeated, r, nil)
	}
}

// holdNear looks for the records that have left their table, since one of the new rows may be its correction.
func (m *matcher) holdNear() {
	if m.key != nil {
		return
	}
	type cell struct {
		column int
		hash   hash
	}
	inRecords, inRows, holder, atRow := map[cell]int{}, map[cell]int{}, map[cell]*record{}, map[int]*record{}
	vanished := func(r *record) bool { return r != nil && m.taken[r] == nil && r.mayBeOnSite() }
	if !slices.ContainsFunc(m.records, vanished) {
		return
	}
	var ofThisTable []*record
	for _, r := range m.records {
		for _, column := range m.shared {
			inRecords[cell{column, r.Cells[column]}]++
			holder[cell{column, r.Cells[column]}] = r
		}
		if vanished(r) && m.continued[r.Source] && r.Source != 0 {
			atRow[r.Number], ofThisTable = r, append(ofThisTable, r)
		}
	}
	for _, cells := range m.cells {
		for _, column := range m.shared {
			inRows[cell{column, cells[column]}]++
		}
	}
	// Beyond this, a table has lost too many rows to compare each with each.
	const fewLost = 200
	if len(ofThisTable) > fewLost || len(m.shared) == 1 {
		ofThisTable = nil
	}
	for _, suspects := range []func(index int) []*record{
		func(i int) []*record { return []*record{atRow[m.entries[i].Number]} },
		func(i int) (sharing []*record) {
			for _, column := range m.shared {
				if own := (cell{column, m.cells[i][column]}); own.hash != 0 && inRecords[own] == 1 && inRows[own] == 1 {
					sharing = append(sharing, holder[own])
				}
			}
			return sharing
		},
		func(int) []*record { return ofThisTable },
	} {
		for i, e := range m.entries {
			if !e.isOpen() {
				continue
			}
			for _, r := range suspects(i) {
				if !vanished(r) {
					continue
				}
				if differing := m.differing(i, r); len(differing) <= max(1, len(m.shared)/3) {
					m.taken[r] = e
					e.hold(Near, r, differing)
					break
				}
			}
		}
	}
}

func (j *Journal) holdByHand(keying *Keying, entries []*Entry) {
	columns := keying.Columns
	if keying.Key != nil && !slices.ContainsFunc(keying.Key, func(column string) bool { return j.byHand[column] == nil }) {
		columns = keying.Key
	}
	for _, e := range entries {
		same, other := 0, 0
		for _, column := range columns {
			switch cell := e.Cells[table.IndexOf(keying.Columns, column)]; {
			case cell == 0 || j.byHand[column] == nil:
			case slices.Contains(j.byHand[column], cell):
				same++
			default:
				other++
			}
		}
		if e.isOpen() && same > 0 && other == 0 {
			e.State, e.Hold = Held, Hold{Kind: ByHand}
		}
	}
}

// AddByHand remembers, by column, the values that a client has put into the routine's form before its example.
func (j *Journal) AddByHand(values map[string][]string) error {
	all := map[string][]hash{}
	for column, hashes := range j.byHand {
		all[column] = slices.Clone(hashes)
	}
	for column, texts := range values {
		for _, text := range texts {
			for _, reading := range []value.Value{value.Parse(text), value.Parse(text).Other()} {
				if h := meaningOf([]value.Value{reading}); !slices.Contains(all[column], h) {
					all[column] = append(all[column], h)
				}
			}
		}
	}
	return j.write(nil, line{ByHand: all})
}

// AddExample remembers the one record of a table as done by hand, or as unknown if it was not seen to go in.
func (j *Journal) AddExample(keying Keying, t *Table, unsure bool) (State, error) {
	t.Literal = true
	e := j.Match(keying, t)[0]
	if e.State.IsDone() || unsure && e.State.IsUnknown() {
		return e.State, nil
	}
	e.Source, e.Number = 0, 0
	if other := t.cellsOf(&keying, t.places(keying.Columns), value.Value.Other)[0]; !slices.Equal(other, e.Cells) {
		e.Also = other
	}
	state := Example
	if unsure {
		state = Unknown
	}
	return state, j.Set(state, e)
}

// Knows reports whether a text is the value of that column in any record.
func (j *Journal) Knows(column, text string) bool {
	sought := meaningOf([]value.Value{value.Parse(text)})
	return slices.Contains(j.byHand[column], sought) || slices.ContainsFunc(j.records, func(r *record) bool {
		at := slices.Index(r.Cells, sought)
		return at >= 0 && table.IndexOf(r.keying.Columns[at:], column) >= 0
	})
}
