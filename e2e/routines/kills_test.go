package routines

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"yandex-browser-mcp/e2e/harness"
)

var (
	killRows  = flag.Int("routine.rows", 24, "how many rows go in among the faults")
	killCount = flag.Int("routine.kills", 7, "how many faults there are: kills of the server, the host, the browser and the tab, Pause, 504s and dropped answers")
	killSeed  = flag.Uint64("routine.seed", 1, "the seed of the refusals and of the faults' moments")
	killAsks  = flag.Bool("routine.exists", false, "give the routine an exists, and want no row left unknown")
)

// mishaps are the ways in which a run is cut off. Each ends once the next call can be made.
type mishaps struct {
	*crm
	agent *harness.Client
	tab   *harness.Tab
}

func (m *mishaps) all() []func(ended func()) {
	return []func(func()){
		func(ended func()) {
			_ = m.agent.Server.Kill() // it cannot have ended by itself
			ended()
			m.agent = m.NewClient()
		},
		func(ended func()) {
			m.NextHost(m.KillHost())
			ended()
		},
		func(ended func()) {
			host := m.Host().PID
			m.Browser.Kill()
			ended()
			harness.WaitExited(m.t, host)
			m.Browser.Start(m.t)
			m.NextHost(host)
			m.tab = m.Open(m.url)
		},
		func(ended func()) {
			m.Configure(args{"paused": true})
			ended()
			m.Configure(args{"paused": false})
			m.tab = m.Open(m.url)
		},
		func(ended func()) {
			m.tab.Crash()
			ended()
			m.tab = m.Open(m.url)
		},
	}
}

func TestNoRowGoesInTwiceOrIsLostWhateverIsKilled(t *testing.T) {
	c := crmIn(t, harness.NewPrivate(t, harness.Options{}))
	random := rand.New(rand.NewPCG(*killSeed, 0))
	clients := numbered(*killRows)
	m := &mishaps{crm: c, agent: c.NewClient(), tab: c.Open(c.url)}
	cuts := m.all()
	kinds := len(cuts) + 2

	// Each fault belongs to a row, and comes when the site has that row's request.
	faultOf := map[string]int{}
	for fault := range *killCount {
		faultOf[fmt.Sprint("К", 2+(fault+1)**killRows/(*killCount+1))] = fault
	}
	for i := range clients {
		name := fmt.Sprint("К", i+2)
		// A last line that is unlike the others is held as no record.
		if _, hasFault := faultOf[name]; i > 0 && i < len(clients)-1 && !hasFault && random.IntN(15) == 0 {
			clients[i] = name + ";bad"
		}
	}
	saving := args{"steps": quickCheck(crmSteps)}
	if *killAsks {
		saving["key"], saving["exists"] = list{"Имя"}, c.withSearch()
	}
	c.saveWith(m.tab, saving)

	var mu sync.Mutex
	due, release := make(chan int), make(chan struct{})
	c.intercept(func(w http.ResponseWriter, request *http.Request) bool {
		mu.Lock()
		fault, has := faultOf[request.FormValue("name")]
		delete(faultOf, request.FormValue("name"))
		mu.Unlock()
		if !has {
			return false
		}
		// In every third round, the request is lost on its way in.
		if fault/kinds%3 != 2 || fault/kinds%2 == 1 {
			c.add(request)
		} else if fault%kinds < len(cuts) {
			defer w.WriteHeader(http.StatusBadGateway)
		}
		switch fault % kinds {
		case len(cuts):
			w.WriteHeader(http.StatusGatewayTimeout)
		case len(cuts) + 1:
			hangUp(w)
		default:
			due <- fault
			<-release
		}
		return true
	})

	rows, report := c.rows(clients...), c.path("отчёт.csv")
	for calls, last := 0, ""; !strings.Contains(last, "rows done\n") || strings.Contains(last, "call again") || strings.Contains(last, "stopped at"); calls++ {
		if calls > *killRows+*killCount {
			t.Fatalf("the rows do not end:\n%s", last)
		}
		ended := make(chan string, 1)
		go func(agent *harness.Client, with args) {
			result, _ := agent.Do(t.Context(), tool, with) // a killed server gives no text
			ended <- result.Text
		}(m.agent, c.runArgs(args{"rows": rows, "tabId": m.tab.ID}))
		select {
		case last = <-ended:
		case fault := <-due:
			// Every other round's faults come between the site's saving and its answer, and the rest at any moment.
			early := fault/kinds%2 == 1
			if last = ""; early {
				release <- struct{}{}
				time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
			}
			cuts[fault%kinds](func() { <-ended })
			if !early {
				release <- struct{}{}
			}
		}
	}
	if len(faultOf) > 0 {
		t.Errorf("these faults never came: %v", faultOf)
	}

	// From now on the site takes what it refused, so a failed row that it had already would show.
	c.intercept(func(_ http.ResponseWriter, request *http.Request) bool { c.add(request); return true })
	counts := c.checkOutcomes(clients, rows, report)
	if counts["unknown"] > 0 == *killAsks || counts["unknown"] > *killCount {
		t.Errorf("the outcomes are %v", counts)
	}
	_, wait := c.start("run", c.name, "--rows", rows, "--redo", "failed")
	wait()
	if after := c.checkOutcomes(clients, rows, report); after["failed"] > 0 {
		t.Errorf("after the redo, the outcomes are %v", after)
	}
	t.Logf("%d rows, %d faults: %v", len(clients), *killCount, counts)
}

// checkOutcomes holds the report against the site, and counts its outcomes.
func (c *crm) checkOutcomes(clients []string, rows, report string) map[string]int {
	_, wait := c.start("run", c.name, "--rows", rows, "--report", report)
	wait()
	counts, record := map[string]int{}, c.record()
	for i, line := range strings.Split(c.table(report), "\n")[1:] {
		outcome := strings.Split(line, "|")[3]
		times := len(slices.DeleteFunc(slices.Clone(record), func(other string) bool { return other != clients[i] }))
		if !slices.Contains(map[string][]int{"done": {1}, "already there": {1}, "failed": {0}, "unknown": {0, 1}}[outcome], times) {
			c.t.Errorf("%s is on the site %d times", line, times)
		}
		if !strings.Contains(line, "|"+strings.Split(clients[i], ";")[0]+"|") {
			c.t.Errorf("the report has lost the name in %s", line)
		}
		if counts[outcome]++; outcome == "unknown" {
			counts["unknown, and on the site"] += times
		}
	}
	return counts
}
