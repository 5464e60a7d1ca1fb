package pagetext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// Quote writes page text as one double-quoted line, cut after maxRunes characters (0 for no limit).
func Quote(text string, maxRunes int) string {
	var out strings.Builder
	out.WriteByte('"')
	count := 0
	for _, r := range text {
		if count++; maxRunes > 0 && count > maxRunes {
			out.WriteRune('…')
			break
		}
		switch {
		case r == '"' || r == '\\':
			out.WriteByte('\\')
			out.WriteRune(r)
		case r == '\n':
			out.WriteString(`\n`)
		case r == '\t':
			out.WriteString(`\t`)
		case breaksLine(r):
			out.WriteByte(' ')
		default:
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return breakRefs(out.String(), `\]`)
}

// JSON rewrites a value compactly, in letters rather than escapes. Numbers and the order of keys
// stay as they are. What is not JSON becomes a string.
func JSON(raw []byte) string {
	var compact bytes.Buffer
	if len(raw) == 0 {
		return "null"
	}
	if json.Compact(&compact, raw) != nil {
		return jsonString(string(raw))
	}
	var out strings.Builder
	for rest := compact.Bytes(); ; {
		start := bytes.IndexByte(rest, '"')
		if start < 0 {
			out.Write(rest)
			return out.String()
		}
		end := start + 1
		for ; rest[end] != '"'; end++ {
			if rest[end] == '\\' {
				end++
			}
		}
		out.Write(rest[:start])
		out.WriteString(jsonString(unquote(rest[start : end+1])))
		rest = rest[end+1:]
	}
}

// unquote replaces lone surrogates, as encoding/json does.
func unquote(literal []byte) string {
	var text string
	if bytes.IndexByte(literal, '\\') < 0 || json.Unmarshal(literal, &text) != nil {
		return string(literal[1 : len(literal)-1])
	}
	return text
}

func jsonString(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 2)
	out.WriteByte('"')
	for _, r := range text {
		if short := strings.IndexRune("\"\\\n\r\t", r); short >= 0 {
			out.WriteByte('\\')
			out.WriteByte(`"\nrt`[short])
		} else if breaksLine(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	out.WriteByte('"')
	return breakRefs(out.String(), `\u005d`)
}

// Fold returns the form in which texts are compared: lower case, ё as е, and single spaces.
func Fold(text string) string {
	text = strings.Map(func(r rune) rune {
		switch r {
		case 'ё':
			return 'е'
		case '\u00ad', '\u200b', '\u2060', '\ufeff':
			return -1
		}
		return r
	}, norm.NFC.String(strings.ToLower(text)))
	return strings.Join(strings.Fields(text), " ")
}
