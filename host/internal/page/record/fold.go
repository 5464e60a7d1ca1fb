package record

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/pagetext"
)

// The kinds of what cannot be recorded.
const (
	GapSecret  = "secret"
	GapUnnamed = "unnamed"
	GapLost    = "lost"
)

// deed is a note, with where it was made.
type deed struct {
	script.Note
	tabID int
	// document tells one numbering of fields from another.
	document string
	order    time.Time
	visit    broker.Visit
	// request is set for what the browser tells of: a dialog's answer, a load, a closed tab.
	request broker.Request
	clicks  int
	said    []broker.Message
	// edited is set for a field whose editor had to be opened.
	edited bool
}

func (d deed) isOf(other deed) bool {
	return d.Field != 0 && d.Field == other.Field && d.document == other.document
}

// fold leaves of a person's deeds those that an agent would have made: a field's last value, and not the clicks that chose it.
func fold(deeds []deed) (kept []deed) {
	// popups are those in which a value has been chosen.
	popups := map[int]bool{}
	for _, d := range deeds {
		last := len(kept) - 1
		switch {
		case d.Kind == "said":
			if message := (broker.Message{Kind: d.Tone, Text: pagetext.Harmless(d.Text)}); last >= 0 && !slices.Contains(kept[last].said, message) {
				kept[last].said = append(kept[last].said, message)
			}
		case d.Kind == "answer":
			if last >= 0 {
				kept[last].Blank = false
			}
		case d.Kind == "again":
			if last > 0 && kept[last].Kind == "click" && kept[last-1].Kind == "click" {
				kept[last-1].clicks, kept[last-1].Blank = 2, kept[last-1].Blank && kept[last].Blank
				kept = kept[:last]
			}
		case d.Kind == "field" || d.Kind == "secret":
			kept = withValue(kept, d, popups)
		case d.Kind == "click" && d.Popup != 0 && last >= 0 && kept[last].Kind == "field" && kept[last].isOf(d) && (popups[d.Popup] || chose(kept[last].Text, d.Text)):
		case d.Kind == "press" && d.Text == "Enter" && last >= 0 && kept[last].isOf(d) && kept[last].edited:
		case d.Kind == "upload" && last >= 0 && kept[last].Kind == "click":
			// That click only opened the chooser.
			d.visit.Address = kept[last].visit.Address
			kept[last] = d
		case d.Kind == "load" && last >= 0 && kept[last].Kind == "load" && kept[last].tabID == d.tabID:
			kept[last] = d
		case d.Kind == "gap" && last >= 0 && kept[last].Kind == "gap" && kept[last].Text == d.Text:
		case d.Kind != "":
			kept = append(kept, d)
		}
	}
	// A click into a field does nothing by itself.
	var needed []deed
	for i, d := range kept {
		if opens := i+1 < len(kept) && kept[i+1].Kind == "click" && kept[i+1].Popup != 0 && kept[i+1].isOf(d); d.Kind != "click" || !d.Own || opens {
			needed = append(needed, d)
		}
	}
	return needed
}

// withoutIdleClicks leaves out the clicks on blank space from which nothing followed.
func withoutIdleClicks(deeds []deed) (kept []deed) {
	for i, d := range deeds {
		asked := i+1 < len(deeds) && deeds[i+1].Kind == "dialog"
		if !d.Blank || asked || d.visit.Wrote || len(d.visit.Opened)+len(d.said) > 0 {
			kept = append(kept, d)
		}
	}
	return kept
}

func chose(value, clicked string) bool {
	value, clicked = pagetext.Fold(value), pagetext.Fold(clicked)
	return value != "" && clicked != "" && (strings.Contains(value, clicked) || strings.Contains(clicked, value))
}

// withValue puts a field's value in the place of the clicks that led to it, and of its earlier value in the same form.
func withValue(kept []deed, d deed, popups map[int]bool) []deed {
	for last := len(kept) - 1; last >= 0 && kept[last].Kind == "click"; last-- {
		opensEditor := kept[last].Field == 0 && d.Target() != "" && d.Described != nil && d.Described.Role == "cell" && isSameColumn(kept[last], d)
		if !kept[last].isOf(d) && !opensEditor {
			break
		}
		if popups[kept[last].Popup] = true; opensEditor {
			d.edited, d.WrittenDown = true, kept[last].WrittenDown
		}
		d.visit.Address, kept = kept[last].visit.Address, kept[:last]
	}
	for i, earlier := range slices.Backward(kept) {
		if earlier.Kind != "field" && earlier.Kind != "secret" && !earlier.Own {
			break
		}
		if earlier.Kind == d.Kind && earlier.isOf(d) {
			kept[i].Text = d.Text
			return kept
		}
	}
	return append(kept, d)
}

func isSameColumn(click, field deed) bool {
	return click.Described != nil && click.Described.Role == "cell" && click.Described.Name == field.Described.Name
}

// calls writes deeds as a client's calls, with one fill for neighbouring fields. A gap is a call with no steps.
func calls(deeds []deed) (made []broker.PastCall) {
	var fill broker.Fill
	for i, d := range deeds {
		request, gap := d.asRequest()
		call := broker.PastCall{TabID: d.tabID, Gap: gap}
		step := broker.PastStep{Visit: d.visit, Messages: d.said, Elements: []broker.Element{{Given: d.Target(), Written: d.Target(), Mark: d.Mark}}}
		if field, isField := request.(broker.Fill); isField {
			if i > 0 && len(fill.Fields) > 0 && deeds[i-1].tabID == d.tabID {
				earlier := made[len(made)-1].Steps[0]
				step.Visit.Address, step.Elements, made = earlier.Visit.Address, append(earlier.Elements, step.Elements...), made[:len(made)-1]
			} else {
				fill.Fields = nil
			}
			fill.Fields = append(fill.Fields, field.Fields...)
			request = fill
		} else {
			fill.Fields = nil
		}
		if gap == "" {
			step.Tool = request.Tool()
			step.Args, _ = json.Marshal(request) // a request is made for JSON
			call.Steps = []broker.PastStep{step}
		}
		made = append(made, call)
	}
	return made
}

func (d deed) asRequest() (request broker.Request, gap string) {
	target := d.Target()
	switch {
	case d.request != nil:
		return d.request, ""
	case d.Kind == "gap":
		return nil, d.Text
	case d.Kind == "secret":
		return nil, GapSecret
	case d.Kind == "press":
		return broker.Press{Key: d.Text, Target: target}, ""
	case target == "":
		return nil, GapUnnamed
	case d.Kind == "field":
		return broker.Fill{Fields: []broker.Field{{Target: target, Value: d.Text}}}, ""
	case d.Kind == "upload":
		return broker.Upload{Target: target, Paths: d.Files}, ""
	}
	return broker.Click{Place: broker.Place{Target: target}, ClickCount: d.clicks, Modifiers: d.Modifiers}, ""
}
