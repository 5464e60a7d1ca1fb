package template

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/value"
)

func stepsOf(t testing.TB, text string) (steps []Step) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &steps); err != nil {
		t.Fatal(err)
	}
	return steps
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("want an error with %q, got %v", part, err)
	}
}

func valuesOf(pairs ...string) Values {
	return func(name string) value.Value { return value.Parse(pairs[slices.Index(pairs, name)+1]) }
}

func TestConditionsCompareByMeaningAndNeverReadAValueAsTheirOwnText(t *testing.T) {
	for _, c := range []struct {
		condition, cell string
		holds           bool
	}{
		{"{{A}}", " ", false}, {"{{A}}", "0", true}, {"{{A}} =", "", true}, {`{{A}} = ""`, "x", false},
		{"{{A}} = Новый", "новый ", true}, {`{{A}} != "Новый"`, "Новый", false}, {"{{A}} = 1500.5", "1 500,50", true},
		{"{{A}} > 1000", "999", false}, {"{{A}} > 1000", "1 000,01", true}, {"{{A}} >= 1000", "1000,0", true}, {"{{A}} < 1000", "", false},
		{"{{A}} <= 31.12.2026", "2026-02-01", true}, {"{{A}} < 01.02.2026", "15.01.2027", false},
		{"{{A}} contains ромашка", "ООО «Ромашка»", true}, {"{{A}} contains {{B}}", "x", false},
		{"{{A}} = да", "да = да", false}, {"{{A}}", "= 1", true}, {"{{B}} = {{A}}", "{{B}}", false},
	} {
		conditions := Conditions{c.condition}
		if holds, err := conditions.Hold(valuesOf("A", c.cell, "B", "")); err != nil || holds != c.holds || conditions.Validate() != nil {
			t.Errorf("%+v gives %v, %v", c, holds, err)
		}
	}
	_, err := Conditions{"{{A}} > 5"}.Hold(valuesOf("A", "по договору"))
	wantError(t, err, "not two numbers")
	for _, bad := range []string{"Сумма > 5", "{{A}} ~ 5", "{{A}} <> 5", "{{A}} = 1 and {{B}} = 2", ""} {
		wantError(t, Conditions{bad}.Validate(), "is no condition")
	}
	wantError(t, Conditions{"{{A}} > много"}.Validate(), "a number or a date")
}

func TestTodayCountsDaysAndTakesASpelling(t *testing.T) {
	values := func(name string) value.Value {
		moment, _ := Moment(name, time.Date(2027, 1, 1, 9, 5, 30, 0, time.Local))
		return moment
	}
	got, err := TextSlot.Fill("{{today}} {{today-1|2026-12-31}} {{today + 31}} {{now}}", values)
	if want := "01.01.2027 2026-12-31 01.02.2027 01.01.2027 09:05"; err != nil || got != want {
		t.Errorf("%q, %v", got, err)
	}
}

