package dom

import (
	"strconv"
	"strings"
	"sync"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/refs"
)

// numbering is the refs given to one document's elements. It outlives an attachment.
type numbering struct {
	page    *Page
	frameID string
	token   string
	refs    map[int]int
}

type refEntry struct {
	numbering *numbering
	element   int
}

// refTable gives refs only to the elements that are written in a result, which keeps them short.
type refTable struct {
	counter *refs.Counter
	mu      sync.Mutex
	entries map[int]refEntry
}

func newRefTable(counter *refs.Counter) *refTable {
	return &refTable{counter: counter, entries: map[int]refEntry{}}
}

func (r *refTable) refOf(n *numbering, element int) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if ref, ok := n.refs[element]; ok {
		return ref, nil
	}
	ref, err := r.counter.Next()
	// A document that is gone has no map, and its refs are stale from the start.
	if err == nil && n.refs != nil {
		n.refs[element] = ref
		r.entries[ref] = refEntry{n, element}
	}
	return ref, err
}

func (r *refTable) lookup(ref string) (refEntry, bool) {
	number, err := strconv.Atoi(ref[1:])
	r.mu.Lock()
	defer r.mu.Unlock()
	entry, ok := r.entries[number]
	return entry, ok && err == nil && ref[1] != '0'
}

func (r *refTable) drop(n *numbering) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, ref := range n.refs {
		delete(r.entries, ref)
	}
	n.refs = nil
}

// PageOfRef returns the page that a ref belongs to, or nil if it is not a live ref of this browser.
func (b *Browser) PageOfRef(ref string) *Page {
	if entry, ok := b.refs.lookup(ref); ok {
		return entry.numbering.page
	}
	return nil
}

// StaleRef is the error for a ref whose document is gone, or that was never given.
func StaleRef(ref string) *broker.Error {
	return broker.Errorf(broker.StaleRef,
		"%s is not an element of a page that is open now. Get a fresh ref with browser_snapshot or browser_find.", ref)
}

// Render makes the page script's text harmless and then writes the refs into it.
func (d *Document) Render(text string) string {
	return d.writeRefs(pagetext.DefuseLines(text))
}

func (d *Document) writeRefs(text string) string {
	var rendered strings.Builder
	rendered.Grow(len(text) + len(text)/8)
	for {
		before, rest, found := strings.Cut(text, string(script.RefOpen))
		rendered.WriteString(before)
		if !found {
			return rendered.String()
		}
		digits, after, _ := strings.Cut(rest, string(script.RefClose))
		text = after
		element, err := strconv.Atoi(digits)
		if err != nil {
			continue
		}
		if ref, err := d.Page.browser.refs.refOf(d.numbering, element); err == nil {
			rendered.WriteString("[e" + strconv.Itoa(ref) + "]")
		} else {
			rendered.WriteString("(no ref: " + err.Error() + ")")
		}
	}
}
