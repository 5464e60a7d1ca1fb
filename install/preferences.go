package install

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
)

// Chromium's reasons for turning an extension off.
const (
	disabledByUser       = 1 << 0
	disabledByPolicy     = 1 << 16
	disabledAsUnpacked   = 1 << 24
	disabledForNewRights = 1 << 1
)

// loadedCopy is the extension as one profile's preferences have it.
type loadedCopy struct {
	profile string
	// Path is absolute for an unpacked extension.
	Path string `json:"path"`
	// State is 0 when off. Newer browsers keep only the reasons.
	State   *int           `json:"state"`
	Reasons disableReasons `json:"disable_reasons"`
}

func (c loadedCopy) enabled() bool { return c.Reasons == 0 && (c.State == nil || *c.State != 0) }

// disableReasons is a bit mask, which newer browsers store as a list of its bits.
type disableReasons int

func (r *disableReasons) UnmarshalJSON(text []byte) error {
	var bits []int
	if json.Unmarshal(text, &bits) != nil {
		return json.Unmarshal(text, (*int)(r))
	}
	for _, bit := range bits {
		*r |= disableReasons(bit)
	}
	return nil
}

// loadedCopies reads the profiles' preferences, which a browser saves within about ten seconds.
func (t target) loadedCopies(ids []string) []loadedCopy {
	var copies []loadedCopy
	for _, userData := range t.userData {
		// Opera has kept its one profile in the user data folder itself.
		for _, profile := range append(filesIn(userData, func(string) bool { return true }), userData) {
			copies = append(copies, copiesIn(profile, ids)...)
		}
	}
	return copies
}

func copiesIn(profile string, ids []string) []loadedCopy {
	var settings []map[string]json.RawMessage
	for _, file := range []string{"Preferences", "Secure Preferences"} {
		var preferences struct {
			Extensions struct {
				Settings map[string]json.RawMessage `json:"settings"`
				Opera    map[string]json.RawMessage `json:"opsettings"`
			} `json:"extensions"`
		}
		if readJSON(filepath.Join(profile, file), &preferences) == nil {
			settings = append(settings, preferences.Extensions.Settings, preferences.Extensions.Opera)
		}
	}
	var copies []loadedCopy
	for _, id := range ids {
		found := loadedCopy{profile: filepath.Base(profile)}
		for _, byID := range settings {
			_ = json.Unmarshal(byID[id], &found) // Most of these do not have it.
		}
		if found.Path != "" {
			copies = append(copies, found)
		}
	}
	return copies
}

// hidesProfile reports whether the system keeps us out of a browser's profile, as macOS does
// without Full Disk Access.
func (m machine) hidesProfile(t target) bool {
	return slices.ContainsFunc(t.userData, func(dir string) bool {
		return slices.ContainsFunc([]string{"", "Local State", "Default/Preferences", "Default/Secure Preferences"}, func(name string) bool {
			return m.refused(filepath.Join(dir, name))
		})
	})
}

func (m machine) profileUnreadable(t target) *Finding {
	return problem("profile_unreadable",
		m.Sprintf("Cannot tell whether %s has the extension: the system does not let this program read its profile.", t.Name),
		m.Sprintf("Look at %s yourself: the extension should be there, and on.", t.ExtensionsPage))
}

// running looks for the lock that an open browser holds. A crash can leave one behind.
func (t target) running() bool {
	return slices.ContainsFunc(t.userData, func(dir string) bool {
		_, err := os.Lstat(filepath.Join(dir, "SingletonLock"))
		return err == nil || exists(filepath.Join(dir, "lockfile"))
	})
}
