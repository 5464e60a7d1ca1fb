package sites

import (
	"net/url"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/lazy"
)

var (
	queryPair = lazy.Regexp(`[^\s?&#;=/"']+=[^\s&#?"]*`)
	nameWord  = lazy.Regexp(`\p{Lu}?\p{Ll}+|\p{Lu}+`)
)

// PasswordLike reports whether a field or parameter of this name holds a password or its equal.
func PasswordLike(name string) bool {
	words := nameWord().FindAllString(name, -1)
	joined := strings.ToLower(strings.Join(words, ""))
	for _, part := range []string{
		"password", "passwd", "passphrase", "passcode", "парол", "apikey", "privatekey",
		"accesstoken", "refreshtoken", "authtoken", "clientsecret",
	} {
		if strings.Contains(joined, part) {
			return true
		}
	}
	// These are whole words only: a passport and a secretary are no secrets.
	return joined == "idtoken" || slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"pass", "pwd", "pw", "psw", "pswd", "parol", "secret", "otp", "cvv", "cvc"}, strings.ToLower(word))
	})
}

// MaskQuery hides the value of each name=value pair in text whose name is secret.
func MaskQuery(text string, secret func(name string) bool) string {
	var out strings.Builder
	for {
		pair := queryPair().FindStringIndex(text)
		if pair == nil {
			return out.String() + text
		}
		written, value, _ := strings.Cut(text[pair[0]:pair[1]], "=")
		name, err := url.QueryUnescape(written)
		if err != nil {
			name = written
		}
		end := pair[1]
		if value == "" || !secret(name) {
			out.WriteString(text[:end])
		} else {
			// A question mark ends an ordinary value, so that a nested URL is searched too.
			if tail := strings.IndexAny(text[end:]+"&", "&#\" \t\r\n"); tail > 0 {
				end += tail
			}
			out.WriteString(text[:pair[0]] + written + "=" + Mask)
		}
		text = text[end:]
	}
}
