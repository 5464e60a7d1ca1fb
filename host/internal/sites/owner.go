package sites

import "golang.org/x/net/publicsuffix"

// SameOwner reports whether two addresses are under one registered name, as crm.example.com and api.example.com are,
// and a.msk.ru and b.msk.ru are not.
func SameOwner(a, b string) bool { return ownerOf(a) != "" && ownerOf(a) == ownerOf(b) }

func ownerOf(address string) string {
	parsed, ok := parse(innermost(address))
	if !ok {
		return ""
	}
	if owner, err := publicsuffix.EffectiveTLDPlusOne(parsed.host); err == nil && !parsed.isIP() {
		return owner
	}
	return parsed.host
}

// HoldsSecret reports whether an address has a password or its equal in it.
func HoldsSecret(address string) bool {
	parsed, ok := parse(innermost(address))
	return !ok || parsed.userinfo != "" || MaskQuery(address, PasswordLike) != address
}

// Among reports whether an address is on one of the sites, which a person may have written in any form.
func Among(address string, allowed []string) bool {
	site := Site(address)
	for _, written := range allowed {
		if normal, err := Normalize(written); site != "" && (written == site || err == nil && Site(normal) == site) {
			return true
		}
	}
	return false
}
