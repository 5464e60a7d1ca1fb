package value

import (
	"strconv"
	"strings"
	"time"

	"yandex-browser-mcp/internal/lazy"
)

// russianMonths are as they stand in a date.
var russianMonths = [...]string{"января", "февраля", "марта", "апреля", "мая", "июня", "июля", "августа", "сентября", "октября", "ноября", "декабря"}

// MonthInRussian is the month's name as it stands after a day.
func MonthInRussian(month time.Month) string { return russianMonths[month-1] }

var (
	clockAtEnd = lazy.Regexp(`(?:^|t|,? (?:в |at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?: ?([ap])\.?m\.?)?(?: ?(z|utc|[-+]\d\d:?\d\d))?$`)
	weekday    = lazy.Regexp(`^(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|понедельник|вторник|среда|четверг|пятница|суббота|воскресенье|пн|вт|ср|чт|пт|сб|вс)\.?,? `)
	dayFirst   = lazy.Regexp(`^[«"]?(\d\d?)[»"]?(?:st|nd|rd|th|-?го)?[ ./-](\pL{3,})\.?,?[ ./-](\d\d|\d{4})$`)
	monthFirst = lazy.Regexp(`^(\pL{3,})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})$`)
)

// parseMoment reads a date, a time of day, or both.
func parseMoment(s string, notation Notation) (Value, bool) {
	day := strings.ToLower(s)
	var clock, zone string
	if strings.Contains(day, ":") {
		parts := clockAtEnd().FindStringSubmatch(day)
		if parts == nil {
			return Value{}, false
		}
		if clock = clockOf(parts[1], parts[2], parts[3], parts[4]); clock == "" {
			return Value{}, false
		}
		if day = day[:len(day)-len(parts[0])]; day == "" {
			// 09:00-18:00 is no time with a zone.
			return newValue(KindTime, s, clock), parts[5] == "" && isDigit(rune(s[0]))
		}
		if zone = strings.ReplaceAll(parts[5], ":", ""); zone == "z" || zone == "utc" {
			zone = "+0000"
		}
		if strings.HasPrefix(zone, "-") && parts[3] == "" {
			return Value{}, false
		}
	}
	date, read, doubtful := parseDay(day, notation)
	if date == "" {
		return Value{}, false
	}
	kind := KindDate
	if clock != "" {
		kind, date = KindDateTime, strings.TrimSpace(date+"T"+clock+" "+zone)
	}
	v := newValue(kind, s, date)
	v.notation, v.doubtful = read, doubtful
	return v, true
}

func number(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}

func clockOf(hours, minutes, seconds, half string) string {
	hour := number(hours)
	if hour > 23 || number(minutes) > 59 || number(seconds) > 59 || half != "" && hour > 12 {
		return ""
	}
	switch half {
	case "a":
		hour %= 12
	case "p":
		hour = hour%12 + 12
	}
	return time.Date(0, 1, 1, hour, number(minutes), number(seconds), 0, time.UTC).Format(timeLayout)
}

func parseDay(s string, notation Notation) (date string, read Notation, doubtful bool) {
	for _, year := range []string{"года", "г.", "г"} {
		s = strings.TrimSuffix(s, year)
	}
	if s = strings.TrimSpace(s); s == "" || !isDigit(rune(s[len(s)-1])) {
		return "", 0, false
	}
	rest := strings.TrimLeft(s, digits)
	if strings.TrimLeft(rest, digits+"./-") != "" {
		return dayInWords(s), 0, false
	}
	if rest == "" {
		return "", 0, false
	}
	parts := strings.Split(s, rest[:1])
	switch {
	case len(parts) != 3:
		return "", 0, false
	case len(parts[0]) == len("2026"):
		return dateOf(parts[0], parts[1], parts[2]), 0, false
	// 1.2.10 is a version, and 12-05-26 a phone.
	case len(parts[2]) == len("26") && (rest[0] == '-' || rest[0] == '.' && len(parts[1]) == 1):
		return "", 0, false
	case rest[0] == '.':
		return dateOf(parts[2], parts[1], parts[0]), 0, false
	}
	european, american := dateOf(parts[2], parts[1], parts[0]), dateOf(parts[2], parts[0], parts[1])
	switch {
	case european == american:
		return european, 0, false
	case european == "" || american != "" && notation == MonthFirst:
		return american, MonthFirst, european != ""
	}
	return european, DayFirst, american != ""
}

func dayInWords(s string) string {
	s = s[len(weekday().FindString(s)):]
	if parts := dayFirst().FindStringSubmatch(s); parts != nil {
		return dateOf(parts[3], monthOf(parts[2]), parts[1])
	}
	if parts := monthFirst().FindStringSubmatch(s); parts != nil {
		return dateOf(parts[3], monthOf(parts[1]), parts[2])
	}
	return ""
}

// monthOf takes a month's name or its beginning, in Russian or English.
func monthOf(word string) string {
	if word == "май" {
		return "5"
	}
	word = strings.TrimSuffix(word, "ь")
	for i, russian := range russianMonths {
		if strings.HasPrefix(russian, word) || strings.HasPrefix(strings.ToLower(time.Month(i+1).String()), word) {
			return strconv.Itoa(i + 1)
		}
	}
	return ""
}

// dateOf returns nothing for a day that no calendar has.
func dateOf(year, month, day string) string {
	if !allDigits(year) || !allDigits(month) || !allDigits(day) || len(month) > 2 || len(day) > 2 {
		return ""
	}
	y := number(year)
	switch {
	case len(year) == 2:
		// As Windows does, from 1950 to 2049.
		y = 1950 + (y+50)%100
	case len(year) != 4 || y < 1000:
		return ""
	}
	t := time.Date(y, time.Month(number(month)), number(day), 0, 0, 0, 0, time.UTC)
	if t.Day() != number(day) || int(t.Month()) != number(month) {
		return ""
	}
	return t.Format(dateLayout)
}
