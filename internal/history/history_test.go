package history

import (
	"os"
	"testing"
	"time"

	"yandex-browser-mcp/internal/sentence"
)

func TestEntriesAreKeptForFourteenDaysAndOutlastATornLine(t *testing.T) {
	folder, now := Folder(t.TempDir()), time.Now()
	add := func(daysAgo int, text string) {
		t.Helper()
		if err := folder.Add(Entry{At: now.AddDate(0, 0, -daysAgo), Deed: sentence.Deed{Tool: "browser_fill", Value: text}}); err != nil {
			t.Fatal(err)
		}
	}
	add(15, "Старое")
	add(12, "Ёлка")
	if err := os.WriteFile(folder.path(now.UTC().Format(time.DateOnly)+dayExt), []byte(`{"format":2}`+"\n"+`{"format":1,"at`), 0o600); err != nil {
		t.Fatal(err)
	}
	add(0, "Новое")
	if found, err := folder.Find(sentence.Words{}, time.Time{}, "", 0); err != nil || len(found) != 2 || found[0].Value != "Новое" {
		t.Errorf("%+v, %v", found, err)
	}
	if found, _ := folder.Find(sentence.Words{}, time.Time{}, "елка", 0); len(found) != 1 {
		t.Errorf("%+v", found)
	}
	if err := folder.Forget(now.Add(-Kept)); err != nil || len(folder.days()) != 2 {
		t.Errorf("%v, %v", folder.days(), err)
	}
}
