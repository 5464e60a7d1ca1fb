package paging

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
)

const tool = "browser_read"

func start(t *testing.T, store *Store, source Source, maxChars int) Part {
	t.Helper()
	source.Tool = tool
	part, err := store.Start(t.Context(), source, maxChars)
	if err != nil {
		t.Fatal(err)
	}
	return part
}

func next(t *testing.T, store *Store, previous Part, maxChars int) Part {
	t.Helper()
	part, err := store.Continue(t.Context(), tool, previous.Cursor, maxChars)
	if err != nil {
		t.Fatal(err)
	}
	return part
}

// trickle gives a text a few characters at a time.
func trickle(text string, step int) Source {
	rest := []rune(text)
	return Source{More: func(context.Context, int) (string, bool, error) {
		given := rest[:min(step, len(rest))]
		rest = rest[len(given):]
		return string(given), len(given) == 0, nil
	}}
}

func checkJoin(t *testing.T, text string, maxChars, step int) {
	t.Helper()
	store := NewStore()
	part := start(t, store, trickle(text, step), maxChars)
	joined := part.Text
	for part.Cursor != "" {
		if utf8.RuneCountInString(part.Text) > maxChars || !utf8.ValidString(part.Text) {
			t.Fatalf("part %q with maxChars %d", part.Text, maxChars)
		}
		if part = next(t, store, part, maxChars); !part.MidLine {
			joined += "\n"
		} else if cut := joined[max(0, len(joined)-4):] + "|" + part.Text; maxChars > 5 && strings.Contains(text, "[e12]") &&
			slices.ContainsFunc([]string{"[|e12]", "[e|12]", "[e1|2]", "[e12|]"}, func(s string) bool { return strings.Contains(cut, s) }) &&
			!strings.Contains(text, "|") {
			t.Fatalf("a ref was cut: %q", cut)
		}
		joined += part.Text
	}
	if joined != text && joined+"\n" != text {
		t.Fatalf("maxChars %d: %q joined to %q", maxChars, text, joined)
	}
}

func TestPartsOfAnySizeJoinToTheWholeText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"\n", "\n", "слово ", "😀", "[e12]", "a", "["}
	for range 5000 {
		var text strings.Builder
		for range random.IntN(40) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		checkJoin(t, text.String(), 1+random.IntN(30), 1+random.IntN(20))
	}
}

func TestACursorCanBeUsedAgainWithAnotherSize(t *testing.T) {
	store := NewStore()
	first := start(t, store, Source{TabID: 7, Text: "one\ntwo\nthree"}, 6)
	if small := next(t, store, first, 3); first.Text != "one" || small.Text != "two" || small.Cursor == "" {
		t.Errorf("got %+v, %+v", first, small)
	}
	if rest := next(t, store, first, 0); rest != (Part{Text: "two\nthree"}) {
		t.Errorf("got %+v", rest)
	}
	if tab, ok := store.Tab(first.Cursor); tab != 7 || !ok {
		t.Errorf("got tab %d, %t", tab, ok)
	}
}

func TestAnEndlessSourceIsReadOnlyAsFarAsNeeded(t *testing.T) {
	calls := 0
	start(t, NewStore(), Source{More: func(context.Context, int) (string, bool, error) {
		calls++
		return "123456789\n", false, nil
	}}, 95)
	if calls != 10 {
		t.Errorf("More was called %d times", calls)
	}
}

func TestASourceThatRunsOutOfTimeOrFailsLosesNothing(t *testing.T) {
	broken := errors.New("broken")
	for _, rows := range [][]string{{"one\n", "", "two\n", "three"}, {"one", "", "\ntwo", "\nthree"}} {
		errs := []error{ErrOutOfTime, ErrOutOfTime, broken, nil}
		store, call := NewStore(), -1
		first := start(t, store, Source{More: func(context.Context, int) (string, bool, error) {
			call++
			return rows[call], call == 3, errs[call]
		}}, 0)
		empty := next(t, store, first, 0)
		if _, err := store.Continue(t.Context(), tool, empty.Cursor, 0); !errors.Is(err, broken) {
			t.Fatalf("got %v", err)
		}
		if rest := next(t, store, empty, 0); first.Text != "one" || empty.Text != "" || rest != (Part{Text: "two\nthree"}) {
			t.Errorf("got %+v, %+v, %+v", first, empty, rest)
		}
	}
}

func TestABadForeignOrExpiredCursorIsABadArgument(t *testing.T) {
	store := NewStore()
	keep := func(store *Store, tabID int) Part {
		return start(t, store, Source{TabID: tabID, Text: "a\nb\nc\nd\ne\nf"}, 1)
	}
	used, evicted := keep(store, 1), keep(store, 1)
	for range maxTexts {
		keep(store, 1)
		next(t, store, used, 1)
	}
	forgotten := keep(store, 2)
	store.Forget(2)
	mistyped := strings.TrimSuffix(used.Cursor, "1") + "4"
	for _, cursor := range []string{"", "x", mistyped, evicted.Cursor, forgotten.Cursor, keep(NewStore(), 1).Cursor} {
		if _, err := store.Continue(t.Context(), tool, cursor, 0); !broker.HasCode(err, broker.BadArgument) {
			t.Errorf("%q: got %v", cursor, err)
		}
	}
	if _, err := store.Continue(t.Context(), "browser_find", used.Cursor, 0); !broker.HasCode(err, broker.BadArgument) {
		t.Errorf("another tool: got %v", err)
	}
}

func TestHugeTextsPushOutOlderOnes(t *testing.T) {
	store, huge := NewStore(), Source{Text: strings.Repeat("a", maxBytes/2+1)}
	older, newer := start(t, store, huge, 1), start(t, store, huge, 1)
	if _, ok := store.Tab(older.Cursor); ok {
		t.Error("the older text is still kept")
	}
	next(t, store, newer, 1)
}

func FuzzCursors(f *testing.F) {
	f.Add("один [e12]\n\nдва", "1-3", uint8(7), uint8(2))
	f.Add("\n\n\n", "1--1", uint8(0), uint8(0))
	f.Fuzz(func(t *testing.T, text, suffix string, size, step uint8) {
		text = strings.ToValidUTF8(text, "")
		checkJoin(t, text, 1+int(size), 1+int(step))
		store := NewStore()
		first := start(t, store, Source{Text: text}, 1+int(size))
		_, err := store.Continue(t.Context(), tool, store.prefix+suffix, 0)
		if err == nil && strings.Trim(store.prefix+suffix, "\" \n") != first.Cursor {
			t.Fatalf("a cursor that was never given, %q, was accepted", suffix)
		}
	})
}
