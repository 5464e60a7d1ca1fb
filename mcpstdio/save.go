package mcpstdio

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"yandex-browser-mcp/broker"
)

// save writes a result's file to the call's path and returns the line that says so.
func save(args arguments, file *broker.Blob) (string, error) {
	path, data := args.text("path"), file.Data
	var err error
	var warning string
	if strings.HasPrefix(file.MIMEType, "text/csv") {
		data, warning, err = spreadsheetCSV(data, listSeparator())
	}
	if err == nil {
		err = writeWhole(path, data, args.has("overwrite"))
	}
	if errors.Is(err, fs.ErrExist) {
		return "", fileExists(path)
	}
	if err != nil {
		return "", broker.Errorf(broker.Denied, "%q was not saved: %v. Close the file if it is open, or choose another path.", path, err)
	}
	return joinLines(fmt.Sprintf("saved: %s (%d bytes)", path, len(data)), warning), nil
}

// writeWhole leaves either all of the new file or the old one untouched.
func writeWhole(path string, data []byte, overwrite bool) error {
	if now, err := resolveLinks(path); err != nil || now != path {
		return errors.New("the path changed during the call")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	old, statErr := os.Lstat(path)
	if statErr == nil {
		if !overwrite {
			return fs.ErrExist
		}
		mode = old.Mode().Perm() &^ 0o111
	}
	draft, err := os.OpenFile(filepath.Join(filepath.Dir(path), "."+rand.Text()+".tmp"), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if !overwrite {
		// Unlike a rename, a link fails if the name was taken meanwhile. Some file systems have none.
		if err := os.Link(draft.Name(), path); err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return os.Rename(draft.Name(), path)
}
