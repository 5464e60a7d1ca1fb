package secrets

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// spellings returns the ways in which a character is written in addresses, forms, JSON and markup.
// Every encoder escapes another set of characters, so a secret is matched character by character.
func spellings(r rune) []string {
	all := []string{string(r)}
	if r < utf8.RuneSelf && inWord(r) {
		return all
	}
	encodings := [][]byte{[]byte(string(r))}
	// Older Russian sites send their forms in this encoding.
	if b, ok := charmap.Windows1251.EncodeRune(r); ok {
		encodings = append(encodings, []byte{b})
	}
	for _, hex := range []string{"X", "x"} {
		// An address inside another is escaped twice.
		for _, percent := range []string{"%%", "%%25"} {
			for _, encoded := range encodings {
				all = append(all, each(percent+"%02"+hex, encoded))
			}
		}
		all = append(all, each(`\u%04`+hex, utf16.Encode([]rune{r})), fmt.Sprintf("&#x%"+hex+";", r))
	}
	all = append(all, fmt.Sprintf("&#%d;", r))
	all = append(all, map[rune][]string{
		' ': {"+", "%2B"}, '&': {"&amp;"}, '<': {"&lt;"}, '>': {"&gt;"}, '\'': {"&apos;", "&#039;", `\'`}, '/': {`\/`},
		'"': {"&quot;", `\"`, `\\\"`, "%5C%22"}, '\\': {`\\`, `\\\\`, "%5C%5C"}, '\n': {`\n`, "\r\n", "%0D%0A"},
	}[r]...)
	slices.Sort(all)
	return slices.Compact(all)
}

func each[Unit byte | uint16](format string, units []Unit) string {
	var out strings.Builder
	for _, unit := range units {
		fmt.Fprintf(&out, format, unit)
	}
	return out.String()
}

// spelled returns the length of the start of text that spells these characters.
func spelled(text string, characters [][]string) (length int, ok bool) {
	// A set of places, not recursion: a run of backslashes can be read in exponentially many ways.
	var these, next [8]int
	ends := append(these[:0], 0)
	further := next[:0]
	for _, ways := range characters {
		for _, end := range ends {
			for _, way := range ways {
				if strings.HasPrefix(text[end:], way) && !slices.Contains(further, end+len(way)) {
					further = append(further, end+len(way))
				}
			}
		}
		if len(further) == 0 {
			return 0, false
		}
		ends, further = further, ends[:0]
	}
	return slices.Max(ends), true
}

// firstCharacter sees through a percent escape.
func firstCharacter(text string) rune {
	if decoded, err := url.PathUnescape(text[:min(3, len(text))]); err == nil && len(decoded) == 1 {
		return rune(decoded[0])
	}
	r, _ := utf8.DecodeRuneInString(text)
	return r
}

// lastCharacter sees through a percent escape and an escaped line break.
func lastCharacter(text string) rune {
	if strings.HasSuffix(text, `\n`) {
		return '\n'
	}
	if decoded, err := url.PathUnescape(text[max(0, len(text)-3):]); err == nil && len(decoded) == 1 {
		return rune(decoded[0])
	}
	r, _ := utf8.DecodeLastRuneInString(text)
	return r
}
