package office

import (
	"time"
)

// schedule says when a routine runs by itself.
type schedule struct {
	// Every is day or weekday, each At that time, or hours, for every so many Hours from then on.
	Every string `json:"every"`
	At    string `json:"at"`
	Hours int    `json:"hours,omitempty"`
	// Path is a file that is read anew for each run. Without one, the rows are those of the file that was given on the page.
	Path string `json:"path,omitempty"`

	// Browser is the profile in which it was turned on, and Approved stands for the routine as the person saw it then.
	Browser  string `json:"browser,omitempty"`
	Approved string `json:"approved,omitempty"`
	// Since is the time up to which every run has been begun.
	Since time.Time `json:"since"`
}

const clockFace = "15:04"

func (s schedule) isValid() bool {
	_, err := time.Parse(clockFace, s.At)
	return err == nil && (s.Every == "day" || s.Every == "weekday" || s.Every == "hours" && s.Hours >= 1 && s.Hours <= 12)
}

// next is the first time of the schedule after then, by the clocks of that place. Each day's hours count from At anew.
func (s schedule) next(then time.Time, place *time.Location) time.Time {
	at, _ := time.Parse(clockFace, s.At) // it is valid
	first, step := at.Hour(), 24
	if s.Every == "hours" {
		first, step = at.Hour()%s.Hours, s.Hours
	}
	year, month, day := then.In(place).Date()
	for ; ; day++ {
		for hour := first; hour < 24; hour += step {
			slot := time.Date(year, month, day, hour, at.Minute(), 0, 0, place)
			isWeekend := slot.Weekday() == time.Saturday || slot.Weekday() == time.Sunday
			if slot.After(then) && (s.Every != "weekday" || !isWeekend) {
				return slot
			}
		}
	}
}

// isDue is true however many times have been missed, for which one run makes up.
func (s schedule) isDue(now time.Time) bool {
	return s.isValid() && !s.next(s.Since, now.Location()).After(now)
}
