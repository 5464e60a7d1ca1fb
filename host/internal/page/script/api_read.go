package script

import "context"

// ReadOptions say what a reading covers, and in which format.
type ReadOptions struct {
	Root   int    `json:"root,omitempty"`
	Format string `json:"format"`
	Scroll bool   `json:"scroll,omitempty"`
}

// Reading is a reading that has begun.
type Reading struct {
	ID      int
	Title   string
	Trimmed bool
}

// ReadStep is what one call read. With Settle, it scrolled, and the page may be fetching more.
type ReadStep struct {
	Text         string
	Done, Settle bool
	Shortfall    string
}

// StartRead begins a reading.
func StartRead(ctx context.Context, c Caller, options ReadOptions) (Reading, error) {
	return ask[Reading](ctx, c, "read.start", options)
}

// NextRead reads about that many characters more.
func NextRead(ctx context.Context, c Caller, reading int, step int, want int) (ReadStep, error) {
	return ask[ReadStep](ctx, c, "read.next", reading, step, want)
}

// PauseRead gives the person their scroll position back.
func PauseRead(ctx context.Context, c Caller, reading int) error {
	return tell(ctx, c, "read.pause", reading)
}
