package e2e

import (
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"yandex-browser-mcp/e2e/harness"
)

// gate is a request that the site holds until the test lets it go. It keeps a call in flight with no timer.
type gate struct {
	t        *testing.T
	path     string
	arrivals atomic.Int32
	reached  chan struct{}
	open     func()
}

var gates atomic.Int32

func newGate(t *testing.T, w *harness.World) *gate {
	opened := make(chan struct{})
	g := &gate{t: t, path: fmt.Sprintf("/gate-%d", gates.Add(1)), reached: make(chan struct{})}
	g.open = sync.OnceFunc(func() { close(opened) })
	w.Site.HandleFunc(g.path, func(http.ResponseWriter, *http.Request) {
		if g.arrivals.Add(1) == 1 {
			close(g.reached)
		}
		<-opened
	})
	t.Cleanup(g.open)
	return g
}

// promise is an expression that stays pending until the gate opens.
func (g *gate) promise() string {
	return `fetch("` + g.path + `", {method: "POST"}).then(() => "opened")`
}

// freeze is an expression that blocks the page's thread until the gate opens.
func (g *gate) freeze() string {
	return `((request) => { request.open('POST', '` + g.path + `', false); request.send() })(new XMLHttpRequest())`
}

func (g *gate) waitReached() {
	g.t.Helper()
	select {
	case <-g.reached:
	case <-time.After(harness.Patience):
		g.t.Fatal("the page never reached the gate")
	}
}

func (g *gate) expectOneArrival() {
	g.t.Helper()
	if n := g.arrivals.Load(); n != 1 {
		g.t.Errorf("the action ran %d times, want once", n)
	}
}

// counterPage has a button that counts trusted clicks.
const counterPage = `<title>Counter</title><script>clicks = 0</script><button onclick="clicks += event.isTrusted">Add</button>`

var clickAdd = harness.Args{"target": "text=Add"}
