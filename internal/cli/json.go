package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// writeIndented writes JSON in ASCII alone, because Windows PowerShell decodes a program's output
// in an old code page, which would garble every Russian path.
func writeIndented(out io.Writer, value any) error {
	var unicode, ascii strings.Builder
	encoder := json.NewEncoder(&unicode)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	for _, unit := range utf16.Encode([]rune(unicode.String())) {
		if unit < utf8.RuneSelf {
			ascii.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		}
	}
	_, err := io.WriteString(out, ascii.String())
	return err
}
