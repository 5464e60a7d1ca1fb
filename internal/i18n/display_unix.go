//go:build !windows

package i18n

// displayLanguage has nothing to add: terminals, on macOS too, put the system's language in LANG.
func displayLanguage() string { return "" }
