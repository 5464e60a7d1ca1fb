package table

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// foldColumn makes "Дата  счёта" and "дата_счета" the same name.
func foldColumn(name string) string {
	return strings.Map(func(r rune) rune {
		switch r = unicode.ToLower(r); {
		case unicode.IsSpace(r) || r == '_' || r == '-' || unicode.Is(unicode.Cf, r):
			return -1
		case r == 'ё':
			return 'е'
		}
		return r
	}, norm.NFKC.String(name))
}

// IndexOf finds a column by its name, in any case and with any spaces, or returns -1.
func IndexOf(header []string, name string) int {
	if i := slices.Index(header, name); i >= 0 {
		return i
	}
	name = foldColumn(name)
	return slices.IndexFunc(header, func(cell string) bool { return foldColumn(cell) == name })
}

func (w wording) checkDoubles(header, columns []string) error {
	for _, name := range columns {
		if i := IndexOf(header, name); i >= 0 && IndexOf(slices.Delete(slices.Clone(header), i, i+1), name) >= 0 {
			return w.errDouble(name)
		}
	}
	return nil
}

func (w wording) errDouble(name string) error {
	return w.doubt("two columns are called %q. Rename the one that is not meant, or, under a header of two rows, give both its names.", name)
}

func tidy(cell string) string { return norm.NFC.String(strings.TrimSpace(cell)) }
