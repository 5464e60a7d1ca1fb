// Package sites reads web addresses as a browser does: for the user's site rules, for
// navigation and for display.
package sites

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"golang.org/x/net/idna"

	"yandex-browser-mcp/broker"
)

// Browsers accept underscores and odd hyphens in names, which idna.Lookup refuses.
var names = idna.New(idna.MapForLookup(), idna.StrictDomainName(false), idna.CheckHyphens(false), idna.Transitional(false))

var defaultPorts = map[string]int{"http": 80, "https": 443, "ws": 80, "wss": 443, "ftp": 21}

// address is a URL of a network scheme.
type address struct {
	scheme   string
	userinfo string
	// host is lower-case ASCII without a final dot, or an IP address in its usual form.
	host string
	// dotted says that the name was written with a final dot, which makes another origin.
	dotted bool
	// port is 0 where the URL has none.
	port int
	// rest is the path, query and fragment.
	rest string
}

// clean drops what browsers ignore in a URL.
func clean(raw string) string {
	raw = strings.TrimFunc(raw, func(r rune) bool { return r <= ' ' })
	if strings.ContainsAny(raw, "\t\n\r") {
		return strings.NewReplacer("\t", "", "\n", "", "\r", "").Replace(raw)
	}
	return raw
}

func splitScheme(raw string) (scheme, rest string) {
	for i, c := range raw {
		switch {
		case c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z':
		case i > 0 && (c >= '0' && c <= '9' || c == '+' || c == '-' || c == '.'):
		case i > 0 && c == ':':
			return strings.ToLower(raw[:i]), raw[i+1:]
		default:
			return "", raw
		}
	}
	return "", raw
}

// innermost splits the URL that gives a blob:, filesystem: or view-source: URL its origin.
func innermost(raw string) (scheme, rest string) {
	scheme, rest = splitScheme(clean(raw))
	for scheme == "blob" || scheme == "filesystem" || scheme == "view-source" {
		scheme, rest = splitScheme(clean(rest))
	}
	return scheme, rest
}

// parse follows the URL standard, not net/url: the two find different hosts in "http://a\@b".
func parse(scheme, rest string) (parsed address, ok bool) {
	parsed.scheme = scheme
	authority := strings.TrimLeft(rest, `/\`)
	if end := strings.IndexAny(authority, `/\?#`); end >= 0 {
		authority, parsed.rest = authority[:end], authority[end:]
	}
	if at := strings.LastIndexByte(authority, '@'); at >= 0 {
		parsed.userinfo, authority = authority[:at], authority[at+1:]
	}
	if colon := strings.LastIndexByte(authority, ':'); colon > strings.LastIndexByte(authority, ']') {
		if digits := authority[colon+1:]; digits != "" {
			port, err := strconv.ParseUint(digits, 10, 16)
			if err != nil || port == 0 {
				return parsed, false
			}
			parsed.port = int(port)
		}
		authority = authority[:colon]
	}
	parsed.dotted = strings.HasSuffix(authority, ".")
	parsed.host, ok = canonicalHost(authority)
	return parsed, ok
}

func canonicalHost(host string) (string, bool) {
	if strings.HasPrefix(host, "[") && strings.HasSuffix(host, "]") {
		ip, err := netip.ParseAddr(host[1 : len(host)-1])
		if ip.Is4In6() {
			return ip.Unmap().String(), true
		}
		return "[" + ip.String() + "]", err == nil && ip.Is6() && ip.Zone() == ""
	}
	host, err := url.PathUnescape(host)
	if err != nil || len(host) > 1024 {
		return "", false
	}
	if host, err = names.ToASCII(strings.ToValidUTF8(host, " ")); err != nil {
		return "", false
	}
	host = strings.TrimRight(host, ".")
	if host == "" || strings.ContainsFunc(host, notInHostName) {
		return "", false
	}
	labels := strings.Split(host, ".")
	if _, numeric := ipv4Number(labels[len(labels)-1]); numeric {
		return ipv4(labels)
	}
	return host, true
}

func notInHostName(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '.' && r != '_'
}

// ipv4 reads every spelling that browsers do, such as 127.1 and 0x7f000001.
func ipv4(labels []string) (string, bool) {
	if len(labels) > 4 {
		return "", false
	}
	var value uint64
	for i, label := range labels {
		bits := 8
		if i == len(labels)-1 {
			bits = 8 * (4 - i)
		}
		number, ok := ipv4Number(label)
		if !ok || number >= 1<<bits {
			return "", false
		}
		value = value<<bits | number
	}
	return netip.AddrFrom4([4]byte{byte(value >> 24), byte(value >> 16), byte(value >> 8), byte(value)}).String(), true
}

func ipv4Number(label string) (uint64, bool) {
	base := 10
	if digits, hex := strings.CutPrefix(label, "0x"); hex {
		label, base = "0"+digits, 16
	} else if strings.HasPrefix(label, "0") {
		base = 8
	}
	number, err := strconv.ParseUint(label, base, 64)
	return number, err == nil
}

func (a address) isIP() bool {
	_, err := netip.ParseAddr(strings.Trim(a.host, "[]"))
	return err == nil
}

func (a address) effectivePort() int {
	if a.port != 0 {
		return a.port
	}
	return defaultPorts[a.scheme]
}

// authority writes host with the port, unless that is the scheme's own.
func (a address) authority(host string) string {
	if a.effectivePort() == defaultPorts[a.scheme] {
		return host
	}
	return host + ":" + strconv.Itoa(a.port)
}

func (a address) asWritten(host string) string {
	if a.dotted && !a.isIP() {
		return host + "."
	}
	return host
}

// Normalize turns what an agent gave as an address into an HTTP(S) URL.
func Normalize(given string) (string, error) {
	raw := clean(strings.TrimSpace(given))
	scheme, rest := splitScheme(raw)
	if scheme != "http" && scheme != "https" {
		if scheme != "" && !startsWithPort(scheme, rest) {
			return "", broker.Errorf(broker.BadArgument, "%.20s: addresses cannot be opened. Give an http:// or https:// URL.", scheme)
		}
		scheme, rest = "", strings.TrimPrefix(raw, "//")
	}
	parsed, ok := parse(scheme, rest)
	if !ok || scheme == "" && (parsed.userinfo != "" || strings.ContainsAny(rest[:1], `/\.`) || isNumber(rest)) {
		return "", broker.Errorf(broker.BadArgument, "%.80q is not a web address. Give a full URL, such as https://example.com/page.", given)
	}
	if scheme == "" {
		parsed.scheme = "https"
		if local := parsed.isIP() || strings.HasSuffix("."+parsed.host, ".localhost"); local && parsed.port != 443 || parsed.port == 80 {
			parsed.scheme = "http"
		}
	}
	if parsed.userinfo != "" {
		parsed.userinfo += "@"
	}
	return parsed.scheme + "://" + parsed.userinfo + parsed.authority(parsed.asWritten(parsed.host)) + parsed.rest, nil
}

// startsWithPort tells "localhost:3000/a" from "mailto:a" and "javascript:1".
func startsWithPort(scheme, rest string) bool {
	switch scheme {
	case "javascript", "data", "file", "tel", "sms", "about", "blob":
		return false
	}
	if end := strings.IndexAny(rest, "/?#"); end >= 0 {
		rest = rest[:end]
	}
	return isNumber(rest)
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
