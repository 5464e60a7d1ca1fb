// Package i18n words the messages of install, uninstall, doctor and routines in the person's language.
// A catalogue is a JSON file that maps each English message to its translation.
package i18n

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

//go:embed ru.json
var russianCatalogue []byte

// Language translates messages. The zero value is English.
type Language struct {
	catalogue map[string]string
}

// Russian is the language of ru.json.
func Russian() Language {
	var russian Language
	_ = json.Unmarshal(russianCatalogue, &russian.catalogue) // A test reads the file.
	return russian
}

// System is the language that the locale variables name or, without them, that of the system's menus.
func System() Language {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG"), displayLanguage())
	if strings.HasPrefix(locale, "ru") {
		return Russian()
	}
	return Language{}
}

// IsRussian is for telling another process the language.
func (l Language) IsRussian() bool { return l.catalogue != nil }

// Text translates a message, and returns one that the catalogue lacks as it is.
func (l Language) Text(message string) string { return cmp.Or(l.catalogue[message], message) }

// Sprintf is fmt.Sprintf with the format translated.
func (l Language) Sprintf(format string, args ...any) string {
	return fmt.Sprintf(l.Text(format), args...)
}

// Errorf is fmt.Errorf with the format translated.
func (l Language) Errorf(format string, args ...any) error {
	return fmt.Errorf(l.Text(format), args...)
}
