package extension

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestAStoresManifestHasNoKeyAndEachPermissionAReason(t *testing.T) {
	text, err := StoreFile("manifest.json")
	if err != nil {
		t.Fatal(err)
	}
	var manifest struct {
		Key         string
		Permissions []string
		Hosts       []string `json:"host_permissions"`
	}
	if err := json.Unmarshal(text, &manifest); err != nil || manifest.Key != "" || len(manifest.Permissions) == 0 {
		t.Fatalf("%v in %s", err, text)
	}
	guide, err := os.ReadFile("../docs/store.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, permission := range slices.Concat(manifest.Permissions, manifest.Hosts) {
		if !strings.Contains(string(guide), " `"+permission+"`") {
			t.Errorf("docs/store.md gives no reason for %s", permission)
		}
	}
}
