package routine

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestAFileOfFormat1OpensAlsoAfterNotepad(t *testing.T) {
	const file = `{"format": 1, "sites": ["crm.test"],
		"steps": [{"tool": "browser_type", "args": {"text": "{{today}}"}}, {"tool": "browser_wait", "args": {"text": "Готово"}}]}`
	store := Store(t.TempDir())
	for text, want := range map[string]string{
		file: "columns: Today",
		strings.Replace(file, `"format": 1`, `"format": 3, "loops": 1`, 1): "from a newer release",
		strings.Replace(file, `}}]`, `}},]`, 1):                            "line 2 is not valid JSON",
		strings.Replace(file, `"sites"`, `"site"`, 1):                      `unknown field "site"`,
		strings.Replace(file, `browser_wait`, `browser_hover`, 1):          `"text"`,
	} {
		saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err := os.WriteFile(store.Path("Счёт", routineExt), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		if got := store.list(); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
	if name, exists, err := store.resolve("СЧЁТ"); name != "Счёт" || !exists || err != nil {
		t.Errorf("got %q, %v, %v", name, exists, err)
	}
	for _, name := range []string{"../a", `a\b`, "C:a", "nul", ".", " "} {
		if _, _, err := store.resolve(name); err == nil {
			t.Errorf("%q names a routine", name)
		}
	}
}
