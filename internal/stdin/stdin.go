// Package stdin reads standard input without the risk of stalling the process.
//
// In Go 1.26, a goroutine that enters a blocking read just as the garbage collector stops the world
// can be missed, and all others then wait for it. The runtime notices at its next timer, or after a
// minute. A peer that waits for our answer sends nothing to end that read, so we keep a timer near.
package stdin

import (
	"io"
	"os"
	"time"
)

// The later alarm is for a thread that the system held up until the first had passed.
var alarmDelays = [...]time.Duration{50 * time.Millisecond, 500 * time.Millisecond}

type reader struct {
	alarms [len(alarmDelays)]*time.Timer
}

// Reader returns standard input, for one goroutine to read.
func Reader() io.Reader {
	r := &reader{}
	for i, delay := range alarmDelays {
		r.alarms[i] = time.AfterFunc(delay, func() {})
	}
	return r
}

func (r *reader) Read(p []byte) (int, error) {
	for i, delay := range alarmDelays {
		r.alarms[i].Reset(delay)
	}
	return os.Stdin.Read(p)
}
