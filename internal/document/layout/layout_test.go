package layout

import (
	"fmt"
	"strings"
	"testing"
)

// Each four bytes are a word's place and size.
func FuzzEveryWordComesOnce(f *testing.F) {
	f.Add([]byte{0, 0, 20, 10, 50, 0, 20, 10, 0, 12, 20, 10, 90, 12, 20, 10, 0, 30, 200, 10, 5, 5, 0, 0})
	f.Fuzz(func(t *testing.T, places []byte) {
		var words []Word
		for ; len(places) >= 4; places = places[4:] {
			x, y := float64(places[0]), float64(places[1])
			words = append(words, Word{Box: Box{x, y, x + float64(places[2]), y + float64(places[3])}, Text: fmt.Sprintf("<w%d>", len(words))})
		}
		text := Text(words)
		for _, word := range words {
			if n := strings.Count(text, word.Text); n != 1 {
				t.Fatalf("%s comes %d times in\n%s", word.Text, n, text)
			}
		}
	})
}
