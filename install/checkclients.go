package install

import (
	"os/exec"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/home"
)

func (e *exam) checkClients() {
	var working []string
	var problems []*Finding
	for _, c := range e.clients() {
		for _, path := range c.files {
			configured, found := e.clientProblem(c, path)
			if found != nil {
				problems = append(problems, found)
			} else if configured {
				working = union(working, c.name)
			}
		}
	}
	verdict := Warning
	switch {
	case len(working) > 0:
		e.pass("configured in %s", strings.Join(working, ", "))
	case len(problems) == 0 && len(e.findClients()) == 0:
		e.pass("no agent was found, and none is needed to record a job: press the extension's icon, then \"Routines and history\"")
	case len(problems) == 0:
		e.add(Warning, problem("no_client", e.Text("No known MCP client has the server in its user-level config."),
			e.Text("Run `yandex-browser-mcp install --client NAME`, unless you configured your client another way, or only record jobs yourself.")))
	case slices.ContainsFunc(problems, func(f *Finding) bool { return f.Code != "client_unreadable" }) || len(e.record.Clients) > 0:
		verdict = Broken
	}
	for _, found := range problems {
		e.add(verdict, found)
	}
}

func (e *exam) clientProblem(c client, path string) (configured bool, found *Finding) {
	again := e.Sprintf("Run `yandex-browser-mcp install --client %s`.", c.name)
	content, document, err := c.read(path)
	if err != nil {
		// The parser's own words may quote the file, and configs hold tokens.
		where, _, _ := strings.Cut(err.Error(), ": ")
		return false, problem("client_unreadable", e.Sprintf("%s cannot be read: %s.", path, e.Text(where)), e.Sprintf("Fix the file. %s", again))
	}
	name, configured := c.entryName(document)
	if !configured {
		if slices.ContainsFunc(e.record.Clients, func(edit clientEdit) bool { return samePath(edit.Path, path) }) {
			return false, problem("client_entry_gone", e.Sprintf("The entry that install added to %s is gone.", path), e.Sprintf("Close %s. %s", c.name, again))
		}
		return false, nil
	}
	command := c.program(document, name)
	otherHome, _ := document.Get(c.section, name, c.envKey, home.Variable).(string)
	switch _, err := exec.LookPath(command); {
	case e.caveat(c, path, content) != "":
		return true, problem("client_unreadable", e.caveat(c, path, content), e.Sprintf("Then restart %s.", c.name))
	case err != nil && !samePath(command, e.dir.Binary()):
		return true, problem("client_command", e.Sprintf("The entry %s in %s starts a program that is not there.", name, path), again)
	case otherHome != "" && !samePath(otherHome, string(e.dir)):
		return true, problem("client_home", e.Sprintf("The entry %s in %s sets %s to another folder.", name, path, home.Variable), again)
	case document.Get(c.section, name, "enabled") == false || document.Get(c.section, name, "disabled") == true:
		return true, problem("client_off", e.Sprintf("The entry %s is turned off in %s.", name, path), e.Text("Turn it on there."))
	}
	return true, nil
}
