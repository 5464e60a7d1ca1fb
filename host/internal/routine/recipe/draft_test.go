package recipe

import (
	"encoding/json"
	"strings"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/internal/value"
)

const check = `{"tool": "browser_wait", "args": {"text": "Готово"}}`

var visit = broker.Visit{Site: "crm.test", SiteAfter: "crm.test", Address: "https://crm.test/"}

// draft takes a request of browser_routine, and makes each of the steps in made a call of its own.
func draft(t *testing.T, request, made string, elements ...broker.Element) Draft {
	t.Helper()
	d := Draft{Look: func([]string) ([]broker.Element, broker.Visit, error) { return elements, visit, nil }}
	var steps []broker.Step
	if json.Unmarshal([]byte(request), &d.Routine) != nil || json.Unmarshal([]byte("["+made+"]"), &steps) != nil {
		t.Fatalf("no JSON: %s, %s", request, made)
	}
	for _, step := range steps {
		d.Past = append(d.Past, broker.PastCall{TabID: 1, Steps: []broker.PastStep{{Step: step, Visit: visit, Elements: elements}}})
	}
	d.Name, d.Last = "A", len(steps)
	return d
}

func wantRoutine(t *testing.T, d Draft, want string) Built {
	t.Helper()
	built, err := d.Build()
	if err != nil || built.String() != want {
		t.Fatalf("%v\n%v", built.Routine, err)
	}
	return built
}

func TestTheExamplesValuesBecomePlaceholdersAsWholeWords(t *testing.T) {
	wantRoutine(t, draft(t,
		`{"values": {"Имя": "Анна Ли", "Фамилия": "Ли", "Номер": 1, "Срок": "01.02.2026"}, "steps": [{"tool": "browser_wait", "args": {"text": "Ли: готово"}}]}`, `
		{"tool": "browser_navigate", "args": {"url": "https://crm.test/1/v10?q=%D0%9B%D0%B8", "tabId": 4}},
		{"tool": "browser_snapshot", "args": {}},
		{"tool": "browser_fill", "args": {"fields": [{"target": "#f1", "value": "2026-02-01"}, {"target": "e1", "value": "Анна Ли, Лион {{x}}"}]}},
		{"tool": "browser_click", "args": {"target": "[data-id=\"1\"]"}}`,
		broker.Element{Given: "e1", Written: `textbox "Заметка"`}, broker.Element{Given: `[data-id="1"]`, Written: `button "Да" in "Счёт 1"`}),
		`routine "A" on crm.test; columns: Номер, Фамилия, Срок, Имя
1. browser_navigate {"url":"https://crm.test/{{Номер}}/v10?q={{Фамилия}}"}
2. browser_fill {"fields":[{"target":"#f1","value":"{{Срок|2026-12-31}}"},{"target":"textbox \"Заметка\"","value":"{{Имя}}, Лион {{}}x}}"}]}
3. browser_click {"target":"button \"Да\" in \"Счёт {{Номер}}\""}
4. browser_wait {"text":"{{Фамилия}}: готово"} (the check)`)
}

func TestAnExampleOfTwoLinesBecomesStepsForEach(t *testing.T) {
	line := func(product, count string) string {
		return `{"tool": "browser_fill", "args": {"fields": [{"target": "cell \"Товар\" in last row", "value": "` + product +
			`"}, {"target": "cell \"Штук\" in last row", "value": "` + count + `"}]}},`
	}
	built := wantRoutine(t, draft(t, `{"key": ["Номер"], "values": {"Номер": "С-7", "Товар": ["Ручка", "Чернила"], "Штук": [2, 5]}, "steps": [`+check+`]}`,
		`{"tool": "browser_fill", "args": {"fields": [{"target": "#no", "value": "С-7"}]}},`+line("Ручка", "2")+
			`{"tool": "browser_click", "args": {"target": "#more"}},`+line("Чернила", "5")+`{"tool": "browser_click", "args": {"target": "#save"}}`),
		`routine "A" on crm.test; columns: Номер, Товар, Штук; key: Номер
1. browser_fill {"fields":[{"target":"#no","value":"{{Номер}}"}]}
2. browser_click {"target":"#more"} "each":true,"if":["{{line}} > 1"]
3. browser_fill {"fields":[{"target":"cell \"Товар\" in last row","value":"{{Товар}}"},{"target":"cell \"Штук\" in last row","value":"{{Штук}}"}]} "each":true
4. browser_click {"target":"#save"}
5. browser_wait {"text":"Готово"} (the check)`)

	amending := draft(t, `{"steps": [{"step": 4, "args": {"target": "#post"}}, {"step": 2, "remove": true}, {"step": 1, "if": "{{Номер}}"}]}`, "")
	amending.Saved = built.Routine
	amended, err := amending.Build()
	if err != nil || !amended.Amends || len(amended.Steps) != 4 || amended.Steps[2].Arg("target") != "#post" || amended.Steps[0].If == nil || amended.Key == nil {
		t.Errorf("%v, %v", amended.Routine, err)
	}
}

