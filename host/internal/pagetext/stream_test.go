package pagetext

import (
	"strings"
	"testing"
)

func TestAStreamDefusesAlikeWhereverItIsCut(t *testing.T) {
	long := strings.Repeat("x", longestHeld+1)
	text := long + " [ e12 ] more: a [e3] [b]\nmore: b\ntab 1"
	for cut := len(long); cut <= len(text); cut++ {
		var stream Stream
		if got := stream.Defuse(text[:cut], false) + stream.Defuse(text[cut:], true); got != DefuseLines(text) {
			t.Errorf("cut before %q: %q", text[cut:], got[len(long):])
		}
	}
}
