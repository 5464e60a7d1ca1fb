package office

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

const clientForm = `<title>Клиенты</title><h1>Новый клиент</h1>
	<label>Название <input id="client"></label> <label>ИНН <input id="inn"></label> <button id="save">Сохранить</button> <p id="note" role="status"></p>
	<script>save.onclick = async () => {
		note.textContent = "";
		await fetch("/save", {method: "POST", body: client.value + ";" + inn.value});
		note.textContent = "Клиент " + client.value + " сохранён";
		client.value = inn.value = "";
	}</script>`

// shop is a site that keeps whatever it is sent.
type shop struct {
	*harness.World
	t         *testing.T
	signedOut atomic.Bool
	// held, while it is locked, keeps every save from its answer.
	held sync.RWMutex

	mu    sync.Mutex
	saved []string
}

func newShop(t *testing.T, options harness.Options) *shop {
	s := &shop{World: harness.NewPrivate(t, options), t: t}
	s.Site.HandleFunc("/clients", func(response http.ResponseWriter, _ *http.Request) {
		response.Header().Set("Content-Type", "text/html; charset=utf-8")
		if s.signedOut.Load() {
			_, _ = io.WriteString(response, `<form><input name="user"><input type="password"><button>Войти</button></form>`)
		} else {
			_, _ = io.WriteString(response, clientForm)
		}
	})
	s.Site.HandleFunc("POST /save", func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		s.mu.Lock()
		s.saved = append(s.saved, string(body))
		s.mu.Unlock()
		s.held.RLock()
		defer s.held.RUnlock()
	})
	return s
}

func (s *shop) has(want ...string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Equal(s.saved, want) {
		return fmt.Errorf("the site has %q, want %q", s.saved, want)
	}
	return nil
}

func (s *shop) await(want ...string) {
	s.t.Helper()
	harness.EventuallyWithin(s.t, runPatience, func() error { return s.has(want...) })
}

func clients(count int) (rows []string) {
	for i := range count {
		rows = append(rows, fmt.Sprintf("ООО Заря-%d;%d", i+1, 7700000001+i))
	}
	return rows
}

func sheetOf(rows []string) string { return "Название;ИНН\n" + strings.Join(rows, "\n") }

// shown is the page after the person has shown the first of those clients, and saved the job as «клиенты».
func (s *shop) shown(rows []string) desk {
	s.t.Helper()
	tab, d := s.Open(s.Site.URL("/clients")), openDesk(s.t, s.World)
	name, inn, _ := strings.Cut(rows[0], ";")
	d.record(tab, func(p harness.Person) {
		p.Write("#client", name)
		p.Press("Tab")
		p.Type(inn)
		p.Click("#save")
		p.WaitText("#note", "сохранён")
	})
	d.save(d.file("клиенты.csv", sheetOf(rows)))
	return d
}
