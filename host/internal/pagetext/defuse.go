// Package pagetext keeps what a page wrote from passing for what the host says.
package pagetext

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/script"
)

// Defuse makes one line of page text unable to pass for a ref, a result line or an error.
func Defuse(line string) string {
	line = breakRefs(oneLine(line), `\]`)
	if ImitatesResult(line) {
		return `\` + line
	}
	return line
}

// DefuseLines defuses each line of a text.
func DefuseLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Defuse(strings.TrimSuffix(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// oneLine also repairs invalid UTF-8, as strings.Map does.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if breaksLine(r) && r != '\t' && r != script.RefOpen && r != script.RefClose {
			return ' '
		}
		return r
	}, text)
}

func breaksLine(r rune) bool {
	return r < ' ' || r >= 0x7f && r <= 0x9f || r == '\u2028' || r == '\u2029'
}

func invisible(r rune) bool {
	if r < 0xad || r >= 'Ѐ' && r <= 'ѿ' {
		return false
	}
	const brailleBlank = '\u2800'
	return r == brailleBlank || unicode.In(r, unicode.Cf, unicode.Mn, unicode.Other_Default_Ignorable_Code_Point)
}

// plain returns the lower-case ASCII character that r looks like, or r.
func plain(r rune) rune {
	if r >= '！' && r <= '～' {
		r -= '！' - '!'
	}
	if unicode.IsSpace(r) {
		return ' '
	}
	r = unicode.ToLower(r)
	if r >= 'а' && r <= 'ѕ' || r == 'і' {
		for i, twin := range []rune("аеорсухѕі") {
			if r == twin {
				return rune("aeopcyxsi"[i])
			}
		}
	}
	return r
}

// reader gives a text's characters as they look.
type reader struct {
	text   string
	offset int
}

// next returns -1 at the end.
func (r *reader) next() rune {
	for r.offset < len(r.text) {
		c, size := utf8.DecodeRuneInString(r.text[r.offset:])
		r.offset += size
		if !invisible(c) {
			return plain(c)
		}
	}
	return -1
}

func (r *reader) skipSpaces(c rune) rune {
	for c == ' ' {
		c = r.next()
	}
	return c
}

func isDigit(r rune) bool  { return r >= '0' && r <= '9' }
func isLetter(r rune) bool { return r >= 'a' && r <= 'z' }

// breakRefs replaces the closing bracket of everything that looks like a ref.
func breakRefs(text, closing string) string {
	if !strings.Contains(text, "[") && !strings.Contains(text, "［") {
		return text
	}
	var out strings.Builder
	copied := 0
	for offset, c := range text {
		if c != '[' && c != '［' {
			continue
		}
		if length := refLength(text[offset:]); length > 0 {
			bracket, size := utf8.DecodeLastRuneInString(text[:offset+length])
			out.WriteString(text[copied : offset+length-size])
			if bracket == ']' {
				out.WriteString(closing)
			} else {
				out.WriteString(strings.NewReplacer("]", "］", "005d", "ff3d").Replace(closing))
			}
			copied = offset + length
		}
	}
	if copied == 0 {
		return text
	}
	out.WriteString(text[copied:])
	return out.String()
}

// refLength measures the ref that starts with text's opening bracket, or returns 0.
func refLength(text string) int {
	r := reader{text: text}
	r.next()
	if r.skipSpaces(r.next()) != 'e' || !isDigit(r.next()) {
		return 0
	}
	c := r.next()
	for isDigit(c) || isLetter(c) {
		c = r.next()
	}
	if r.skipSpaces(c) != ']' {
		return 0
	}
	return r.offset
}

// ImitatesResult reports whether a line begins as a result line or an error does.
func ImitatesResult(line string) bool {
	const longestWord = len(broker.RestrictedPage)
	r := reader{text: line}
	word := make([]byte, 0, longestWord)
	c := r.skipSpaces(r.next())
	for ; (isLetter(c) || c == '_') && len(word) < longestWord; c = r.next() {
		word = append(word, byte(c))
	}
	c = r.skipSpaces(c)
	if c != ':' {
		return string(word) == "tab" && isDigit(c)
	}
	switch broker.Code(word) {
	case "more", "navigated", "dialog", "opened", "download", "changed", "pending",
		broker.BadArgument, broker.NotConnected, broker.NoTab, broker.RestrictedPage, broker.NotFound,
		broker.Ambiguous, broker.StaleRef, broker.NotActionable, broker.DialogOpen, broker.Timeout,
		broker.Detached, broker.PageError, broker.Denied, broker.TooLarge, broker.Busy:
		return true
	}
	return false
}

// Harmless makes one line of text from the browser, or from a page but not through our script, unable to pass for ours.
func Harmless(text string) string {
	return Defuse(strings.Map(func(r rune) rune {
		if r == script.RefOpen || r == script.RefClose {
			return -1
		}
		return r
	}, text))
}
