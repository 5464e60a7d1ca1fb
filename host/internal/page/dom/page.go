// Package dom is the documents of a tab: installing the page script in them and calling it, their elements and refs, and finding a target.
package dom

import (
	"context"
	"crypto/rand"
	"sync"
	"sync/atomic"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/refs"
)

// Browser is what the pages of one browser profile share.
type Browser struct {
	*session.Browser
	refs *refTable
	// id tells this host's page script from an earlier host's.
	id string
}

// NewBrowser makes a Browser that takes its refs from counter.
func NewBrowser(browser *session.Browser, counter *refs.Counter) *Browser {
	return &Browser{Browser: browser, refs: newRefTable(counter), id: rand.Text()}
}

// Page is a tab with its documents. The tools are functions over it.
type Page struct {
	*session.Tab
	browser   *Browser
	preparing atomic.Pointer[preparation]

	// mu is taken before the tab's lock, and never under it.
	mu sync.Mutex
	// documents and numberings are by frame id. A document counts only while its frame says that the script is installed.
	documents  map[string]*Document
	numberings map[string]*numbering
	// baselines is the clients that have a baseline of the page, which their changes are counted from.
	baselines map[int]bool
}

// NewPage makes the Page for a tab id. It touches nothing in the browser.
func (b *Browser) NewPage(id int) *Page {
	p := &Page{browser: b, documents: map[string]*Document{}, numberings: map[string]*numbering{}, baselines: map[int]bool{}}
	p.Tab = b.NewTab(id, p)
	return p
}

// Use is session.Tab.Use, once the page's preparation is out of the way.
func (p *Page) Use(op *session.Op, need session.Need, run func(*session.Op) (broker.Result, error)) (broker.Result, error) {
	return p.Tab.Use(op, need, func(op *session.Op) (broker.Result, error) {
		p.endPreparation(op.Ctx(), need)
		return collectingNamed(op, run)
	})
}

// DocumentEnded implements session.Observer.
func (p *Page) DocumentEnded(frameID string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.forgetFrame(frameID)
}

// TabClosed implements session.Observer.
func (p *Page) TabClosed() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for frameID := range p.numberings {
		p.forgetFrame(frameID)
	}
}

// Detaching implements session.Observer.
func (p *Page) Detaching() {
	for _, doc := range p.installed() {
		_ = script.StopObserving(context.Background(), doc.NoWait())
	}
}

// forgetFrame makes a frame's refs stale. The caller holds mu.
func (p *Page) forgetFrame(frameID string) {
	if n := p.numberings[frameID]; n != nil {
		p.browser.refs.drop(n)
	}
	delete(p.numberings, frameID)
	delete(p.documents, frameID)
}

// installed lists the documents that have the page script now.
func (p *Page) installed() []*Document {
	p.mu.Lock()
	defer p.mu.Unlock()
	var documents []*Document
	for frameID, doc := range p.documents {
		if f, _ := p.Frame(frameID); f.Installed && f.World == doc.world {
			documents = append(documents, doc)
		}
	}
	return documents
}

// NoteBaseline records that a client has a baseline of the page, and reports whether it had one before.
func (p *Page) NoteBaseline(client int) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	had := p.baselines[client]
	p.baselines[client] = true
	return had
}

// ForgetClient frees the baselines of a client that has gone.
func (p *Page) ForgetClient(client int) {
	p.mu.Lock()
	delete(p.baselines, client)
	p.mu.Unlock()
	for _, doc := range p.installed() {
		_ = script.ForgetClient(context.Background(), doc.NoWait(), client)
	}
}
