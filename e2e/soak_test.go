package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

var (
	soakCalls = flag.Int("soak.calls", 400, "how many calls the soak makes among faults")
	soakKills = flag.Int("soak.kills", 6, "how many hosts, workers and clients the soak kills")
	soakSeed  = flag.Uint64("soak.seed", 1, "the seed of the soak's calls and faults")
	soakTimed = flag.Bool("soak.timed", false, "hold the soak to its time limits, which needs a machine that does nothing else")
)

const (
	soakClients = 8
	soakTabs    = 4
	soakTimeout = 5 * time.Second
)

// soakCall is one call and what came of it.
type soakCall struct {
	tab    *harness.Tab
	tool   string
	result harness.Result
	// lost means that the call's own client was killed.
	lost bool
	took time.Duration
}

type soak struct {
	t       *testing.T
	w       *harness.World
	tabs    []*harness.Tab
	clients [soakClients]soakClient
	// calls are indexed by their numbers.
	calls     []soakCall
	comebacks []time.Duration
}

// soakClient is locked while its server is being replaced.
type soakClient struct {
	sync.Mutex
	*harness.Client
	killed *atomic.Bool
}

func TestSoak(t *testing.T) {
	s := &soak{t: t, w: harness.NewPrivate(t, harness.Options{})}
	for range soakTabs {
		s.tabs = append(s.tabs, s.w.Open(s.w.Site.URL("/soak.html")))
	}
	for i := range s.clients {
		s.replaceClient(i)
	}
	random := rand.New(rand.NewPCG(*soakSeed, 0))
	killHost := func() {
		old := s.w.KillHost()
		began := time.Now()
		s.w.NextHost(old)
		s.comebacks = append(s.comebacks, time.Since(began))
	}
	stopWorker := func() {
		old := s.w.StopWorker()
		s.w.WakeWorker()
		s.w.NextHost(old)
	}
	killClient := func() { s.replaceClient(random.IntN(soakClients)) }

	began := time.Now()
	s.round(*soakCalls, shuffled(random, *soakKills, killHost, stopWorker, killClient))
	t.Logf("seed %d: %d calls and %d kills in %v", *soakSeed, *soakCalls, *soakKills, time.Since(began).Round(time.Second))
	s.report()

	// A host that was just started has had no time to leak, so its levels are taken over rounds that it survives.
	s.round(*soakCalls/10, shuffled(random, *soakKills/10+1, killClient))
	before := s.restingHost()
	s.round(*soakCalls/4, shuffled(random, *soakKills/4+1, killClient))
	after := s.restingHost()
	t.Logf("one host over %d more calls: goroutines %d to %d, heap %d to %d KiB",
		*soakCalls/4, before.Goroutines, after.Goroutines, before.HeapBytes>>10, after.HeapBytes>>10)
	if after.PID != before.PID || after.Goroutines > before.Goroutines+2 || after.HeapBytes > before.HeapBytes+4<<20 {
		t.Errorf("the host did not end level: %+v, then %+v", before, after)
	}
	s.audit()
	expectFilesOfHosts(t, s.w, 1)
}

