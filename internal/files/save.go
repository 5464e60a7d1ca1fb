package files

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/document"
)

// Save writes a result's file to a path that has been checked, and returns the lines that say so.
func Save(path string, file *broker.Blob, overwrite bool) (string, error) {
	// Such a host leaves it to the server to keep a spreadsheet from running the page's text.
	if strings.HasPrefix(file.MIMEType, "text/csv") {
		return "", broker.Errorf(broker.NotConnected, "the browser's host is older than this server. Reload the extension, and save again.")
	}
	err := WriteWhole(path, file.Data, overwrite)
	if errors.Is(err, fs.ErrExist) {
		return "", ErrExists(path)
	}
	if err != nil {
		return "", broker.Errorf(broker.Denied, "%q was not saved: %v. Close the file if it is open, or choose another path.", path, err)
	}
	return strings.TrimSpace(fmt.Sprintf("saved: %s (%d bytes)\n%s", path, len(file.Data), file.Note)), nil
}

// WriteWhole leaves either all of the new file or the old one untouched.
func WriteWhole(path string, data []byte, overwrite bool) error {
	if now, err := resolveLinks(path); err != nil || now != path {
		return errors.New("the path changed during the call")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// Making the file first fails if its name was taken meanwhile, and gives it the mode that the user's new files have.
	empty, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	isNew := err == nil
	if isNew {
		err = empty.Close()
	} else if old, statErr := os.Lstat(path); overwrite && statErr == nil {
		// What a page wrote must not become a program.
		if err = nil; old.Mode()&0o111 != 0 {
			err = os.Chmod(path, old.Mode().Perm()&^0o111)
		}
	}
	if err == nil {
		err = atomic.WriteFile(path, bytes.NewReader(data))
	}
	if err != nil && isNew {
		_ = os.Remove(path)
	}
	return err
}

// CSV is a file of rows for this computer's spreadsheet, with a note on what that would still spoil.
func CSV(rows [][]string) (*broker.Blob, error) {
	data, err := document.WriteCSV(rows, listSeparator())
	file := &broker.Blob{MIMEType: "application/csv", Data: data}
	if value := document.SpoiledByExcel(rows); value != "" {
		file.Note = fmt.Sprintf("Excel would spoil values such as %.40s on opening this CSV; format xlsx keeps them whole.", value)
	}
	return file, err
}
