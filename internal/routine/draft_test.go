package routine

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"yandex-browser-mcp/broker"
)

func madeCalls(t *testing.T, steps string, elements ...broker.Element) (calls []Call) {
	for _, step := range stepsOf(t, steps) {
		calls = append(calls, Call{Step: step, Elements: elements, Visit: broker.Visit{Site: "old.test", SiteAfter: "crm.test"}})
	}
	return calls
}

func TestTheExamplesValuesBecomePlaceholdersAsWholeWords(t *testing.T) {
	r, _, err := Draft{
		Name: "A", Values: map[string]string{"Имя": "Анна Ли", "Фамилия": "Ли", "Номер": "1", "Срок": "01.02.2026"},
		Made: madeCalls(t, `[
			{"tool": "browser_navigate", "args": {"url": "https://crm.test/1/v10?q=%D0%9B%D0%B8", "tabId": 4}},
			{"tool": "browser_snapshot"},
			{"tool": "browser_fill", "args": {"fields": [{"target": "#f1", "value": "2026-02-01"}, {"target": "e1", "value": "Анна Ли, Лион {{x}}"}]}},
			{"tool": "browser_click", "args": {"target": "[data-id=\"1\"]"}}]`,
			broker.Element{Given: "e1", Written: `textbox "Заметка"`}, broker.Element{Given: `[data-id="1"]`, Written: `button "Да" in "Счёт 1"`}),
		Steps: stepsOf(t, `[{"tool": "browser_wait", "args": {"text": "Ли: готово"}}]`),
	}.Build()
	const want = `routine "A" on crm.test, old.test; columns: Номер, Фамилия, Срок, Имя
1. browser_navigate {"url":"https://crm.test/{{Номер}}/v10?q={{Фамилия}}"}
2. browser_fill {"fields":[{"target":"#f1","value":"{{Срок|2026-12-31}}"},{"target":"textbox \"Заметка\"","value":"{{Имя}}, Лион {{}}x}}"}]}
3. browser_click {"target":"button \"Да\" in \"Счёт {{Номер}}\""}
4. browser_wait {"text":"{{Фамилия}}: готово"} (the check)`
	if err != nil || r.String() != want {
		t.Errorf("%v\n%v", r, err)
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
		{"1,5", "1,5", "2.5", "2.5"},
	} {
		r, _, err := Draft{
			Name: "A", Values: map[string]string{"Сумма": c.example},
			Made:  madeCalls(t, `[{"tool": "browser_type", "args": {"target": "#a", "text": "`+c.entered+`"}}]`),
			Steps: stepsOf(t, `[{"tool": "browser_wait", "args": {"text": "Готово"}}]`),
		}.Build()
		if err != nil {
			t.Fatal(err)
		}
		steps, err := fill(r.Steps, r.Columns(), []string{c.row})
		if err != nil || steps[0].text("text") != c.want || r.Columns()[0] != "Сумма" {
			t.Errorf("%+v gives %v, %v", c, steps, err)
		}
	}
}

func TestADraftThatCouldGoWrongUnseenIsRefused(t *testing.T) {
	const check = `{"tool": "browser_wait", "args": {"text": "Готово"}}`
	typing := func(target string) string {
		return `{"tool": "browser_type", "args": {"target": "` + target + `", "text": "Анна"}}`
	}
	for _, c := range []struct {
		steps, want string
		values      map[string]string
	}{
		{steps: check + "," + typing("#a"), want: "nothing checks that step 2"},
		{steps: typing("#a") + `,{"tool": "browser_wait", "args": {"change": true, "target": "p"}}`, want: "nothing checks"},
		{steps: typing("e7") + "," + check, want: "nothing lasting is known of e7"},
		{steps: typing("#secret") + "," + check, want: "would store a password"},
		{steps: typing("text=Пароль") + "," + check, want: "would store a password"},
		{steps: `{"tool": "browser_click", "args": {"x": 0, "y": 1}},` + check, want: "a point of the screen"},
		{steps: typing("#a") + "," + check, values: map[string]string{"А": "Анна", "Б": "Анна"}, want: "the same value"},
		{steps: typing("#a") + "," + check, values: map[string]string{"А": "Анна", "Б": "7"}, want: `no step holds the example's value of "Б"`},
	} {
		_, _, err := Draft{Made: madeCalls(t, "["+c.steps+"]", broker.Element{Given: "#secret", Secret: true}), Values: c.values}.Build()
		wantError(t, err, c.want)
	}
}

func TestWhatLooksLikeAnErrorInAConfirmedExampleIsNone(t *testing.T) {
	note := broker.Message{Kind: broker.MessageError, Text: "Есть долг"}
	for _, c := range []struct {
		messages []broker.Message
		unsure   bool
	}{
		{[]broker.Message{note, {Kind: broker.MessageConfirmation, Text: "Всё готово"}}, false},
		{[]broker.Message{note}, true},
		{[]broker.Message{{Kind: broker.MessageFailedRequest}}, true},
	} {
		made := madeCalls(t, `[{"tool": "browser_type", "args": {"target": "#a", "text": "Анна", "submit": true}}]`)
		made[0].Messages = c.messages
		r, example, err := Draft{Made: made, Values: map[string]string{"Имя": "Анна"}, Steps: stepsOf(t, `[{"tool": "browser_wait", "args": {"text": "Готово"}}]`)}.Build()
		if err != nil || example.Unsure != c.unsure || (len(r.NotErrors) == 1) == c.unsure {
			t.Errorf("%v: %+v, %+v, %v", c.messages, r, example, err)
		}
	}
}

func TestAFileOfFormat1OpensAlsoAfterNotepad(t *testing.T) {
	const file = `{"format": 1, "sites": ["crm.test"],
		"steps": [{"tool": "browser_press", "args": {"key": "Enter"}}, {"tool": "browser_wait", "args": {"text": "Готово"}}]}`
	store := Store(t.TempDir())
	load := func(text string) error {
		saved, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err := os.WriteFile(store.path("Счёт", routineExt), []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := store.Load("счёт")
		return err
	}
	if err := load(file); err != nil {
		t.Error(err)
	}
	wantError(t, load(strings.Replace(file, `"format": 1`, `"format": 2, "loops": 1`, 1)), "from a newer release")
	wantError(t, load(strings.Replace(file, `}}]`, `}},]`, 1)), "line 2 is not valid JSON")
	wantError(t, load(strings.Replace(file, `"sites"`, `"site"`, 1)), `unknown field "site"`)
	wantError(t, load(strings.Replace(file, `browser_wait`, `browser_find`, 1)), "nothing checks")
	for _, name := range []string{"../a", `a\b`, "C:a", "nul", ".", " "} {
		wantError(t, store.Save(&Routine{Name: name}, nil, false), "cannot name a routine")
	}
	wantError(t, store.Save(&Routine{Name: "СЧЁТ"}, nil, false), "exists")
}
