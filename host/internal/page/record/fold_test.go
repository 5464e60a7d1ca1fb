package record

import (
	"fmt"
	"strings"
	"testing"

	"yandex-browser-mcp/host/internal/page/script"
)

func note(kind, selector, text string, field, popup int) deed {
	d := deed{Note: script.Note{Kind: kind, Text: text, Field: field, Popup: popup}}
	d.Selector, d.Own = selector, kind == "click" && field != 0 && popup == 0
	return d
}

func TestAPersonsDeedsBecomeAnAgentsCalls(t *testing.T) {
	save := note("click", "#save", "", 0, 0)
	for want, deeds := range map[string][]deed{
		`fill {"fields":[{"target":"#a","value":"Анна"},{"target":"#b","value":"7"}]}; click {"target":"#save"}`: {
			note("click", "#a", "", 1, 0), note("field", "#a", "Ана", 1, 0), note("field", "#b", "7", 2, 0),
			note("click", "#a", "", 1, 0), note("field", "#a", "Анна", 1, 0), save,
		},
		`fill {"fields":[{"target":"#city","value":"Тула"}]}`: {
			note("click", "#city", "", 1, 0), note("click", "#more", "Ещё", 1, 5), note("click", "#tula", "Тула", 1, 5), note("field", "#city", "Тула", 1, 0),
		},
		`click {"target":"#menu"}; click {"target":"#print"}`: {note("click", "#menu", "", 1, 0), note("click", "#print", "Печать", 1, 5)},
		`click {"target":"#save","clickCount":2}`:             {save, save, note("again", "", "", 0, 0)},
		`secret; unnamed; drag`: {
			note("secret", "#pin", "", 1, 0), note("click", "", "", 0, 0), note("gap", "", "drag", 0, 0), note("gap", "", "drag", 0, 0),
		},
	} {
		var made []string
		for _, call := range calls(fold(deeds)) {
			if call.Gap != "" {
				made = append(made, call.Gap)
			} else {
				made = append(made, fmt.Sprintf("%s %s", strings.TrimPrefix(call.Steps[0].Tool, "browser_"), call.Steps[0].Args))
			}
		}
		if got := strings.Join(made, "; "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
