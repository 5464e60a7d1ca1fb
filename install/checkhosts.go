package install

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/extension"
	"yandex-browser-mcp/internal/home"
)

const (
	statusTimeout = 5 * time.Second
	probeTimeout  = 20 * time.Second
	pollInterval  = 250 * time.Millisecond
)

func (m machine) reloadExtension() string {
	return m.Text("Reload the extension on the browser's extensions page.")
}

// liveHost is a host that has answered.
type liveHost struct {
	conn   *broker.Conn
	status broker.HostStatus
}

// connected reports whether one of the hosts could be this browser's.
func (t target) connected(hosts []liveHost) bool {
	return slices.ContainsFunc(hosts, func(h liveHost) bool { return t.Kind == "" || t.Kind == h.status.Browser.Kind })
}

func doctorCaller() broker.Caller { return broker.Caller{Name: "doctor"} }

func dialHosts(ctx context.Context, dir home.Dir, version string) ([]liveHost, error) {
	conns, failures := broker.DialAll(ctx, dir, version)
	var hosts []liveHost
	for _, conn := range conns {
		callCtx, cancel := context.WithTimeout(ctx, statusTimeout)
		result, err := conn.Call(callCtx, doctorCaller(), broker.Status{})
		cancel()
		if err == nil && result.Host == nil {
			err = errors.New("a host did not describe itself")
		}
		if err != nil {
			failures = errors.Join(failures, err)
			_ = conn.Close()
			continue
		}
		hosts = append(hosts, liveHost{conn, *result.Host})
	}
	return hosts, failures
}

func closeHosts(hosts []liveHost) {
	for _, host := range hosts {
		_ = host.conn.Close()
	}
}

// Wait returns once a browser of one of the kinds (or of any, if none is given) has answered
// through a host of this version, or ctx ends. It calls unagreed for one that lacks only the user's consent.
func Wait(ctx context.Context, dir home.Dir, version string, kinds []string, unagreed func()) (broker.Browser, error) {
	for {
		hosts, _ := dialHosts(ctx, dir, version) // A host of the old protocol is among what we wait out.
		closeHosts(hosts)
		for _, host := range hosts {
			status := host.status
			wanted := len(kinds) == 0 || slices.ContainsFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, status.Browser.Kind) })
			if wanted && status.Problem == "" && status.Version == version && !staleExtension(status.Browser) {
				if !status.NeedsConsent {
					return status.Browser, nil
				}
				unagreed()
			}
		}
		select {
		case <-ctx.Done():
			return broker.Browser{}, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
}

// staleExtension ignores a store's copy, which the store updates in its own time.
func staleExtension(browser broker.Browser) bool {
	return browser.ExtensionID == extension.ID && browser.ExtensionVersion != extension.Version()
}

func (e *exam) checkHosts(pipeErr error) {
	for _, host := range e.hosts {
		browser := host.status.Browser
		e.pass("%s: %s %s, process %d", browser.Label, browser.Kind, browser.Version, host.status.PID)
	}
	open := slices.DeleteFunc(slices.Clone(e.candidates), func(t target) bool { return !t.running() })
	switch {
	case len(e.hosts) > 0:
	case pipeErr != nil:
		e.pass("one has announced itself")
	case slices.ContainsFunc(e.candidates, e.hidesProfile):
		e.add(Broken, problem("host_not_running", e.Sprintf("%s has started no host; why, this program cannot tell.", names(e.candidates)),
			e.Sprintf("Start the browser. If it lacks the extension, load it from %s; else press Reconnect in its popup.", e.dir.Extension())))
	case len(open) == 0:
		e.add(Broken, problem("browser_closed", e.Text("The browser that has the extension is not running."), e.Sprintf("Start %s.", names(e.candidates))))
	default:
		cure := e.Text("Open the profile that has the extension, click its icon and press Reconnect; the popup gives the browser's reason.")
		e.add(Broken, problem("host_not_running", e.Sprintf("%s seems to be running, but has started no host.", names(open)), cure))
	}
}

