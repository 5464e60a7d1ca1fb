package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

type agentBrowser struct {
	*client
	batches bool
}

func agentBrowserCommand(s *stage) command {
	host, path := s.devtoolsAddress()
	binary := filepath.Join(s.modules(), "agent-browser", "bin",
		"agent-browser-"+runtime.GOOS+"-"+strings.Replace(runtime.GOARCH, "amd64", "x64", 1))
	// Its install script, which is not run, would do this.
	s.check(os.Chmod(binary, 0o755))
	return command{
		args: []string{binary, "mcp"},
		env:  []string{"AGENT_BROWSER_CDP=ws://" + host + path, "AGENT_BROWSER_NO_VERSION_CHECK=1", "AGENT_BROWSER_SOCKET_DIR=" + s.dir},
	}
}

// driveAgentBrowser turns on all its tools, for its batch. Its tool list is counted without them.
func driveAgentBrowser(s *stage, start command) driver {
	start.args = slices.Concat(start.args, []string{"--tools", "all"})
	d := agentBrowser{client: s.connect(start)}
	s.cleanups = append(s.cleanups, func() {
		for _, pid := range d.daemons() {
			if daemon, err := os.FindProcess(pid); err == nil {
				_ = daemon.Kill()
			}
		}
	})
	d.snapshot()
	return d
}

// daemons are the processes that this stage's server has left running to do its work.
func (d agentBrowser) daemons() (pids []int) {
	files, _ := filepath.Glob(filepath.Join(d.dir, "*.pid"))
	for _, file := range files {
		content, _ := os.ReadFile(file)
		if pid, err := strconv.Atoi(strings.TrimSpace(string(content))); err == nil && pid > 1 {
			pids = append(pids, pid)
		}
	}
	return pids
}

func (d agentBrowser) processes() []int {
	return d.withDescendants(append(d.daemons(), d.server.Process.Pid)...)
}

func (d agentBrowser) navigate(url string) { d.call("agent_browser_open", object{"url": url}) }

func (d agentBrowser) snapshot() string {
	return d.call("agent_browser_snapshot", object{"interactive": false, "compact": true})
}

func (d agentBrowser) ref(snapshot, role, name string) string {
	return "@" + d.capture(snapshot, `%s \\?" ?%s ?\\?" \[[^\]]*ref=(\w+)`, role, name)
}

func (d agentBrowser) click(ref string) { d.call("agent_browser_click", object{"selector": ref}) }

func (d agentBrowser) typeKeys(ref, text string) {
	d.call("agent_browser_type", object{"selector": ref, "text": text})
}

func (d agentBrowser) evaluate(expression string) string {
	return d.call("agent_browser_eval", object{"script": expression})
}

func (d agentBrowser) screenshot() string { return d.call("agent_browser_screenshot", object{}) }

// otherWay uses its batch, which takes fewer calls but answers at length.
func (d agentBrowser) otherWay() agent { return agentBrowser{client: d.client, batches: true} }

// run takes commands in the words of its command line, and returns the last answer.
func (d agentBrowser) run(commands ...[]string) (answer string) {
	if d.batches {
		return d.call("agent_browser_batch", object{"commands": commands, "omitCommand": true})
	}
	for _, words := range commands {
		switch last := words[len(words)-1]; words[0] {
		case "fill":
			answer = d.call("agent_browser_fill", object{"selector": words[1], "text": last})
		case "select":
			answer = d.call("agent_browser_select", object{"selector": words[1], "values": words[2:]})
		case "press":
			answer = d.call("agent_browser_press", object{"key": last})
		case "get":
			answer = d.call("agent_browser_get_text", object{"selector": last})
		case "snapshot":
			scope := object{}
			if slices.Contains(words, "-s") {
				scope["selector"] = last
			}
			answer = d.call("agent_browser_snapshot", scope)
		case "wait": // A model's own pause between calls would do, so it is not counted.
			d.eval(`new Promise(done => setInterval(() => document.querySelector("` + last + `").innerText && done(), 5))`)
		default:
			answer = d.call("agent_browser_"+words[0], object{"selector": last})
		}
	}
	return answer
}

func (d agentBrowser) runAndReadStatus(commands ...[]string) string {
	return d.run(append(commands, []string{"wait", statusSelector}, []string{"get", "text", statusSelector})...)
}

func (d agentBrowser) commentJob() string {
	d.call("agent_browser_tab_list", object{})
	card := d.snapshot()
	return d.runAndReadStatus(
		[]string{"fill", d.ref(card, "textbox", commentField), comment},
		[]string{"click", d.ref(card, "button", commentButton)})
}

func (d agentBrowser) formJob() string {
	form := d.call("agent_browser_snapshot", object{})
	var commands [][]string
	for _, field := range orderFields() {
		switch ref := d.ref(form, field.role, field.name); field.role {
		case "checkbox":
			commands = append(commands, []string{"check", ref})
		case "combobox":
			commands = append(commands, []string{"select", ref, field.value})
		default:
			commands = append(commands, []string{"fill", ref, field.value})
		}
	}
	return d.runAndReadStatus(append(commands, []string{"click", d.ref(form, "button", orderButton)})...)
}

// rowJob names the row by XPath, because its snapshot cannot be narrowed by text.
func (d agentBrowser) rowJob() string {
	row := `xpath=//tr[contains(.,'` + orderName(editedRow) + `')]`
	d.capture(d.call("agent_browser_get_text", object{"selector": row}), "(Edit)")
	editor := d.run([]string{"click", row + "//button"}, []string{"snapshot", "-i"})
	return d.runAndReadStatus([]string{"fill", d.ref(editor, "textbox", amountField), amount}, []string{"press", "Enter"})
}
