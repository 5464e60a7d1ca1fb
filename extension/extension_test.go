package extension

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

func decode[T any](t *testing.T, name string) (value T) {
	t.Helper()
	text, err := fs.ReadFile(Files(), name)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		t.Fatal(err)
	}
	return value
}

func TestIDFollowsFromTheManifestsKey(t *testing.T) {
	key, err := base64.StdEncoding.DecodeString(decode[struct{ Key string }](t, "manifest.json").Key)
	if err != nil {
		t.Fatal(err)
	}
	digest := sha256.Sum256(key)
	var id []byte
	for _, b := range digest[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	if string(id) != ID {
		t.Errorf("the key gives %s, but ID is %s", id, ID)
	}
}

func TestEverythingShipsButTestsAndGo(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		_, missing := fs.Stat(Files(), path)
		if want := !strings.HasPrefix(path, "test/") && !strings.HasSuffix(path, ".go"); want != (missing == nil) {
			t.Errorf("%s ships: %t, want %t", path, !want, want)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestRussianAndEnglishHaveTheSameMessages(t *testing.T) {
	names := func(language string) []string {
		return slices.Sorted(maps.Keys(decode[map[string]any](t, "_locales/"+language+"/messages.json")))
	}
	if english, russian := names("en"), names("ru"); !slices.Equal(english, russian) {
		t.Errorf("en: %v\nru: %v", english, russian)
	}
}
