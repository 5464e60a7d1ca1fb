package files

import (
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/windows"
)

// realPath asks the system, because filepath.EvalSymlinks does not follow junctions.
func realPath(path string) (string, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return "", err
	}
	handle, err := windows.CreateFile(name, 0, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE,
		nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return "", &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	buffer := make([]uint16, windows.MAX_LONG_PATH)
	if _, err := windows.GetFinalPathNameByHandle(handle, &buffer[0], windows.MAX_LONG_PATH, 0); err != nil {
		return "", &fs.PathError{Op: "resolve", Path: path, Err: err}
	}
	final := windows.UTF16ToString(buffer)
	if share, ok := strings.CutPrefix(final, `\\?\UNC\`); ok {
		return `\\` + share, nil
	}
	return strings.TrimPrefix(final, `\\?\`), nil
}

// systemFolders returns those that are the system's throughout, and those that may hold projects.
func systemFolders() (trees, tops []string) {
	for _, id := range []*windows.KNOWNFOLDERID{
		windows.FOLDERID_Windows, windows.FOLDERID_ProgramFiles, windows.FOLDERID_ProgramFilesX86,
		windows.FOLDERID_ProgramData, windows.FOLDERID_UserProgramFiles,
	} {
		if dir, err := windows.KnownFolderPath(id, windows.KF_FLAG_DEFAULT); err == nil {
			trees = append(trees, dir)
		}
	}
	return trees, []string{os.Getenv("APPDATA"), os.Getenv("LOCALAPPDATA")}
}

func downloadsFolder() string {
	dir, _ := windows.KnownFolderPath(windows.FOLDERID_Downloads, windows.KF_FLAG_DONT_VERIFY)
	return dir
}
