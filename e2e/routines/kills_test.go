package routines

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"yandex-browser-mcp/e2e/harness"
)

var (
	killRows  = flag.Int("routine.rows", 30, "how many rows go in among the kills")
	killCount = flag.Int("routine.kills", 3, "how often the server, the host or the browser is killed")
	killSeed  = flag.Uint64("routine.seed", 1, "the seed of the refusals and of the kills' moments")
)

func TestNoRowGoesInTwiceOrIsLostWhateverIsKilled(t *testing.T) {
	c := crmIn(t, harness.NewPrivate(t, harness.Options{}))
	random := rand.New(rand.NewPCG(*killSeed, 0))
	clients := numbered(*killRows)
	for i := range clients {
		if random.IntN(15) == 0 {
			clients[i] = fmt.Sprintf("К%d;bad", i+2)
		}
	}
	rows := c.rows(clients...)
	tabID := c.save(c.url, crmSteps).ID

	// Kills are spread over the rows. Every other one comes between the site's saving and its answer, and the rest at any moment.
	gap := max(1, *killRows/(*killCount+1)-2)
	var untilKill atomic.Int64
	untilKill.Store(int64(gap))
	due := make(chan chan struct{}, 1)
	c.intercept(func(_ http.ResponseWriter, request *http.Request) bool {
		if request.FormValue("code") == "bad" || untilKill.Add(-1) != 0 {
			return false
		}
		c.add(request)
		answer := make(chan struct{})
		due <- answer
		<-answer
		return true
	})

	agent, kills, last := c.NewClient(), 0, ""
	for calls := 0; last == "" || strings.Contains(last, " to go") || !strings.Contains(last, "rows done"); calls++ {
		if calls > *killRows+*killCount {
			t.Fatalf("the rows do not end:\n%s", last)
		}
		ended := make(chan string, 1)
		go func(agent *harness.Client, with args) {
			result, _ := agent.Do(t.Context(), tool, with) // a killed server gives no text
			ended <- result.Text
		}(agent, c.runArgs(args{"rows": rows, "tabId": tabID}))
		select {
		case last = <-ended:
			continue
		case answer := <-due:
			if kills%2 == 0 {
				defer close(answer)
			} else {
				close(answer)
				time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
			}
		}
		switch kills % 3 {
		case 0:
			_ = agent.Server.Kill() // it cannot have ended by itself
			<-ended
			agent = c.NewClient()
		case 1:
			c.NextHost(c.KillHost())
			<-ended
		case 2:
			host := c.Host().PID
			c.Browser.Kill()
			<-ended
			c.Browser.Start(t)
			c.NextHost(host)
			tabID = c.Open(c.url).ID
		}
		if last, kills = "", kills+1; kills < *killCount {
			untilKill.Store(int64(gap))
		}
	}
	if kills != *killCount {
		t.Errorf("%d kills, want %d", kills, *killCount)
	}

	// The command lists every row, where the tool's answer is brief.
	output := c.command(1, "run", c.name, "--rows", rows)
	failed, cutOff, record := listed(output, "failed, waiting for redo"), listed(output, "cut off"), c.record()
	done, cutOffButIn := 0, 0
	for i, client := range clients {
		times := len(slices.DeleteFunc(slices.Clone(record), func(other string) bool { return other != client }))
		switch {
		case times > 1:
			t.Errorf("%s went in %d times", client, times)
		case slices.Contains(cutOff, i+2):
			cutOffButIn += times
		case slices.Contains(failed, i+2) != strings.HasSuffix(client, "bad"):
			t.Errorf("%s is in the site %d times, and the failed rows are %v", client, times, failed)
		case slices.Contains(failed, i+2):
		case times == 0:
			t.Errorf("%s is called done, and the site lacks it", client)
		default:
			done++
		}
	}
	harness.Contains(t, output, fmt.Sprintf("%d of %d rows done\n", done, len(clients)))
	if len(record) != done+cutOffButIn || cutOffButIn == 0 || len(cutOff) > kills {
		t.Errorf("the site has %d records for %d rows done and %d of %d cut off: %q", len(record), done, cutOffButIn, len(cutOff), record)
	}
	t.Logf("%d rows, %d kills: %d done, %d refused, %d cut off, of which the site has %d", len(clients), kills, done, len(failed), len(cutOff), cutOffButIn)
}

// listed reads the row numbers on the line that starts so.
func listed(output, start string) (numbers []int) {
	line := regexp.MustCompile(`(?m)^` + start + `.*`).FindString(output)
	for _, match := range regexp.MustCompile(`(\d+)(?:-(\d+))?`).FindAllStringSubmatch(line, -1) {
		first, _ := strconv.Atoi(match[1])
		last, _ := strconv.Atoi(match[2])
		for number := first; number <= max(first, last); number++ {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
