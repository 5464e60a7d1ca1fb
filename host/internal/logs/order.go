package logs

import (
	"fmt"
	"maps"
	"mime"
	"net/url"
	"slices"
	"strings"

	"yandex-browser-mcp/internal/document"
)

// Filter chooses entries. Kind is console, network, or "" for both.
type Filter struct {
	Kind, Query string
	// Failed keeps only errors and failed requests.
	Failed bool
}

// failed leaves out a request that the page itself gave up, as it does on every new keystroke in a search.
func (r request) failed() bool {
	return r.response.Status >= 400 || r.failure != "" && r.failure != "net::ERR_ABORTED"
}

// isAsset reports whether a request is for a part of the page's looks or code, and not for its data.
func (r request) isAsset() bool {
	return slices.Contains([]string{"image", "font", "script", "stylesheet", "media", "manifest"}, r.kind)
}

func countAssets(counts map[string]int) string {
	var parts []string
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%d %s", counts[kind], kind))
	}
	return "(also loaded: " + strings.Join(parts, ", ") + "; a query lists them)"
}

// body returns what was sent, masked, with a form's fields decoded and each on its own line.
func (r request) body(mask masker) string {
	masked := mask.text(r.postData)
	for name, value := range r.headers {
		if kind, _, _ := mime.ParseMediaType(value); strings.EqualFold(name, "Content-Type") && kind == "application/x-www-form-urlencoded" {
			// Decoding may bring a secret to light, in a field that holds JSON.
			return mask.text(decodeForm(masked))
		}
	}
	return masked
}

func decodeForm(form string) string {
	fields := strings.Split(form, "&")
	for i, field := range fields {
		// Scripts send JSON under this type too, where a plus is a plus.
		if strings.ContainsAny(field, `{" `) {
			return form
		}
		if plain, err := url.QueryUnescape(field); err == nil {
			text, _ := document.DecodeText([]byte(plain))
			fields[i] = strings.NewReplacer("\r\n", `\n`, "\n", `\n`).Replace(string(text))
		}
	}
	return strings.Join(fields, "\n")
}
