// Package keys turns shortcuts and text into the key events that a real keyboard would send.
package keys

import (
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// Event is the parameters of Input.dispatchKeyEvent.
type Event struct {
	Type           string   `json:"type"`
	Modifiers      int      `json:"modifiers,omitempty"`
	Key            string   `json:"key,omitempty"`
	Code           string   `json:"code,omitempty"`
	KeyCode        int      `json:"windowsVirtualKeyCode,omitempty"`
	Text           string   `json:"text,omitempty"`
	UnmodifiedText string   `json:"unmodifiedText,omitempty"`
	Location       int      `json:"location,omitempty"`
	IsKeypad       bool     `json:"isKeypad,omitempty"`
	Commands       []string `json:"commands,omitempty"`
}

// The bits of Event.Modifiers.
const (
	alt = 1 << iota
	control
	meta
	shift
)

// key is a physical key together with what it means.
type key struct {
	name    string
	code    string
	keyCode int
	text    string
	// shifted says that the key gives this name only with Shift.
	shifted bool
}

// The character keys in keyboard order, on each layout without and with Shift.
const (
	usPlain        = "`1234567890-=qwertyuiop[]\\asdfghjkl;'zxcvbnm,./"
	usShifted      = "~!@#$%^&*()_+QWERTYUIOP{}|ASDFGHJKL:\"ZXCVBNM<>?"
	russianPlain   = "ё1234567890-=йцукенгшщзхъ\\фывапролджэячсмитьбю."
	russianShifted = "Ё!\"№;%:?*()_+ЙЦУКЕНГШЩЗХЪ/ФЫВАПРОЛДЖЭЯЧСМИТЬБЮ,"
)

var punctuationKeys = map[byte]key{
	'`': {code: "Backquote", keyCode: 192}, '-': {code: "Minus", keyCode: 189},
	'=': {code: "Equal", keyCode: 187}, '[': {code: "BracketLeft", keyCode: 219},
	']': {code: "BracketRight", keyCode: 221}, '\\': {code: "Backslash", keyCode: 220},
	';': {code: "Semicolon", keyCode: 186}, '\'': {code: "Quote", keyCode: 222},
	',': {code: "Comma", keyCode: 188}, '.': {code: "Period", keyCode: 190},
	'/': {code: "Slash", keyCode: 191},
}

// placement is where a character is on the keyboard.
type placement struct {
	index     int
	shifted   bool
	withShift rune
}

var placements = sync.OnceValue(func() map[rune]placement {
	all := map[rune]placement{}
	// The US layout comes last, so it wins the punctuation that both have.
	for _, layout := range [][2]string{{russianPlain, russianShifted}, {usPlain, usShifted}} {
		shifted := []rune(layout[1])
		for index, plain := range []rune(layout[0]) {
			all[plain] = placement{index, false, shifted[index]}
			all[shifted[index]] = placement{index, true, shifted[index]}
		}
	}
	return all
})

// characterKey finds the key that types a grapheme. One on neither layout has no code.
func characterKey(grapheme string) key {
	if grapheme == " " {
		return namedKeys()["space"]
	}
	var found key
	if at, ok := placementOf(grapheme); ok {
		switch us := usPlain[at.index]; {
		case us >= 'a' && us <= 'z':
			upper := unicode.ToUpper(rune(us))
			found = key{code: "Key" + string(upper), keyCode: int(upper)}
		case us >= '0' && us <= '9':
			found = key{code: "Digit" + string(us), keyCode: int(us)}
		default:
			found = punctuationKeys[us]
		}
		found.shifted = at.shifted
	}
	found.name, found.text = grapheme, grapheme
	return found
}

func placementOf(grapheme string) (placement, bool) {
	runes := []rune(grapheme)
	if len(runes) != 1 {
		return placement{}, false
	}
	at, ok := placements()[runes[0]]
	return at, ok
}

// modifierKeys is in the order in which they are pressed and written.
var modifierKeys = []struct {
	bit     int
	key     key
	aliases string
}{
	{control, key{name: "Control", code: "ControlLeft", keyCode: 17}, "control ctrl ctl controlormeta cmdorctrl mod ⌃"},
	{alt, key{name: "Alt", code: "AltLeft", keyCode: 18}, "alt option opt ⌥"},
	{meta, key{name: "Meta", code: "MetaLeft", keyCode: 91}, "meta cmd command win windows super ⌘"},
	{shift, key{name: "Shift", code: "ShiftLeft", keyCode: 16}, "shift ⇧"},
}

// namedKeys holds the keys that are not written as their character, by lower-case name.
var namedKeys = sync.OnceValue(func() map[string]key {
	all := map[string]key{}
	add := func(k key, aliases string) {
		for alias := range strings.FieldsSeq(strings.ToLower(k.code) + " " + aliases) {
			all[alias] = k
		}
	}
	for _, k := range []struct {
		name    string
		keyCode int
		aliases string
	}{
		{"Backspace", 8, "bksp"}, {"Tab", 9, ""}, {"Pause", 19, "break"}, {"CapsLock", 20, ""},
		{"Escape", 27, "esc"}, {"PageUp", 33, "pgup"}, {"PageDown", 34, "pgdn pgdown"},
		{"End", 35, ""}, {"Home", 36, ""}, {"ArrowLeft", 37, "left"}, {"ArrowUp", 38, "up"},
		{"ArrowRight", 39, "right"}, {"ArrowDown", 40, "down"}, {"PrintScreen", 44, ""},
		{"Insert", 45, "ins"}, {"Delete", 46, "del"}, {"ContextMenu", 93, "menu apps"},
		{"NumLock", 144, ""}, {"ScrollLock", 145, ""},
	} {
		add(key{name: k.name, code: k.name, keyCode: k.keyCode}, k.aliases)
	}
	add(key{name: "Enter", code: "Enter", keyCode: 13, text: "\r"}, "return ввод")
	add(key{name: "Enter", code: "NumpadEnter", keyCode: 13, text: "\r"}, "")
	add(key{name: " ", code: "Space", keyCode: 32, text: " "}, "spacebar пробел")
	for n := 1; n <= 24; n++ {
		name := "F" + strconv.Itoa(n)
		add(key{name: name, code: name, keyCode: 111 + n}, "")
	}
	for n := range 10 {
		digit := strconv.Itoa(n)
		add(key{name: digit, code: "Numpad" + digit, keyCode: 96 + n, text: digit}, "")
	}
	for sign, k := range map[string]key{
		"*": {code: "NumpadMultiply", keyCode: 106}, "+": {code: "NumpadAdd", keyCode: 107},
		"-": {code: "NumpadSubtract", keyCode: 109}, ".": {code: "NumpadDecimal", keyCode: 110},
		"/": {code: "NumpadDivide", keyCode: 111},
	} {
		k.name, k.text = sign, sign
		add(k, "")
	}
	for _, modifier := range modifierKeys {
		add(modifier.key, modifier.aliases)
	}
	return all
})

// keyByName accepts a key's name, an alias, or the code of a character key such as KeyA.
func keyByName(name string) (key, bool) {
	name = strings.ToLower(strings.NewReplacer(" ", "", "_", "").Replace(name))
	if found, ok := namedKeys()[name]; ok {
		return found, true
	}
	if name == "plus" {
		return characterKey("+"), true
	}
	for _, character := range usPlain {
		if found := characterKey(string(character)); strings.EqualFold(found.code, name) {
			return found, true
		}
	}
	return key{}, false
}

func (k key) event(kind string, modifiers int) Event {
	event := Event{Type: kind, Modifiers: modifiers, Key: k.name, Code: k.code, KeyCode: k.keyCode}
	if modifierBit(k.name) != 0 {
		event.Location = 1
	}
	event.IsKeypad = strings.HasPrefix(k.code, "Numpad")
	return event
}

// press is the key going down and up. With Control, Alt or Meta held it types nothing.
func (k key) press(modifiers int, commands []string) []Event {
	down := k.event("rawKeyDown", modifiers|modifierBit(k.name))
	if k.text != "" && modifiers&^shift == 0 {
		down.Type, down.Text, down.UnmodifiedText = "keyDown", k.text, k.text
	}
	down.Commands = commands
	return []Event{down, k.event("keyUp", modifiers)}
}

func modifierBit(name string) int {
	if len(name) < 3 {
		return 0
	}
	for _, modifier := range modifierKeys {
		for alias := range strings.FieldsSeq(modifier.aliases) {
			if strings.EqualFold(alias, name) {
				return modifier.bit
			}
		}
	}
	return 0
}
