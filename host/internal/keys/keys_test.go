package keys

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
)

func mustParse(t *testing.T, text string, mac bool) Chord {
	t.Helper()
	chord, err := Parse(text, mac)
	if err != nil {
		t.Fatal(err)
	}
	return chord
}

func mainKeyDown(chord Chord) Event {
	events := chord.Events()
	return events[len(events)/2-1]
}

func TestKeysAreUnderstoodAsPeopleWriteThem(t *testing.T) {
	for given, want := range map[string]string{
		"enter": "Enter", "Return": "Enter", "Esc": "Escape", " Tab ": "Tab", "Page Down": "PageDown", "f12": "F12",
		"ctrl+a": "Control+A", "Control+A": "Control+A", "Ctrl + a": "Control+A", "ctrl-a": "Control+A",
		"ctrl+ф": "Control+A", "Ctrl+Ф": "Control+A", "Control+KeyA": "Control+A", "Cmd+C": "Control+C",
		"shift+ctrl+z": "Control+Shift+Z", "Meta+K": "Meta+K", "Shift+Tab": "Shift+Tab", "ctrl+х": "Control+[",
		"ж": "ж", "Shift+ж": "Ж", "Shift+1": "!", "+": "+", "-": "-", "Control+-": "Control+-",
		" ": "Space", "Shift": "Shift", "é": "é", "Numpad5": "Numpad5",
	} {
		if got := mustParse(t, given, false).String(); got != want {
			t.Errorf("%q is %q, want %q", given, got, want)
		}
	}
}

func TestAnUnknownKeyIsABadArgument(t *testing.T) {
	for _, given := range []string{"", "Entre", "hello", "Control+", "Hyper+A", "a+b", "F25", "\x00"} {
		if _, err := Parse(given, false); !broker.HasCode(err, broker.BadArgument) {
			t.Errorf("%q: got %v", given, err)
		}
	}
	if _, err := Modifiers([]string{"Shift", "Fn"}); !broker.HasCode(err, broker.BadArgument) {
		t.Errorf("got %v", err)
	}
	if bits, err := Modifiers([]string{"Alt", "ctrl", "Meta", "SHIFT"}); bits != 15 || err != nil {
		t.Errorf("got %d, %v", bits, err)
	}
}

func TestAShortcutHoldsItsModifiersAroundTheKeyAndTypesNothing(t *testing.T) {
	var got []string
	for _, e := range mustParse(t, "ctrl+shift+z", false).Events() {
		got = append(got, fmt.Sprint(e.Type, " ", e.Key, " ", e.KeyCode, " ", e.Modifiers, e.Text))
	}
	want := []string{
		"rawKeyDown Control 17 2", "rawKeyDown Shift 16 10", "rawKeyDown Z 90 10",
		"keyUp Z 90 10", "keyUp Shift 16 2", "keyUp Control 17 0",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestEditingShortcutsCarryTheirCommandOnMacOnly(t *testing.T) {
	for given, want := range map[string]string{
		"Cmd+A": "selectAll", "Control+A": "selectAll", "ctrl+с": "copy", "Mod+Shift+Z": "redo",
		"Backspace": "deleteBackward", "Shift+Alt+Left": "moveWordLeftAndModifySelection",
	} {
		if got := mainKeyDown(mustParse(t, given, true)).Commands; !slices.Equal(got, []string{want}) {
			t.Errorf("%s on macOS: got %q, want %s", given, got, want)
		}
		if got := mainKeyDown(mustParse(t, given, false)).Commands; got != nil {
			t.Errorf("%s elsewhere: got %q", given, got)
		}
	}
}

func TestOnlyCopyAndCutTouchTheClipboard(t *testing.T) {
	for given, want := range map[string]bool{"ctrl+c": true, "Cmd+X": true, "ctrl+v": false, "c": false, "ctrl+shift+c": false} {
		for _, mac := range []bool{false, true} {
			if mustParse(t, given, mac).Clipboard() != want {
				t.Errorf("%s (mac %t): want %t", given, mac, want)
			}
		}
	}
}

func TestLettersHaveTheCodeOfTheirLayout(t *testing.T) {
	for letter, want := range map[string]string{
		"ф": "KeyA 65 0", "Ж": "Semicolon 186 8", "ё": "Backquote 192 0", "ю": "Period 190 0", "№": "Digit3 51 8",
		"Q": "KeyQ 81 8", "?": "Slash 191 8", ".": "Period 190 0", " ": "Space 32 0", "漢": " 0 0",
	} {
		down := Typing(letter)[0].Events[0]
		if got := fmt.Sprint(down.Code, " ", down.KeyCode, " ", down.Modifiers); got != want || down.Text != letter || down.Key != letter {
			t.Errorf("%s: got %+v, want %s", letter, down, want)
		}
	}
}

// sketch writes pressed text as it is, and inserted text in angle brackets.
func sketch(strokes []Stroke) string {
	var out strings.Builder
	for _, stroke := range strokes {
		if stroke.Insert != "" {
			out.WriteString("<" + stroke.Insert + ">")
		}
		for _, event := range stroke.Events {
			if event.Text != "" {
				out.WriteString(event.Text + "|")
			}
		}
	}
	return out.String()
}

func TestLineBreaksTabsAndLongGraphemesAreInsertedNotPressed(t *testing.T) {
	for text, want := range map[string]string{
		"":                       "",
		"а\r\n\tб":               "а|<\n\t>б|",
		"и\u0306😀👍🏽!":            "и\u0306|😀|<👍🏽>!|",
		strings.Repeat("я", 200): strings.Repeat("я|", 200),
		strings.Repeat("я", 201): "<" + strings.Repeat("я", 201) + ">",
	} {
		if got := sketch(Typing(text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"ctrl+ф", "Shift+Ж", "Control++", "Cmd+Shift+Z", "+", "alt+№", "Shift+ "} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Fuzz(func(t *testing.T, text string, mac bool) {
		chord, err := Parse(text, mac)
		if err != nil {
			return
		}
		events := chord.Events()
		if events[len(events)-1].Modifiers != 0 {
			t.Fatalf("%q leaves a modifier held", text)
		}
		if again := mustParse(t, chord.String(), mac); !reflect.DeepEqual(again.Events(), events) {
			t.Fatalf("%q is reported as %q, which is another chord", text, chord)
		}
	})
}

func FuzzTyping(f *testing.F) {
	f.Add("Привет,\r\nмир\t👨‍👩‍👧 e\u0301")
	f.Fuzz(func(t *testing.T, text string) {
		entered := ""
		for _, stroke := range Typing(text) {
			entered += stroke.Insert
			for _, event := range stroke.Events {
				if entered += event.Text; event.KeyCode == 13 || event.KeyCode == 9 || strings.ContainsAny(event.Text, "\r\n\t") {
					t.Fatalf("pressed %+v", event)
				}
			}
		}
		if want := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(text, "\uFFFD")); entered != want {
			t.Fatalf("entered %q, want %q", entered, want)
		}
	})
}
