package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func asIs(line string) string { return line }

func document(changes ...Change) Changes { return Changes{Present: changes, Render: asIs} }

func many(count int) (changes []Change) {
	for n := range count {
		changes = append(changes, Change{ID: n, Line: fmt.Sprint("+ строка номер ", n)})
	}
	return changes
}

func TestTheLinesOfAReport(t *testing.T) {
	gone := func(count int, first ...string) []Changes {
		return []Changes{{Gone: first, GoneCount: count, Render: asIs}}
	}
	for name, row := range map[string]struct {
		facts Facts
		want  string
	}{
		"nothing":            {Facts{Unchanged: true}, "nothing changed"},
		"an unseen effect":   {Facts{}, ""},
		"only a request":     {Facts{Unchanged: true, AskedServer: true}, "the page called its server, and shows nothing new"},
		"only an exception":  {Facts{Unchanged: true, Exceptions: []string{"TypeError: x"}}, "error: TypeError: x"},
		"only a wait":        {Facts{Unchanged: true, Pending: []string{"GET /a"}}, "pending: GET /a"},
		"a sign-in":          {Facts{Navigation: &Navigation{URL: "u", Status: 401, AsksSignIn: true}}, "navigated: u (HTTP 401)\n" + SignInNote},
		"one line gone":      {Facts{Changes: gone(1, "а")}, "changed:\n- а"},
		"a few lines gone":   {Facts{Changes: gone(3, "а", "б", "в")}, "changed:\n- а; б; в"},
		"many lines gone":    {Facts{Changes: gone(40, "а", "б", "в")}, "changed:\n- а (and 39 more lines)"},
		"a batch's step":     {Facts{InBatch: true, Changes: []Changes{document(Change{Line: "+ Сохранено"})}}, "+ Сохранено"},
		"ranks, over frames": {Facts{Changes: []Changes{document(Change{Line: "+ в"}, Change{Rank: 1, Line: "+ б"}), document(Change{Rank: 4, Line: "+ а"})}}, "changed:\n+ а\n+ б\n+ в"},
	} {
		if lines, _ := row.facts.Lines(); strings.Join(lines, "\n") != row.want {
			t.Errorf("%s: got %q, want %q", name, lines, row.want)
		}
	}
}

func TestACutReportKeepsItsOutcomeAndCountsOnlyWholeLinesAsShown(t *testing.T) {
	changes := document(append(many(90), Change{ID: 90, Rank: 4, Line: "+ Ошибка"}, Change{ID: 91, Rank: 1, Line: "+ " + strings.Repeat("слово ", 200)})...)
	changes.Gone, changes.GoneCount = []string{"старое"}, 1
	lines, shown := Facts{Changes: []Changes{changes}}.Lines()
	if length := utf8.RuneCountInString(strings.Join(lines, "\n")); length > changedLimit {
		t.Errorf("%d characters", length)
	}
	if lines[1] != "+ Ошибка" || !strings.HasSuffix(lines[2], "слово…") || !slices.Equal(lines[len(lines)-2:], []string{"- старое", moreChanges}) {
		t.Errorf("got %q", lines)
	}
	for _, change := range changes.Present {
		if slices.Contains(lines, change.Line) != slices.Contains(shown[0], change.ID) {
			t.Errorf("%.20q is miscounted in %v", change.Line, shown)
		}
	}
}

func TestANewViewHasMoreRoomAndSaysWhenThePageGoesOn(t *testing.T) {
	changes := document(many(90)...)
	changes.View = true
	if lines, shown := (Facts{Changes: []Changes{changes}}).Lines(); len(shown[0]) != 90 || len(lines) != 91 {
		t.Errorf("%d of 90 lines are shown: %q", len(shown[0]), lines)
	}
	changes.Partial = true
	if lines, _ := (Facts{Changes: []Changes{changes}}).Lines(); lines[len(lines)-1] != moreView {
		t.Errorf("got %q", lines)
	}
}

func TestALineThatTheAnswerHasIsNotSaidAgain(t *testing.T) {
	changes := document(Change{ID: 1, Line: "+ Итого 5"}, Change{ID: 2, Line: "+ 5"})
	lines, shown := Facts{Changes: []Changes{changes}, Said: []string{"Итого 5", "55"}}.Lines()
	if !slices.Equal(lines, []string{"changed:", "+ 5"}) || !slices.Equal(shown[0], []int{1, 2}) {
		t.Errorf("got %q, shown %v", lines, shown)
	}
}

func TestOnlyALongQueryIsCut(t *testing.T) {
	path := "https://crm.example/" + strings.Repeat("папка/", 30)
	for given, want := range map[string]string{
		path + "?id=7": path + "?id=7", path + "?t=" + strings.Repeat("a", 300): path + "?t=" + strings.Repeat("a", 76) + "…",
	} {
		if got := Address(given); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