func TestAValueIsWrittenForItsPlace(t *testing.T) {
	for _, c := range []struct{ tool, args, value, want, problem string }{
		{"type", `{"text":"{{ a }}: {{}}b}}"}`, `{{A}}"`, `{"text":"{{A}}\": {{b}}"}`, ""},
		{"click", `{"target":"link \"{{A}}\""}`, `" in "x`, `{"target":"link \"\\\" in \\\"x\""}`, ""},
		{"click", `{"target":"text=ООО \"{{A}}\""}`, `Луч`, `{"target":"\"ООО \\\"Луч\\\"\""}`, ""},
		{"navigate", `{"url":"https://a.test/{{A}}?q={{A}}"}`, `a/b &c`, `{"url":"https://a.test/a%2Fb%20%26c?q=a%2Fb%20%26c"}`, ""},
		{"find", `{"query":"^{{A}}","regex":true}`, `1.5+`, `{"query":"^1\\.5\\+","regex":true}`, ""},
		{"upload", `{"paths":["docs/{{A}}.pdf"]}`, `81`, `{"paths":["docs/81.pdf"]}`, ""},
		{"upload", `{"paths":["docs/{{A}}"]}`, `../key`, "", "another folder"},
		{"click", `{"target":"{{A}}"}`, `#delete`, "", "CSS selector"},
		{"click", `{"target":"[title=\"{{A}}\"]"}`, `x`, "", "CSS selector"},
		{"click", `{"target":"{{A}} \"Save\""}`, `button`, "", "CSS selector"},
		{"click", `{"target":"link \"{{A}}\""}`, ``, "", "is empty"},
		{"wait", `{"text":"{{A}}","target":"p"}`, ``, "", "is empty"},
		{"navigate", `{"url":"{{A}}"}`, `x`, "", "address or its site"},
		{"navigate", `{"url":"https://a.test{{A}}"}`, `.b.test`, "", "address or its site"},
		{"navigate", `{"url":"https://a.test/x/{{A}}/edit"}`, `..`, "", "only dots"},
		{"navigate", `{"url":"https://a.test/x/{{A}}/delete"}`, ``, "", "is empty"},
		{"type", `{"text":"{{A}}","paste":true}`, "a\tb", "", "other cells"},
		{"press", `{"key":"{{A}}"}`, `Enter`, "", "cannot be part of a script"},
		{"evaluate", `{"expression":"f('{{A}}')"}`, `x`, "", "cannot be part of a script"},
		{"cdp", `{"params":{"text":"{{A}}"}}`, `x`, "", "cannot be part of a script"},
		{"fill", `{"fields":"[{\"value\":\"{{A}}\"}]"}`, `x`, "", "cannot be part of a script"},
	} {
		filled, err := stepsOf(t, `[{"tool":"browser_`+c.tool+`","args":`+c.args+`}]`)[0].Bind(func(string) value.Value { return value.Text(c.value) })
		if c.problem != "" {
			wantError(t, err, c.problem)
		} else if err != nil || string(Encode(filled.Args, "")) != c.want {
			t.Errorf("%s with %q gives %v, %v; want %s", c.args, c.value, filled, err, c.want)
		}
	}
}

// Whatever a value is, each step is refused or gives that very text back from the place where it was put.
func FuzzPlaceholders(f *testing.F) {
	for _, seed := range []string{"Анна", `" in "x`, `\`, `\n`, "{{B}}", "{{}}", "{", "../..", "a?b=c#d", "%2e%2e", "@evil.test", "e12", "\n", " a  b ", ""} {
		f.Add(seed)
	}
	steps := stepsOf(f, `[
		{"tool": "browser_fill", "args": {"fields": [{"target": "#a", "value": "<{{A}}|{{B}}>"}]}},
		{"tool": "browser_click", "args": {"target": "button \"Open\" in \"{{A}}\""}},
		{"tool": "browser_navigate", "args": {"url": "https://crm.test/clients/{{A}}/edit?q={{A}}&page=1"}}]`)
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) {
			return
		}
		filled := func(step int) (Step, bool) {
			one, err := steps[step].Bind(textsOf(map[string]string{"A": value, "B": "b"}))
			if err != nil {
				if step == 0 || strings.Trim(strings.TrimSpace(value), ".") != "" {
					t.Fatalf("step %d refuses %q: %v", step, value, err)
				}
				return Step{}, false
			}
			return one, true
		}
		form, _ := filled(0)
		if got := form.Args["fields"].([]any)[0].(map[string]any)["value"]; got != "<"+value+"|b>" {
			t.Errorf("the field gets %q", got)
		}
		if click, ok := filled(1); ok {
			target, err := broker.ParseDescription(click.Arg("target"))
			if err != nil || target.Role != "button" || target.Name != "Open" || len(target.In) != 1 || target.In[0] != value {
				t.Errorf("%s reads as %+v", click.Arg("target"), target)
			}
		}
		if load, ok := filled(2); ok {
			address, err := url.Parse(load.Arg("url"))
			if err != nil || address.Host != "crm.test" || address.Path != "/clients/"+value+"/edit" || strings.Count(address.EscapedPath(), "/") != 3 ||
				address.Fragment != "" || len(address.Query()) != 2 || address.Query().Get("q") != value {
				t.Errorf("the address is %s (%v)", load.Arg("url"), err)
			}
		}
		// A step that was recorded with this text runs with the same text.
		recorded := EscapeBraces(value)
		if again, err := TextSlot.Fill(recorded, nil); err != nil || again != value {
			t.Errorf("recorded as %q, it runs as %q (%v)", recorded, again, err)
		}
	})
}

func textsOf(texts map[string]string) Values {
	return func(name string) value.Value { return value.Text(texts[name]) }
}