func TestRowsAreSpelledAsTheExampleWasEntered(t *testing.T) {
	for _, c := range []struct{ example, entered, row, want string }{
		{"147635,90", "147635.90", "86 511,9", "86511.9"},
		{"1500.50", "1500,50", "-7.25", "-7,25"},
		{"1 500", "1500", "12\u00a0000,5", "12000,5"},
		{"01.02.2026", "2026-02-01", "3.4.2027", "2027-04-03"},
		{"2026-02-01", "01.02.2026", "2027-04-03", "03.04.2027"},
		{"1,5", "1.5", "по договору, 1,5", "по договору, 1,5"},
		{"1,5", "1.5", "007", "007"},
		{"1,5", "1,5", "2.5", "2,5"},
	} {
		built, err := draft(t, `{"values": {"Сумма": "`+c.example+`"}, "steps": [`+check+`]}`,
			`{"tool": "browser_type", "args": {"target": "#a", "text": "`+c.entered+`"}}`).Build()
		if err != nil {
			t.Fatal(err)
		}
		if step, err := built.Routine.Steps[0].Bind(func(string) value.Value { return value.Parse(c.row) }); err != nil || step.Arg("text") != c.want {
			t.Errorf("%+v gives %v, %v", c, step, err)
		}
	}
}

func TestADraftThatCouldGoWrongUnseenIsRefused(t *testing.T) {
	typing := func(target, text, members string) string {
		return `{"tool": "browser_type", "args": {"target": "` + target + `", "text": "` + text + `"}` + members + `}`
	}
	plain := typing("#a", "Анна", "") + "," + check
	for _, c := range []struct{ steps, more, want string }{
		{steps: check + "," + typing("#a", "x", ""), want: "nothing checks that step 2"},
		{steps: typing("#a", "x", "") + `,{"tool": "browser_wait", "args": {"change": true, "target": "p"}}`, want: "nothing checks"},
		{steps: typing("e7", "x", "") + "," + check, want: "nothing lasting is known of e7"},
		{steps: typing("#secret", "x", "") + "," + check, want: "would store a password"},
		{steps: typing("text=Пароль", "x", "") + "," + check, want: "would store a password"},
		{steps: `{"tool": "browser_click", "args": {"x": 0, "y": 1}},` + check, want: "a point of the screen"},
		{steps: plain, more: `"values": {"А": "Анна", "Б": "Анна"},`, want: "the same value"},
		{steps: plain, more: `"values": {"А": "Анна", "Б": "7"},`, want: `no step holds the example's value of "Б"`},
		{steps: typing("#a", "{{А}} {{В}}", "") + "," + check, more: `"values": {"А": "Анна"},`, want: `no value for "В"`},
		{steps: typing("#a", "{{А}}", `, "each": true`) + "," + check, want: "each needs a key"},
		{steps: typing("#a", "{{А}}", `, "if": "А > 1"`) + "," + check, want: "is no condition"},
		{steps: typing("#a", "{{А}}", `, "iff": "{{А}}"`) + "," + check, want: `unknown field "iff"`},
		{steps: typing("#a", "{{Код}}", "") + "," + check + `,{"tool": "browser_read", "as": "Код"}`, want: "before a step has read it"},
		{steps: plain, more: `"exists": {"target": "p"},`, want: "the row's own record"},
	} {
		_, err := draft(t, "{"+c.more+`"steps": [`+c.steps+"]}", "", broker.Element{Given: "#secret", Secret: true}).Build()
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s gives %v, want %q", c.steps, err, c.want)
		}
	}
}

