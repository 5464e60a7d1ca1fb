// Package secrets remembers the values of secret fields, in memory only, and masks them in text.
//
// The commoner a text is, the fewer places it is masked in: a password like "admin" or a code
// like "123" must not garble every page and number that happens to contain it.
package secrets

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"yandex-browser-mcp/host/internal/sites"
)

const (
	keptSecrets = 100
	// maxSecretBytes leaves out what no person types, such as a whole key file.
	maxSecretBytes = 1024
)

// reach is where a text can be taken for the secret.
type reach int

const (
	nowhere reach = iota
	// asValue is a whole value of a query, a form, JSON or XML.
	asValue
	// asWord is a whole word of an address, a title or a request.
	asWord
	// anywhere includes the text of pages.
	anywhere
)

type secret struct {
	text  string
	reach reach
	// spellings has the ways to write each of its characters.
	spellings [][]string
}

func reachOf(text string) reach {
	length := utf8.RuneCountInString(text)
	hasLetter := strings.ContainsFunc(text, unicode.IsLetter)
	mixed := hasLetter && strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case strings.TrimSpace(text) == "" || len(text) > maxSecretBytes || !hasLetter && length < 3:
		return nowhere
	case mixed && length >= 6 || !hasLetter && length >= 12 || length >= 16:
		return anywhere
	case mixed && length >= 4 || length >= 6:
		return asWord
	}
	return asValue
}

// Store is the secrets of one browser profile. Its zero value is empty, and it is safe for concurrent use.
type Store struct {
	mu    sync.Mutex
	known Known
}

// Remember adds values, and forgets those that have gone unseen the longest. It reports whether any was new.
func (s *Store) Remember(values ...string) (learned bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.known.Texts()
	for _, value := range values {
		s.add(value)
		// A card's number is shown in groups and sent without them.
		if digits := strings.NewReplacer(" ", "", "-", "").Replace(value); digits != value && strings.Trim(digits, "0123456789") == "" {
			s.add(digits)
		}
	}
	return slices.ContainsFunc(s.known.secrets, func(known secret) bool { return !slices.Contains(before, known.text) })
}

func (s *Store) add(text string) {
	if reachOf(text) == nowhere {
		return
	}
	added := newSecret(text, reachOf(text))
	// A copy, since readers keep the old list.
	others := slices.DeleteFunc(slices.Clone(s.known.secrets), func(other secret) bool { return other.text == text })
	others = append(others, added)
	s.known.secrets = others[max(0, len(others)-keptSecrets):]
}

// Known is the secrets as they are now.
func (s *Store) Known() Known {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.known
}

// Known is a set of secrets. Its zero value masks nothing.
type Known struct{ secrets []secret }

// Texts is the secrets themselves.
func (k Known) Texts() []string {
	texts := make([]string, len(k.secrets))
	for i, known := range k.secrets {
		texts[i] = known.text
	}
	return texts
}

// Sought is a text to look for in addresses and requests' bodies, however they escape it.
type Sought struct{ known Known }

// Seek prepares the search for a text, which must not be empty.
func Seek(text string) Sought {
	return Sought{Known{[]secret{newSecret(text, asWord)}}}
}

// In reports whether data has the text as whole words.
func (s Sought) In(data string) bool { return s.known.InData(data) != data }

func newSecret(text string, reach reach) secret {
	made := secret{text: text, reach: reach}
	for _, r := range text {
		made.spellings = append(made.spellings, spellings(r))
	}
	return made
}

// InText masks the secrets that no other text would contain by chance.
func (k Known) InText(text string) string { return k.mask(text, anywhere) }

// InData masks every secret in a title, a request or a console message.
func (k Known) InData(text string) string { return k.mask(text, asValue) }

// InAddress is InData, but keeps the site's name, which says where the agent is.
func (k Known) InAddress(url string) string {
	if scheme, rest, found := strings.Cut(url, "://"); found && !strings.ContainsAny(scheme, "/?#,") {
		end := len(url) - len(rest) + strings.IndexAny(rest+"/", "/?#")
		return url[:end] + k.InData(url[end:])
	}
	return k.InData(url)
}

func (k Known) mask(text string, least reach) string {
	if len(k.secrets) == 0 {
		return text
	}
	var byFirstByte [256][]*secret
	for i := range k.secrets {
		s := &k.secrets[i]
		for _, spelling := range s.spellings[0] {
			if starting := &byFirstByte[spelling[0]]; s.reach >= least && !slices.Contains(*starting, s) {
				*starting = append(*starting, s)
			}
		}
	}
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		// The longest, so that a secret which starts with another is masked whole.
		end := at
		for _, s := range byFirstByte[text[at]] {
			if length, ok := spelled(text[at:], s.spellings); ok && s.standsBetween(text[:at], text[at+length:]) {
				end = max(end, at+length)
			}
		}
		if end > at {
			out.WriteString(text[copied:at] + sites.Mask)
			copied, at = end, end-1
		}
	}
	return out.String() + text[copied:]
}

func (s *secret) standsBetween(before, after string) bool {
	if s.reach == anywhere {
		return true
	}
	left, right := lastCharacter(before), firstCharacter(after)
	if s.reach == asWord {
		return !inWord(left) && !inWord(right)
	}
	switch left {
	case '=':
		return after == "" || strings.ContainsRune("&;#\"' \r\n", right)
	case '"', '\'':
		// Nested JSON escapes the closing quote, and a key is no value.
		after = strings.TrimLeft(after, `\`)
		return firstCharacter(after) == left && !strings.HasPrefix(after[1:], ":")
	case '>':
		return right == '<'
	case '[':
		return strings.HasSuffix(before, "CDATA[") && right == ']'
	}
	return strings.HasSuffix(before, "\r\n\r\n") && right == '\r'
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
