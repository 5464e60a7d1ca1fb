package sites

import (
	"net/netip"
	"slices"
	"strings"
)

// Rules says which sites the agent may see. The zero Rules allows all.
type Rules struct {
	allowOnly bool
	patterns  []pattern
}

type pattern struct {
	// host is empty in the pattern "*".
	host string
	// port is 0 for any.
	port       int
	subdomains bool
}

// Compile reads sites as the user typed them, and returns those that it cannot read.
func Compile(allowOnly bool, patterns []string) (rules Rules, bad []string) {
	rules.allowOnly = allowOnly
	for _, typed := range patterns {
		text := strings.TrimSpace(strings.TrimPrefix(typed, "\uFEFF"))
		if text == "" {
			continue
		}
		compiled, ok := compile(text)
		if !ok {
			bad = append(bad, typed)
			continue
		}
		rules.patterns = append(rules.patterns, compiled)
		// A pasted www.x means the site x. Only a block spreads to its other subdomains.
		if bare, www := strings.CutPrefix(compiled.host, "www."); www && strings.Contains(bare, ".") {
			rules.patterns = append(rules.patterns, pattern{bare, compiled.port, !allowOnly})
		}
	}
	return rules, bad
}

func compile(text string) (pattern, bool) {
	if text == "*" {
		return pattern{}, true
	}
	if ip, err := netip.ParseAddr(text); err == nil && ip.Is6() {
		text = "[" + text + "]"
	}
	if scheme, rest := innermost(text); defaultPorts[scheme] != 0 {
		text = strings.TrimLeft(rest, "/")
	}
	text = strings.TrimPrefix(text, "*://")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "*."), ".")
	parsed, ok := parse("", strings.Replace(text, ":*", "", 1))
	ok = ok && !strings.HasPrefix(parsed.rest, "//") && !strings.HasPrefix(text, "/")
	return pattern{parsed.host, parsed.port, true}, ok
}

// Active reports whether the rules refuse anything.
func (r Rules) Active() bool { return r.allowOnly || len(r.patterns) > 0 }

// Allows reports whether the agent may see url. A URL that names no site is allowed.
func (r Rules) Allows(url string) bool {
	if !r.Active() {
		return true
	}
	scheme, rest := innermost(url)
	if defaultPorts[scheme] == 0 {
		return true
	}
	parsed, ok := parse(scheme, rest)
	return ok && slices.ContainsFunc(r.patterns, parsed.matches) == r.allowOnly
}

func (a address) matches(p pattern) bool {
	if p.port != 0 && p.port != a.effectivePort() {
		return false
	}
	return p.host == "" || a.host == p.host || p.subdomains && strings.HasSuffix(a.host, "."+p.host)
}
