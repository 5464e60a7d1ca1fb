package broker

import (
	"encoding/json"
	"slices"
	"testing"
)

func TestTargetsAreEveryArgumentThatNamesAnElement(t *testing.T) {
	for _, c := range []struct {
		tool, args string
		want       []string
	}{
		{"browser_click", `{"x": 1, "y": 2}`, nil},
		{"browser_type", `{"text": "e1", "target": "e2"}`, []string{"e2"}},
		{"browser_drag", `{"target": "#card", "to": "e7"}`, []string{"#card", "e7"}},
		{"browser_fill", `{"fields": [{"target": "#a", "value": "e1"}, {"target": "e2"}]}`, []string{"#a", "e2"}},
		{"browser_batch", `{"steps": [{"tool": "none"}, {"tool": "browser_snapshot"},
			{"tool": "browser_drag", "args": {"to": "e3"}}, {"tool": "browser_wait", "args": {"target": "e4"}}]}`, []string{"e3", "e4"}},
	} {
		request, err := Decode(c.tool, json.RawMessage(c.args))
		if got := Targets(request); err != nil || !slices.Equal(got, c.want) {
			t.Errorf("%s %s names %q, not %q (%v)", c.tool, c.args, got, c.want, err)
		}
	}
}

type readThatTurnsPages struct {
	Read
	Turn string `broker:"element,changes"`
}

type undescribed struct{}

func (undescribed) Tool() string { return "undescribed" }

func TestWhetherARequestChangesAPageFollowsFromItsToolAndArguments(t *testing.T) {
	for _, request := range []Request{Snapshot{}, Scroll{DeltaY: 1}, Read{Target: "e1"}, readThatTurnsPages{}} {
		if Changes(request) {
			t.Errorf("%#v counts as a change", request)
		}
	}
	for _, request := range []Request{Open{}, Hover{}, Evaluate{}, readThatTurnsPages{Turn: "e1"}, undescribed{}, nil} {
		if !Changes(request) {
			t.Errorf("%#v does not count as a change", request)
		}
	}
}
