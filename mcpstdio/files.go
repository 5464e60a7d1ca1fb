package mcpstdio

import (
	"bytes"
	"cmp"
	"encoding/json"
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

// fileRules decides which files one call may read and write.
type fileRules struct {
	folders func() folders
	// roots asks the client, so it is called only when the other folders do not settle the matter.
	roots func() ([]string, error)
}

// check replaces each path of a call with its real, absolute form, or refuses it.
func (r *fileRules) check(p *plan) (err error) {
	if p.args.has("file") {
		if p.args["file"], err = r.readable(p.args.text("file")); err != nil {
			return err
		}
	}
	switch {
	case p.args.has("path"):
		// A reading's cursor may go on into the file that it began. Saving refuses any other.
		goesOn := p.tool.is(broker.Read{}) && p.args.has("cursor")
		p.args["path"], err = r.writable(p.args.text("path"), p.args.has("overwrite") || goesOn)
	case p.args.has("paths"):
		p.args["paths"], err = r.uploadable(p.args.list("paths"))
	case p.args.has("params"):
		params := p.args["params"].(json.RawMessage)
		switch p.args.text("method") {
		case "DOM.setFileInputFiles":
			p.args["params"], err = r.checkFilesAt(params, "files")
		case "Input.dispatchDragEvent":
			p.args["params"], err = r.checkFilesAt(params, "data", "files")
		}
	}
	return err
}

// checkFilesAt checks the list of paths under those keys. It writes the JSON anew, so that a
// doubled key cannot show the browser another list than the one that was checked.
func (r *fileRules) checkFilesAt(value json.RawMessage, keys ...string) (json.RawMessage, error) {
	if len(keys) == 0 {
		if !bytes.HasPrefix(value, []byte("[")) {
			return nil, badArgument("files must be an array of paths, not %s.", excerpt(value))
		}
		paths, err := pathsParam("files").coerce(value, "files")
		if err != nil {
			return nil, err
		}
		checked, err := r.uploadable(paths.([]any))
		if err != nil {
			return nil, err
		}
		return marshal(checked)
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(value, &members) != nil {
		return nil, badArgument("params needs an object that holds %s, not %s.", keys[0], excerpt(value))
	}
	if inner, ok := members[keys[0]]; ok {
		checked, err := r.checkFilesAt(inner, keys[1:]...)
		if err != nil {
			return nil, err
		}
		members[keys[0]] = checked
	}
	return marshal(members)
}

func (r *fileRules) writable(given string, overwrite bool) (string, error) {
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
		return "", fileExists(path)
	}
	return path, nil
}

func fileExists(path string) error {
	return broker.Errorf(broker.Denied, "%q already exists. Choose another path, or pass overwrite: true.", path)
}

func (r *fileRules) uploadable(given []any) ([]any, error) {
	paths := make([]any, len(given))
	var total int64
	for i, item := range given {
		name := item.(string)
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
func (r *fileRules) allowed(given string) (string, error) {
	if len(given) > maxPathBytes {
		return "", badArgument("the path %s is longer than %d bytes. Give a shorter one.", quote(given), maxPathBytes)
	}
	known := r.folders()
	path, err := r.absolute(given)
	if err != nil {
		return "", err
	}
	resolved, inside, err := resolveInside(path, known.allowed)
	var roots []string
	if !inside {
		var rootsErr error
		if roots, rootsErr = r.roots(); rootsErr != nil {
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
			path, strings.Join(slices.Concat(roots, known.allowed), ", "))
	}
	if _, own, _ := resolveInside(resolved, known.own); own {
		return "", broker.Errorf(broker.Denied, "%q belongs to this program's installation. Use another folder.", path)
	}
	// A link may hide a guarded name, or bear one.
	if err := cmp.Or(r.refuseGuarded(resolved), r.refuseGuarded(path)); err != nil {
		return "", err
	}
	return resolved, nil
}

// absolute starts a relative path from the working directory, else the first root, else Downloads.
func (r *fileRules) absolute(path string) (string, error) {
	known := r.folders()
	if path = expandHome(path); filepath.IsAbs(path) {
		return filepath.Clean(path), nil
	}
	if path == "" || os.IsPathSeparator(path[0]) || filepath.VolumeName(path) != "" {
		return "", badArgument("%q is neither a full path nor a relative one. Give the full path.", path)
	}
	if known.working != "" {
		return filepath.Join(known.working, path), nil
	}
	roots, err := r.roots()
	if err != nil {
		return "", err
	}
	bases := slices.Concat(roots, known.allowed)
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
