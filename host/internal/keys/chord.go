package keys

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"yandex-browser-mcp/broker"
)

// Chord is one key with the modifiers that are held for it.
type Chord struct {
	modifiers int
	key       key
	mac       bool
}

// Parse reads a key or shortcut such as "Enter", "ж", "ctrl+a" or "Cmd+Shift+Z".
func Parse(chord string, mac bool) (Chord, error) {
	parsed := Chord{mac: mac}
	rest := trim(chord)
	for len(rest) > 1 {
		cut := strings.IndexAny(rest[1:], "+-") + 1
		name := strings.TrimSpace(rest[:cut])
		bit := modifierBit(name)
		if bit == 0 {
			break
		}
		if mac && slices.Contains([]string{"controlormeta", "cmdorctrl", "mod"}, strings.ToLower(name)) {
			bit = meta
		}
		parsed.modifiers |= bit
		rest = trim(rest[cut+1:])
	}
	found, ok := keyByName(rest)
	if !ok {
		if uniseg.GraphemeClusterCount(rest) != 1 || !fitsKeyEvent(rest) {
			return Chord{}, broker.Errorf(broker.BadArgument,
				"unknown key %.40q. Give one key or shortcut, such as Enter, Tab, Escape, ArrowDown, PageDown, F2, ж or Control+A; for text use browser_type.", chord)
		}
		found = characterKey(rest)
	}
	parsed.setKey(found)
	parsed.adaptToSystem()
	return parsed, nil
}

// trim keeps a lone space, which is a key.
func trim(text string) string {
	if text == " " {
		return text
	}
	return strings.TrimSpace(text)
}

func (c *Chord) setKey(k key) {
	at, placed := placementOf(k.name)
	if placed && !strings.HasPrefix(k.code, "Numpad") {
		// In a shortcut a letter names its key: Control+A has no Shift, and ctrl+ф is the same.
		if letter, _ := utf8.DecodeRuneInString(k.name); c.modifiers&^shift != 0 && unicode.IsLetter(letter) {
			k = characterKey(usPlain[at.index : at.index+1])
			at, _ = placementOf(k.name)
		}
		if c.modifiers&shift != 0 {
			k = characterKey(string(at.withShift))
		}
	}
	if k.shifted {
		c.modifiers |= shift
	}
	c.key = k
}

// adaptToSystem gives an editing shortcut the modifier that it has on this system.
func (c *Chord) adaptToSystem() {
	editing := slices.Contains([]string{"KeyA", "KeyC", "KeyV", "KeyX", "KeyY", "KeyZ", "KeyB", "KeyI", "KeyU"}, c.key.code)
	switch held := c.modifiers &^ shift; {
	case editing && c.mac && held == control:
		c.modifiers ^= control | meta
	case editing && !c.mac && held == meta:
		c.modifiers ^= control | meta
	}
}

// Events returns the modifiers going down, the key going down and up, and the modifiers going up.
func (c Chord) Events() []Event {
	var downs, ups []Event
	held := 0
	for _, modifier := range modifierKeys {
		if c.modifiers&modifier.bit != 0 {
			ups = append(ups, modifier.key.event("keyUp", held))
			held |= modifier.bit
			downs = append(downs, modifier.key.event("rawKeyDown", held))
		}
	}
	slices.Reverse(ups)
	var commands []string
	if c.mac {
		commands = macCommands(c.modifiers, c.key)
	}
	return slices.Concat(downs, c.key.press(c.modifiers, commands), ups)
}

// String names the chord as it is pressed, in a form that Parse reads.
func (c Chord) String() string {
	modifiers, name := c.modifiers, c.key.name
	switch {
	case c.key.code == "Space" || strings.HasPrefix(c.key.code, "Numpad"):
		name = c.key.code
	case modifiers&^shift != 0 && strings.HasPrefix(c.key.code, "Key"):
		name = strings.ToUpper(name)
	case modifiers == shift && c.key.shifted:
		modifiers = 0
	}
	var names []string
	for _, modifier := range modifierKeys {
		if modifiers&modifier.bit != 0 {
			names = append(names, modifier.key.name)
		}
	}
	return strings.Join(append(names, name), "+")
}

// Clipboard reports whether the chord copies or cuts.
func (c Chord) Clipboard() bool {
	switch c.key.code {
	case "KeyC", "KeyX":
		return c.mac && c.modifiers == meta || !c.mac && c.modifiers == control
	case "Insert":
		return !c.mac && c.modifiers == control
	case "Delete":
		return !c.mac && c.modifiers == shift
	}
	return false
}

// Modifiers turns names such as Control and Shift into the bits of an input event.
func Modifiers(names []string) (int, error) {
	bits := 0
	for _, name := range names {
		bit := modifierBit(strings.TrimSpace(name))
		if bit == 0 {
			return 0, broker.Errorf(broker.BadArgument, "unknown modifier %.40q. Use Alt, Control, Meta or Shift.", name)
		}
		bits |= bit
	}
	return bits, nil
}
