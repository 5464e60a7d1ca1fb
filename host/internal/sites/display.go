package sites

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxReadableRunes = 500
	maxDataRunes     = 48
	// Mask stands where a secret was.
	Mask = "***"
)

// Site returns the host of url in Unicode, with its port if that is unusual, or "" if it has none.
func Site(url string) string {
	scheme, rest := innermost(url)
	if defaultPorts[scheme] == 0 {
		return ""
	}
	parsed, ok := parse(scheme, rest)
	if !ok {
		return ""
	}
	return parsed.authority(unicodeHost(parsed.host))
}

func unicodeHost(host string) string {
	if !strings.Contains(host, "xn--") {
		return host
	}
	decoded, err := names.ToUnicode(host)
	hidden := func(r rune) bool { return r >= utf8.RuneSelf && !legible(r) }
	if err != nil || strings.ContainsFunc(decoded, hidden) {
		return host
	}
	return decoded
}

// Readable writes url for the agent: one token, in letters rather than escapes, without passwords.
func Readable(url string) string {
	url = clean(url)
	scheme, rest := splitScheme(url)
	if scheme == "data" {
		return shorten(readablePart(shorten(url, maxDataRunes)), 3*maxDataRunes)
	}
	head := ""
	if defaultPorts[scheme] != 0 {
		if parsed, ok := parse(scheme, rest); ok {
			head = scheme + "://"
			if parsed.userinfo != "" {
				head += Mask + "@"
			}
			head += parsed.authority(parsed.asWritten(unicodeHost(parsed.host)))
			url = parsed.rest
		}
	}
	url = shorten(url, 12*maxReadableRunes)
	return shorten(head+readablePart(MaskQuery(url, PasswordLike)), maxReadableRunes)
}

func shorten(text string, maxRunes int) string {
	for offset := range text {
		if maxRunes--; maxRunes < 0 {
			return text[:offset] + "…"
		}
	}
	return text
}

func legible(r rune) bool {
	return r == '№' || (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) &&
		!unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// readablePart decodes escaped letters, and escapes whatever would end the token or pass for a ref.
func readablePart(text string) string {
	var out strings.Builder
	for text != "" {
		if r, size := escapedLetter(text); size > 0 {
			out.WriteRune(r)
			text = text[size:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		plain := r > ' ' && r < 0x7f && r != '"' || legible(r) || r == '…'
		if plain && (r != '[' || !opensRef(text[1:])) {
			out.WriteRune(r)
		} else {
			for _, b := range []byte(text[:size]) {
				fmt.Fprintf(&out, "%%%02X", b)
			}
		}
		text = text[size:]
	}
	return out.String()
}

func opensRef(text string) bool {
	first, size := escapedLetter(text)
	if size == 0 {
		first, size = utf8.DecodeRuneInString(text)
	}
	return strings.ContainsRune("eEеЕ", first) && len(text) > size && text[size] >= '0' && text[size] <= '9'
}

func escapedLetter(text string) (r rune, size int) {
	for size = 6; size <= 12 && size <= len(text) && text[0] == '%'; size += 3 {
		decoded, err := url.PathUnescape(text[:size])
		if err != nil || len(decoded) != size/3 {
			break
		}
		if r, width := utf8.DecodeRuneInString(decoded); width == len(decoded) && legible(r) {
			return r, size
		}
	}
	return 0, 0
}