func TestWhatLooksLikeAnErrorInAConfirmedExampleIsNone(t *testing.T) {
	note := broker.Message{Kind: broker.MessageError, Text: "Есть долг"}
	for _, c := range []struct {
		messages         []broker.Message
		doubtful, unsure bool
	}{
		{messages: []broker.Message{note, {Kind: broker.MessageConfirmation, Text: "Всё готово"}}},
		{messages: []broker.Message{note}, unsure: true},
		{messages: []broker.Message{{Kind: broker.MessageNotice, Text: "Не готово"}}, unsure: true},
		{doubtful: true, unsure: true},
	} {
		d := draft(t, `{"values": {"Имя": "Анна"}, "steps": [`+check+`]}`, `{"tool": "browser_type", "args": {"target": "#a", "text": "Анна", "submit": true}}`)
		made := &d.Past[0].Steps[0]
		made.Messages, made.Visit.Wrote, made.Visit.Doubtful = c.messages, true, c.doubtful
		if built, err := d.Build(); err != nil || built.Example.Unsure != c.unsure || (len(built.NotErrors) == 1) == c.unsure {
			t.Errorf("%v: %+v, %v", c.messages, built, err)
		}
	}
}

func TestAStepAfterTheCheckThatNamesTheRecordLeavesTheExampleDone(t *testing.T) {
	built, err := draft(t, `{"values": {"Номер": "С-101"}}`, `
		{"tool": "browser_fill", "args": {"fields": [{"target": "#n", "value": "С-101"}]}},
		{"tool": "browser_click", "args": {"target": "#save"}}, `+check+`,
		{"tool": "browser_navigate", "args": {"url": "https://crm.test/?q=С-101"}}`).Build()
	if err != nil || built.Example.Unsure {
		t.Errorf("%+v, %v", built.Example, err)
	}
}

func TestClicksThatOnlyOneLineNeededAreMadeWhenTheirPageComes(t *testing.T) {
	fill := func(target, value string) string {
		return `{"tool": "browser_fill", "args": {"fields": [{"target": "` + target + `", "value": "` + value + `"}]}},`
	}
	click := func(target string) string { return `{"tool": "browser_click", "args": {"target": "` + target + `"}},` }
	wantRoutine(t, draft(t, `{"key": ["Номер"], "values": {"Номер": "С-7", "Товар": ["Ручка", "Чернила"], "Штук": [2, 5]}}`,
		fill("#no", "С-7")+fill("#item", "Ручка")+click("#find")+fill("#count", "2")+
			fill("#item", "Чернила")+click("#find")+click("#first")+click("#take")+fill("#count", "5")+click("#save")+check),
		`routine "A" on crm.test; columns: Номер, Товар, Штук; key: Номер
1. browser_fill {"fields":[{"target":"#no","value":"{{Номер}}"}]}
2. browser_fill {"fields":[{"target":"#item","value":"{{Товар}}"}]} "each":true
3. browser_click {"target":"#find"} "each":true
4. browser_click {"target":"#first"} "each":true,"ifSeen":"#take"
5. browser_click {"target":"#take"} "each":true,"ifSeen":"#take"
6. browser_fill {"fields":[{"target":"#count","value":"{{Штук}}"}]} "each":true
7. browser_click {"target":"#save"}
8. browser_wait {"text":"Готово"} (the check)`)
}

func TestAValueThatDiffersBetweenLinesNeedsAColumn(t *testing.T) {
	line := func(product, price string) string {
		return `{"tool": "browser_fill", "args": {"fields": [{"target": "#item", "value": "` + product + `"}, {"target": "#price", "value": "` + price + `"}]}},
			{"tool": "browser_click", "args": {"target": "#add"}},`
	}
	_, err := draft(t, `{"key": ["Номер"], "values": {"Номер": "С-7", "Товар": ["Ручка", "Чернила"]}}`,
		`{"tool": "browser_fill", "args": {"fields": [{"target": "#no", "value": "С-7"}]}},`+line("Ручка", "125")+line("Чернила", "42")+check).Build()
	if err == nil || !strings.Contains(err.Error(), "#price got another value in each line") {
		t.Error(err)
	}
}

func TestAStepOfTheWholeRecordTakesNoLinesValue(t *testing.T) {
	line := func(text string) string {
		return `{"tool": "browser_fill", "args": {"fields": [{"target": "#note", "value": "` + text + `"}]}}, {"tool": "browser_click", "args": {"target": "#add"}}`
	}
	_, err := draft(t, `{"key": ["Номер"], "values": {"Номер": "С-7", "Текст": ["Первый", "Второй"]}, "steps": [{"tool": "browser_wait", "args": {"text": "{{Текст}}"}}]}`,
		`{"tool": "browser_fill", "args": {"fields": [{"target": "#no", "value": "С-7"}]}},`+line("Первый")+","+line("Второй")).Build()
	if err == nil || !strings.Contains(err.Error(), "step 4: {{Текст}} differs from line to line") {
		t.Error(err)
	}
}
