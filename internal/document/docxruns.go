package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// wordLine gathers a paragraph's text. What is raised, lowered or struck out is marked, or 5¹ would read as 51.
type wordLine struct {
	*wordReader
	text  []byte
	look  runLook
	boxes []string
}

type runLook struct {
	struck bool
	// shift is ^ or _.
	shift string
}

func (v *wordValue) isOn() bool {
	return v != nil && v.Text != "0" && v.Text != "false" && v.Text != "off"
}

func (n *wordNode) isOn() bool { return n != nil && (&wordValue{n.Value}).isOn() }

func (l *wordLine) lookOf(run *wordNode) runLook {
	var style wordStyle
	if i := slices.IndexFunc(l.styles, func(style wordStyle) bool { return style.ID == run.value("rPr", "rStyle") }); i >= 0 {
		style = l.styles[i]
	}
	look := runLook{struck: style.Strike.isOn()}
	if strike := run.find("rPr", "strike"); strike != nil {
		look.struck = strike.isOn()
	}
	look.struck = look.struck || run.find("rPr", "dstrike").isOn()
	switch cmp.Or(run.value("rPr", "vertAlign"), style.Shift.Text) {
	case "superscript":
		look.shift = "^"
	case "subscript":
		look.shift = "_"
	}
	return look
}

func (l *wordLine) endsInDigit() bool {
	return len(l.text) > 0 && unicode.IsDigit(rune(l.text[len(l.text)-1]))
}

func (l *wordLine) put(text string, look runLook) {
	if strings.TrimSpace(text) == "" {
		look = runLook{}
	}
	switch {
	case look.struck != l.look.struck:
		l.text = append(l.text, "~~"...)
	case look.shift == "" && l.look.shift != "" && l.endsInDigit() && text != "" && unicode.IsDigit(rune(text[0])):
		l.text = append(l.text, ' ')
	}
	if look.shift != l.look.shift {
		l.text = append(l.text, look.shift...)
	}
	l.text, l.look = append(l.text, text...), look
}

func (l *wordLine) String() string {
	l.put("", runLook{})
	return string(l.text)
}

func (l *wordLine) write(node *wordNode, look runLook) {
	if node.isUnseen() {
		return
	}
	switch node.XMLName.Local {
	case "r":
		look = l.lookOf(node)
	case "t":
		l.put(node.Text, look)
	case "tab":
		l.put("\t", look)
	case "br", "cr":
		l.put("\n", look)
	case "noBreakHyphen":
		l.put("-", look)
	case "footnoteReference", "endnoteReference":
		l.put("[^"+node.ID+"]", runLook{})
	case "sym":
		l.put(symbol(node.Font, node.Char), look)
	case "checkBox":
		l.put(map[bool]string{true: ticked, false: unticked}[cmp.Or(node.find("checked"), node.find("default")).isOn()], look)
	case "ddList":
		l.put(chosenEntry(node), look)
	case "OLEObject":
		l.boxes = append(l.boxes, l.embedded(node.ID)...)
	case "txbxContent":
		l.boxes = append(l.boxes, l.blocks(node)...)
		return
	case "f", "sSup", "sSub", "sSubSup", "rad", "d":
		// A drawing has elements of these names too, with no text in them.
		if node.find("e") != nil || node.find("num") != nil {
			l.formula(node)
			return
		}
	}
	for i := range node.Children {
		l.write(&node.Children[i], look)
	}
}

// formula writes an equation on one line.
func (l *wordLine) formula(node *wordNode) {
	var text string
	for i := range node.Children {
		inner := wordLine{wordReader: l.wordReader}
		inner.write(&node.Children[i], runLook{})
		part := inner.String()
		if part == "" {
			continue
		}
		if node.XMLName.Local == "d" || strings.ContainsAny(part, "+-−*×·/ ") && !strings.HasPrefix(part, "(") {
			part = "(" + part + ")"
		}
		name := node.Children[i].XMLName.Local
		if name == "e" && node.XMLName.Local == "rad" {
			part = "√" + part
		}
		text += map[string]string{"den": "/", "sup": "^", "sub": "_", "deg": "^"}[name] + part
	}
	if l.endsInDigit() {
		text = " " + text
	}
	l.put(text, runLook{})
	// A digit that follows is no part of it.
	l.look.shift = "/"
}

func chosenEntry(list *wordNode) string {
	chosen, _ := strconv.Atoi(cmp.Or(list.value("result"), list.value("default")))
	for _, entry := range list.Children {
		if entry.XMLName.Local == "listEntry" {
			if chosen--; chosen < 0 {
				return entry.Value
			}
		}
	}
	return ""
}

// symbol gives a character of a font of symbols. One that is not known still shows that something stands there.
func symbol(font, code string) string {
	n, _ := strconv.ParseUint(code, 16, 16)
	known := map[string]map[byte]string{
		"Wingdings":   {0xFE: ticked, 0xFD: ticked, 0x78: ticked, 0xFC: "✓", 0xFB: "✗", 0xA8: unticked, 0x6F: unticked, 0x70: unticked, 0x71: unticked, 0x72: unticked},
		"Wingdings 2": {0x52: ticked, 0x53: ticked, 0x54: ticked, 0x51: ticked, 0x50: "✓", 0x4F: "✗", 0xA3: unticked, 0x2A: unticked},
		"Symbol":      {0x2D: "−", 0xB1: "±", 0xB0: "°", 0xB4: "×", 0xA3: "≤", 0xB3: "≥", 0xB7: "•", 0x25: "%"},
	}
	const privateUse = 0xE000
	if n > 0xFF && n < privateUse {
		return string(rune(n))
	}
	return cmp.Or(known[font][byte(n)], "\uFFFD")
}
