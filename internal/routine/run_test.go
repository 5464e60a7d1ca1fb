package routine

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"yandex-browser-mcp/broker"
)

// desk is a store with one routine, and the browser that it runs in.
type desk struct {
	*testing.T
	store   Store
	routine *Routine
	entered []string
	// reloaded is what the last row asked for.
	reloaded bool
	// answer, if set, gives the attempts in the place of a site that takes everything.
	answer func(text string) Attempt
}

func newDesk(t *testing.T, template string, example map[string]string) *desk {
	d := &desk{T: t, store: Store(t.TempDir())}
	d.save(template, example)
	return d
}

func (d *desk) save(template string, values map[string]string) {
	d.Helper()
	typed := Step{Tool: "browser_type", Args: map[string]any{"text": strings.Join(slices.Collect(maps.Values(values)), " ")}}
	r, example, err := Draft{Name: "A", Values: values, Earlier: []Step{typed}, Visit: broker.Visit{Site: "crm.test"}, Steps: stepsOf(d, `[
		{"tool": "browser_type", "args": {"target": "#a", "text": "`+template+`", "submit": true}},
		{"tool": "browser_wait", "args": {"text": "Готово"}}]`)}.Build()
	if err == nil {
		err = d.store.Save(r, example, true)
	}
	if d.routine = r; err != nil {
		d.Fatal(err)
	}
}

func (d *desk) RunRow(_ context.Context, steps []Step, row broker.RoutineRow) Attempt {
	d.reloaded = row.Reload
	text := steps[0].text("text")
	d.entered = append(d.entered, text)
	if d.answer != nil {
		return d.answer(text)
	}
	return Attempt{RowOutcome: broker.RowOutcome{Done: true, Entered: true}}
}

func (d *desk) prepare(file string) (*Job, error) {
	table, err := tableOf(d.T, file, d.routine.Columns()...)
	if err != nil {
		return nil, err
	}
	return d.store.Prepare(d.routine, table)
}

// run expects exactly those rows to be entered.
func (d *desk) run(file string, options Options, want ...string) *Summary {
	d.Helper()
	job, err := d.prepare(file)
	if err != nil {
		d.Fatal(err)
	}
	defer job.Close()
	d.entered = nil
	summary, err := job.Run(d.Context(), d, options)
	if err != nil || !slices.Equal(d.entered, want) {
		d.Fatalf("entered %q, want %q (%v)", d.entered, want, err)
	}
	return summary
}

func TestEqualRowsEachGoInOnceHoweverTheFileIsSavedAgain(t *testing.T) {
	d := newDesk(t, "{{А}} {{Б}}", nil)
	d.run("А;Б\n01.02.2026;1 500,50\n01.02.2026;1 500,50\nx;007\n", Options{}, "01.02.2026 1 500,50", "01.02.2026 1 500,50", "x 007")
	d.run("Б,А\n7,x\n1500.50,2026-02-01\n007,x\n1500.50,2026-02-01\n1500.50,2026-02-01\n", Options{}, "x 7", "2026-02-01 1500.50")

	journal, _ := os.ReadFile(d.store.path("A", journalExt))
	if strings.Contains(string(journal), "500,50") || strings.Contains(string(journal), "02.2026") {
		t.Errorf("the journal holds values:\n%s", journal)
	}
}

func TestEditingTheRoutineDoesNotRunItsRowsAgain(t *testing.T) {
	d := newDesk(t, "{{А}} {{Б}}", nil)
	d.run("А;Б\na;1\n", Options{}, "a 1")
	d.save("{{Имя}} {{Код}}", nil)
	d.run("Имя;Код\na;1\nb;2\n", Options{}, "b 2")
	d.save("{{В}} {{Имя}} {{Код}}", nil)
	_, err := d.prepare("Имя;В\na;x\n")
	wantError(t, err, `no column "Код"`)
	d.run("Имя;Код;В\na;1;x\nb;2;y\nc;3;z\n", Options{}, "z c 3")
	d.save("{{Имя}}", nil)
	d.run("Имя;Код;В\na;1;x\nc;3;z\nd;4;w\n", Options{}, "d")
	_, err = d.prepare("Имя\na\n")
	wantError(t, err, "might be entered twice")
}

func TestTheExampleCountsAsDoneAndARowLikeItWaits(t *testing.T) {
	example := map[string]string{"А": "Анна", "Б": "7", "В": "true"}
	newDesk(t, "{{А}}{{Б}}{{В}}", example).run("А;Б;В\nАнна;7;true\nАнна;7;false\n", Options{}, "Анна7false")

	d := newDesk(t, "{{А}}{{Б}}{{В}}", example)
	const file = "А;Б;В\nАнна;7;да\nПётр;7;нет\n"
	d.run(file, Options{}, "Пётр7нет")
	if text := d.run(file, Options{}).Text(true); !strings.Contains(text, "may have been entered as the example") {
		t.Error(text)
	}
	d.run(file, Options{Redo: []string{"2"}}, "Анна7да")
}

