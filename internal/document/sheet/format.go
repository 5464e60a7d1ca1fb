package sheet

import (
	"strconv"
	"strings"
	"unicode"

	"yandex-browser-mcp/internal/lazy"
)

// format is what a number format such as #,##0.00;[Red]-#,##0.00 tells of a cell's meaning.
// A sign, a colour and the grouping of digits are how it looks, and are passed over.
type format []section

type section struct {
	// A condition such as [<=9999999] chooses the section.
	operator string
	limit    float64

	// dateParts has d, m and y in their order, with M for a month's name.
	dateParts               string
	clock, seconds, elapsed bool

	// A number shows at least so many decimals, and at most mostDecimals if it is rounded.
	decimals, mostDecimals int
	rounded, percent       bool
	prefix, suffix         string
	// mask is the part before the point, with its digits as forcedDigit and optionalDigit.
	mask string
	// isCode is true of a format that makes a code of a number, as 000 and (###) ###-#### do.
	isCode bool
}

const (
	forcedDigit   = "\x00"
	optionalDigit = "\x01"
)

// builtInFormat stands for the formats that a workbook names by number alone.
func builtInFormat(id int) format {
	code := map[int]string{9: "0%", 10: "0.00%", 18: "h:mm", 19: "h:mm:ss", 20: "h:mm", 21: "h:mm:ss", 22: "d.m.y h:mm",
		32: "h:mm", 33: "h:mm:ss", 45: "h:mm:ss", 46: "[h]:mm:ss", 47: "h:mm:ss"}[id]
	switch id {
	case 1, 3, 5, 6, 37, 38, 41, 42:
		code = "0"
	case 2, 4, 7, 8, 39, 40, 43, 44:
		code = "0.00"
	case 14, 15, 16, 17, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58:
		code = "d.m.y"
	}
	return parseFormat(code)
}

// formats gives the format of each of a workbook's styles.
type formats struct {
	codes   map[int]string
	ofStyle []int
	parsed  map[int]format
}

func newFormats() *formats { return &formats{codes: map[int]string{}, parsed: map[int]format{}} }

func (f *formats) of(style int) format {
	if style < 0 || style >= len(f.ofStyle) {
		return nil
	}
	id := f.ofStyle[style]
	if _, known := f.parsed[id]; !known {
		if code, custom := f.codes[id]; custom {
			f.parsed[id] = parseFormat(code)
		} else {
			f.parsed[id] = builtInFormat(id)
		}
	}
	return f.parsed[id]
}

var (
	formatToken = lazy.Regexp(`(?is)"[^"]*"?|\[[^\]]*\]?|[\\_*].|general|am/pm|a/p|e[-+]|d+|m+|y+|h+|s+|.`)
	condition   = lazy.Regexp(`^\[(<=|>=|<>|<|>|=)(-?[\d.]+)\]$`)
)

func parseFormat(code string) (f format) {
	var tokens []string
	for _, token := range append(formatToken().FindAllString(code, -1), ";") {
		if token != ";" {
			tokens = append(tokens, token)
			continue
		}
		f, tokens = append(f, parseSection(tokens)), nil
	}
	return f
}

// sectionFor follows conditions alone, since the sections for negatives and zero change only the look.
func (f format) sectionFor(n float64) section {
	for _, s := range f {
		if s.operator == "" || n < s.limit && strings.Contains(s.operator, "<") || n > s.limit && strings.Contains(s.operator, ">") ||
			n == s.limit && strings.Contains(s.operator, "=") {
			return s
		}
	}
	return section{}
}

func parseSection(tokens []string) (s section) {
	var literal, parts string
	inFraction, plain := false, false
	for _, token := range tokens {
		switch lower := strings.ToLower(token); {
		case lower == "0" || lower == "#" || lower == "?" || lower == "general":
			if s.mask == "" && !inFraction {
				s.prefix, literal = literal, ""
			}
			s.addDigit(literal, lower == "0", inFraction)
			literal, s.rounded = "", lower != "general"
		case lower == "." && !inFraction && parts == "" && (s.mask != "") == (literal == ""):
			inFraction = true
		case lower == "%":
			s.percent = true
		// A power of ten, a fraction and a count of thousands are read as the plain number.
		case lower == "e+" || lower == "e-" || lower == "/" && s.mask != "":
			plain = true
		case lower == ",":
			literal += scaling
		case lower[0] == '[':
			literal += s.readBracket(token)
			if s.elapsed && parts == "" {
				parts = "h"
			}
		case strings.ContainsAny(lower[:1], "dmyhs"):
			parts += datePart(lower)
		case lower[0] == '"':
			literal += strings.Trim(token, `"`)
		case lower[0] == '\\':
			literal += token[1:]
		case lower[0] != '_' && lower[0] != '*' && lower != "@":
			literal += token
		}
	}
	switch {
	case s.dateParts != "" || s.clock && !s.elapsed:
	case parts != "" && (s.mask == "" || strings.HasSuffix(parts, "s")):
		s.readDateParts(parts)
	case plain || strings.HasPrefix(literal, scaling) || s.mask == "" && !inFraction:
		return section{operator: s.operator, limit: s.limit}
	}
	s.suffix = strings.ReplaceAll(literal, scaling, ",")
	s.isCode = s.makesCode()
	return s
}

// scaling stands for a comma, which parts thousands between digits and divides by a thousand after them.
const scaling = "\x02"

func (s *section) addDigit(before string, forced, inFraction bool) {
	switch {
	case inFraction && forced:
		s.decimals++
		fallthrough
	case inFraction:
		s.mostDecimals++
	case forced:
		s.mask += strings.ReplaceAll(before, scaling, "") + forcedDigit
	default:
		s.mask += strings.ReplaceAll(before, scaling, "") + optionalDigit
	}
}

func datePart(token string) string {
	switch {
	case strings.HasPrefix(token, "mmm"):
		return "M"
	case strings.HasPrefix(token, "ddd"):
		return "W"
	}
	return token[:1]
}

// readBracket returns the sign of a currency, if that is what the bracket holds.
func (s *section) readBracket(token string) string {
	if parts := condition().FindStringSubmatch(token); parts != nil {
		s.operator = parts[1]
		s.limit, _ = strconv.ParseFloat(parts[2], 64)
	}
	inside := strings.Trim(token, "[]")
	sign, isLocale := strings.CutPrefix(inside, "$")
	sign, locale, _ := strings.Cut(sign, "-")
	switch locale = strings.ToLower(locale); {
	// These two stand for the computer's own long date and time, whatever follows them.
	case locale == "f800" || locale == "x-sysdate":
		s.dateParts = "dmy"
	case locale == "f400" || locale == "x-systime":
		s.clock, s.seconds = true, true
	case isLocale:
		return sign
	case inside != "" && strings.Trim(strings.ToLower(inside), "hms") == "":
		s.elapsed = true
	}
	return ""
}

// readDateParts takes an m beside hours or seconds for minutes.
func (s *section) readDateParts(parts string) {
	s.clock, s.seconds = strings.ContainsAny(parts, "hs"), strings.Contains(parts, "s")
	s.dateParts = strings.NewReplacer("hms", "", "hm", "", "ms", "", "h", "", "s", "").Replace(parts)
}

func (s section) makesCode() bool {
	between := strings.Trim(strings.NewReplacer(forcedDigit, "", optionalDigit, "").Replace(s.mask), " \u00a0'.,")
	return between != "" || strings.Count(s.mask, forcedDigit) > 1 || strings.ContainsFunc(s.prefix, isCodeLetter) && !isCurrency(s.prefix)
}

func isCodeLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '№' }
