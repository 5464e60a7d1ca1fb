package office

import (
	"math/rand/v2"
	"testing"
	"time"
	_ "time/tzdata"
)

func berlin(t *testing.T) *time.Location {
	t.Helper()
	place, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	return place
}

func TestTheNextTimeGoesByTheClockOnTheWall(t *testing.T) {
	const layout = "Mon 2006-01-02 15:04"
	place := berlin(t)
	for _, c := range []struct {
		schedule
		then, want string
	}{
		{schedule{Every: "day", At: "09:00"}, "Thu 2026-12-31 08:59", "Thu 2026-12-31 09:00"},
		{schedule{Every: "day", At: "09:00"}, "Thu 2026-12-31 09:00", "Fri 2027-01-01 09:00"},
		{schedule{Every: "weekday", At: "09:00"}, "Fri 2027-01-01 09:00", "Mon 2027-01-04 09:00"},
		{schedule{Every: "hours", Hours: 4, At: "09:30"}, "Thu 2026-12-31 21:30", "Fri 2027-01-01 01:30"},
		{schedule{Every: "day", At: "09:00"}, "Sat 2027-03-27 09:00", "Sun 2027-03-28 09:00"},
		// That night has no half past two.
		{schedule{Every: "day", At: "02:30"}, "Sat 2027-03-27 02:30", "Sun 2027-03-28 03:30"},
	} {
		then, _ := time.ParseInLocation(layout, c.then, place)
		if got := c.next(then, place).Format(layout); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

// A year has both changes of the clocks, and the computer sleeps for up to five days.
func TestNoTimeRunsTwiceAndAMissedOneRunsOnce(t *testing.T) {
	random, now := rand.New(rand.NewPCG(1, 2)), time.Date(2027, 1, 1, 0, 0, 0, 0, berlin(t))
	s, runs := schedule{Every: "day", At: "02:30", Since: now}, map[string]int{}
	for end := now.AddDate(1, 0, 0); now.Before(end); now = now.Add(time.Duration(1+random.IntN(40)) * time.Minute) {
		if random.IntN(2000) == 0 {
			now = now.Add(time.Duration(25+random.IntN(100)) * time.Hour)
			if !s.isDue(now) {
				t.Fatalf("nothing is due after a sleep until %v", now)
			}
		}
		if !s.isDue(now) {
			continue
		}
		day := s.next(s.Since, now.Location()).Format(time.DateOnly)
		if runs[day]++; runs[day] > 1 {
			t.Fatalf("the time of %s ran again at %v", day, now)
		}
		if s.Since = now; s.isDue(now) {
			t.Fatalf("a second run is due at %v", now)
		}
	}
	if len(runs) < 300 {
		t.Errorf("only %d days had a run", len(runs))
	}
}
