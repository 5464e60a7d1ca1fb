package install

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/home"
)

// Verdict is the state of one link.
type Verdict string

// The verdicts.
const (
	OK      Verdict = "ok"
	Warning Verdict = "warning"
	Broken  Verdict = "broken"
	Skipped Verdict = "skipped"
)

// Finding is what Doctor saw at one link. It holds no page content.
type Finding struct {
	Link    string  `json:"link"`
	Verdict Verdict `json:"verdict"`
	// Code names a problem. The troubleshooting page lists them all.
	Code   string `json:"code,omitempty"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

// Checkup is the state of the whole chain.
type Checkup struct {
	OK bool `json:"ok"`
	// FirstBroken is the finding to act on.
	FirstBroken *Finding  `json:"firstBroken,omitempty"`
	Findings    []Finding `json:"findings"`
}

func (m machine) doctor(ctx context.Context, dir home.Dir, version string) Checkup {
	e := &exam{machine: m, dir: dir, version: version, thorough: true}
	e.run(ctx)
	for i := range e.findings {
		finding := &e.findings[i]
		finding.Detail, finding.Cure = m.anonymous(finding.Detail), m.anonymous(m.runnable(finding.Cure))
	}
	first := e.firstBroken()
	return Checkup{OK: first == nil, FirstBroken: first, Findings: e.findings}
}

// Diagnose says in one line why no browser is connected, and what to do about it.
func Diagnose(ctx context.Context, dir home.Dir, version string) string {
	return thisMachine().diagnose(ctx, dir, version)
}

func (m machine) diagnose(ctx context.Context, dir home.Dir, version string) string {
	e := &exam{machine: m, dir: dir, version: version}
	e.run(ctx)
	first := e.firstBroken()
	if first == nil {
		return "A browser is connected now. Try again."
	}
	if first.Code == "not_installed" && m.self != "" {
		return first.Detail + " " + m.finishSetUp(m.self)
	}
	return strings.ReplaceAll(first.Detail+" "+m.runnable(first.Cure), "\n", " ")
}

// finishSetUp is for an agent whose client has the server, as from a bundle, while no browser knows of it.
func (m machine) finishSetUp(program string) string {
	command, place := m.quote(m.seenFromOutside(program))+" install --wait", "a terminal"
	if m.windows() {
		command, place = "& "+command, "PowerShell opened from the Start menu (what a Store app such as Claude Desktop installs, the browser cannot see)"
	}
	return "To finish the set-up, ask the user to run `" + command + "` in " + place +
		", and to load the extension as it then says. This client is connected already, and need not be picked from its list. Then call again."
}

func (m machine) anonymous(text string) string {
	own, short := m.path("$HOME"), "~"
	if m.windows() {
		short = "%USERPROFILE%"
	}
	if len(own) <= len("C:/") {
		return text
	}
	return strings.NewReplacer(own+"/", short+"/", own+`\`, short+`\`).Replace(text)
}

// exam is one walk along the chain.
type exam struct {
	machine
	dir     home.Dir
	version string
	// thorough adds the checks that start a process or open a tab, and those of clients.
	thorough bool

	record record
	hosts  []liveHost
	// candidates are the browsers for which no link so far is broken.
	candidates []target
	link       string
	findings   []Finding
}

func (e *exam) run(ctx context.Context) {
	hosts, pipeErr := dialHosts(ctx, e.dir, e.version)
	defer closeHosts(hosts)
	e.hosts = hosts
	links := []struct {
		name  string
		check func()
	}{
		{"installation", e.checkRecord},
		{"program", func() { e.checkProgram(ctx) }},
		{"browser", e.checkBrowsers},
		{"policy", e.checkPolicies},
		{"manifest", e.checkManifests},
		{"registry", e.checkRegistry},
		{"extension files", e.checkExtensionFiles},
		{"extension", e.checkExtensionLoaded},
		{"host", func() { e.checkHosts(pipeErr) }},
		{"pipe", func() { e.checkPipe(pipeErr) }},
		{"versions", e.checkVersions},
		{"debugger", func() { e.checkDebugger(ctx) }},
	}
	for _, link := range links {
		e.link = link.name
		switch {
		case link.name == "registry" && !e.windows():
		case e.firstBroken() != nil:
			e.add(Skipped, &Finding{Detail: e.Text("not checked")})
		default:
			link.check()
		}
	}
	if e.thorough {
		e.link = "clients"
		e.checkClients()
	}
}

func (e *exam) firstBroken() *Finding {
	if i := slices.IndexFunc(e.findings, func(f Finding) bool { return f.Verdict == Broken }); i >= 0 {
		return &e.findings[i]
	}
	return nil
}

func problem(code, detail, cure string) *Finding {
	return &Finding{Code: code, Detail: detail, Cure: cure}
}

func (e *exam) add(verdict Verdict, finding *Finding) {
	finding.Link, finding.Verdict = e.link, verdict
	e.findings = union(e.findings, *finding)
}

func (e *exam) pass(format string, args ...any) {
	e.add(OK, &Finding{Detail: e.Sprintf(format, args...)})
}

// narrow drops the browsers for which check finds a problem. One working browser is enough, so
// the link is broken only if none is left.
func (e *exam) narrow(check func(target) *Finding, passed string) {
	var problems []*Finding
	e.candidates = slices.DeleteFunc(e.candidates, func(t target) bool {
		found := check(t)
		if found != nil {
			problems = append(problems, found)
		}
		return found != nil
	})
	verdict := Broken
	if len(e.candidates) > 0 {
		verdict = Warning
		e.add(OK, &Finding{Detail: fmt.Sprintf(passed, names(e.candidates))})
	}
	for _, found := range problems {
		e.add(verdict, found)
	}
}

func names(targets []target) string {
	var all []string
	for _, t := range targets {
		all = append(all, t.Name)
	}
	return strings.Join(all, ", ")
}
