// Package paging cuts long texts into parts and keeps the rest behind a cursor.
package paging

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"

	"yandex-browser-mcp/broker"
)

const (
	maxTexts = 128
	maxBytes = 96 << 20
)

// ErrOutOfTime is how a Source's More says that the call must answer with what there is.
var ErrOutOfTime = errors.New("out of time")

// Source is a text that may not be known in full yet.
type Source struct {
	Tool  string
	TabID int
	// Text is what is known already.
	Text string
	// Holds is how many bytes More keeps in memory, such as a PDF's.
	Holds int
	// More, if not nil, returns text to append, with its own line breaks. want is a hint, in characters.
	More func(ctx context.Context, want int) (text string, done bool, err error)
}

// Part is one answer's worth of a text.
type Part struct {
	Text string
	// Cursor is empty when nothing follows.
	Cursor string
	// MidLine says that Text continues the previous part's last line.
	MidLine bool
}

// Store holds the texts that cursors point into. It is safe for concurrent use.
type Store struct {
	// prefix tells this store's cursors from those of another browser or an earlier host.
	prefix string

	mu     sync.Mutex
	lastID int
	// kept has the least recently used text first.
	kept []*kept
}

type kept struct {
	id    int
	tool  string
	tabID int
	bytes int
	holds int
	text  *text
	// held is what a cursor that is not a place in a text stands for.
	held any
}

// NewStore returns an empty Store.
func NewStore() *Store { return &Store{prefix: strings.ToLower(rand.Text()[:5])} }

// Start returns the first part of a source.
func (s *Store) Start(ctx context.Context, source Source, maxChars int) (Part, error) {
	entry := &kept{tool: source.Tool, tabID: source.TabID, holds: source.Holds, text: newText(source)}
	return s.read(ctx, entry, 0, maxChars)
}

// Continue returns the part at a cursor, which stays valid.
func (s *Store) Continue(ctx context.Context, tool, cursor string, maxChars int) (Part, error) {
	entry, offset := s.find(cursor)
	if entry == nil || entry.tool == tool && entry.text == nil {
		return Part{}, errBadCursor()
	}
	if entry.tool != tool {
		return Part{}, broker.Errorf(broker.BadArgument, "this cursor belongs to %s. Pass it to that tool.", entry.tool)
	}
	return s.read(ctx, entry, offset, maxChars)
}

// Hold returns a cursor that stands for a value instead of a place in a text.
func (s *Store) Hold(tool string, tabID int, value any) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	entry := &kept{id: s.lastID, tool: tool, tabID: tabID, held: value}
	s.kept = append(s.kept, entry)
	s.touch(entry, 0)
	return s.cursor(entry.id, 0)
}

// Held returns the value that a tool's cursor stands for, or nil.
func (s *Store) Held(tool, cursor string) any {
	if entry, offset := s.find(cursor); entry != nil && entry.tool == tool && offset == 0 {
		return entry.held
	}
	return nil
}

// Tab returns the tab of a cursor, if the cursor is this store's.
func (s *Store) Tab(cursor string) (tabID int, ok bool) {
	entry, _ := s.find(cursor)
	if entry == nil {
		return 0, false
	}
	return entry.tabID, true
}

// Forget drops a tab's texts.
func (s *Store) Forget(tabID int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.kept = slices.DeleteFunc(s.kept, func(entry *kept) bool { return entry.tabID == tabID })
}

func errBadCursor() error {
	return broker.Errorf(broker.BadArgument, "this cursor is unknown or has expired. Call again without it to start over.")
}

func (s *Store) read(ctx context.Context, entry *kept, offset, maxChars int) (Part, error) {
	if maxChars <= 0 {
		maxChars = broker.DefaultMaxChars
	}
	cut, err := entry.text.read(ctx, offset, min(maxChars, broker.MaxMaxChars))
	if err != nil {
		return Part{}, err
	}
	part := Part{Text: cut.text, MidLine: cut.midLine}
	s.mu.Lock()
	defer s.mu.Unlock()
	if entry.id == 0 && !cut.last {
		s.lastID++
		entry.id = s.lastID
		s.kept = append(s.kept, entry)
	}
	s.touch(entry, cut.knownBytes)
	if !cut.last {
		part.Cursor = s.cursor(entry.id, cut.end)
	}
	return part, nil
}

// touch makes entry the most recently used, and drops the oldest others while over a limit.
func (s *Store) touch(entry *kept, bytes int) {
	index := slices.Index(s.kept, entry)
	if index < 0 {
		return
	}
	entry.bytes = bytes + entry.holds
	s.kept = append(slices.Delete(s.kept, index, index+1), entry)
	total := 0
	for _, each := range s.kept {
		total += each.bytes
	}
	for len(s.kept) > maxTexts || total > maxBytes && len(s.kept) > 1 {
		total -= s.kept[0].bytes
		s.kept = slices.Delete(s.kept, 0, 1)
	}
}

func (s *Store) cursor(id, offset int) string {
	return s.prefix + strconv.Itoa(id) + "-" + strconv.Itoa(offset)
}

func (s *Store) find(cursor string) (entry *kept, offset int) {
	cursor = strings.Trim(cursor, "\" \n")
	idText, offsetText, _ := strings.Cut(strings.TrimPrefix(cursor, s.prefix), "-")
	id, idErr := strconv.Atoi(idText)
	offset, offsetErr := strconv.Atoi(offsetText)
	if idErr != nil || offsetErr != nil || cursor != s.cursor(id, offset) {
		return nil, 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, entry := range s.kept {
		if entry.id == id {
			return entry, offset
		}
	}
	return nil, 0
}
