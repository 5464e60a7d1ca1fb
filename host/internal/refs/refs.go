// Package refs hands out ref numbers that no host under one home ever repeats.
//
// A host leases a block by creating an empty file named for the block's last number.
package refs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"yandex-browser-mcp/internal/home"
)

// Small first blocks keep refs short although hosts restart often.
const (
	firstBlock   = 200
	largestBlock = 10_000
)

// Counter is one host's supply of ref numbers. It is safe for concurrent use.
type Counter struct {
	folder string

	mu        sync.Mutex
	given     int
	leasedTo  int
	blockSize int
}

// NewCounter returns a Counter. It touches the disk only when a number is needed.
func NewCounter(dir home.Dir) *Counter { return &Counter{folder: dir.Refs(), blockSize: firstBlock} }

// Next returns a number that has never been given.
func (c *Counter) Next() (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.given == c.leasedTo {
		if err := c.tryLease(); err != nil {
			return 0, fmt.Errorf("cannot reserve ref numbers (check that the folder is writable): %w", err)
		}
	}
	c.given++
	return c.given, nil
}

// tryLease leaves the counter as it was if another host got in between.
func (c *Counter) tryLease() error {
	if err := os.MkdirAll(c.folder, 0o700); err != nil {
		return err
	}
	before, err := c.leases()
	if err != nil {
		return err
	}
	taken := slices.Max(append(before, c.leasedTo))
	end := taken + c.blockSize
	file, err := os.OpenFile(c.path(end), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}

	after, err := c.leases()
	if err != nil || slices.Max(append(after, end)) > end {
		return err
	}
	for _, lease := range after {
		if lease < end {
			// Another host may have leased a smaller block from the same start.
			taken = max(taken, lease)
			_ = os.Remove(c.path(lease)) // A leftover is removed with the next lease.
		}
	}
	c.given, c.leasedTo, c.blockSize = taken, end, min(2*c.blockSize, largestBlock)
	return nil
}

func (c *Counter) path(lease int) string { return filepath.Join(c.folder, strconv.Itoa(lease)) }

func (c *Counter) leases() ([]int, error) {
	entries, err := os.ReadDir(c.folder)
	var leases []int
	for _, entry := range entries {
		if lease, err := strconv.Atoi(entry.Name()); err == nil {
			leases = append(leases, lease)
		}
	}
	return leases, err
}
