package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"yandex-browser-mcp/broker"
)

// lines is a file of JSON lines that is only appended to. Whoever writes to it holds the routine's lock.
type lines struct {
	path string
	// file is nil until the first write. size is that of the whole lines.
	file    *os.File
	size    int64
	written time.Time
}

// DiskError words a failure to use the routines' folder.
func DiskError(err error) error {
	return broker.Errorf(broker.Denied, "the routines' folder cannot be used: %v. Check its free space and permissions.", err)
}

// read leaves out a line that was cut short: it was never flushed, so nothing was done on the strength of it.
func (l *lines) read() ([]byte, error) {
	data, err := os.ReadFile(l.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, DiskError(err)
	}
	if info, err := os.Stat(l.path); err == nil {
		l.written = info.ModTime()
	}
	data = data[:bytes.LastIndexByte(data, '\n')+1]
	l.size = int64(len(data))
	return data, nil
}

// appendLines returns once the items are on the disk, or only in the system's hands unless durable is set.
func appendLines[T any](l *lines, durable bool, items ...T) error {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		if err := encoder.Encode(item); err != nil {
			return err
		}
	}
	err := l.open()
	if err == nil {
		_, err = l.file.WriteAt(data.Bytes(), l.size)
	}
	if err == nil && durable {
		err = l.file.Sync()
	}
	if err != nil {
		return DiskError(err)
	}
	l.size += int64(data.Len())
	return nil
}

func (l *lines) open() (err error) {
	if l.file != nil {
		return nil
	}
	if l.file, err = os.OpenFile(l.path, os.O_WRONLY|os.O_CREATE, 0o600); err != nil {
		return err
	}
	// A new file's name must outlast a power cut too. Windows has no way to flush a folder, and no need.
	if folder, err := os.Open(filepath.Dir(l.path)); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
	return l.file.Truncate(l.size)
}

func (l *lines) close() {
	if l.file != nil {
		_ = l.file.Close() // what must last has been flushed
	}
}

func newerFormat(path string, format int) error {
	return broker.Errorf(broker.BadArgument, "%s has format %d, from a newer release. Upgrade this program.", path, format)
}
