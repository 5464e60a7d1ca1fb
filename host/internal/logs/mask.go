package logs

import (
	"regexp"
	"slices"
	"strings"

	"yandex-browser-mcp/host/internal/secrets"
	"yandex-browser-mcp/host/internal/sites"
	"yandex-browser-mcp/internal/lazy"
)

// View is what one reader of the log may see.
type View struct {
	// Allows tells whether a site's entries are shown. Nil allows all.
	Allows  func(url string) bool
	Secrets secrets.Known
}

func (v View) allows(urls ...string) bool {
	return v.Allows == nil || !slices.ContainsFunc(urls, func(url string) bool { return url != "" && !v.Allows(url) })
}

var (
	// A clipped body may end inside a value, so the closing quote is optional.
	jsonPair      = lazy.Regexp(`"((?:[^"\\\n]|\\.){1,80})"\s*:\s*("(?:[^"\\]|\\.)*"?|-?\d[\d.]*|\[[^\[\]{}]*\])`)
	nestedPair    = lazy.Regexp(`\\"([^"\\\n]{1,80})\\"\s*:\s*(\\"(?:[^"\\]|\\[^"\\]|\\\\\\?.)*(?:\\")?)`)
	multipartPair = lazy.Regexp(`(?s); name="([^"\r\n]*)"\r\n(?:[^\r\n]+\r\n)*\r\n(.*?)(?:\r\n--|\z)`)
	credentials   = lazy.Regexp(`(\bBearer )[\w.~+/=-]{8,}|(://)[^\s/:@"]+:[^\s/@"]+(@)`)
)

func secretName(name string) bool {
	lower := strings.ToLower(name)
	return sites.PasswordLike(name) || strings.HasSuffix(lower, "token") || containsAny(lower, "cookie", "authorization", "csrf", "xsrf", "jwt") ||
		slices.Contains([]string{"sessionid", "session_id", "sessid", "phpsessid"}, lower)
}

func secretHeader(name string) bool {
	lower := strings.ToLower(name)
	return secretName(name) || containsAny(lower, "token", "session", "signature", "-key") ||
		strings.Contains(lower, "auth") && lower != ":authority" && lower != "www-authenticate"
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// masker hides secrets by their value and by the name that they go under.
type masker struct{ known secrets.Known }

func (v View) masker() masker { return masker{v.Secrets} }

func (m masker) url(address string) string {
	return sites.Readable(m.known.InAddress(sites.MaskQuery(m.known.InText(address), secretName)))
}

func (m masker) text(text string) string {
	// Names first: a password that is also a name would otherwise hide that name from them.
	if strings.Contains(text, `"`) {
		text = maskPairs(text, jsonPair(), `"`+sites.Mask+`"`)
		text = maskPairs(text, nestedPair(), `\"`+sites.Mask+`\"`)
		text = maskPairs(text, multipartPair(), sites.Mask)
	}
	text = m.known.InData(sites.MaskQuery(m.known.InText(text), secretName))
	return credentials().ReplaceAllString(text, "${1}${2}"+sites.Mask+"${3}")
}

// maskPairs replaces the second group of each match whose first is a secret's name.
func maskPairs(text string, pair *regexp.Regexp, mask string) string {
	var out strings.Builder
	copied := 0
	for _, match := range pair.FindAllStringSubmatchIndex(text, -1) {
		if secretName(text[match[2]:match[3]]) {
			out.WriteString(text[copied:match[4]])
			out.WriteString(mask)
			copied = match[5]
		}
	}
	return out.String() + text[copied:]
}
