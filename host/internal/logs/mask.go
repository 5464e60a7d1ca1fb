package logs

import (
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode/utf16"

	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/sites"
)

// View is what one reader of the log may see.
type View struct {
	// Allows tells whether a site's entries are shown. Nil allows all.
	Allows func(url string) bool
	// Secrets are texts to mask wherever they appear, such as the values of password fields.
	Secrets []string
}

func (v View) allows(urls ...string) bool {
	return v.Allows == nil || !slices.ContainsFunc(urls, func(url string) bool { return url != "" && !v.Allows(url) })
}

var (
	// A clipped body may end inside a value, so the closing quote is optional.
	jsonPair      = regexp.MustCompile(`"((?:[^"\\\n]|\\.){1,80})"\s*:\s*("(?:[^"\\]|\\.)*"?|-?\d[\d.]*|\[[^\[\]{}]*\])`)
	nestedPair    = regexp.MustCompile(`\\"([^"\\\n]{1,80})\\"\s*:\s*(\\"(?:[^"\\]|\\[^"\\]|\\\\\\?.)*(?:\\")?)`)
	multipartPair = regexp.MustCompile(`(?s); name="([^"\r\n]*)"\r\n(?:[^\r\n]+\r\n)*\r\n(.*?)(?:\r\n--|\z)`)
	credentials   = regexp.MustCompile(`(\bBearer )[\w.~+/=-]{8,}|(://)[^\s/:@"]+:[^\s/@"]+(@)`)
	percentEscape = regexp.MustCompile(`%[0-9A-F]{2}`)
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
type masker struct{ values *strings.Replacer }

func (v View) masker() masker {
	var forms []string
	for _, secret := range v.Secrets {
		if secret != "" {
			forms = append(forms, spellings(secret)...)
		}
	}
	// The longest first, so that a secret which starts with another is masked whole.
	slices.SortFunc(forms, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, form := range forms {
		pairs = append(pairs, form, sites.Mask)
	}
	return masker{strings.NewReplacer(pairs...)}
}

// spellings returns the ways in which pages and servers write a text into URLs and JSON.
func spellings(secret string) []string {
	form := url.QueryEscape(secret)
	component := strings.ReplaceAll(form, "+", "%20")
	all := []string{
		secret, form, component, url.PathEscape(secret),
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(form),
		strings.NewReplacer("%2A", "*", "%21", "!", "%27", "'", "%28", "(", "%29", ")").Replace(component),
		percentEscape.ReplaceAllStringFunc(form, strings.ToLower),
	}
	if quoted, err := json.Marshal(secret); err == nil {
		plain := pagetext.JSON(quoted)
		plain = plain[1 : len(plain)-1]
		var ascii strings.Builder
		for _, unit := range utf16.Encode([]rune(plain)) {
			if unit < 0x80 {
				ascii.WriteByte(byte(unit))
			} else {
				fmt.Fprintf(&ascii, `\u%04x`, unit)
			}
		}
		all = append(all, string(quoted[1:len(quoted)-1]), plain, ascii.String())
	}
	return all
}

func (m masker) url(address string) string {
	return m.values.Replace(sites.Readable(sites.MaskQuery(m.values.Replace(address), secretName)))
}

func (m masker) text(text string) string {
	// Names first: a password that is also a name would otherwise hide that name from them.
	if strings.Contains(text, `"`) {
		text = maskPairs(text, jsonPair, `"`+sites.Mask+`"`)
		text = maskPairs(text, nestedPair, `\"`+sites.Mask+`\"`)
		text = maskPairs(text, multipartPair, sites.Mask)
	}
	text = sites.MaskQuery(m.values.Replace(text), secretName)
	return credentials.ReplaceAllString(text, "${1}${2}"+sites.Mask+"${3}")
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
