// Package released holds the product to what each release offered and stored. Its fixtures are never updated.
package released

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"yandex-browser-mcp/e2e/harness"
)

const release = "testdata/0.1.0"

func TestMain(m *testing.M) { harness.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(content)
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func run(t *testing.T, account *harness.Account, args ...string) string {
	t.Helper()
	output, err := account.Command(t, args...).CombinedOutput()
	if err != nil {
		t.Errorf("%s: %v\n%s", args, err, output)
	}
	return string(output)
}

type schema struct {
	Type       string
	Enum       []string
	Items      *schema
	Properties map[string]schema
	Required   []string
}

type tool struct {
	Name        string
	InputSchema schema
	Annotations struct{ ReadOnlyHint bool }
}

// refuses lists what a released schema took and this one does not.
func (now schema) refuses(released schema, place string) (lost []string) {
	if now.Type != released.Type {
		return []string{place + " is no longer of type " + released.Type}
	}
	if now.Enum != nil && (released.Enum == nil || slices.ContainsFunc(released.Enum, func(value string) bool { return !slices.Contains(now.Enum, value) })) {
		lost = append(lost, place+" has lost a value")
	}
	for _, name := range now.Required {
		if !slices.Contains(released.Required, name) {
			lost = append(lost, place+"."+name+" has become required")
		}
	}
	for name, property := range released.Properties {
		lost = append(lost, now.Properties[name].refuses(property, place+"."+name)...)
	}
	if released.Items != nil {
		lost = append(lost, now.Items.refuses(*released.Items, place+"[]")...)
	}
	return lost
}

func offered(t *testing.T, flags ...string) map[string]tool {
	list, err := harness.NewAccount(t).Connect(t, "released", flags...).Session.ListTools(t.Context(), nil)
	must(t, err)
	var tools []tool
	must(t, json.Unmarshal([]byte(harness.JSON(list.Tools)), &tools))
	byName := map[string]tool{}
	for _, each := range tools {
		byName[each.Name] = each
	}
	return byName
}

func TestEveryReleasedToolTakesWhatItTook(t *testing.T) {
	all, readOnly := offered(t), offered(t, "--read-only")
	files, err := os.ReadDir(filepath.Join(release, "schemas"))
	must(t, err)
	for _, file := range files {
		var released tool
		must(t, json.Unmarshal([]byte(read(t, release, "schemas", file.Name())), &released))
		for _, loss := range all[released.Name].InputSchema.refuses(released.InputSchema, released.Name) {
			t.Error(loss)
		}
		if _, kept := readOnly[released.Name]; released.Annotations.ReadOnlyHint && !kept {
			t.Errorf("--read-only no longer offers %s", released.Name)
		}
	}
}

func TestTheComparisonSeesEachKindOfLoss(t *testing.T) {
	parse := func(text string) (parsed schema) {
		must(t, json.Unmarshal([]byte(text), &parsed))
		return parsed
	}
	const released = `{"type":"object","required":[],"properties":{"keys":{"type":"array","items":{"type":"string","enum":["a","b"]}}}}`
	for old, changed := range map[string]string{`"keys"`: `"names"`, `"string"`: `"integer"`, `,"b"`: ``, `[]`: `["keys"]`} {
		if lost := parse(strings.Replace(released, old, changed, 1)).refuses(parse(released), "tool"); len(lost) != 1 {
			t.Errorf("with %s for %s: %q", changed, old, lost)
		}
	}
}

func TestEveryReleasedCommandTakesItsFlags(t *testing.T) {
	account := harness.NewAccount(t)
	// Flags are parsed before help is shown, and nothing is done.
	for line := range strings.Lines(read(t, release, "commands.txt")) {
		run(t, account, append(strings.Fields(line), "--help")...)
	}
	for _, wrong := range [][]string{{"install", "--no-such-flag", "--help"}, {"no-such-command", "--help"}} {
		if account.Command(t, wrong...).Run() == nil {
			t.Errorf("%s passes too, so this test shows nothing", wrong)
		}
	}
}

func TestAReleasedInstallationIsTakenBackWhole(t *testing.T) {
	account := harness.NewAccount(t)
	archive := strings.ReplaceAll(read(t, release, "installed.txtar"), "$ACCOUNT", filepath.ToSlash(account.Dir))
	header := regexp.MustCompile(`(?m)^-- (.+) --\n`)
	contents := header.Split(archive, -1)[1:]
	for i, name := range header.FindAllStringSubmatch(archive, -1) {
		write(t, filepath.Join(account.Dir, name[1]), contents[i])
	}
	write(t, filepath.Join(account.Home.Extension(), "worker", "main.js"), "released")

	run(t, account, "uninstall")
	cursor := read(t, account.Dir, ".cursor", "mcp.json")
	harness.Contains(t, cursor, `"other"`)
	harness.Lacks(t, cursor, "yandex_browser")
	for _, path := range []string{"product", ".codex/config.toml", "profile/NativeMessagingHosts"} {
		if _, err := os.Stat(filepath.Join(account.Dir, path)); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}

func TestReleasedSettingsHoldAndReleasedRefsAreNotGivenAgain(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Prepare: func(account *harness.Account, _ string) {
		must(t, os.CopyFS(account.Home.Refs(), os.DirFS(filepath.Join(release, "refs"))))
	}})
	// The harness knows its browser by the profile's id, so finding the next host also shows that the id was kept.
	settings := strings.Replace(read(t, release, "settings.json"), "3fa9c0d1e2b34a56", w.Host().Browser.ID, 1)
	must(t, w.Browser.InWorker("chrome.storage.local.set({settings: "+settings+"})", nil))
	old := w.StopWorker()
	w.WakeWorker()
	w.NextHost(old)

	if host := w.Host(); host.Browser.Label != "Рабочий" || !host.ReadOnly {
		t.Errorf("the host has %+v", host)
	}
	page := w.Site.Page("<button>Save</button>")
	w.Open(harness.CrossSite(page)).Fail("denied", "browser_snapshot", nil)
	if number, _ := strconv.Atoi(w.Open(page).Ref("button", "Save")[1:]); number <= 600 {
		t.Errorf("e%d may have been given before", number)
	}
	var blocked []string
	must(t, w.Browser.InWorker(`chrome.storage.local.get("settings").then(({settings}) => settings.blockedSites)`, &blocked))
	harness.Contains(t, harness.JSON(blocked), "банк.рф")
}
