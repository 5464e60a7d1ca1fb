package routines

import (
	"os/exec"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

// start begins the routine command, and returns the function that waits for its output and status.
func (c *crm) start(words ...string) (*exec.Cmd, func() (string, int)) {
	c.t.Helper()
	var output strings.Builder
	command := c.Command(c.t, append([]string{"routine"}, words...)...)
	command.Stdout, command.Stderr = &output, &output
	if err := command.Start(); err != nil {
		c.t.Fatal(err)
	}
	return command, func() (string, int) {
		_ = command.Wait() // the status tells
		return output.String(), command.ProcessState.ExitCode()
	}
}

func (c *crm) command(status int, words ...string) string {
	c.t.Helper()
	_, wait := c.start(words...)
	output, got := wait()
	if got != status {
		c.t.Fatalf("routine %q exits with %d, want %d:\n%s", words, got, status, output)
	}
	return output
}

func TestTheCommandRunsInATabOfItsOwnAndExitsByTheRows(t *testing.T) {
	c := newCRM(t)
	c.save(c.url, crmSteps).Close()
	harness.Contains(t, c.command(0, "list"), `routine "Клиенты" on 127.0.0.1:`, "columns: Имя, Код")
	harness.Contains(t, c.command(0, "show", "клиенты"), `5. browser_wait {"text":"Сохранено"} (the check)`, "Клиенты.json")

	rows := c.rows("Анна;1", "Пётр;bad")
	harness.Contains(t, c.command(0, "run", c.name, "--rows", rows, "--dry-run"), "nothing was sent")
	c.command(2, "run", c.name, "--rows", rows, "--dryrun")
	c.expect()
	harness.Contains(t, c.command(1, "run", "--pause", "1ms", c.name, "--rows", rows), "1 of 2 rows done", "Неверный код у Пётр")
	c.command(0, "run", c.name, "--set", "Имя=Иван, сын", "--set", "Код=a=b")
	c.command(0, "run", c.name, "--set", "Имя=Анна", "--set", "Код=1")
	c.expect("Анна;1", "Иван, сын;a=b")
	harness.Lacks(t, c.Call("browser_tabs", nil), c.url)

	c.command(0, "delete", c.name)
	harness.Contains(t, c.command(1, "run", c.name), "not_found: there is no routine")
}

func TestThePersonIsAnsweredInTheirLanguage(t *testing.T) {
	c := newCRM(t)
	c.save(c.url, crmSteps).Close()
	report := c.path("отчёт.xlsx")
	command := c.Command(t, "routine", "run", c.name, "--rows", c.rows("Анна;001", "Пётр;bad"), "--report", report)
	command.Env = append(command.Env, "LC_ALL=ru_RU.UTF-8")
	output, _ := command.CombinedOutput() // a row has failed
	harness.Contains(t, string(output), "1 of 2 rows done", "выполнено строк: 1 из 2", `строка 3 — не прошла: страница сообщила: "Неверный код у Пётр"`)
	harness.Contains(t, c.table(report), "Строка|Имя|Код|Итог|Ответ страницы|", "2|Анна|001|выполнена|Сохранено|", "3|Пётр|bad|не прошла|")
}
