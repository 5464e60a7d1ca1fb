package install

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"yandex-browser-mcp/install/internal/configfile"
	"yandex-browser-mcp/manifests"
)

// policies holds each policy's value as a list of texts, with 0 and 1 for false and true, and an object as JSON.
type policies map[string][]string

func (p policies) is(name, value string) bool { return slices.Contains(p[name], value) }

// blocks applies a pair of policies such as NativeMessagingBlocklist and NativeMessagingAllowlist.
func (p policies) blocks(pair, item string) bool {
	return (p.is(pair+"Blocklist", "*") || p.is(pair+"Blocklist", item)) && !p.is(pair+"Allowlist", item)
}

func (p policies) addJSON(content []byte) {
	document, err := configfile.Parse(content, configfile.JSON{})
	if err != nil {
		return // The browser skips such a file too.
	}
	all, _ := document.Get().(map[string]any)
	for name, value := range all {
		switch value := value.(type) {
		case bool:
			p[name] = []string{map[bool]string{false: "0", true: "1"}[value]}
		case json.Number:
			p[name] = []string{value.String()}
		case []any:
			p[name] = nil
			for _, item := range value {
				p[name] = append(p[name], fmt.Sprint(item))
			}
		case map[string]any:
			text, _ := json.Marshal(value) // It came from JSON.
			p[name] = []string{string(text)}
		}
	}
}

func (m machine) policies(places []string) policies {
	found := policies{}
	for _, place := range places {
		switch m.goos {
		case "windows":
			m.addRegistryPolicies(found, place)
		case "darwin":
			for _, user := range []string{"", m.getenv("USER")} {
				found.addJSON(m.plistAsJSON(filepath.Join(m.path("/Library/Managed Preferences"), user, place+".plist")))
			}
		default:
			for _, file := range filesIn(m.path(place), func(string) bool { return true }) {
				content, _ := os.ReadFile(file)
				found.addJSON(content)
			}
		}
	}
	return found
}

func (m machine) addRegistryPolicies(found policies, key string) {
	for _, root := range []hive{currentUser, localMachine} {
		for name, value := range m.registry.values(root, key) {
			found[name] = []string{value}
		}
		for _, list := range []string{"NativeMessagingBlocklist", "NativeMessagingAllowlist", "ExtensionInstallBlocklist", "ExtensionInstallAllowlist"} {
			if items := m.registry.values(root, key+`\`+list); items != nil {
				found[list] = slices.Collect(maps.Values(items))
			}
		}
	}
}

func (m machine) plistAsJSON(path string) []byte {
	if !exists(path) {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	content, _ := exec.CommandContext(ctx, m.path("/usr/bin/plutil"), "-convert", "json", "-o", "-", path).Output()
	return content
}

// connectionPolicy finds a policy that keeps the extension from starting a host.
func (m machine) connectionPolicy(t target, ids []string) *Finding {
	set := m.policies(t.Policies)
	// With 2 in place of 1, cmd.exe refuses only to be interactive, and still starts a host.
	commandPrompt := m.registry.values(currentUser, `Software\Policies\Microsoft\Windows\System`)["DisableCMD"]
	switch {
	case set.blocks("NativeMessaging", manifests.HostName):
		return problem("policy_blocks_host", m.Sprintf("The policy NativeMessagingBlocklist blocks the host in %s.", t.Name),
			m.Sprintf("Ask your administrator to add %s to NativeMessagingAllowlist.", manifests.HostName))
	case set.is("NativeMessagingUserLevelHosts", "0"):
		return problem("policy_blocks_host", m.Sprintf("The policy NativeMessagingUserLevelHosts forbids hosts that a user installs in %s.", t.Name),
			m.Text("Ask your administrator to allow them."))
	case commandPrompt == "1" && !set.is("NativeHostsExecutablesLaunchDirectly", "1"):
		return problem("policy_blocks_cmd", m.Sprintf("The policy DisableCMD blocks cmd.exe, which starts hosts in %s.", t.Name),
			m.Text("Ask your administrator to turn on the browser policy NativeHostsExecutablesLaunchDirectly."))
	case !slices.ContainsFunc(ids, func(id string) bool { return !set.blocks("ExtensionInstall", id) }):
		return problem("policy_blocks_extension", m.Sprintf("The policy ExtensionInstallBlocklist blocks the extension in %s.", t.Name),
			m.Sprintf("Ask your administrator to allow the extension %s.", ids[len(ids)-1]))
	case set.is("ExtensionDeveloperModeSettings", "1") && len(ids) == 1:
		return problem("policy_blocks_extension", m.Sprintf("The policy ExtensionDeveloperModeSettings forbids unpacked extensions in %s.", t.Name),
			m.Text("Ask your administrator to allow developer mode."))
	}
	return nil
}

func (m machine) developerToolsPolicy(t target) *Finding {
	if set := m.policies(t.Policies); !set.is("DeveloperToolsAvailability", "2") && !set.is("DeveloperToolsDisabled", "1") {
		return nil
	}
	return problem("policy_blocks_debugger", m.Sprintf("The policy DeveloperToolsAvailability forbids the debugger in %s.", t.Name),
		m.Text("Ask your administrator to allow developer tools."))
}

// attachPolicy finds a policy under which Chromium 155 and later refuse every attach. Older ones do not.
func (m machine) attachPolicy(t target, ids []string) *Finding {
	set := m.policies(t.Policies)
	switch {
	case set.is("DisableScreenshots", "1"):
		return problem("policy_blocks_debugger", m.Sprintf("The policy DisableScreenshots forbids the debugger in %s, from Chromium 155 on.", t.Name),
			m.Text("Ask your administrator to allow screenshots."))
	case !slices.ContainsFunc(ids, func(id string) bool { return !m.blocksHosts(t, set, id) }):
		return problem("policy_blocks_debugger", m.Sprintf("runtime_blocked_hosts in the policy ExtensionSettings forbids the debugger on every site in %s, from Chromium 155 on.", t.Name),
			m.Sprintf("Ask your administrator to give the extension %s an empty runtime_blocked_hosts.", ids[len(ids)-1]))
	}
	return nil
}

// blocksHosts reads ExtensionSettings, in which an extension's own list replaces that of "*".
func (m machine) blocksHosts(t target, set policies, id string) bool {
	var settings map[string]struct {
		Blocked []string `json:"runtime_blocked_hosts"`
	}
	for _, text := range set["ExtensionSettings"] {
		_ = json.Unmarshal([]byte(text), &settings) // The browser skips what is not JSON too.
	}
	for _, subject := range []string{id, "*"} {
		if blocked := settings[subject].Blocked; blocked != nil {
			return len(blocked) > 0
		}
		// The registry may hold the object as a tree of keys.
		for _, key := range t.Policies {
			for _, root := range []hive{localMachine, currentUser} {
				if blocked := m.registry.values(root, key+`\ExtensionSettings\`+subject+`\runtime_blocked_hosts`); blocked != nil {
					return len(blocked) > 0
				}
			}
		}
	}
	return false
}
