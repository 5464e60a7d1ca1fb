package reading

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

// axRoles maps the roles that Chromium's tree gives to controls to ours.
var axRoles = func() map[string]string {
	roles := map[string]string{"DisclosureTriangle": "button", "ColorWell": "color", "Date": "date", "InputTime": "time", "DateTime": "datetime"}
	for _, role := range strings.Fields(`button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton
		menuitem menuitemcheckbox menuitemradio tab treeitem`) {
		roles[role] = role
	}
	return roles
}()

type control struct{ role, name string }

// words drops what the tree counts as text and no reader does: icon-font glyphs, and spacing.
func words(name string) string {
	return strings.Join(strings.FieldsFunc(name, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Co, r) }), " ")
}

// treeControls returns the controls that the browser's accessibility tree has and that take up room, by DOM node.
func treeControls(tab *harness.Tab) map[int]control {
	var tree struct {
		Nodes []struct {
			Ignored          bool
			Role, Name       struct{ Value string }
			BackendDOMNodeID int
		}
	}
	tab.CDP("Accessibility.getFullAXTree", nil, &tree)
	controls := map[int]control{}
	for _, node := range tree.Nodes {
		role := axRoles[node.Role.Value]
		if node.Ignored || role == "" {
			continue
		}
		var resolved struct{ Object struct{ ObjectID string } }
		tab.CDP("DOM.resolveNode", args{"backendNodeId": node.BackendDOMNodeID}, &resolved)
		var shown struct {
			Result struct {
				Value *struct{ Title, Untied string }
			}
		}
		// A select's options are listed with it, and a field's inner parts are the browser's own.
		tab.CDP("Runtime.callFunctionOn", args{"objectId": resolved.Object.ObjectID, "returnByValue": true, "functionDeclaration": `function () {
			if (this.localName === "option" || this.getRootNode() !== document) return null;
			// The tree names a drawn select by its value and lists its parts; a snapshot has it as people see it.
			if (this.closest("[role=combobox]")) return null;
			for (let area = this.parentElement; area; area = area.parentElement) {
				if (getComputedStyle(area).overflowY !== "visible" && !(area.clientHeight && area.clientWidth)) return null;
			}
			const box = this.getBoundingClientRect();
			for (let area = this.parentElement; area; area = area.parentElement) {
				if (getComputedStyle(area).overflowX === "hidden" && box.left >= area.getBoundingClientRect().right) return null;
			}
			const before = this.matches("select,textarea,input:not([type=checkbox],[type=radio])") && this.previousElementSibling;
			const untied = before?.localName === "label" && !before.control ? before.textContent : "";
			return this.getClientRects().length > 0 ? {title: this.title, untied} : null;
		}`}, &shown)
		if shown.Result.Value != nil {
			name := words(node.Name.Value)
			// Where the tree's name is only an icon's glyph, the tooltip is the name that a person learns.
			if name == "" && strings.TrimSpace(node.Name.Value) != "" {
				name = shown.Result.Value.Title
			}
			// The tree leaves a field nameless where people read the label before it.
			controls[node.BackendDOMNodeID] = control{role, cmp.Or(name, words(shown.Result.Value.Untied))}
		}
	}
	return controls
}

// snapshotControls returns the snapshot's controls, by the DOM node that each one's selector finds.
func snapshotControls(t *testing.T, tab *harness.Tab) map[int]control {
	t.Helper()
	text := whole(t, tab, "browser_snapshot", args{"selectors": true, "maxChars": broker.MaxMaxChars})
	controls := map[int]control{}
	starts := regexp.MustCompile(`(\w+)(?: ("(?:[^"\\]|\\.)*"))? \[e\d\w*\]`).FindAllStringSubmatchIndex(text, -1)
	selectorPattern := regexp.MustCompile(` css=((?:\\[0-9a-f]+ |\\.|\S)+)`)
	for i, at := range starts {
		rest := text[at[1]:]
		if i+1 < len(starts) {
			rest = text[at[1]:starts[i+1][0]]
		}
		selector := selectorPattern.FindStringSubmatch(rest)
		if selector == nil {
			continue
		}
		var name string
		if at[4] >= 0 && json.Unmarshal([]byte(text[at[4]:at[5]]), &name) != nil {
			t.Fatalf("the name %s is not a JSON string", text[at[4]:at[5]])
		}
		var found struct{ Result struct{ ObjectID string } }
		tab.CDP("Runtime.evaluate", args{"expression": "document.querySelector(" + harness.JSON(selector[1]) + ")"}, &found)
		var described struct{ Node struct{ BackendNodeID int } }
		tab.CDP("DOM.describeNode", args{"objectId": found.Result.ObjectID}, &described)
		controls[described.Node.BackendNodeID] = control{text[at[2]:at[3]], words(name)}
	}
	return controls
}

func TestRolesAndNamesAgreeWithTheAccessibilityTree(t *testing.T) {
	for _, page := range []string{"index.html", "pages/forms/general.html", "pages/forms/advanced.html", "pages/forms/editors.html", "pages/forms/validation.html", "todomvc"} {
		t.Run(page, func(t *testing.T) {
			w := harness.New(t)
			var tab *harness.Tab
			if page == "todomvc" {
				tab = openTodos(w)
			} else {
				tab = openDashboard(t, w, page)
			}
			ours, theirs := snapshotControls(t, tab), treeControls(tab)
			var differences []string
			for node, want := range theirs {
				if got, present := ours[node]; !present {
					t.Errorf("%s %q is missing", want.role, want.name)
				} else if got != want {
					differences = append(differences, got.role+" "+harness.JSON(got.name)+", want "+want.role+" "+harness.JSON(want.name))
				}
			}
			slices.Sort(differences)
			t.Logf("%d of %d controls differ:\n%s", len(differences), len(theirs), strings.Join(differences, "\n"))
			if len(theirs) < 8 || len(differences)*100 > len(theirs)*2 {
				t.Error("fewer than 98% agree")
			}
		})
	}
}

// Chromium's renderer once crashed here, on the fifth request for the page's listeners.
func TestAPageFullOfListenersSurvivesManyLooks(t *testing.T) {
	tab := openDashboard(t, harness.New(t), "pages/forms/advanced.html")
	for look := range 10 {
		tab.Eval(`document.body.append("look ")`)
		if got := strings.Count(tab.Call("browser_snapshot", nil), "look "); got < look {
			t.Fatalf("look %d shows %d marks", look, got)
		}
	}
}
