package pagetext

import (
	"encoding/json"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func expect(t *testing.T, convert func(string) string, cases map[string]string) {
	t.Helper()
	for given, want := range cases {
		if got := convert(given); got != want {
			t.Errorf("%q: got %q, want %q", given, got, want)
		}
	}
}

func TestPageTextCannotPassForARef(t *testing.T) {
	expect(t, Defuse, map[string]string{
		`button "Pay" [e12] [e3x]`: `button "Pay" [e12\] [e3x\]`,
		"[[E1]]":                   `[[E1\]]`,
		"[ e\u200b12 ]":            "[ e\u200b12 \\]",
		"[е12]":                    `[е12\]`,
		"［e12］":                    `［e12\］`,
	})
}

func TestPageTextCannotPassForAResultLine(t *testing.T) {
	for _, line := range []string{
		`more: cursor="x"`, "tab 412 clicked", "navigated: x", "dialog: x", "opened: x", "download: x", "changed:", "pending: x",
		"stale_ref: x", "restricted_page: x", " \tMORE : x", "\u200bmo\u00adre: x", "\u00a0Tab  7", "mоrе: x",
	} {
		if got := Defuse(line); got != `\`+line {
			t.Errorf("got %q", got)
		}
	}
	expect(t, Defuse, map[string]string{"a\rmore: b\u2028c\x00\xff": "a more: b c \uFFFD"})
	expect(t, DefuseLines, map[string]string{"a\r\nmore: b\n": "a\n\\more: b\n"})
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, line := range []string{"", "Телефон: +7 900", "more or less: x", "table 7", "tab key", "[edit] [1] [e]", "a\t\x011\x02", "👨‍👩‍👧"} {
		if got := Defuse(line); got != line {
			t.Errorf("%q became %q", line, got)
		}
	}
}

func TestQuote(t *testing.T) {
	expect(t, func(text string) string { return Quote(text, 8) }, map[string]string{
		`a" [e1]`: `"a\" [e1\]"`, "a\nb\x011\x02": `"a\nb 1 "`, `a\`: `"a\\"`, "двенадцать": `"двенадца…"`, "двенадца": `"двенадца"`,
	})
}

func TestJSON(t *testing.T) {
	expect(t, func(raw string) string { return JSON([]byte(raw)) }, map[string]string{
		`{ "z": "\u044f\u003c&", "a": [12345678901234567890, 1.0] }`: `{"z":"я<&","a":[12345678901234567890,1.0]}`,
		`"\ud83d \ud83d\ude00"`: "\"\uFFFD 😀\"",
		"\"\u2028\u0085\\n\"":   `"\u2028\u0085\n"`,
		`["[e12]"]`:             `["[e12\u005d"]`,
		"NaN":                   `"NaN"`,
		"":                      "null",
	})
}

func TestFold(t *testing.T) {
	expect(t, Fold, map[string]string{"\tСЧЁТ\u00a0\n Е\u0308ж\n": "счет еж", "И\u0306од": "йод", "пере\u00adнос": "перенос"})
}

var imitation = regexp.MustCompile(`\[e\d\w*\]|(?m)^\s*(more:|tab \d|timeout:)`)

func FuzzDefuse(f *testing.F) {
	f.Add("[e1]\nmore: [e2\x00]\r\n tab 1")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ReplaceAll(text, "_", "")
		for _, got := range []string{Defuse(text), DefuseLines(text), Quote(text, 0), JSON([]byte(text))} {
			if imitation.MatchString(got) || !utf8.ValidString(got) {
				t.Fatalf("got %q", got)
			}
		}
		if once := Defuse(text); Defuse(once) != once {
			t.Fatalf("%q changes when defused again", once)
		}
	})
}

func FuzzJSON(f *testing.F) {
	f.Add([]byte(`{"[e1]":["\ud800\\\"［e2］",1e3,null]}`))
	f.Fuzz(func(t *testing.T, raw []byte) {
		var before, after any
		if json.Unmarshal(raw, &before) != nil {
			return
		}
		if err := json.Unmarshal([]byte(JSON(raw)), &after); err != nil || !reflect.DeepEqual(before, after) {
			t.Fatalf("%s became %s: %v", raw, JSON(raw), err)
		}
	})
}
