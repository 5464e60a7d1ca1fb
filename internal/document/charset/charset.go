// Package charset turns a file's bytes into text, and tells when that has gone wrong.
package charset

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"yandex-browser-mcp/internal/lazy"
)

// Text is a file in UTF-8, without a mark.
type Text struct {
	Bytes []byte
	// assumed says that the file was taken for Windows-1251, and russian that it then has a Russian word.
	assumed, russian bool
}

var markupLabel = lazy.Regexp(`(?is)^\s*<.*?\b(?:charset|encoding)\s*=\s*["']?([\w-]+)`)

// Decode goes by the file's mark or by the encoding that it names. Without either, it is UTF-8 if it begins so,
// and else Windows-1251, as Russian Excel saves it.
func Decode(data []byte) (Text, error) {
	var text Text
	chosen := utf.UTF8
	if !beginsAsUTF8(data) {
		if chosen = declared(data[:min(len(data), 1024)]); chosen == nil {
			chosen, text.assumed = charmap.Windows1251, !bytes.HasPrefix(data, []byte("\xFF\xFE")) && !bytes.HasPrefix(data, []byte("\xFE\xFF"))
		}
	}
	var err error
	text.Bytes, _, err = transform.Bytes(utf.BOMOverride(chosen.NewDecoder()), data)
	text.russian = text.assumed && russianWord().Match(text.Bytes)
	return text, err
}

var russianWord = lazy.Regexp(`[А-яЁё]{3}`)

// beginsAsUTF8 goes by the first line that is not ASCII, so that one bad byte later on spoils one letter.
func beginsAsUTF8(data []byte) bool {
	line, _, _ := bytes.Cut(bytes.TrimLeftFunc(data, func(r rune) bool { return r < utf8.RuneSelf }), []byte("\n"))
	return utf8.Valid(line) || bytes.HasPrefix(data, []byte("\uFEFF"))
}

func declared(head []byte) encoding.Encoding {
	// 1C's exchange with a bank calls code page 866 DOS.
	if bytes.HasPrefix(head, []byte("1CClientBankExchange")) && bytes.Contains(head, []byte("=DOS")) {
		return charmap.CodePage866
	}
	if label := markupLabel().FindSubmatch(head); label != nil {
		named, _ := htmlindex.Get(string(label[1])) // nil for a name that nobody knows
		return named
	}
	return nil
}

// Garbled reports whether a part of the text has lost letters, or shows that the file is not in the encoding that it was taken for.
func (t Text) Garbled(part string) bool {
	if !t.assumed {
		return strings.ContainsRune(part, utf8.RuneError)
	}
	isRussian := func(r rune) bool { return 'А' <= r && r <= 'я' }
	var last rune
	pairs := 0
	for _, r := range part {
		switch {
		case r >= utf8.RuneSelf && !isRussian(r) && strings.ContainsRune("\uFFFDЂЃѓЉЊЌЋЏђљњќћџЈјЅѕ¤¦¬†‡", r):
			return true
		// Müller in Windows-1252 reads as Mьller.
		case !t.russian && (isRussian(r) && isLatin(last) || isLatin(r) && isRussian(last)) && (unicode.IsLower(r) || unicode.IsLower(last)):
			return true
		// A Russian letter in UTF-8 reads as Р or С and a sign.
		case (last == 'Р' || last == 'С') && r >= utf8.RuneSelf && !isRussian(r):
			if pairs++; pairs > 1 {
				return true
			}
		case r != 'Р' && r != 'С':
			pairs = 0
		}
		last = r
	}
	return false
}

func isLatin(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }
