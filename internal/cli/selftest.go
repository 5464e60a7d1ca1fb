package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/install"
)

func selftestCommand(version string) *cli.Command {
	return &cli.Command{
		Name:   "selftest",
		Usage:  "try every tool on a local page in the connected browser, then close its tab",
		Flags:  []cli.Flag{browserFlag()},
		Before: noArguments,
		Action: func(c *cli.Context) error { return selftest(c, version) },
	}
}

func selftest(c *cli.Context, version string) error {
	site := http.NewServeMux()
	site.Handle("/", pageHandler("selftest.html"))
	site.Handle("/invoice.pdf", pageHandler("invoice.pdf"))
	site.Handle("/missing", http.NotFoundHandler())
	address, stop, err := serveLocally(site)
	if err != nil {
		return err
	}
	defer stop()
	scratch, err := os.MkdirTemp("", "ybmcp-selftest-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	// The routine is stored beside the person's own, so its name must be none of theirs.
	own := props{
		upload: filepath.Join(scratch, "отчёт.txt"), rows: filepath.Join(scratch, "клиенты.csv"),
		register: filepath.Join(scratch, "счета.xlsx"), routine: "selftest " + rand.Text(),
	}
	if err := errors.Join(
		os.WriteFile(own.upload, []byte("Привет"), 0o600),
		os.WriteFile(own.rows, []byte("Клиент;Город\r\nРомашка;Казань\r\nВасилёк;Москва\r\n"), 0o600),
	); err != nil {
		return err
	}

	options := serverOptions(c)
	options.AllowDirs = append(options.AllowDirs, scratch)
	agent, err := startAgent(c.Context, "selftest", version, options)
	if err != nil {
		return err
	}
	defer agent.close()
	opened, err := agent.call(c.Context, "browser_open", arguments{"url": address})
	if err != nil {
		return err
	}
	tabID, err := opened.tabID(`^tab (\d+)`)
	if err != nil {
		return err
	}
	return (&trial{agent: agent, out: c.App.Writer, tabID: tabID, address: address}).run(c.Context, own)
}

// trial is one run of the checks, on a tab of its own.
type trial struct {
	agent          *agent
	out            io.Writer
	tabID          int
	address        string
	passed, failed int
}

func (t *trial) run(ctx context.Context, own props) error {
	for _, check := range selftestChecks(own) {
		if ctx.Err() != nil {
			break
		}
		t.report(check.name, func() error { return t.try(ctx, check) })
	}
	t.report("delete the routine", func() error { return t.deleteRoutine(context.WithoutCancel(ctx), own.routine) })
	t.report("close the tab", func() error { return t.closeTab(context.WithoutCancel(ctx)) })
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	if t.failed > 0 {
		return cli.Exit(install.Runnable(fmt.Sprintf("%d of %d checks failed. `%s doctor` may say why.", t.failed, t.failed+t.passed, program)), 1)
	}
	fmt.Fprintf(t.out, "All %d checks passed.\n", t.passed)
	return nil
}

func (t *trial) report(name string, do func() error) {
	began := time.Now()
	if err := do(); err != nil {
		t.failed++
		fmt.Fprintf(t.out, "FAIL  %s\n      %s\n", name, strings.ReplaceAll(err.Error(), "\n", "\n      "))
		return
	}
	t.passed++
	fmt.Fprintf(t.out, "ok    %-44s %5d ms\n", name, time.Since(began).Milliseconds())
}

func (t *trial) try(ctx context.Context, check check) error {
	var last answer
	for _, step := range check.steps {
		var err error
		if last, err = t.call(ctx, step.tool, step.args); err != nil {
			return fmt.Errorf("%s: %w", step.tool, err)
		}
	}
	if check.answer != nil {
		if err := check.answer(last); err != nil {
			return err
		}
	}
	if check.page == "" {
		return nil
	}
	verdict, err := t.call(ctx, "browser_evaluate", arguments{"expression": check.page})
	if err == nil && verdict.text != "true" {
		return fmt.Errorf("the tool answered %q, but the page says %s is %s", last.text, check.page, verdict.text)
	}
	return err
}

// call names the tab each time, so no step can land on one of the person's own.
func (t *trial) call(ctx context.Context, tool string, args arguments) (answer, error) {
	onTab := arguments{}
	if tool != "browser_tabs" {
		onTab["tabId"] = t.tabID
	}
	for name, value := range args {
		if path, ok := value.(localPath); ok {
			value = t.address + string(path)
		}
		onTab[name] = value
	}
	return t.agent.call(ctx, tool, onTab)
}

func (t *trial) deleteRoutine(ctx context.Context, name string) error {
	_, deleteErr := t.call(ctx, "browser_routine", arguments{"action": "delete", "name": name})
	// An interrupted run may not have saved it, so only the list can tell.
	list, err := t.call(ctx, "browser_routine", arguments{"action": "list"})
	if strings.Contains(list.text, name) {
		return errors.Join(errors.New("the routine is still listed"), deleteErr)
	}
	return err
}

func (t *trial) closeTab(ctx context.Context) error {
	if _, err := t.call(ctx, "browser_close", nil); err != nil {
		return err
	}
	tabs, err := t.call(ctx, "browser_tabs", arguments{"query": localPath("")})
	if err != nil {
		return err
	}
	if _, err := tabs.capture(fmt.Sprintf(`(?m)^(%d)\b`, t.tabID)); err == nil {
		return errors.New("the tab is still listed")
	}
	return nil
}
