package install

import (
	"cmp"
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

// policies holds each policy's value as a list of texts, with 0 and 1 for false and true.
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

func (m machine) policyProblem(t target, ids []string) *Finding {
	set := m.policies(t.Policies)
	blocked := func(code, policy, effect, request string) *Finding {
		return problem(code, fmt.Sprintf("The policy %s %s in %s.", policy, effect, t.Name), "Ask your administrator to "+request+".")
	}
	commandPrompt := m.registry.values(currentUser, `Software\Policies\Microsoft\Windows\System`)["DisableCMD"]
	switch {
	case set.blocks("NativeMessaging", manifests.HostName):
		return blocked("policy_blocks_host", "NativeMessagingBlocklist", "blocks the host", "add "+manifests.HostName+" to NativeMessagingAllowlist")
	case set.is("NativeMessagingUserLevelHosts", "0"):
		return blocked("policy_blocks_host", "NativeMessagingUserLevelHosts", "forbids hosts that a user installs", "allow them")
	case cmp.Or(commandPrompt, "0") != "0" && !set.is("NativeHostsExecutablesLaunchDirectly", "1"):
		return blocked("policy_blocks_cmd", "DisableCMD", "blocks cmd.exe, which starts hosts", "turn on the browser policy NativeHostsExecutablesLaunchDirectly")
	case !slices.ContainsFunc(ids, func(id string) bool { return !set.blocks("ExtensionInstall", id) }):
		return blocked("policy_blocks_extension", "ExtensionInstallBlocklist", "blocks the extension", "allow the extension "+ids[len(ids)-1])
	case set.is("DeveloperToolsAvailability", "2") || set.is("DeveloperToolsDisabled", "1"):
		return blocked("policy_blocks_debugger", "DeveloperToolsAvailability", "forbids the debugger", "allow developer tools")
	case set.is("ExtensionDeveloperModeSettings", "1") && len(ids) == 1:
		return blocked("policy_blocks_extension", "ExtensionDeveloperModeSettings", "forbids unpacked extensions", "allow developer mode")
	}
	return nil
}
