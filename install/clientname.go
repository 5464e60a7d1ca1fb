package install

import (
	"slices"
	"strings"

	"yandex-browser-mcp/install/internal/configfile"
)

// acceptable is the nearest name for a server that the client reads rightly.
func (c client) acceptable(name string) string {
	if c.noUnderscore {
		return strings.ReplaceAll(name, "_", "-")
	}
	return name
}

// moveEntry gives our entry an acceptable name, and returns the name that it then has.
func (j *job) moveEntry(c client, document *configfile.Document, edit *clientEdit, name string) (string, error) {
	moved := c.acceptable(name)
	if moved == name {
		return name, nil
	}
	if err := c.rename(document, name, moved); err != nil {
		return name, err
	}
	edit.MovedFrom = name
	edit.Values = slices.Clone(edit.Values)
	for i, changed := range edit.Values {
		if len(changed.Key) > 1 && changed.Key[1] == name {
			edit.Values[i].Key = slices.Concat([]string{c.section, moved}, changed.Key[2:])
		}
	}
	j.note(j.Sprintf("The entry %s in %s is now %s, because %s misreads a name with an underscore. Rename it in your policies too, and turn it off again if it was off.",
		name, edit.Path, moved, c.title))
	return moved, nil
}

// rename also follows the lists that allow or exclude a server by its name, which would otherwise lose their meaning.
func (c client) rename(document *configfile.Document, from, to string) error {
	for _, key := range c.nameLists {
		list, _ := document.Get(key...).([]any)
		if i := slices.Index(list, any(from)); i >= 0 {
			if err := document.Set(key, slices.Replace(slices.Clone(list), i, i+1, any(to))); err != nil {
				return err
			}
		}
	}
	if document.Get(c.section, from) == nil {
		return nil
	}
	return document.Rename([]string{c.section, from}, to)
}

// noteUnmovedEntries is for the clients that were not named, whose configs install does not change.
func (j *job) noteUnmovedEntries(named []client) {
	for _, c := range j.clients() {
		if !c.noUnderscore || includes(named, c.name) {
			continue
		}
		for _, path := range c.files {
			if _, document, err := c.read(path); err == nil {
				if name, _ := c.entryName(document); name != c.acceptable(name) {
					j.note(j.runnable(j.Sprintf("%s misreads the underscore in the name %s. Run `yandex-browser-mcp install --client %s` to rename the entry.", c.title, name, c.name)))
				}
			}
		}
	}
}

func includes(clients []client, name string) bool {
	return slices.ContainsFunc(clients, func(c client) bool { return c.name == name })
}
