package setup

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"yandex-browser-mcp/e2e/harness"
)

// atTerminal runs a command on a pseudo-terminal, types each answer once the question is shown, and
// returns all that the terminal showed.
func atTerminal(t *testing.T, cmd *exec.Cmd, answers ...string) string {
	t.Helper()
	person, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	defer person.Close()
	must(t, unix.IoctlSetPointerInt(int(person.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(person.Fd()), unix.TIOCGPTN)
	must(t, err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	// Wine wants Enter as it is typed, and may take over the terminal only after we have typed it.
	modes, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
	must(t, err)
	modes.Iflag &^= unix.ICRNL
	must(t, unix.IoctlSetTermios(int(terminal.Fd()), unix.TCSETS, modes))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = terminal, terminal, terminal
	cmd.SysProcAttr = &unix.SysProcAttr{Setsid: true, Setctty: true}
	must(t, cmd.Start())
	must(t, terminal.Close())
	defer time.AfterFunc(harness.Patience, func() { _ = cmd.Process.Kill() }).Stop()

	var shown strings.Builder
	screen := bufio.NewReader(io.TeeReader(person, &shown))
	for _, answer := range answers {
		for line := ""; !strings.Contains(line, "Enter"); {
			if line, err = screen.ReadString(':'); err != nil {
				t.Fatalf("no question came:\n%s", &shown)
			}
		}
		_, err = person.WriteString(answer)
		must(t, err)
	}
	_, _ = io.Copy(io.Discard, screen) // A terminal ends with an error.
	_ = cmd.Wait()                     // Callers look at what it did.
	t.Log(shown.String())
	return shown.String()
}

func TestAtATerminalInstallAsksWhichClientsToConnect(t *testing.T) {
	for name, c := range map[string]struct {
		locale  string
		answers []string
		shows   string
		want    string
	}{
		"numbers, after a slip": {"C", []string{"9\n", "1, 3\n"}, `"9" is not on the list`, "codex qwen"},
		"a title":               {"C", []string{"Qwen Code\n"}, "  2. Cursor\r\n  3. Qwen Code", "qwen"},
		"all, in Russian":       {"ru_RU.UTF-8", []string{"Все\n"}, "Найдены MCP-клиенты", "codex cursor qwen"},
		"none":                  {"C", []string{"\n"}, "codex mcp add", ""},
		"Ctrl+C":                {"C", []string{"\x03"}, "nothing was installed", ""},
	} {
		t.Run(name, func(t *testing.T) {
			account := newAccount(t)
			account.Env = append(account.Env, "PATH=", "LC_ALL="+c.locale)
			clients := []string{"codex", "cursor", "qwen"}
			for _, client := range clients {
				must(t, os.Mkdir(filepath.Join(account.Dir, "."+client), 0o700))
			}
			harness.Contains(t, atTerminal(t, account.Command(t, "install", "--browser", "yandex"), c.answers...), c.shows)
			var connected []string
			for _, client := range clients {
				if files, _ := os.ReadDir(filepath.Join(account.Dir, "."+client)); len(files) > 0 {
					connected = append(connected, client)
				}
			}
			_, missing := os.Stat(account.Home.Binary())
			if strings.Join(connected, " ") != c.want || (missing != nil) != (name == "Ctrl+C") {
				t.Errorf("connected %q; the program: %v", connected, missing)
			}
			harness.Contains(t, atTerminal(t, account.Command(t, "install", "--browser", "yandex", "--json")), `"ok": true`)
		})
	}
}