func shuffled(random *rand.Rand, count int, kinds ...func()) []func() {
	faults := slices.Repeat(kinds, count)[:count]
	random.Shuffle(count, func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	return faults
}

func (s *soak) replaceClient(i int) {
	slot := &s.clients[i]
	slot.Lock()
	defer slot.Unlock()
	if slot.Client != nil {
		slot.killed.Store(true)
		if err := slot.Server.Kill(); err != nil {
			s.t.Fatal(err)
		}
	}
	slot.Client, slot.killed = s.w.NewClient(), new(atomic.Bool)
}

// round makes count calls from all the clients at once, with the faults spread evenly among them.
func (s *soak) round(count int, faults []func()) {
	first := len(s.calls)
	s.calls = append(s.calls, make([]soakCall, count)...)
	numbers, due := make(chan int), make(chan func())
	var clients sync.WaitGroup
	defer clients.Wait()
	for i := range s.clients {
		clients.Go(func() {
			for number := range numbers {
				s.calls[number] = s.call(&s.clients[i], number)
			}
		})
	}
	aborted := make(chan struct{})
	defer close(aborted)
	go func() {
		defer close(due)
		defer close(numbers)
		for i, struck := 0, 0; i < count; i++ {
			if struck < len(faults) && i >= (struck+1)*count/(len(faults)+1) {
				select {
				case due <- faults[struck]:
					struck++
				case <-aborted:
					return
				}
			}
			numbers <- first + i
		}
	}()
	// Faults run here, because only the test's own goroutine may fail it.
	for fault := range due {
		fault()
	}
}

func (s *soak) call(slot *soakClient, number int) soakCall {
	random := rand.New(rand.NewPCG(*soakSeed, uint64(number)+1))
	call := soakCall{tab: s.tabs[random.IntN(soakTabs)]}
	var args harness.Args
	switch random.IntN(4) {
	case 0:
		call.tool, args = "browser_click", harness.Args{"x": 100 + number%500, "y": 100 + number/500}
	case 1:
		call.tool, args = "browser_type", harness.Args{"target": "input", "text": strconv.Itoa(number), "replace": true, "submit": true}
	case 2:
		call.tool, args = "browser_evaluate", harness.Args{"expression": fmt.Sprintf("record(%d)", number)}
	default:
		call.tool, args = "browser_snapshot", harness.Args{}
	}
	args["timeoutMs"] = soakTimeout.Milliseconds()

	slot.Lock()
	client, killed := slot.Client, slot.killed
	slot.Unlock()
	began := time.Now()
	result, err := client.Do(s.t.Context(), call.tool, call.tab.Args(args))
	call.result, call.lost, call.took = result, err != nil, time.Since(began)
	if err != nil && !killed.Load() {
		s.t.Errorf("call %d broke a server that nobody killed: %v", number, err)
	}
	return call
}

// restingHost takes the least of several readings, since calls and connections take a moment to wind down.
func (s *soak) restingHost() broker.HostStatus {
	least := s.w.Host()
	for range 10 {
		time.Sleep(100 * time.Millisecond)
		now := s.w.Host()
		least.Goroutines, least.HeapBytes = min(least.Goroutines, now.Goroutines), min(least.HeapBytes, now.HeapBytes)
	}
	return least
}

func (c soakCall) outcome() string {
	switch {
	case c.lost:
		return "client killed"
	case !c.result.IsError:
		return "ok"
	case strings.Contains(c.result.Text, broker.InputNote(true)):
		return string(c.result.Code()) + ", input sent"
	default:
		return string(c.result.Code()) + ", no input"
	}
}

func (s *soak) report() {
	outcomes := map[string]int{}
	var times []time.Duration
	for _, call := range s.calls {
		if outcomes[call.outcome()]++; outcomes[call.outcome()] == 1 && call.result.IsError {
			s.t.Logf("first of its kind: %s: %s", call.tool, call.result.Text)
		}
		times = append(times, call.took)
	}
	slices.Sort(times)
	slices.Sort(s.comebacks)
	s.t.Logf("outcomes: %v", outcomes)
	s.t.Logf("calls: median %v, longest %v, of a timeout of %v", times[len(times)/2], slices.Max(times), soakTimeout)
	s.t.Logf("%d killed hosts were back in: median %v, longest %v", len(s.comebacks), s.comebacks[len(s.comebacks)/2], slices.Max(s.comebacks))
	if outcomes["ok"] < len(s.calls)/2 {
		s.t.Error("most calls failed, so the soak shows little")
	}
	if *soakTimed && slices.Max(s.comebacks) > 2*time.Second {
		s.t.Error("a killed host took over 2 s to come back")
	}
}

// audit compares every answer with what the pages say happened.
func (s *soak) audit() {
	runs := map[*harness.Tab]map[string]int{}
	for _, tab := range s.tabs {
		var counts map[string]int
		tab.EvalInto("runs", &counts)
		runs[tab] = counts
	}
	grace := harness.Patience
	if *soakTimed {
		grace = time.Second
	}
	for number, call := range s.calls {
		key := strconv.Itoa(number)
		ran := runs[call.tab][key]
		delete(runs[call.tab], key)
		if fault := call.fault(key, ran, grace); fault != "" {
			s.t.Errorf("call %d, %s, %s; it ran %d times, took %v and answered: %s", number, call.tool, fault, ran, call.took, call.result.Text)
		}
	}
	for tab, strays := range runs {
		if len(strays) > 0 {
			s.t.Errorf("tab %d saw actions that nobody sent to it: %v", tab.ID, strays)
		}
	}
}

func (c soakCall) fault(number string, ran int, grace time.Duration) string {
	outcome := c.outcome()
	switch {
	case ran > 1:
		return "ran twice"
	case c.took > soakTimeout+grace:
		return "outlived its deadline"
	case !slices.Contains([]broker.Code{"", broker.Detached, broker.NotConnected, broker.Timeout}, c.result.Code()):
		return "failed for a reason that no fault explains"
	case strings.HasSuffix(outcome, "no input") && ran > 0:
		return "ran but said that it had not"
	case outcome != "ok":
		return ""
	case c.tool != "browser_snapshot" && ran == 0:
		return "said that it ran but had not"
	case c.tool == "browser_evaluate" && c.result.Text != number,
		c.tool != "browser_evaluate" && !strings.HasPrefix(c.result.Text, fmt.Sprintf("tab %d ", c.tab.ID)):
		return "got another call's reply"
	}
	return ""
}
