package keys

import (
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	maxTypedCharacters = 200
	// Chromium refuses a key event with more UTF-16 units of text.
	maxKeyTextUnits = 3
)

// Stroke is a run of key events, or else a text for Input.insertText.
type Stroke struct {
	Events []Event
	Insert string
}

// Typing returns the input that enters text. A newline or tab is inserted and never pressed,
// so it cannot send a message or leave the field half-way.
func Typing(text string) []Stroke {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(text, "\uFFFD"))
	if utf8.RuneCountInString(text) > maxTypedCharacters {
		return []Stroke{{Insert: text}}
	}
	var strokes []Stroke
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next(); {
		grapheme := graphemes.Str()
		pressed := fitsKeyEvent(grapheme)
		if len(strokes) == 0 || pressed != (strokes[len(strokes)-1].Insert == "") {
			strokes = append(strokes, Stroke{})
		}
		last := &strokes[len(strokes)-1]
		if !pressed {
			last.Insert += grapheme
			continue
		}
		k, modifiers := characterKey(grapheme), 0
		if k.shifted {
			modifiers = shift
		}
		last.Events = append(last.Events, k.press(modifiers, nil)...)
	}
	return strokes
}

func fitsKeyEvent(grapheme string) bool {
	return utf8.ValidString(grapheme) && !strings.ContainsFunc(grapheme, unicode.IsControl) &&
		len(utf16.Encode([]rune(grapheme))) <= maxKeyTextUnits
}
