package install

import (
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"slices"
)

//go:embed SKILL.md
var skill string

// skillName is the skill's folder, which clients want to equal the name in the file.
const skillName = "yandex-browser"

// Skill is the SKILL.md that teaches an agent to work with few calls.
func Skill() string { return skill }

// skillPath is empty for a client that keeps no skills in files.
func (m machine) skillPath(c client) string {
	if dirs := m.paths(c.skills); len(dirs) > 0 {
		return filepath.Join(dirs[0], skillName, "SKILL.md")
	}
	return ""
}

// giveSkill writes the skill for a client, unless the user has a file of their own there.
func (j *job) giveSkill(c client) error {
	path := j.skillPath(c)
	// People link one client's folder of skills to another's.
	i := slices.IndexFunc(j.record.Skills, func(file skillFile) bool { return samePath(file.Path, path) })
	switch {
	case path == "":
		return nil
	case i < 0 && occupied(path):
		j.noteOwnSkill(path)
		return nil
	case i < 0:
		i = len(j.record.Skills)
		j.record.Skills = append(j.record.Skills, skillFile{Path: path})
	}
	j.record.Skills[i].Clients = union(j.record.Skills[i].Clients, c.name)
	return j.writeSkill(&j.record.Skills[i])
}

// renewSkills brings the copies up to this release, and gives one to each client that was connected
// by a release without it. A copy that the user has deleted stays deleted.
func (j *job) renewSkills() (failures error) {
	var served []string
	for i, file := range j.record.Skills {
		served = union(served, file.Clients...)
		if occupied(file.Path) {
			failures = errors.Join(failures, j.writeSkill(&j.record.Skills[i]))
		}
	}
	for _, c := range j.clients() {
		if !slices.Contains(served, c.name) && slices.ContainsFunc(j.record.Clients, func(edit clientEdit) bool { return edit.Client == c.name && c.hasEntry(edit.Path) }) {
			failures = errors.Join(failures, j.giveSkill(c))
		}
	}
	return failures
}

func (j *job) writeSkill(file *skillFile) error {
	if file.changedByUser() {
		j.noteOwnSkill(file.Path)
		return nil
	}
	if err := j.writeFile("skill", file.Path, []byte(skill), 0o644); err != nil {
		return err
	}
	file.Written = digest([]byte(skill))
	return nil
}

// takeSkills removes each copy that only these clients needed.
func (j *job) takeSkills(leaving []client) (failures error) {
	for i, file := range slices.Backward(slices.Clone(j.record.Skills)) {
		if !slices.ContainsFunc(file.Clients, func(name string) bool { return includes(leaving, name) }) {
			continue
		}
		if staying := j.readers(file, leaving); len(staying) > 0 {
			j.record.Skills[i].Clients = staying
			continue
		}
		if file.changedByUser() {
			j.noteOwnSkill(file.Path)
		} else if err := j.remove("skill", file.Path); err != nil {
			failures = errors.Join(failures, err)
			continue
		}
		j.record.Skills = slices.Delete(j.record.Skills, i, i+1)
	}
	return failures
}

// readers names the clients that stay and need a copy, those that were connected by hand among them.
func (j *job) readers(file skillFile, leaving []client) (names []string) {
	for _, c := range j.clients() {
		reads := slices.Contains(file.Clients, c.name) || samePath(j.skillPath(c), file.Path) && slices.ContainsFunc(c.files, c.hasEntry)
		if reads && !includes(leaving, c.name) {
			names = append(names, c.name)
		}
	}
	return names
}

// changedByUser is false for this release's text too, which an interrupted install may not have recorded.
func (f *skillFile) changedByUser() bool {
	info, err := os.Lstat(f.Path)
	if err != nil {
		return false
	}
	content, err := os.ReadFile(f.Path)
	return err != nil || !info.Mode().IsRegular() || digest(content) != f.Written && string(content) != skill
}

func (j *job) noteOwnSkill(path string) {
	j.note(j.Sprintf("%s is your own version of the skill, and was kept.", path))
}
