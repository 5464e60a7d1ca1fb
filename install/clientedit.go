package install

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"

	"yandex-browser-mcp/install/internal/configfile"
	"yandex-browser-mcp/internal/home"
)

const backupSuffix = ".yandex-browser-mcp.bak"

func digest(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func (j *job) configure(c client, path string) error {
	path = followLinks(path)
	before, document, err := c.read(path)
	if err != nil {
		return err
	}
	edit := clientEdit{Client: c.name, Path: path, CreatedFile: before == nil}
	earlier := slices.IndexFunc(j.record.Clients, func(e clientEdit) bool { return e.Path == path })
	if earlier >= 0 {
		edit = j.record.Clients[earlier]
	}
	if err := j.writeEntry(c, document, &edit); err != nil {
		return err
	}
	after := document.Bytes()
	j.note(j.caveat(c, path, after))
	if bytes.Equal(before, after) {
		j.note(j.Sprintf("%s already has the server in %s.", c.name, path))
		return nil
	}
	mode, err := j.writableMode(path)
	if err != nil {
		return err
	}
	if earlier >= 0 {
		// The backup is about to hold an earlier edit of ours, so it can no longer be put back whole.
		edit.Written = ""
		j.record.Clients[earlier] = edit
	} else {
		edit.Written = digest(after)
		j.record.Clients = append(j.record.Clients, edit)
	}
	j.report.Restart = append(j.report.Restart, c.name)
	if before != nil {
		if err := j.writeFile("backup", path+backupSuffix, before, mode); err != nil {
			return err
		}
	}
	return j.writeFile(c.name+ConfigSuffix, path, after, mode)
}

// writableMode refuses a read-only file, which a rename would replace all the same.
func (j *job) writableMode(path string) (os.FileMode, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0o600, nil // A new file; configs hold tokens.
	}
	if info.Mode()&0o200 == 0 {
		return 0, j.Errorf("it is read-only")
	}
	return info.Mode().Perm(), nil
}

// writeEntry points our entry at the installed program. What the user added to the entry stays.
func (j *job) writeEntry(c client, document *configfile.Document, edit *clientEdit) error {
	name, found := c.entryName(document)
	if isRemote(document, c.section, name) {
		return j.Errorf("its entry %s is a remote server; rename or remove that entry", name)
	}
	if !found && document.Get(c.section, name) != nil {
		return j.Errorf("its entry %s is another server; rename or remove that entry", name)
	}
	name, err := j.moveEntry(c, document, edit, name)
	if err != nil {
		return err
	}
	entry := []string{c.section, name}
	get := func(key ...string) any { return document.Get(slices.Concat(entry, key)...) }
	if !found && document.Get(c.section) == nil {
		edit.remember([]string{c.section}, nil)
	}
	if !found {
		edit.remember(entry, nil)
	}
	var failures error
	set := func(value any, key ...string) {
		if previous := get(key...); failures == nil && fmt.Sprint(previous) != fmt.Sprint(value) {
			edit.remember(slices.Concat(entry, key), previous)
			failures = document.Set(slices.Concat(entry, key), value)
		}
	}
	// The arguments of another program mean nothing to ours.
	previous := c.program(document, name)
	foreign := previous != "" && !isOurProgram(previous)
	list, _ := get("command").([]any)
	_, nested := get("command").(map[string]any)
	switch {
	case c.commandList && len(list) > 0 && !foreign:
		set(append([]any{j.dir.Binary()}, list[1:]...), "command")
	case c.commandList:
		set([]any{j.dir.Binary()}, "command")
	case nested && !foreign:
		set(j.dir.Binary(), "command", "path")
	default:
		if get("args") != nil && foreign {
			set([]string{}, "args")
		}
		set(j.dir.Binary(), "command")
	}
	for _, key := range slices.Sorted(maps.Keys(c.defaults)) {
		if get(key) == nil && get("command", key) == nil {
			set(c.defaults[key], key)
		}
	}
	if other, _ := get(c.envKey, home.Variable).(string); other != "" && !samePath(other, string(j.dir)) {
		set(string(j.dir), c.envKey, home.Variable)
	}
	if c.approvalKey != "" && get(c.approvalKey) == nil {
		j.note(j.Sprintf(`%s asks before most actions in the browser, and cancels them when it runs unattended. To allow them all, put %s = "approve" under [%s.%s] in %s yourself.`,
			c.title, c.approvalKey, c.section, name, edit.Path))
	}
	if get("enabled") == false || get("disabled") == true {
		j.note(j.Sprintf("The entry %s is turned off in %s. Turn it on there.", name, edit.Path))
	}
	return failures
}

func isRemote(document *configfile.Document, section, name string) bool {
	return slices.ContainsFunc([]string{"url", "serverUrl", "httpUrl"}, func(key string) bool { return document.Get(section, name, key) != nil })
}

// remember keeps the value that a key had before install first touched it.
func (e *clientEdit) remember(key []string, previous any) {
	if !slices.ContainsFunc(e.Values, func(v changedValue) bool { return slices.Equal(v.Key, key) }) {
		e.Values = append(e.Values, changedValue{Key: key, Previous: previous})
	}
}

func (j *job) unconfigure(edit clientEdit) error {
	c, err := j.clientNamed(edit.Client)
	if err != nil {
		return err
	}
	current, document, err := c.read(edit.Path)
	if err != nil || current == nil {
		return err
	}
	what := c.name + ConfigSuffix
	restored, backupErr := os.ReadFile(edit.Path + backupSuffix)
	untouched := digest(current) == edit.Written
	if !untouched || backupErr != nil {
		if err := j.revert(c, document, edit); err != nil {
			return err
		}
		restored = document.Bytes()
	}
	if edit.CreatedFile && (untouched || len(bytes.Trim(restored, "{} \t\r\n")) == 0) {
		err = j.remove(what, edit.Path)
	} else if !bytes.Equal(current, restored) {
		if _, err := j.writableMode(edit.Path); err != nil {
			return err
		}
		err = j.do(Change{"restore", what, edit.Path}, func() error { return writeAtomically(edit.Path, restored, 0o600) })
	}
	if err != nil {
		return err
	}
	return j.remove("backup", edit.Path+backupSuffix)
}

// revert undoes our changes in a file that has changed since.
func (j *job) revert(c client, document *configfile.Document, edit clientEdit) error {
	// An entry that the user has since removed, or pointed elsewhere, is theirs.
	ours := map[string]bool{}
	servers, _ := document.Get(c.section).(map[string]any)
	for name := range servers {
		ours[name] = c.program(document, name) == j.dir.Binary()
	}
	for _, changed := range slices.Backward(edit.Values) {
		var err error
		switch servers, _ := document.Get(c.section).(map[string]any); {
		case len(changed.Key) == 1 && len(servers) > 0, len(changed.Key) > 1 && !ours[changed.Key[1]]:
		case changed.Previous == nil:
			err = document.Remove(changed.Key)
		default:
			err = document.Set(changed.Key, changed.Previous)
		}
		if err != nil {
			return err
		}
	}
	if moved := c.acceptable(edit.MovedFrom); ours[moved] && moved != edit.MovedFrom && document.Get(c.section, edit.MovedFrom) == nil {
		return c.rename(document, moved, edit.MovedFrom)
	}
	return nil
}
