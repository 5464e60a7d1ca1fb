package routine

import (
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/internal/lazy"
)

var groupedNumber = lazy.Regexp(`^-?(?:\d{1,3}(?: \d{3})+|\d+)(?:[.,]\d+)?$`)

// canonical is the same for the ways in which one value is spelled by a CSV file, a workbook and an agent.
func canonical(value string) string {
	value = strings.Join(strings.Fields(tidy(value)), " ")
	if day, err := time.Parse("2.1.2006", value); err == nil {
		return day.Format(time.DateOnly)
	}
	if groupedNumber().MatchString(value) {
		return strings.Replace(strings.ReplaceAll(value, " ", ""), ",", ".", 1)
	}
	return value
}

// hashOf leaves the columns' names out, so that renaming one changes nothing.
func hashOf(values ...string) string {
	hash := sha256.New()
	for _, value := range values {
		value = canonical(value)
		hash.Write([]byte(strconv.Itoa(len(value)) + ":" + value))
	}
	return hex.EncodeToString(hash.Sum(nil)[:12])
}

// keys names each row by its values in those columns, wherever it stands in the file.
// Equal rows are told apart by a count. It is nil if the table lacks a column.
func (t *Table) keys(columns []string) []string {
	places := t.places(columns)
	if places == nil {
		return nil
	}
	keys, seen := make([]string, len(t.rows)), make(map[string]int, len(t.rows))
	for i, row := range t.rows {
		hash := hashOf(pick(row, places)...)
		keys[i] = hash
		if seen[hash]++; seen[hash] > 1 {
			keys[i] += "-" + strconv.Itoa(seen[hash])
		}
	}
	return keys
}
