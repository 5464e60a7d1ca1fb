package step

import (
	"context"
	"fmt"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/record"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
)

// watchedTabs implements record.Tabs. Its looks wait in no queue, since they change nothing and the person does not wait.
type watchedTabs struct {
	executor *Executor
	origin   Origin
}

func (w watchedTabs) Page(id int) *dom.Page { return w.executor.tab(id).Page }

func (w watchedTabs) Look(ctx context.Context, id int, look func(context.Context) error) error {
	request := broker.Snapshot{}
	c := &call{executor: w.executor, Origin: w.origin, tab: w.executor.tab(id), job: &job{request: request}}
	defer c.start(ctx, time.Now())()
	err := c.permit()
	if err == nil {
		_, err = c.tab.Use(c.op, session.NeedPage, func(op *session.Op) (broker.Result, error) { return broker.Result{}, look(op.Ctx()) })
	}
	return err
}

func (w watchedTabs) Leave(id int) { w.executor.LetGo(w.origin, id) }

// withRecording adds to a handover's answer what the person did or pointed at.
func withRecording(ctx context.Context, result broker.Result, recording *record.Recording, pointing bool) (broker.Result, error) {
	recorded := recording.Stop(ctx)
	if pointing {
		mention, err := recording.Pointee(ctx)
		if err == nil && mention == "" {
			err = broker.Errorf(broker.NotFound, "the user pressed Done without pointing at anything. Ask them in words.")
		}
		return broker.Result{Summary: "the user points at " + mention}, err
	}
	var lines []string
	count := 0
	for _, call := range recorded {
		if call.Gap != "" {
			lines = append(lines, "gap, not recorded: "+call.Gap)
			continue
		}
		count++
		step := call.Steps[0]
		lines = append(lines, pagetext.Harmless(fmt.Sprintf("%d. %s %s", count, step.Tool, step.Args)))
		for _, message := range step.Messages {
			lines = append(lines, "   the page said "+pagetext.Quote(message.Text, 200))
		}
	}
	if result.Body = "they did nothing in the tab"; count > 0 {
		result.Body = strings.Join(lines, "\n") + fmt.Sprintf("\nthese are now your last %d calls, for browser_routine's save", count)
	}
	result.Recorded = recorded
	return result, nil
}
