package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/internal/launch"
)

const demoComment = "Перезвонить завтра"

// doCRMJob opens a client's card as the person would have, then has the agent do the job there.
func (d demo) doCRMJob(ctx context.Context, browser *launch.Browser, agent *agent) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	saved := make(chan string, 1)
	address, stop, err := serveLocally(crmSite(saved))
	if err != nil {
		return err
	}
	defer stop()
	if err := openAsUser(ctx, browser, address); err != nil {
		return err
	}

	fmt.Fprintf(d.out, "The job: find the open CRM tab, read the client's card, put «%s» in the comment, save.\n", demoComment)
	tabs, err := d.show(ctx, agent, "browser_tabs", arguments{"query": "CRM"})
	if err != nil {
		return err
	}
	tabID, err := tabs.tabID(`(?m)^(\d+)\b.*CRM`)
	if err != nil {
		return err
	}
	card, err := d.show(ctx, agent, "browser_snapshot", arguments{"tabId": tabID})
	if err != nil {
		return err
	}
	field, fieldErr := card.ref("textbox", "Комментарий")
	button, buttonErr := card.ref("button", "Сохранить")
	if err := errors.Join(fieldErr, buttonErr); err != nil {
		return err
	}
	if _, err := d.show(ctx, agent, "browser_type", arguments{"target": field, "text": demoComment}); err != nil {
		return err
	}
	if _, err := d.show(ctx, agent, "browser_click", arguments{"target": button}); err != nil {
		return err
	}

	select {
	case comment := <-saved:
		if comment != demoComment {
			return fmt.Errorf("the CRM saved %q in place of %q", comment, demoComment)
		}
		fmt.Fprintf(d.out, "\nThe CRM saved the comment: %s\n", comment)
		return nil
	case <-ctx.Done():
		return errors.New("the CRM received no comment")
	}
}

func (d demo) show(ctx context.Context, agent *agent, tool string, args arguments) (answer, error) {
	d.letWatch(ctx)
	text, err := json.Marshal(args)
	if err != nil {
		return answer{}, err
	}
	fmt.Fprintf(d.out, "\n> %s %s\n", tool, text)
	got, err := agent.call(ctx, tool, args)
	if err == nil {
		fmt.Fprintln(d.out, "  "+strings.ReplaceAll(got.text, "\n", "\n  "))
	}
	return got, err
}

func (d demo) letWatch(ctx context.Context) {
	if !d.headless {
		sleep(ctx, watchingPause)
	}
}

func (a answer) tabID(pattern string) (int, error) {
	digits, err := a.capture(pattern)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(digits)
}

func crmSite(saved chan<- string) http.Handler {
	site := http.NewServeMux()
	site.Handle("GET /{$}", pageHandler("crm.html"))
	site.HandleFunc("POST /comment", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case saved <- r.FormValue("comment"):
		default:
		}
	})
	return site
}

// openAsUser opens a tab without the product, and waits for the CRM's title.
func openAsUser(ctx context.Context, browser *launch.Browser, address string) error {
	var target struct {
		ID string `json:"targetId"`
	}
	if err := browser.Call(ctx, "", "Target.createTarget", arguments{"url": address}, &target); err != nil {
		return err
	}
	for {
		var state struct{ TargetInfo struct{ Title string } }
		if err := browser.Call(ctx, "", "Target.getTargetInfo", target, &state); err != nil {
			return fmt.Errorf("the CRM page did not load: %w", err)
		}
		if strings.HasPrefix(state.TargetInfo.Title, "CRM") {
			return nil
		}
		sleep(ctx, 20*time.Millisecond)
	}
}
