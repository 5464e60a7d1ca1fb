// Package files is the rules on which files an agent or a routine may read and write, and the writing of them.
package files

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"yandex-browser-mcp/broker"
)

// maxPathBytes bounds the work of resolving a path, which grows with the square of its length.
const maxPathBytes = 4096

// Rules decides which files one call may read and write.
type Rules struct {
	Folders func() broker.Folders
	// Roots may have to ask the client, so it is called only when the other folders do not settle the matter.
	Roots func() ([]string, error)
}

// Within is the rules for folders that are all known.
func Within(folders broker.Folders) *Rules {
	return &Rules{Folders: func() broker.Folders { return folders }, Roots: func() ([]string, error) { return folders.Roots, nil }}
}

// Chosen returns where a path that the person has typed really leads. No rule applies to it.
func Chosen(given string) (string, error) {
	path, err := filepath.Abs(expandHome(given))
	if err == nil {
		path, err = resolveLinks(path)
	}
	if err != nil {
		return "", unusablePath(given, err)
	}
	return path, nil
}

func badArgument(format string, args ...any) error {
	return broker.Errorf(broker.BadArgument, format, args...)
}

// Writable returns the real path of a file that may be written.
func (r *Rules) Writable(given string, overwrite bool) (string, error) {
	path, err := r.allowed(given)
	if err != nil {
		return "", err
	}
	info, err := os.Lstat(path)
	switch {
	case os.IsPathSeparator(given[len(given)-1]) || err == nil && !info.Mode().IsRegular():
		return "", badArgument("%q is not a file. Give a file's name.", given)
	case errors.Is(err, fs.ErrNotExist):
		return path, nil
	case err != nil:
		return "", unusablePath(given, err)
	case !overwrite:
		return "", ErrExists(path)
	}
	return path, nil
}

// ErrExists is the refusal to replace a file unasked.
func ErrExists(path string) error {
	return broker.Errorf(broker.Denied, "%q already exists. Choose another path, or pass overwrite: true.", path)
}

// Uploadable returns the real paths of files that may be given to a page together.
func (r *Rules) Uploadable(given []string) ([]string, error) {
	paths := make([]string, len(given))
	var total int64
	for i, name := range given {
		path, err := r.allowed(name)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil, broker.Errorf(broker.NotFound, "there is no file %q. Check the path.", path)
		case err != nil:
			return nil, unusablePath(name, err)
		case !info.Mode().IsRegular():
			return nil, badArgument("%q is not a file. Name each file to upload.", path)
		}
		if total += info.Size(); total > broker.MaxUploadBytes {
			return nil, broker.Errorf(broker.TooLarge, "the files are over the limit of %d MiB for one upload. Ask the user to upload them.",
				broker.MaxUploadBytes>>20)
		}
		paths[i] = path
	}
	return paths, nil
}

// allowed returns where a path really leads, if that is inside an allowed folder.
func (r *Rules) allowed(given string) (string, error) {
	if len(given) > maxPathBytes {
		return "", badArgument("the path %.80q… is longer than %d bytes. Give a shorter one.", given, maxPathBytes)
	}
	known := r.Folders()
	path, err := r.absolute(given)
	if err != nil {
		return "", err
	}
	resolved, inside, err := resolveInside(path, known.Allowed)
	var roots []string
	if !inside {
		var rootsErr error
		if roots, rootsErr = r.Roots(); rootsErr != nil {
			return "", rootsErr
		}
		if len(roots) > 0 {
			resolved, inside, err = resolveInside(path, roots)
		}
	}
	if err != nil {
		return "", unusablePath(given, err)
	}
	if !inside {
		return "", broker.Errorf(broker.Denied, "%q is outside the folders that may be used: %s. "+
			"Use one of them, or ask the user to start the server with --allow-dir.",
			path, strings.Join(slices.Concat(roots, known.Allowed), ", "))
	}
	if _, own, _ := resolveInside(resolved, known.Own); own {
		return "", broker.Errorf(broker.Denied, "%q belongs to this program's installation. Use another folder.", path)
	}
	// A link may hide a guarded name, or bear one.
	if err := cmp.Or(r.refuseGuarded(resolved), r.refuseGuarded(path)); err != nil {
		return "", err
	}
	return resolved, nil
}

// absolute starts a relative path from the working directory, else the first root, else Downloads.
func (r *Rules) absolute(path string) (string, error) {
	known := r.Folders()
	if path = expandHome(path); filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	if path == "" || os.IsPathSeparator(path[0]) || filepath.VolumeName(path) != "" {
		return "", badArgument("%q is neither a full path nor a relative one. Give the full path.", path)
	}
	if known.Working != "" {
		return filepath.Join(known.Working, path), nil
	}
	roots, err := r.Roots()
	if err != nil {
		return "", err
	}
	bases := slices.Concat(roots, known.Allowed)
	if len(bases) == 0 {
		return "", broker.Errorf(broker.Denied, "no folder may be used. Ask the user to start the server with --allow-dir.")
	}
	return filepath.Join(bases[0], path), nil
}

func unusablePath(path string, err error) error {
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		err = fault.Err
	}
	code := broker.BadArgument
	if errors.Is(err, fs.ErrPermission) {
		code = broker.Denied
	}
	return broker.Errorf(code, "%q cannot be used: %v. Choose another path.", path, err)
}

func resolveInside(path string, dirs []string) (resolved string, inside bool, err error) {
	// Merely looking at a Windows network path logs the user in to that server.
	onNetwork := len(filepath.VolumeName(path)) > len("C:")
	if onNetwork && !slices.ContainsFunc(dirs, func(dir string) bool { return sameVolume(dir, path) }) {
		return "", false, nil
	}
	if resolved, err = resolveLinks(path); err != nil {
		return "", false, err
	}
	return resolved, slices.ContainsFunc(dirs, func(dir string) bool {
		realDir, err := resolveLinks(dir)
		return err == nil && contains(realDir, resolved)
	}), nil
}

func sameVolume(dir, path string) bool {
	// A mapped drive resolves to its network path.
	realDir, _ := resolveLinks(dir)
	volume := filepath.VolumeName(path)
	return strings.EqualFold(filepath.VolumeName(dir), volume) || strings.EqualFold(filepath.VolumeName(realDir), volume)
}

// contains also refuses what Windows would take for a device or a file's hidden stream.
func contains(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// resolveLinks follows every link of a path whose last parts need not exist yet.
func resolveLinks(path string) (string, error) {
	resolved, err := realPath(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errors.New("it is a link that leads nowhere")
	}
	parent, err := resolveLinks(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

// Readable returns the real path of a file that may be read.
func (r *Rules) Readable(given string) (string, error) {
	path, err := r.allowed(given)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", broker.Errorf(broker.NotFound, "there is no file %q. Check the path.", path)
	case err != nil:
		return "", unusablePath(given, err)
	case !info.Mode().IsRegular():
		return "", badArgument("%q is not a file. Give a file's name.", path)
	}
	return path, nil
}
