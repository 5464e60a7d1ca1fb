package install

import (
	"crypto/rand"
	"os"
	"testing"

	winreg "golang.org/x/sys/windows/registry"
)

// scratchRegistry is the real registry below a key of the test's own.
type scratchRegistry struct {
	systemRegistry
	base string
}

func (r scratchRegistry) values(root hive, key string) map[string]string {
	return r.systemRegistry.values(root, r.base+`\`+key)
}

func (r scratchRegistry) setDefault(key, value string) error {
	return r.systemRegistry.setDefault(r.base+`\`+key, value)
}
func (r scratchRegistry) remove(key string) error { return r.systemRegistry.remove(r.base + `\` + key) }
func (r scratchRegistry) empty(key string) bool   { return r.systemRegistry.empty(r.base + `\` + key) }

func TestTheRealRegistryIsWrittenReadAndLeftClean(t *testing.T) {
	m := newMachine(t, "windows")
	scratch := scratchRegistry{base: `Software\ybmcp-test-` + rand.Text()}
	m.registry = scratch
	m.mustInstall(Options{})
	m.expectManifest(scratch.values(currentUser, yandexKey)[""])

	key, _, err := winreg.CreateKey(winreg.CURRENT_USER, scratch.base+`\`+yandexPolicy, winreg.SET_VALUE)
	must(t, err)
	must(t, key.SetDWordValue("NativeMessagingUserLevelHosts", 0))
	must(t, key.Close())
	if broken := m.doctor(t.Context(), m.dir, testVersion).FirstBroken; broken.Code != "policy_blocks_host" {
		t.Errorf("%+v", broken)
	}
	must(t, scratch.remove(yandexPolicy))
	must(t, scratch.remove(`Software\Policies`))

	m.mustUninstall()
	_ = scratch.remove("Software")
	if !scratch.systemRegistry.empty(scratch.base) {
		t.Error("keys were left behind")
	}
	must(t, scratch.systemRegistry.remove(scratch.base))
}

func TestADownloadsMarkIsSeen(t *testing.T) {
	path := newMachine(t, "windows").path("/download")
	before := quarantined(path)
	must(t, os.WriteFile(path+":Zone.Identifier", []byte("[ZoneTransfer]\r\nZoneId=3\r\n"), 0o600))
	if before || !quarantined(path) {
		t.Errorf("quarantined: %t before the mark, %t after", before, quarantined(path))
	}
}
