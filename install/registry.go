package install

import "strings"

// hive is a root of the Windows registry.
type hive string

const (
	currentUser  hive = "HKCU"
	localMachine hive = "HKLM"
)

// registry is the part of the Windows registry that installing needs. It writes to HKCU only.
type registry interface {
	// values returns a key's values as text, the default one under "", or nil if it is missing.
	values(root hive, key string) map[string]string
	// setDefault creates the key and its parents.
	setDefault(key, value string) error
	// remove deletes a key that has no subkeys. A missing key is no error.
	remove(key string) error
	// empty reports whether the key exists and holds nothing.
	empty(key string) bool
}

// missingKeys lists the keys that creating key would create, outermost first.
func (m machine) missingKeys(key string) []string {
	cut := strings.LastIndex(key, `\`)
	if cut < 0 || m.registry.values(currentUser, key) != nil {
		return nil
	}
	return append(m.missingKeys(key[:cut]), key)
}
