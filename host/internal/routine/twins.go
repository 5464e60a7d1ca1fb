package routine

import (
	"slices"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/routine/journal"
	"yandex-browser-mcp/host/internal/routine/recipe"
	"yandex-browser-mcp/host/internal/step/template"
	"yandex-browser-mcp/internal/table"
)

// holdForTwins holds the new records that the same job may have entered under another name, as before it was shown anew.
func (s Store) holdForTwins(r *recipe.Routine, t *journal.Table, entries []*journal.Entry) error {
	// With exists, the site will be asked.
	if t.Literal || r.Exists != nil || !slices.ContainsFunc(entries, func(e *journal.Entry) bool { return e.State == journal.Fresh }) {
		return nil
	}
	for _, name := range s.Names() {
		other, err := s.Load(name)
		if err != nil || name == r.Name || !areTwins(r, other) {
			continue
		}
		theirs, err := journal.Open(s.Path(name, journalExt))
		if err != nil {
			return err
		}
		for i, known := range theirs.Match(keyingOf(r), t) {
			if e := entries[i]; e.State == journal.Fresh && (known.State.IsDone() || known.State.IsUnknown() || known.State == journal.Held) {
				e.State, e.Hold = journal.Held, journal.Hold{Kind: journal.ByTwin, Routine: name}
			}
		}
		theirs.Close()
	}
	return nil
}

// areTwins is true of routines that take much the same columns to one site, into the same fields or to the same confirmation.
func areTwins(a, b *recipe.Routine) bool {
	onOneSite := slices.ContainsFunc(a.Sites, func(site string) bool { return slices.Contains(b.Sites, site) })
	return onOneSite && b.Alters() && mostlyShared(a.Columns(), b.Columns()) &&
		(mostlyShared(fieldsOf(a), fieldsOf(b)) || mostlyShared(awaitedBy(a), awaitedBy(b)))
}

// mostlyShared is true if more than half of the shorter list is in the other.
func mostlyShared(a, b []string) bool {
	shared := 0
	for _, name := range a {
		if table.IndexOf(b, name) >= 0 {
			shared++
		}
	}
	return 2*shared > min(len(a), len(b))
}

func fieldsOf(r *recipe.Routine) (targets []string) {
	for _, step := range r.Steps {
		for _, field := range step.Inputs() {
			if template.NamesIn(field.Value) != nil {
				targets = append(targets, field.Target)
			}
		}
	}
	return targets
}

func awaitedBy(r *recipe.Routine) (texts []string) {
	for _, step := range r.Steps {
		if step.Is(broker.Wait{}) && step.Has("text") {
			texts = append(texts, step.Arg("text"))
		}
	}
	return texts
}
