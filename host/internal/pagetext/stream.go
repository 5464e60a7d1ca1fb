package pagetext

import "strings"

// longestHeld is the most of an unfinished line that a Stream holds back.
const longestHeld = 4096

// Stream defuses a text that arrives in pieces, with the same result wherever they are cut.
type Stream struct {
	held    string
	midLine bool
}

// Defuse returns as much of the text so far as can be judged without what follows.
func (s *Stream) Defuse(piece string, last bool) string {
	text := s.held + piece
	end := len(text)
	if !last {
		end = strings.LastIndexByte(text, '\n') + 1
		if line := text[end:]; len(line) > longestHeld {
			end += judgeable(line)
		}
	}
	text, s.held = text[:end], text[end:]
	if text == "" {
		return ""
	}
	lead := ""
	if s.midLine {
		lead = "."
	}
	s.midLine = !strings.HasSuffix(text, "\n")
	return DefuseLines(lead + text)[len(lead):]
}

// judgeable measures a line up to the bracket of what may yet turn out to be a ref.
func judgeable(line string) int {
	if open := strings.LastIndexAny(line, "[［"); open >= 0 {
		for _, ending := range []string{"]", "0]", "e0]"} {
			if refLength(line[open:]+ending) > len(line)-open {
				return open
			}
		}
	}
	return len(line)
}