func TestARedoThatOutlastsACallIsNotBegunAgainByTheNext(t *testing.T) {
	d := newDesk(t, "{{А}}", nil)
	oneRow := func(redo string) Options { return Options{Redo: []string{redo}, Deadline: time.Now()} }
	d.run("А\na\nb\n", Options{}, "a", "b")
	d.run("А\na\nb\n", oneRow("all"), "a")
	d.run("А\na\nb\n", oneRow("all"), "b")
	d.run("А\na\nb\nc\n", oneRow("2"), "a")
	d.run("А\na\nb\nc\n", oneRow("2"), "c")

	job, _ := d.prepare("А\na\n")
	defer job.Close()
	_, err := job.Run(t.Context(), d, oneRow("9"))
	wantError(t, err, `"9" is no row of the file`)
}

func TestARowThatStoppedARunBeforeAnyInputGetsOneMoreTry(t *testing.T) {
	d := newDesk(t, "{{А}}", nil)
	d.answer = func(text string) Attempt {
		if text == "a" {
			return Refused(0, broker.Errorf(broker.NotFound, "no such option."))
		}
		return Attempt{RowOutcome: broker.RowOutcome{Done: true}}
	}
	d.run("А\na\nb\n", Options{}, "a")
	d.run("А\na\nb\n", Options{}, "a")
	d.run("А\na\nb\n", Options{}, "b")
	d.run("А\na\nb\n", Options{Redo: []string{"failed"}}, "a")
}

func TestAJournalThatWasCutOffAnywhereLetsNoRowRunTwice(t *testing.T) {
	d := newDesk(t, "{{А}}", nil)
	path := d.store.path("A", journalExt)
	var flushedAtInput int
	d.answer = func(string) Attempt {
		data, _ := os.ReadFile(path)
		flushedAtInput = len(data)
		return Attempt{RowOutcome: broker.RowOutcome{Done: true}}
	}
	d.run("А\na\n", Options{}, "a")
	whole, _ := os.ReadFile(path)
	d.answer = nil
	for _, size := range []int{3, flushedAtInput - 1, flushedAtInput, flushedAtInput + 9, len(whole) - 1} {
		if err := os.WriteFile(path, whole[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		if size < flushedAtInput {
			d.run("А\na\nb\n", Options{}, "a", "b")
		} else if text := d.run("А\na\nb\n", Options{}, "b").Text(true); !strings.Contains(text, "cut off") {
			t.Errorf("at %d bytes: %s", size, text)
		}
		d.run("А\na\nb\n", Options{})
	}
	if err := os.WriteFile(path, append([]byte("\x00\n"), whole...), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := d.prepare("А\na\n")
	wantError(t, err, "is damaged")
}

func TestThePageIsLoadedAnewOnceAfterAnUnfinishedRow(t *testing.T) {
	d := newDesk(t, "{{А}}", nil)
	const file = "А\na\nb\nc\n"
	for _, attempt := range []struct {
		row     string
		entered bool
	}{{"a", true}, {"b", false}} {
		d.answer = func(string) Attempt {
			return Attempt{Lost: true, RowOutcome: broker.RowOutcome{Entered: attempt.entered, Failure: broker.Errorf(broker.Detached, "lost.")}}
		}
		d.run(file, Options{}, attempt.row)
	}
	d.answer = nil
	if d.run(file, Options{Deadline: time.Now()}, "b"); !d.reloaded {
		t.Error("the row after the one that was cut off ran on its page")
	}
	if d.run(file, Options{}, "c"); d.reloaded {
		t.Error("a clean page was loaded anew")
	}
}

func TestValuesThatWereNeverEnteredDoNotCountAsDone(t *testing.T) {
	_, example, err := Draft{Values: map[string]string{"А": "Анна"}, Visit: broker.Visit{Site: "crm.test"}, Steps: newDesk(t, "{{А}}", nil).routine.Steps}.Build()
	if err != nil || !example.Unsure {
		t.Errorf("%+v, %v", example, err)
	}
}

func TestAPacedRunEndsBeforeItsDeadline(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, began := newDesk(t, "{{А}}", nil), time.Now()
		left := d.run("А\na\nb\nc\nd\n", Options{Pause: 15 * time.Second, Deadline: began.Add(45 * time.Second)}, "a", "b", "c").Left()
		if took := time.Since(began); took != 30*time.Second || left != 1 {
			t.Errorf("it took %v, and left %d rows", took, left)
		}
	})
}