// unlessAnotherWorks is the verdict on one host's problem.
func unlessAnotherWorks(others int) Verdict {
	if others > 0 {
		return Warning
	}
	return Broken
}

func (e *exam) checkPipe(pipeErr error) {
	if len(e.hosts) > 0 {
		e.pass("connected")
	}
	if pipeErr != nil {
		e.add(unlessAnotherWorks(len(e.hosts)), problem("pipe_failed",
			e.Sprintf("A host does not answer: %s.", strings.TrimRight(pipeErr.Error(), ".")),
			e.Sprintf("%s The browser and the MCP client must run under the same account.", e.reloadExtension())))
	}
}

func (e *exam) checkVersions() {
	before, all := len(e.findings), e.hosts
	e.hosts = slices.DeleteFunc(slices.Clone(all), func(h liveHost) bool { return h.status.Problem != "" })
	if e.record.Version != e.version {
		e.add(Warning, problem("version_differs", e.Sprintf("This program is %s, but %s is installed.", e.version, e.record.Version), e.Text("Run install from the newer one.")))
	}
	for _, host := range all {
		switch status := host.status; {
		case status.Problem != "":
			e.add(unlessAnotherWorks(len(e.hosts)), problem("host_refuses", status.Browser.Label+": "+status.Problem, e.reinstall()+" "+e.reloadExtension()))
		case status.Version != e.record.Version:
			e.add(Warning, problem("host_outdated", e.Sprintf("%s still runs host %s; %s is installed.", status.Browser.Label, status.Version, e.record.Version), e.reloadExtension()))
		case e.record.Version == e.version && staleExtension(status.Browser):
			e.add(Warning, problem("extension_outdated", e.Sprintf("%s still runs extension %s; %s is installed.", status.Browser.Label, status.Browser.ExtensionVersion, extension.Version()), e.reloadExtension()))
		}
	}
	if len(e.findings) == before {
		e.pass("program and host %s, extension %s", e.version, all[0].status.Browser.ExtensionVersion)
	}
}

func (e *exam) checkDebugger(ctx context.Context) {
	if !e.thorough {
		return
	}
	var problems []*Finding
	for _, host := range e.hosts {
		label := host.status.Browser.Label
		if host.status.NeedsConsent {
			problems = append(problems, problem("needs_consent", e.Sprintf("%s is off until you agree to the extension's use of page data.", label),
				e.Text("Click the extension's icon, then \"Read and decide\".")))
			continue
		}
		if host.status.Paused {
			problems = append(problems, problem("paused", e.Sprintf("%s is paused.", label), e.Text("Resume it in the extension's popup.")))
			continue
		}
		callCtx, cancel := context.WithTimeout(ctx, probeTimeout)
		_, err := host.conn.Call(callCtx, doctorCaller(), broker.Probe{})
		cancel()
		if err != nil {
			problems = append(problems, e.debuggerProblem(host, err))
			continue
		}
		e.pass("%s answered on a blank tab", label)
	}
	for _, found := range problems {
		e.add(unlessAnotherWorks(len(e.hosts)-len(problems)), found)
	}
}

// debuggerProblem names the policy behind a failed probe, if there is one.
func (e *exam) debuggerProblem(host liveHost, failure error) *Finding {
	for _, t := range e.candidates {
		found := cmp.Or(e.developerToolsPolicy(t), e.attachPolicy(t, e.record.extensionIDs()))
		if found != nil && t.connected([]liveHost{host}) && !broker.HasCode(failure, broker.Timeout) {
			return found
		}
	}
	detail := e.Sprintf("The debugger does not work in %s: %s.", host.status.Browser.Label, strings.TrimRight(failure.Error(), "."))
	// A policy that comes from the cloud is in no file that we can read.
	if strings.Contains(failure.Error(), "restricted by policy") {
		return problem("policy_blocks_debugger", detail, e.Text("Ask your administrator about the policies DisableScreenshots and ExtensionSettings."))
	}
	return problem("debugger_failed", detail, e.Text("Restart the browser with only this profile open, and look at its policy page."))
}
